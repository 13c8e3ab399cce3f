//! A paired course's traffic with the relay.

use std::cell::RefCell;
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use futures::lock::Mutex;
use serde::Deserialize;
use serde_json::Value;
use web_sys::AbortSignal;
use wengu::sync::{Keys, Pull, Push, Receipt, Replica, Secret};
use wengu::{Action, Change};

use super::SECRET;
use crate::classes;
use crate::prelude::*;
use crate::relay::{Error, Request};

pub const BOOKMARK: &str = "sync-bookmark";
/// The setting that carries the student's class token, and the local note of the last one taken from it.
/// It is sealed, because settings are also exported.
const SEAT: &str = "wengu.seat";

pub struct Link {
    course: Course,
    secret: String,
    keys: Keys,
    replica: RefCell<Replica>,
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

thread_local!(static LINKS: RefCell<Vec<Rc<Link>>> = RefCell::default());

pub fn fresh_secret() -> String {
    BASE64.encode::<Secret>(browser::random())
}

pub fn keys(secret: &str) -> Option<Keys> {
    Some(Keys::new(&BASE64.decode(secret).ok()?.try_into().ok()?))
}

impl Link {
    /// The course's link, if it is paired. Any tab may have paired or unpaired it.
    pub fn of(course: Course) -> Option<Rc<Link>> {
        let secret: String = untrack(|| course.local(SECRET))?;
        LINKS.with_borrow_mut(|links| {
            links.retain(|link| link.is_wanted());
            if let Some(link) = links.iter().find(|link| link.course == course) {
                return Some(link.clone());
            }
            let keys = keys(&secret)?;
            let bookmark =
                untrack(|| course.local::<Value>(BOOKMARK)).and_then(|it| Deserialize::deserialize(it).ok());
            let replica = course.peek(|memory| Replica::new(keys.clone(), memory, bookmark)).into();
            let (stamped, pushing, state) = (None.into(), Mutex::new(()), ArcRwSignal::new(State::Syncing));
            Some(
                links
                    .push_mut(Rc::new(Link { course, secret, keys, replica, stamped, pushing, state }))
                    .clone(),
            )
        })
    }

    pub fn note(&self, change: &Change) {
        self.replica.borrow_mut().touch(change);
        if self.state.get_untracked() == State::UpToDate {
            self.state.set(State::Syncing);
        }
        let sealed = self.course.peek(|memory| memory.setting(SEAT).map(String::from));
        if sealed.is_some() && sealed != self.course.local(SEAT) {
            self.course.set_local(SEAT, sealed.as_ref());
            if let Some(token) = sealed.and_then(|sealed| self.keys.open(SEAT, &sealed).ok()) {
                classes::take_seat(self.course, &token);
            }
        }
    }

    pub fn share_seat(&self) {
        if let Some(token) = untrack(|| classes::credential(self.course)) {
            let value = self.keys.seal(SEAT, &token, browser::random());
            self.course.act(Action::Set { key: SEAT.into(), value });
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
                match self.course.peek(|memory| self.replica.borrow_mut().push(memory, &mut browser::random))
                {
                    Some(push) => self.push(push).await?,
                    None if self.replica.borrow().is_behind() => {}
                    None => break,
                }
            }
            Ok(())
        };
        self.report(exchange.await)
    }

    pub fn stamp(&self, request: Request) -> Request {
        let token = self.token();
        // With no token yet, any word is stale, and the refusal brings the space from its start.
        let request = request.header("x-state-token", token.as_deref().unwrap_or("none"));
        self.stamped.replace(token);
        request.header("x-sync-key", &self.keys.space())
    }

    pub async fn catch_up(&self, conflict: &Error) -> Result<(), Error> {
        self.receive(self.stamped.take(), state_in(conflict)?)?;
        self.read_to_the_end().await?;
        // A push still on its way would make the next token stale too. One that fails must not stop the chat.
        _ = self.exchange().await;
        Ok(())
    }

    /// Removes the relay's copy. Call it once the course is unpaired, or the next push would put it back.
    pub async fn erase(&self) -> Result<(), Error> {
        let _pushing = self.pushing.lock().await;
        self.request("DELETE", "").send().await.map(drop)
    }

    async fn read_to_the_end(&self) -> Result<(), Error> {
        while self.replica.borrow().is_behind() {
            self.pull(false, None).await?;
        }
        Ok(())
    }

    async fn pull(&self, wait: bool, signal: Option<&AbortSignal>) -> Result<(), Error> {
        let after = self.token();
        let query = after.as_ref().map(|after| format!("?after={after}&wait={wait}")).unwrap_or_default();
        let request = signal.into_iter().fold(self.request("GET", &query), Request::signal);
        self.receive(after, read(request.send().await?.json().await?)?)
    }

    async fn push(&self, push: Push) -> Result<(), Error> {
        match self.request("POST", "").json(&push).send().await {
            Ok(response) => {
                let receipt: Receipt = read(response.json().await?)?;
                self.replica.borrow_mut().confirm(push, receipt);
                Ok(())
            }
            Err(error) => {
                let state = state_in(&error)?;
                self.course.peek(|memory| self.replica.borrow_mut().refused(memory, &push, &state));
                self.receive(Some(push.after), state)
            }
        }
    }

    fn receive(&self, after: Option<String>, pull: Pull) -> Result<(), Error> {
        let merged =
            self.course.apply(|memory| self.replica.borrow_mut().receive(memory, after.as_deref(), pull));
        merged.map(drop).map_err(|error| Error { message: ui::explain(&error), ..Error::default() })
    }

    fn report(&self, outcome: Result<(), Error>) -> Result<(), Error> {
        let state =
            outcome.as_ref().map_or_else(|error| State::Failed(error.sentence()), |()| State::UpToDate);
        if self.state.get_untracked() != state {
            self.state.set(state);
        }
        if self.is_wanted() {
            self.course.set_local(BOOKMARK, self.replica.borrow().bookmark().as_ref());
        }
        outcome
    }

    fn is_wanted(&self) -> bool {
        !self.course.is_deleted() && untrack(|| self.course.local(SECRET)).as_ref() == Some(&self.secret)
    }

    fn token(&self) -> Option<String> {
        self.replica.borrow().token().map(String::from)
    }

    fn request(&self, method: &str, query: &str) -> Request {
        let request = Request::new(method, &format!("/api/sync{query}"));
        request.bearer(untrack(|| relay::credential(self.course))).header("x-sync-key", &self.keys.space())
    }
}

/// The newer records in a 409. Any other refusal is passed on.
fn state_in(refusal: &Error) -> Result<Pull, Error> {
    let mut body: Value = refusal.body.parse().unwrap_or_default();
    body.get_mut("state").and_then(|state| read(state.take()).ok()).ok_or_else(|| refusal.clone())
}

fn read<T: serde::de::DeserializeOwned>(answer: Value) -> Result<T, Error> {
    serde_json::from_value(answer).map_err(|_| Error::parse(200, String::new()))
}
