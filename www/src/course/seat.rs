//! A course's place in a class, which is also how it is known to the relay.

use crate::prelude::*;

// The course's local values: the student's token, the class as the relay last described it, and its code.
pub const TOKEN: &str = "class-token";
pub const CLASS: &str = "class";
pub const CODE: &str = "class-code";
/// The student's assignments, what the relay has of their work on each, and the messages that it has yet to get.
pub const ASSIGNMENTS: &str = "class-assignments";
pub const REPORTED: &str = "class-work-sent";
pub const OUTBOX: &str = "class-outbox";
/// When the student was told of the class's alerts, that they have read it, and the last session that raised one.
pub const TOLD_OF_ALERTS: &str = "class-alerts-told";
pub const ALERTS_READ: &str = "class-alerts-read";
pub const ALERTED: &str = "class-alerted";
/// A token that the relay refused. It may be good again once a lost store has been restored, or a paired device
/// has joined again.
pub const REFUSED: &str = "class-token-refused";

/// Tracked.
pub fn token(course: Course) -> Option<String> {
    course.local(TOKEN)
}

/// Makes this device the student whose `token` a paired device holds.
pub fn take(course: Course, token: &str) {
    if untrack(|| self::token(course)).as_deref() != Some(token) {
        give_up(course);
        course.set_local(TOKEN, Some(&token.to_owned()));
    }
}

pub fn give_up(course: Course) {
    for key in [TOKEN, CLASS, CODE, ASSIGNMENTS, REPORTED, OUTBOX, TOLD_OF_ALERTS, ALERTS_READ, REFUSED] {
        course.set_local::<String>(key, None);
    }
}

/// What a course shows the relay: its place in a class, or else the access key.
pub fn credential(course: Course) -> Option<String> {
    token(course).or_else(relay::access_key)
}

/// Any credential of the learner's. It will do for storing what is theirs, such as the course of a class that they have left.
pub fn any_credential() -> Option<String> {
    let any_token =
        || super::catalog::list().iter().rev().find_map(|course| Course::local_of(&course.id, TOKEN));
    relay::access_key().or_else(any_token)
}

pub fn model_request(course: Course, path: &str) -> relay::Request {
    relay::Request::new("POST", path).bearer(credential(course))
}
