//! A student's place in a class: joining, taking in what the teacher sets, and sharing what they choose.

use serde_json::Value;

use crate::prelude::*;
use crate::relay::{Error, Request};
use crate::sync;

mod follow;
mod join;
mod panel;
mod sharing;

pub use join::join_page;
pub use panel::{badge, panel};
pub use sharing::resume as resume_sharing;

// The course's local values: the student's token, the class as the relay last described it, and its code.
const TOKEN: &str = "class-token";
const CLASS: &str = "class";
const CODE: &str = "class-code";
/// A token that the relay refused. It may be good again once a lost store has been restored.
const REFUSED: &str = "class-token-refused";

/// Tracked.
pub fn credential(course: Course) -> Option<String> {
    course.local(TOKEN)
}

pub fn rules(course: Course) -> Option<String> {
    Some(untrack(|| described(course, "/rules"))?).filter(|rules| !rules.trim().is_empty())
}

/// Tracked.
pub fn nickname(course: Course) -> Option<String> {
    described(course, "/student/nickname")
}

/// Makes this device the student whose `token` a paired device holds.
pub fn take_seat(course: Course, token: &str) {
    if untrack(|| credential(course)).as_deref() != Some(token) {
        give_up_seat(course);
        course.set_local(TOKEN, Some(&token.to_owned()));
    }
}

pub fn attach(course: Course) {
    follow::attach(course);
    sharing::attach(course);
    spawn_local(reclaim_seat(course));
}

async fn reclaim_seat(course: Course) {
    let Some(token) = untrack(|| course.local::<String>(REFUSED)) else { return };
    let is_good = Request::new("GET", "/api/class").bearer(Some(token.clone())).send().await.is_ok();
    if is_good && untrack(|| credential(course)).is_none() {
        take_seat(course, &token);
    }
}

/// Takes back what was shared before the course is deleted, and says whether the teacher is rid of it.
/// A paired device may go on using the seat.
pub async fn detach(course: Course) -> bool {
    if untrack(|| credential(course)).is_none() {
        return true;
    }
    let path = if untrack(|| sync::is_paired(course)) { "/share" } else { "/me" };
    let sent = request(course, "DELETE", path).send().await;
    !sent.is_err_and(|error| error.status != 401)
}

/// A text in the class's description, by its JSON pointer. Tracked.
fn described(course: Course, pointer: &str) -> Option<String> {
    course.local::<Value>(CLASS)?.pointer(pointer)?.as_str().map(String::from)
}

fn give_up_seat(course: Course) {
    for key in [TOKEN, CLASS, CODE, REFUSED] {
        course.set_local::<String>(key, None);
    }
}

fn request(course: Course, method: &str, path: &str) -> Request {
    Request::new(method, &format!("/api/class{path}")).bearer(untrack(|| credential(course)))
}

/// A 401 means that the student has left on another device or was removed, or that the class is gone.
async fn call(course: Course, request: Request) -> Result<relay::Response, Error> {
    let token = untrack(|| credential(course));
    request.send().await.inspect_err(|error| {
        if error.kind == "unauthorized" && token == untrack(|| credential(course)) {
            if let Some(name) = untrack(|| described(course, "/course")) {
                ui::alert(&tf!(
                    "You are no longer in the class for {name}. Your own history and memory are still here.",
                    "你已不在“{name}”的班级中。你自己的历史和记忆都还在。"
                ));
            }
            give_up_seat(course);
            course.set_local(REFUSED, token.as_ref());
        }
    })
}
