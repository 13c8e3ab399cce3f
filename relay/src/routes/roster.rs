//! The students of a class, what each has shared, and the teacher's own groupings of it.
//!
//! A student is three entries, written together: `seat/ID` admits them, `name/HASH` reserves their
//! nickname, and `row/ID` is all that the teacher sees. When they go, the row stays as an empty
//! tombstone, so that an open dashboard learns of it.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::value::RawValue;
use unicode_normalization::UnicodeNormalization;
use wengu_protocol::class::{Admission, Changes, Held, Join, Row};

use super::class::{check_filled, view};
use super::extract::{Body, ClientAddress, Path, Query};
use crate::class::roster::{seat, seat_key, shelf};
use crate::class::{self, Class, JoinCode, Member, Seat, Student, Teacher};
use crate::error::{Code, Error, Result, unauthorized};
use crate::secret::Hash;
use crate::state::Relay;
use crate::store::{self, Batch, Capacity, Charge, Entry, Store, Write, Written};
use crate::{limits, quota};

const GROUPS: &str = "groups";
const CAPACITY: Capacity = Capacity { entries: 3 * limits::STUDENTS + 1, bytes: limits::ROSTER_BYTES };

/// JSON that the relay passes on without building it in memory.
type Opaque = Box<RawValue>;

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

/// `POST /api/join`
pub async fn join(
    State(relay): State<Arc<Relay>>,
    ClientAddress(address): ClientAddress,
    Body(join): Body<Join, { limits::JOIN_BYTES }>,
) -> Result<Json<Admission>> {
    let store = &relay.store;
    let words = join.nickname.split(|c: char| c.is_whitespace() || c.is_control());
    let nickname = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    check_filled("The nickname", &nickname, limits::NICKNAME_CHARS)?;
    if letters(&nickname).is_empty() {
        // An invisible name would give the teacher nothing to click on.
        return Err(Error::new(Code::BadRequest, "The nickname needs a letter or a digit."));
    }

    // Only wrong codes count: a whole class joins at once from behind one school's address. Counting and
    // checking are one step, so that guesses made at once cannot all slip under the limit.
    let class_id = class_with(store, &JoinCode::typed(&join.code)).await?;
    let guess = Charge {
        counter: format!("guesses:{address}"),
        amount: class_id.is_none().into(),
        period: quota::MINUTE,
        limit: limits::WRONG_CODES_A_MINUTE.into(),
    };
    if let Some(spent) = store.charge(&[guess]).await? {
        let error =
            Error::new(Code::RateLimited, "Too many wrong codes were tried. Wait a minute and try again.");
        return Err(error.retry_after(spent.left));
    }

    let (student, token) = Student::new(class_id.ok_or_else(no_such_class)?, nickname);
    let writes = [
        Write::put(name_key(&student.seat), student.id.clone()).expecting(0),
        Write::json(seat_key(&student.id), &student.seat),
        row(&student, None),
    ];
    match store.write(&shelf(&student.class_id), Batch::of(writes).within(CAPACITY)).await? {
        Written::After(_) => {
            Ok(Json(Admission { token, class: view(store, &Member::Student(student)).await? }))
        }
        Written::Conflict => {
            Err(Error::new(Code::NicknameTaken, "Someone in this class has that nickname. Choose another."))
        }
        Written::Full => Err(full()),
        Written::NoShelf => Err(no_such_class()),
    }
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
    unseat(&relay.store, &student.class_id, &student.id).await
}

/// `DELETE /api/class/students/{id}`
pub async fn remove(State(relay): State<Arc<Relay>>, teacher: Teacher, Path(id): Path) -> Result<StatusCode> {
    unseat(&relay.store, &teacher.class_id, &id).await
}

/// `PUT /api/class/groups`
pub async fn put_groups(
    State(relay): State<Arc<Relay>>,
    teacher: Teacher,
    Body(groups): Body<Opaque, { limits::SHARE_BYTES }>,
) -> Result<StatusCode> {
    let batch = Batch::of([Write::json(GROUPS, &groups)]).within(CAPACITY);
    match relay.store.write(&shelf(&teacher.class_id), batch).await? {
        Written::After(_) => Ok(StatusCode::NO_CONTENT),
        Written::Full => Err(full()),
        Written::Conflict | Written::NoShelf => Err(unauthorized()),
    }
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
            None if key == GROUPS => changes.groups = Some(store::parse(&value)?),
            _ => {}
        }
    }
    Ok(Json(changes))
}

/// The class has the last word on its code: a shelf left over from an earlier one admits nobody.
async fn class_with(store: &Store, code: &JoinCode) -> Result<Option<String>> {
    let Some(id) = code.owner(store).await? else { return Ok(None) };
    let class = store.get_json::<Class>(&class::shelf(&id), class::KEY).await?;
    Ok(class.is_some_and(|(_, class)| class.code == code.hash()).then_some(id))
}

async fn set_share(
    store: &Store,
    student: &Student,
    share: Option<Opaque>,
    decision: Decision,
) -> Result<StatusCode> {
    loop {
        // Rewriting the seat makes this conflict with a removal, which it would otherwise undo.
        let (seq, mut seat) = seat(store, &student.class_id, &student.id).await?.ok_or_else(unauthorized)?;
        let decided = decision.decided.unwrap_or(seat.decided);
        if decided < seat.decided {
            return Err(Error::new(Code::StaleState, "Another device has since changed what is shared."));
        }
        seat.decided = decided;
        let writes = [Write::json(seat_key(&student.id), &seat).expecting(seq), row(student, share.clone())];
        match store.write(&shelf(&student.class_id), Batch::of(writes).within(CAPACITY)).await? {
            Written::After(_) => return Ok(StatusCode::NO_CONTENT),
            Written::Full => return Err(full()),
            Written::Conflict | Written::NoShelf => {}
        }
    }
}

async fn unseat(store: &Store, class_id: &str, id: &str) -> Result<StatusCode> {
    while let Some((seq, seat)) = seat(store, class_id, id).await? {
        let writes = [
            Write::delete(seat_key(id)).expecting(seq),
            Write::delete(name_key(&seat)),
            Write::put(row_key(id), String::new()),
        ];
        store.write(&shelf(class_id), Batch::of(writes)).await?;
    }
    // The student's own long poll waits on the class's shelf, and an empty write wakes it.
    store.write(&class::shelf(class_id), Batch::of([])).await?;
    Ok(StatusCode::NO_CONTENT)
}

fn row(Student { id, seat, .. }: &Student, share: Option<Opaque>) -> Write {
    let row = Row {
        id: id.clone(),
        nickname: seat.nickname.clone(),
        joined: seat.joined,
        updated: crate::clock::now(),
        share,
    };
    Write::json(row_key(id), &row)
}

fn row_key(id: &str) -> String {
    format!("row/{id}")
}

fn name_key(seat: &Seat) -> String {
    format!("name/{}", Hash::of(&letters(&seat.nickname)))
}

/// Nicknames that differ only in case, width, spacing or signs would look like one student to the teacher.
fn letters(nickname: &str) -> String {
    nickname.nfkc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn no_such_class() -> Error {
    Error::new(Code::NoSuchClass, "No class has this code. Check it with your teacher.")
}

fn full() -> Error {
    let (students, size) = (limits::STUDENTS, limits::ROSTER_BYTES / limits::MIB);
    Error::new(
        Code::Full,
        format!("The class is full: it can hold {students} students and {size} MiB of shared work."),
    )
}
