//! A student's place in a class: joining, taking in what the teacher sets, sharing what they choose, and asking.

use wengu_protocol::class::View;

use crate::course::seat::{CLASS, REFUSED};
use crate::prelude::*;
use crate::relay::{Error, Request};
use crate::sync;

pub mod alerts;
pub mod asking;
pub mod assigned;
mod follow;
mod join;
mod panel;
mod sharing;
mod today;

pub use join::join_page;
pub use panel::{badge, panel};
pub use sharing::{resume as resume_sharing, student};
pub use today::{beside_chat, today};

/// A token that was refused is tried again this often, and whenever the tab comes to the front.
const RECLAIM_MS: u32 = 60_000;

pub fn rules(course: Course) -> Option<String> {
    Some(untrack(|| described(course))?.rules).filter(|rules| !rules.trim().is_empty())
}

/// Tracked.
pub fn nickname(course: Course) -> Option<String> {
    Some(described(course)?.student?.nickname)
}

pub fn attach(course: Course) {
    follow::attach(course);
    sharing::attach(course);
    asking::attach(course);
    alerts::attach(course);
    relay::listen(
        Box::new(move || course.local(REFUSED)),
        std::rc::Rc::new(move |_| Box::pin(reclaim_seat(course))),
    );
}

async fn reclaim_seat(course: Course) -> Result<(), Error> {
    let token = untrack(|| course.local::<String>(REFUSED)).ok_or_else(Error::default)?;
    let is_good = Request::new("GET", "/api/class").bearer(Some(token.clone())).send().await.is_ok();
    if is_good && untrack(|| seat::token(course)).is_none() {
        seat::take(course, &token);
    }
    browser::sleep(RECLAIM_MS).await;
    Ok(())
}

/// Takes back what was shared before the course is deleted, and says whether the teacher is rid of it.
/// A paired device may go on using the seat.
pub async fn detach(course: Course) -> bool {
    if untrack(|| seat::token(course)).is_none() {
        return true;
    }
    if untrack(|| sync::is_paired(course)) {
        return sharing::take_back(course).await;
    }
    let sent = request(course, "DELETE", "/me").send().await;
    !sent.is_err_and(|error| error.status != 401)
}

/// The class as the relay last described it. Tracked.
fn described(course: Course) -> Option<View> {
    course.local(CLASS)
}

fn request(course: Course, method: &str, path: &str) -> Request {
    Request::new(method, &format!("/api/class{path}")).bearer(untrack(|| seat::token(course)))
}

/// A 401 means that the student has left on another device, was removed or took their seat elsewhere, or that the class is gone.
async fn call(course: Course, request: Request) -> Result<relay::Response, Error> {
    let token = untrack(|| seat::token(course));
    request.send().await.inspect_err(|error| {
        if error.code == Some(relay::Code::Unauthorized) && token == untrack(|| seat::token(course)) {
            if let Some(View { course: name, .. }) = untrack(|| described(course)) {
                ui::alert(&tf!(
                    "You are no longer in the class for {name}. Your own history and memory are still here.",
                    "你已不在“{name}”的班级中。你自己的历史和记忆都还在。"
                ));
            }
            seat::give_up(course);
            course.set_local(REFUSED, token.as_ref());
        }
    })
}
