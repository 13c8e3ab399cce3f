//! A paired course's side of its traffic with the relay. The page carries the bodies, and never looks inside.

use std::collections::HashSet;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wengu::Action;
use wengu::sync::{Bookmark, Keys, Pull, Replica, Secret};

use crate::album::album;
use crate::open::Pairing;
use crate::{OpenCourse, Refusal, Result};

/// The setting that carries the student's class token. It is sealed, because settings are also exported.
const SEAT: &str = "wengu.seat";
const PAIRED: &str = "wengu.paired";

/// Where syncing stands.
#[derive(Clone, Serialize, Deserialize)]
pub struct Standing {
    /// What the relay knows this pairing by.
    pub space: String,
    /// The token to pull after. With none, the space is read from its start.
    pub token: Option<String>,
    /// Whether there is more to pull before anything can be pushed.
    pub is_behind: bool,
    /// What to keep for the next visit.
    pub bookmark: Option<Bookmark>,
    /// The class token that some device has left for the others: sealed, and as it is.
    pub seat: Option<(String, String)>,
}

/// The body of a 409.
#[derive(Deserialize)]
struct Conflict {
    state: Pull,
}

pub(crate) fn standing(course: &OpenCourse) -> Option<Standing> {
    let Pairing { keys, replica, .. } = course.pairing.as_ref()?;
    let sealed = course.memory.setting(SEAT);
    Some(Standing {
        space: keys.space(),
        token: replica.token().map(String::from),
        is_behind: replica.is_behind(),
        bookmark: replica.bookmark(),
        seat: sealed.and_then(|sealed| Some((sealed.to_owned(), keys.open(SEAT, sealed).ok()?))),
    })
}

pub(crate) fn pair(course: &mut OpenCourse, secret: Secret, bookmark: Option<Bookmark>) {
    let keys = Keys::new(&secret);
    let replica = Replica::new(keys.clone(), &course.memory, bookmark);
    course.pairing = Some(Pairing { keys, replica, push: None });
    course.is_stale = true;
}

/// What the relay would know this pairing by.
pub(crate) fn space_of(_: &mut OpenCourse, secret: Secret) -> String {
    Keys::new(&secret).space()
}

/// Whether any of the records that the relay has under these names is this course's.
pub(crate) fn has_any_of(course: &OpenCourse, secret: Secret, names: Vec<String>) -> bool {
    let (keys, names) = (Keys::new(&secret), HashSet::<String>::from_iter(names));
    course.memory.records().any(|record| names.contains(&keys.name(record.id().as_str())))
}

/// A pairing with nothing in it would look like one that has ended.
pub(crate) fn ensure_a_record(course: &mut OpenCourse) -> Result<()> {
    if course.memory.records().len() > 0 {
        return Ok(());
    }
    course.act(Action::Set { key: PAIRED.into(), value: "yes".into() })
}

/// Leaves the class token for the other devices.
pub(crate) fn share_seat(course: &mut OpenCourse, token: String) -> Result<()> {
    let Some(pairing) = &course.pairing else { return Ok(()) };
    let value = pairing.keys.seal(SEAT, &token, course.host.nonce());
    course.act(Action::Set { key: SEAT.into(), value })
}

/// Takes in the answer to a pull that was made with the token `after`.
pub(crate) fn take_pull(course: &mut OpenCourse, after: Option<String>, body: String) -> Result<()> {
    receive(course, after.as_deref(), parse(&body)?)
}

/// Takes in the newer records that came with the refusal of a chat request.
pub(crate) fn take_conflict(course: &mut OpenCourse, after: Option<String>, body: String) -> Result<()> {
    receive(course, after.as_deref(), parse::<Conflict>(&body)?.state)
}

/// The body of a request with the next records that the relay lacks.
pub(crate) fn next_push(course: &mut OpenCourse) -> Option<String> {
    let pairing = course.pairing.as_mut()?;
    pairing.push = pairing.replica.push(&course.memory, &mut || course.host.nonce());
    course.is_stale = true;
    serde_json::to_string(pairing.push.as_ref()?).ok()
}

/// Takes in the relay's answer to that request: its receipt if it `is_taken`, or else a conflict.
pub(crate) fn end_push(course: &mut OpenCourse, is_taken: bool, body: String) -> Result<()> {
    let Some(pairing) = &mut course.pairing else { return Ok(()) };
    let Some(push) = pairing.push.take() else { return Ok(()) };
    course.is_stale = true;
    if is_taken {
        pairing.replica.confirm(push, parse(&body)?);
        return Ok(());
    }
    let Conflict { state } = parse(&body)?;
    pairing.replica.refused(&course.memory, &push, &state);
    receive(course, Some(&push.after), state)
}

/// What the relay knows these photos by.
pub(crate) fn photo_names(course: &mut OpenCourse, ids: Vec<String>) -> Vec<String> {
    course.pairing.iter().flat_map(|pairing| ids.iter().map(|id| pairing.keys.name(id))).collect()
}

pub(crate) fn seal_photo(course: &mut OpenCourse, name: String, jpeg: String) -> Option<String> {
    Some(course.pairing.as_ref()?.keys.seal(&name, &jpeg, course.host.nonce()))
}

/// Nothing, if it is damaged or has been forgotten.
pub(crate) fn open_photo(course: &mut OpenCourse, id: String, sealed: String) -> Option<String> {
    let keys = &course.pairing.as_ref().filter(|_| album(&course.memory).kept.contains(&id))?.keys;
    keys.open(&keys.name(&id), &sealed).ok()
}

fn receive(course: &mut OpenCourse, after: Option<&str>, pull: Pull) -> Result<()> {
    let Some(pairing) = &mut course.pairing else { return Ok(()) };
    let change = pairing.replica.receive(&mut course.memory, after, pull)?;
    course.is_stale = true;
    course.announce(&change);
    Ok(())
}

fn parse<T: DeserializeOwned>(body: &str) -> Result<T> {
    serde_json::from_str(body).map_err(|_| Refusal::Other("the server's answer could not be read".into()))
}
