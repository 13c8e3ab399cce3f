//! The students of a class, what each has shared, and the teacher's own groupings of it.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use wengu_protocol::assignments::Work;
use wengu_protocol::class::{Changes, Held, Row};
use wengu_protocol::messages::Thread;

use super::extract::{Body, Path, Query};
use crate::class::roster::{self, Opaque, name_key, pass_key, return_key, row_key, seat_key, shelf};
use crate::class::{Student, Teacher};
use crate::error::{Code, Error, Result, unauthorized};
use crate::secret::Hash;
use crate::state::Relay;
use crate::store::{self, Batch, Entry, Store, Write, Written};
use crate::{limits, quota};

const GROUPS: &str = "groups";

#[derive(Deserialize)]
pub struct Since {
    after: Option<u64>,
    #[serde(default)]
    wait: bool,
}

/// A device that says how late a decision it acts on is refused if another has acted on a later one.
#[derive(Deserialize)]
pub struct Decision {
    decided: Option<u64>,
}

/// `GET /api/class/share`
pub async fn held(State(relay): State<Arc<Relay>>, student: Student) -> Result<Json<Held>> {
    let row = relay.store.get_json::<Row<Opaque>>(&shelf(&student.class_id), &row_key(&student.id)).await?;
    let digest = row.and_then(|(_, row)| row.share).map(|share| Hash::of(share.get()).to_string());
    Ok(Json(Held { digest, decided: student.seat.decided }))
}

/// `PUT /api/class/share`
pub async fn share(
    State(relay): State<Arc<Relay>>,
    student: Student,
    Query(decision): Query<Decision>,
    Body(share): Body<Opaque, { limits::SHARE_BYTES }>,
) -> Result<StatusCode> {
    set_share(&relay.store, &student, Some(share), decision).await
}

/// `DELETE /api/class/share`
pub async fn unshare(
    State(relay): State<Arc<Relay>>,
    student: Student,
    Query(decision): Query<Decision>,
) -> Result<StatusCode> {
    set_share(&relay.store, &student, None, decision).await
}

/// `DELETE /api/class/me`
pub async fn leave(State(relay): State<Arc<Relay>>, student: Student) -> Result<StatusCode> {
    if unseat(&relay, &student.class_id, &student.id).await? {
        quota::give_up_seat(&relay.store, &student.class_id, &student.id).await?;
    }
    Ok(StatusCode::NO_CONTENT)
}

/// `DELETE /api/class/students/{id}`
pub async fn remove(State(relay): State<Arc<Relay>>, teacher: Teacher, Path(id): Path) -> Result<StatusCode> {
    unseat(&relay, &teacher.class_id, &id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// `PUT /api/class/groups`
pub async fn put_groups(
    State(relay): State<Arc<Relay>>,
    teacher: Teacher,
    Body(groups): Body<Opaque, { limits::SHARE_BYTES }>,
) -> Result<StatusCode> {
    roster::write(&relay.store, &teacher.class_id, [Write::json(GROUPS, &groups)]).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// `GET /api/class/roster`
pub async fn changes(
    State(relay): State<Arc<Relay>>,
    teacher: Teacher,
    Query(since): Query<Since>,
) -> Result<Json<Changes<Opaque, Opaque>>> {
    let shelf = shelf(&teacher.class_id);
    let mut watch = relay.store.watch(&shelf);
    let page = loop {
        teacher.confirm(&relay.store).await?;
        let page = relay.store.since(&shelf, since.after.unwrap_or(0)).await?.ok_or_else(unauthorized)?;
        if !since.wait || Some(page.cursor()) != since.after || !watch.changed().await {
            break page;
        }
    };
    let groups = since.after.is_none().then(Opaque::default);
    let mut changes = Changes { cursor: page.cursor(), more: page.more, groups, ..Changes::default() };
    for Entry { key, value, .. } in page.entries {
        match key.split_once('/') {
            Some(("row", id)) if value.is_empty() => changes.removed.push(id.to_owned()),
            Some(("row", _)) => changes.students.push(store::parse(&value)?),
            Some(("thread", id)) => {
                changes.threads.push(Thread { student: id.to_owned(), messages: parse_or_empty(&value)? });
            }
            Some(("plan", id)) if value.is_empty() => changes.withdrawn.push(id.to_owned()),
            Some(("plan", _)) => changes.assignments.push(store::parse(&value)?),
            Some(("work", ids)) => {
                let (assignment, student) = ids.split_once('/').unwrap_or_default();
                let (assignment, student) = (assignment.to_owned(), student.to_owned());
                changes.work.push(Work { assignment, student, problems: parse_or_empty(&value)? });
            }
            None if key == GROUPS => changes.groups = Some(store::parse(&value)?),
            _ => {}
        }
    }
    Ok(Json(changes))
}

pub(super) fn no_such_student() -> Error {
    Error::new(Code::NotFound, "The class has no such student.")
}

fn parse_or_empty<T: DeserializeOwned + Default>(value: &str) -> Result<T> {
    if value.is_empty() { Ok(T::default()) } else { store::parse(value) }
}

async fn set_share(
    store: &Store,
    student: &Student,
    share: Option<Opaque>,
    decision: Decision,
) -> Result<StatusCode> {
    loop {
        // Rewriting the seat makes this conflict with a removal, which it would otherwise undo.
        let (seq, mut seat) = student.seat_now(store).await?;
        let decided = decision.decided.unwrap_or(seat.decided);
        if decided < seat.decided {
            return Err(Error::new(Code::StaleState, "Another device has since changed what is shared."));
        }
        seat.decided = decided;
        let writes =
            [Write::json(seat_key(&student.id), &seat).expecting(seq), roster::row(student, share.clone())];
        if roster::write(store, &student.class_id, writes).await?.is_some() {
            return Ok(StatusCode::NO_CONTENT);
        }
    }
}

/// Whatever is stored for a student is written with their seat, so none of it can outlast this.
/// Returns whether there was such a seat.
async fn unseat(relay: &Relay, class_id: &str, id: &str) -> Result<bool> {
    let store = &relay.store;
    while let Some((seq, seat)) = roster::seat(store, class_id, id).await? {
        let is_shown = |key: &String| {
            key.ends_with(&format!("/{id}"))
                && ["row/", "thread/", "work/"].iter().any(|it| key.starts_with(it))
        };
        let shown = store.keys(&shelf(class_id)).await?.into_iter().filter(is_shown);
        let ways = seat.key.iter().map(return_key).chain(seat.pass.iter().map(pass_key));
        let writes = [Write::delete(seat_key(id)).expecting(seq), Write::delete(name_key(&seat.nickname))]
            .into_iter()
            .chain(ways.map(Write::delete))
            .chain(shown.map(|key| Write::put(key, String::new())));
        if let Written::After(_) = store.write(&shelf(class_id), Batch::of(writes)).await? {
            roster::wake_students(store, class_id).await?;
            // A store with no room for this leaves the spaces under the seat's name, to go with the class.
            let _ = quota::storage::release(relay, class_id, id).await;
            return Ok(true);
        }
    }
    Ok(false)
}
