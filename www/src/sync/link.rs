//! A paired course's traffic with the relay.

use std::cell::RefCell;
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use futures::lock::Mutex;
use web_sys::AbortSignal;
use wengu::sync::Secret;
use wengu_course::calls::Command;
use wengu_course::commands::sync::Standing;

use super::SECRET;
use crate::prelude::*;
use crate::relay::{Error, Request};

pub const BOOKMARK: &str = "sync-bookmark";
/// The local note of the last class token that was taken from a paired device, as it was sealed.
const SEAT: &str = "wengu.seat";
const CONFLICT: u16 = 409;

pub struct Link {
    course: Course,
    secret: String,
    /// The token that the last chat request carried.
    stamped: RefCell<Option<String>>,
    /// Held while pushing, so that no record is sent twice at once.
    pushing: Mutex<()>,
    pub state: ArcRwSignal<State>,
}

#[derive(Clone, PartialEq)]
pub enum State {
    Syncing,
    UpToDate,
    Failed(String),
}

pub fn fresh_secret() -> String {
    BASE64.encode::<Secret>(browser::random())
}

pub fn decode(secret: &str) -> Option<Secret> {
    BASE64.decode(secret).ok()?.try_into().ok()
}

impl Link {
    /// The course's link, if it is paired. Any tab may have paired or unpaired it.
    pub fn of(course: Course) -> Option<Rc<Link>> {
        let secret: String = untrack(|| course.local(SECRET))?;
        let held: Rc<RefCell<Option<Rc<Link>>>> = course.state();
        let mut held = held.borrow_mut();
        if held.as_ref().is_none_or(|link| link.secret != secret) {
            *held = Link::new(course, secret).map(Rc::new);
        }
        held.clone()
    }

    fn new(course: Course, secret: String) -> Option<Link> {
        course.tell(calls::pair(decode(&secret)?, untrack(|| course.local(BOOKMARK))));
        Some(Link {
            course,
            secret,
            stamped: RefCell::default(),
            pushing: Mutex::new(()),
            state: ArcRwSignal::new(State::Syncing),
        })
    }

    /// Keeps what the next visit needs, and takes up a class that another device has joined.
    pub fn follow(&self, Standing { bookmark, seat, .. }: Standing) {
        self.course.set_local(BOOKMARK, bookmark.as_ref());
        if let Some((sealed, token)) = seat
            && untrack(|| self.course.local(SEAT)).as_ref() != Some(&sealed)
        {
            self.course.set_local(SEAT, Some(&sealed));
            seat::take(self.course, &token);
        }
    }

    pub fn note_change(&self) {
        if self.state.get_untracked() == State::UpToDate {
            self.state.set(State::Syncing);
        }
    }

    /// Waits for another device's change and answers it. After a failure it first makes sure of the relay.
    pub async fn listen(&self, signal: &AbortSignal) -> Result<(), Error> {
        let wait = self.state.get_untracked() == State::UpToDate;
        match self.pull(wait, Some(signal)).await {
            Ok(()) => self.exchange().await,
            Err(error) if signal.aborted() => Err(error),
            failed => self.report(failed),
        }
    }

    pub async fn refresh(&self) -> Result<(), Error> {
        self.pull(false, None).await?;
        self.read_to_the_end().await
    }

    /// Sends all that the relay lacks.
    pub async fn exchange(&self) -> Result<(), Error> {
        let _pushing = self.pushing.lock().await;
        let exchange = async {
            while self.is_wanted() {
                self.read_to_the_end().await?;
                match self.course.run(calls::next_push()).await {
                    Some(push) => self.push(push).await?,
                    None if self.standing().await.is_behind => {}
                    None => break,
                }
            }
            Ok(())
        };
        self.report(exchange.await)
    }

    pub async fn stamp(&self, request: Request) -> Request {
        let Standing { space, token, .. } = self.standing().await;
        // A device that has no token yet sends one that cannot match, and the refusal brings it all the records.
        let request = request.header("x-state-token", token.as_deref().unwrap_or("none"));
        self.stamped.replace(token);
        request.header("x-sync-key", &space)
    }

    pub async fn catch_up(&self, conflict: &Error) -> Result<(), Error> {
        self.run(calls::take_conflict(self.stamped.take(), conflict.body.clone())).await?;
        self.read_to_the_end().await?;
        // A push still on its way would make the next token stale too. One that fails must not stop the chat.
        _ = self.exchange().await;
        Ok(())
    }

    /// Removes the relay's copy. Call it once the course is unpaired, or the next push would put it back.
    pub async fn erase(&self) -> Result<(), Error> {
        let _pushing = self.pushing.lock().await;
        self.request("DELETE", "", &self.standing().await).send().await.map(drop)
    }

    async fn read_to_the_end(&self) -> Result<(), Error> {
        while self.standing().await.is_behind {
            self.pull(false, None).await?;
        }
        Ok(())
    }

    async fn pull(&self, wait: bool, signal: Option<&AbortSignal>) -> Result<(), Error> {
        let standing = self.standing().await;
        let query =
            standing.token.as_ref().map(|after| format!("?after={after}&wait={wait}")).unwrap_or_default();
        let request = signal.into_iter().fold(self.request("GET", &query, &standing), Request::signal);
        self.run(calls::take_pull(standing.token, request.send().await?.text().await?)).await
    }

    async fn push(&self, push: String) -> Result<(), Error> {
        let request = self.request("POST", "", &self.standing().await).json_text(push.into());
        match request.send().await {
            Ok(receipt) => self.run(calls::end_push(true, receipt.text().await?)).await,
            Err(error) if error.status == CONFLICT => self.run(calls::end_push(false, error.body)).await,
            Err(error) => Err(error),
        }
    }

    async fn run(&self, command: Command<wengu_course::Result<()>>) -> Result<(), Error> {
        self.course.run(command).await.map_err(|it| Error { message: ui::explain(&it), ..Error::default() })
    }

    fn report(&self, outcome: Result<(), Error>) -> Result<(), Error> {
        let state =
            outcome.as_ref().map_or_else(|error| State::Failed(error.sentence()), |()| State::UpToDate);
        if self.state.get_untracked() != state {
            self.state.set(state);
        }
        outcome
    }

    fn is_wanted(&self) -> bool {
        !self.course.is_deleted() && untrack(|| self.course.local(SECRET)).as_ref() == Some(&self.secret)
    }

    pub async fn standing(&self) -> Standing {
        self.course.look(calls::standing()).await.expect("a link pairs its course as it is made")
    }

    pub fn request(&self, method: &str, rest: &str, standing: &Standing) -> Request {
        let request = Request::new(method, &format!("/api/sync{rest}"));
        request
            .bearer(untrack(|| seat::credential(self.course).or_else(seat::any_credential)))
            .header("x-sync-key", &standing.space)
    }
}
