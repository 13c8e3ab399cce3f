//! The sealed list of a learner's courses. It is the one record of a sync space, which the code names.

use serde::Deserialize;
use serde_json::json;
use wengu::sync::{BackedUp, Backup, RecoveryCode};

use crate::course::catalog;
use crate::local::learner;
use crate::prelude::*;
use crate::relay::{Error, Request};
use crate::sync::{self, State};

const RECORD: &str = "backup";
/// The learner's local value with the secrets that this device last put on the list. Another device's are not
/// for this one to take off.
const LISTED: &str = "backup-listed";

/// Nothing while the list is being written.
static OUTCOME: Global<Option<Result<(), String>>> = global();

#[derive(Deserialize)]
struct Space {
    token: String,
    records: Vec<Sealed>,
}

#[derive(Deserialize)]
struct Sealed {
    #[serde(default)]
    seq: u64,
    data: String,
}

/// How the backup of a course stands. Nothing, if it is not in the backup. Tracked.
pub fn state(course: Course) -> Option<State> {
    match (OUTCOME.get(), sync::state(course)?) {
        (Some(Err(why)), _) => Some(State::Failed(why)),
        (None, State::UpToDate) => Some(State::Syncing),
        (_, state) => Some(state),
    }
}

/// This device's part of the list. Tracked.
fn own_part() -> Backup {
    let entry = |course: catalog::Entry| {
        let credential =
            Course::local_of(&course.id, seat::TOKEN).or_else(relay::access_key).unwrap_or_default();
        Some(BackedUp { secret: Course::local_of(&course.id, sync::SECRET)?, credential })
    };
    let courses = catalog::list().into_iter().filter_map(entry).collect();
    Backup { learner: learner::given_name(learner::id()).unwrap_or_default(), courses }
}

pub fn keep_current() {
    let send = relay::sender(Box::new(|| {
        Box::pin(async {
            let written = write().await;
            OUTCOME.set(Some(written.as_ref().map_err(Error::sentence).copied()));
            written
        })
    }));
    let wanted = Memo::new(|_| super::code().filter(|_| learner::is_chosen()).map(|code| (code, own_part())));
    Effect::new(move || {
        if wanted.read().is_some() {
            OUTCOME.set(None);
            send();
        }
    });
}

async fn write() -> Result<(), Error> {
    let Some(code) = untrack(super::code) else { return Ok(()) };
    let Space { token, mut records } = request("GET", &code).send().await?.json().await?;
    let held = records.pop();
    let old = held.as_ref().map(|it| open(&code, &it.data)).transpose()?.unwrap_or_default();
    if untrack(super::code).as_ref() != Some(&code) {
        return Ok(());
    }
    let (own, listed) = untrack(|| (own_part(), local::get::<Vec<String>>(LISTED).unwrap_or_default()));
    let secrets: Vec<_> = own.courses.iter().map(|course| course.secret.clone()).collect();
    let new = old.updated(own, &listed);
    if held.is_none() || new != old {
        let record = json!({ "id": RECORD, "seq": held.map_or(0, |it| it.seq), "data": code.seal(&new, browser::random()) });
        request("POST", &code).json(&json!({ "after": token, "records": [record] })).send().await?;
    }
    local::set(LISTED, Some(&secrets));
    Ok(())
}

/// With no credential, which the list itself holds.
pub async fn fetch(code: &RecoveryCode) -> Result<Backup, Error> {
    let request = Request::new("GET", "/api/sync/recovery").header("x-sync-key", &code.space());
    open(code, &request.send().await?.json::<Sealed>().await?.data)
}

pub async fn erase() -> Result<(), Error> {
    let Some(code) = untrack(super::code) else { return Ok(()) };
    request("DELETE", &code).send().await.map(drop)
}

pub fn forget() {
    local::set::<Vec<String>>(LISTED, None);
}

fn open(code: &RecoveryCode, sealed: &str) -> Result<Backup, Error> {
    code.open(sealed).map_err(|error| Error { message: ui::explain(&error.into()), ..Error::default() })
}

fn request(method: &str, code: &RecoveryCode) -> Request {
    Request::new(method, "/api/sync")
        .bearer(untrack(seat::any_credential))
        .header("x-sync-key", &code.space())
}
