//! The ways into a class: its code, the key of a seat that a student has already, and a pass from the teacher.

use std::net::IpAddr;
use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use wengu_protocol::class::{Admission, Door, Join, Joining, Knock, Pass, View};

use super::class::{check_length, edit, view};
use super::extract::{Body, ClientAddress, Path};
use crate::class::roster::{self, letters, name_key, pass_key, return_key, seat_key};
use crate::class::{self, Class, JoinCode, Member, SeatKey, Student, Teacher};
use crate::error::{Code, Error, Result};
use crate::state::Relay;
use crate::store::{Store, Write};
use crate::{clock, limits, quota, secret};

const PASS_MS: i64 = 7 * 86_400_000;
/// A shorter key could be guessed.
const KEY_CHARS: usize = 32;

/// A pass as it is stored.
#[derive(Serialize, Deserialize)]
struct Promise {
    student: String,
    expires: i64,
}

/// Where a code leads.
struct Entrance {
    class: Class,
    /// The student whose key came with it.
    known: Option<Student>,
    /// The student whose pass it is, with the number of their seat's last write.
    invited: Option<(u64, Student)>,
}

/// `POST /api/join/preview`
pub async fn preview(
    State(relay): State<Arc<Relay>>,
    ClientAddress(address): ClientAddress,
    Body(knock): Body<Knock, { limits::JOIN_BYTES }>,
) -> Result<Json<Door>> {
    let Entrance { class, invited, .. } = door(&relay.store, address, &knock.code, None).await?;
    let Class { id, settings, closed, .. } = class;
    let alerts = settings.safeguards.alerts;
    let title = if settings.name.is_empty() { settings.course } else { settings.name };
    Ok(Json(Door { id, title, closed, alerts, nickname: invited.map(|(_, student)| student.seat.nickname) }))
}

/// `POST /api/join`
pub async fn join(
    State(relay): State<Arc<Relay>>,
    ClientAddress(address): ClientAddress,
    Body(join): Body<Join, { limits::JOIN_BYTES }>,
) -> Result<Json<Admission>> {
    let store = &relay.store;
    if join.key.as_ref().is_some_and(|key| key.len() < KEY_CHARS) {
        return Err(Error::new(Code::BadRequest, format!("A key must be at least {KEY_CHARS} characters.")));
    }
    loop {
        let Entrance { class, known, invited } = door(store, address, &join.code, join.key.as_ref()).await?;
        let key = SeatKey::new(&class.id, join.key.clone());
        let returning = known.is_some() || invited.is_some();
        let seated = match (invited, known) {
            (Some((seq, student)), _) => hand_back(store, seq, student, &key).await?,
            (None, Some(student)) => Some(student),
            (None, None) => enrol(store, class, nickname(&join.nickname)?, &key).await?,
        };
        // Otherwise another request got in first, which may have been this student's own.
        if let Some(student) = seated {
            if !returning {
                quota::take_seat(&relay, &student.class_id, &student.id).await?;
            }
            let token = key.token(&student.class_id, &student.id);
            let class = view(store, &Member::Student(student)).await?;
            return Ok(Json(Admission { token, class, returning }));
        }
    }
}

/// `PUT /api/class/joining`
pub async fn open_or_close(
    State(relay): State<Arc<Relay>>,
    teacher: Teacher,
    Body(joining): Body<Joining, { limits::JOIN_BYTES }>,
) -> Result<Json<View>> {
    let set = |class: &mut Class| {
        class.closed = joining.closed;
        Ok(None)
    };
    edit(&relay.store, teacher, set).await
}

/// `POST /api/class/students/{id}/pass`
pub async fn make_pass(
    State(relay): State<Arc<Relay>>,
    teacher: Teacher,
    Path(id): Path,
) -> Result<Json<Pass>> {
    let (store, pass, expires) = (&relay.store, JoinCode::random(), clock::now() + PASS_MS);
    let (_, class) = Class::load(store, &teacher.class_id).await?;
    loop {
        let seat = roster::seat(store, &class.id, &id).await?;
        let (seq, mut seat) = seat.ok_or_else(super::roster::no_such_student)?;
        let earlier = seat.pass.replace(pass.hash()).map(|earlier| Write::delete(pass_key(&earlier)));
        let writes = [
            Write::json(seat_key(&id), &seat).expecting(seq),
            Write::json(pass_key(&pass.hash()), &Promise { student: id.clone(), expires }),
        ];
        if roster::write(store, &class.id, writes.into_iter().chain(earlier)).await?.is_some() {
            let code = format!("{}-{pass}", JoinCode::derive(&teacher, class.code_number));
            return Ok(Json(Pass { code, expires }));
        }
    }
}

async fn door(store: &Store, address: IpAddr, code: &str, key: Option<&String>) -> Result<Entrance> {
    let entrance = entrance(store, code, key).await?;
    quota::guesses::count(store, address, entrance.as_ref().map(|it| it.class.id.as_str())).await?;
    entrance
        .ok_or_else(|| Error::new(Code::NoSuchClass, "No class has this code. Check it with your teacher."))
}

async fn entrance(store: &Store, typed: &str, key: Option<&String>) -> Result<Option<Entrance>> {
    let (code, pass) = JoinCode::typed(typed);
    let Some(id) = code.owner(store).await? else { return Ok(None) };
    // The class has the last word on its code: a shelf left over from an earlier one admits nobody.
    let class = store.get_json::<Class>(&class::shelf(&id), class::KEY).await?;
    let Some((_, class)) = class.filter(|(_, class)| class.code == code.hash()) else { return Ok(None) };

    let (mut known, mut invited) = (None, None);
    if let Some(key) = key {
        known = holder(store, &id, &SeatKey::new(&id, Some(key.clone()))).await?.map(|(_, student)| student);
    }
    if let Some(pass) = &pass {
        let promise: Option<Promise> = roster::read(store, &id, &pass_key(&pass.hash())).await?.1;
        let student = promise.filter(|it| it.expires > clock::now()).map(|it| it.student);
        invited = seated(store, &id, student).await?.filter(|(_, it)| it.seat.pass == Some(pass.hash()));
    }
    // A pass that has just been used still does for its user, who may not have heard the answer.
    let is_good = pass.is_none() || invited.is_some() || known.is_some();
    Ok(is_good.then_some(Entrance { class, known, invited }))
}

async fn holder(store: &Store, class_id: &str, key: &SeatKey) -> Result<Option<(u64, Student)>> {
    let id = roster::read(store, class_id, &return_key(&key.hash())).await?.1;
    Ok(seated(store, class_id, id).await?.filter(|(_, student)| student.seat.key == Some(key.hash())))
}

async fn seated(store: &Store, class_id: &str, id: Option<String>) -> Result<Option<(u64, Student)>> {
    let Some(id) = id else { return Ok(None) };
    let seat = roster::seat(store, class_id, &id).await?;
    Ok(seat.map(|(seq, seat)| (seq, Student { class_id: class_id.to_owned(), id, seat })))
}

fn nickname(typed: &str) -> Result<String> {
    let words = typed.split(|c: char| c.is_whitespace() || c.is_control());
    let nickname = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    check_length("The nickname", &nickname, limits::NICKNAME_CHARS)
        .map_err(|error| Error { code: Code::NicknameTooLong, ..error })?;
    if letters(&nickname).is_empty() {
        // An invisible name would give the teacher nothing to click on.
        return Err(Error::new(Code::NicknameNeedsLetter, "The nickname needs a letter or a digit."));
    }
    Ok(nickname)
}

async fn enrol(store: &Store, class: Class, nickname: String, key: &SeatKey) -> Result<Option<Student>> {
    if class.closed {
        return Err(Error::new(Code::JoiningClosed, "The teacher has closed this class to new students."));
    }
    let keys = store.keys(&roster::shelf(&class.id)).await?;
    // The same request may have been sent twice, and the other be done by now.
    if holder(store, &class.id, key).await?.is_some() {
        return Ok(None);
    }
    if keys.contains(&name_key(&nickname)) {
        return Err(Error::new(
            Code::NicknameTaken,
            "Someone in this class has that nickname. Choose another.",
        ));
    }
    if keys.iter().filter(|key| key.starts_with(&seat_key(""))).count() >= limits::STUDENTS {
        return Err(roster::full());
    }
    // The seat that this key first made may since have been handed back to someone with another.
    let id = if keys.contains(&seat_key(&key.id)) { secret::fresh_id() } else { key.id.clone() };
    let student = Student::new(class.id, id, nickname, key);
    let writes = [
        Write::put(name_key(&student.seat.nickname), student.id.clone()).expecting(0),
        Write::json(return_key(&key.hash()), &student.id),
        Write::json(seat_key(&student.id), &student.seat).expecting(0),
        roster::row(&student, None),
    ];
    Ok(roster::write(store, &student.class_id, writes).await?.map(|_| student))
}

/// The nickname, the share, the messages and the work all stay. Only the token changes.
async fn hand_back(store: &Store, seq: u64, mut student: Student, key: &SeatKey) -> Result<Option<Student>> {
    let earlier_key = student.seat.key.iter().filter(|earlier| **earlier != key.hash()).map(return_key);
    let mut writes: Vec<_> =
        earlier_key.chain(student.seat.pass.iter().map(pass_key)).map(Write::delete).collect();
    student.rekey(key);
    writes.push(Write::json(seat_key(&student.id), &student.seat).expecting(seq));
    // A student who had meanwhile joined under another nickname leaves that seat for the teacher to remove.
    if let Some((seq, mut other)) = holder(store, &student.class_id, key).await?
        && other.id != student.id
    {
        other.seat.key = None;
        writes.push(Write::json(seat_key(&other.id), &other.seat).expecting(seq));
    }
    writes.push(Write::json(return_key(&key.hash()), &student.id));
    let written = roster::write(store, &student.class_id, writes).await?;
    roster::wake_students(store, &student.class_id).await?;
    Ok(written.map(|_| student))
}
