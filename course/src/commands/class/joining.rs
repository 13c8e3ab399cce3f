//! The key with which a course joins a class. It is kept in a setting, so a backup or a paired device that joins
//! again gets the same seat.

use serde::{Deserialize, Serialize};
use wengu::Action;
use wengu::class::Consent;

use super::sharing::{Decision, decide, digest};
use crate::{OpenCourse, Result};

/// It goes on with the class's id. The value is the key, a space and the nickname.
const SEAT: &str = "wengu.class/seat/";

#[derive(Clone, Serialize, Deserialize)]
pub struct Seated {
    pub class: String,
    pub key: String,
    pub student: String,
    pub nickname: String,
    /// Whether the relay still had the seat.
    pub is_returning: bool,
    /// The student's answer on sharing, if they gave one.
    pub shares: Option<bool>,
}

/// The nickname under which this course was last in the class.
pub(crate) fn former_nickname(course: &OpenCourse, class: String) -> Option<String> {
    Some(kept(course, &class)?.1.to_owned())
}

/// Paired devices that have no key yet arrive at the same one, even if they cannot reach each other.
pub(crate) fn seat_key(course: &OpenCourse, class: String) -> Option<String> {
    let of_pairing = || Some(digest(&format!("{SEAT}{class}/{}", course.pairing.as_ref()?.keys.space())));
    kept(course, &class).map(|(key, _)| key.to_owned()).or_else(of_pairing)
}

pub(crate) fn take_seat(course: &mut OpenCourse, seated: Seated) -> Result<()> {
    let Seated { class, key, student, nickname, is_returning, shares } = seated;
    course.act(Action::Set { key: format!("{SEAT}{class}"), value: format!("{key} {nickname}") })?;
    // Leaving took everything back, and coming again must not undo that.
    if !is_returning && has_decided(course, student.clone()) {
        decide(course, student.clone(), Decision::TakeAllBack)?;
    }
    shares.map_or(Ok(()), |is_on| decide(course, student, Decision::Automatic(is_on)))
}

/// Whether the student has ever said anything about sharing with this class.
pub(crate) fn has_decided(course: &OpenCourse, student: String) -> bool {
    Consent { student: &student }.decided(&course.memory) > 0
}

fn kept<'a>(course: &'a OpenCourse, class: &str) -> Option<(&'a str, &'a str)> {
    course.memory.setting(&format!("{SEAT}{class}"))?.split_once(' ')
}
