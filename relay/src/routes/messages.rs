//! The thread between a student and their teacher. The student reads it with the class, and the teacher with the roster.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use wengu_protocol::messages::{Draft, Kind, MESSAGE_CHARS, Message, THREAD_MESSAGES};

use super::class::{check_filled, check_id, check_length};
use super::extract::{Body, Path};
use super::roster::no_such_student;
use crate::access::Caller;
use crate::class::roster::{self, seat_key, thread_key};
use crate::class::{Class, Member, Student};
use crate::clock::HOUR;
use crate::error::{Code, Error, Result};
use crate::quota::Rate;
use crate::state::Relay;
use crate::store::{Store, Write};
use crate::{clock, limits, quota};

/// `PUT /api/class/messages/{id}`
pub async fn send(
    State(relay): State<Arc<Relay>>,
    member: Member,
    Path(id): Path,
    Body(Draft { kind, text, about, to }): Body<Draft, { limits::MESSAGE_BYTES }>,
) -> Result<StatusCode> {
    check_id("A message", &id)?;
    if kind.is_the_teachers() != matches!(member, Member::Teacher(_)) {
        return Err(Error::new(Code::Forbidden, "That kind of message is not yours to send."));
    }
    match kind {
        Kind::Question | Kind::Reply => check_filled("The message", &text, MESSAGE_CHARS)?,
        Kind::Alert if text.is_empty() && about.is_empty() => {}
        Kind::Alert => return Err(Error::new(Code::BadRequest, "An alert holds no words.")),
        Kind::Handled => check_length("The message", &text, MESSAGE_CHARS)?,
    }
    check_length("What the message is about", &about, MESSAGE_CHARS)?;
    let class_id = member.class_id().to_owned();
    let student = match &member {
        Member::Student(student) => student.id.clone(),
        Member::Teacher(_) => to.ok_or_else(|| Error::new(Code::BadRequest, "Name the student in `to`."))?,
    };
    // One that waited for a connection may come after alerts were turned off.
    if kind == Kind::Alert && !Class::load(&relay.store, &class_id).await?.1.settings.safeguards.alerts {
        return Ok(StatusCode::NO_CONTENT);
    }
    if !kind.is_the_teachers() {
        quota::throttle(
            &relay.store,
            &Caller::Member(member),
            if kind == Kind::Alert { "alerts" } else { "questions" },
            Rate(limits::MESSAGES_AN_HOUR, HOUR),
            Code::TooManyMessages,
        )
        .await?;
    }
    let message = Message { id, kind, text, about, time: clock::now() };
    let add = |messages: &mut Vec<Message>| {
        if messages.iter().all(|held| held.id != message.id) {
            messages.push(message.clone());
            messages.drain(..messages.len().saturating_sub(THREAD_MESSAGES));
        }
    };
    edit(&relay.store, &class_id, &student, add).await
}

/// `DELETE /api/class/messages/{id}`
pub async fn take_back(
    State(relay): State<Arc<Relay>>,
    student: Student,
    Path(id): Path,
) -> Result<StatusCode> {
    let remove = |messages: &mut Vec<Message>| messages.retain(|it| it.id != id || it.kind != Kind::Question);
    edit(&relay.store, &student.class_id, &student.id, remove).await
}

async fn edit(
    store: &Store,
    class_id: &str,
    student: &str,
    change: impl Fn(&mut Vec<Message>),
) -> Result<StatusCode> {
    loop {
        // Rewriting the seat makes this conflict with a removal, and with any other change to the thread.
        let (seq, seat) = roster::seat(store, class_id, student).await?.ok_or_else(no_such_student)?;
        let mut messages = roster::read(store, class_id, &thread_key(student)).await?.1.unwrap_or_default();
        change(&mut messages);
        let writes = [
            Write::json(seat_key(student), &seat).expecting(seq),
            Write::json(thread_key(student), &messages),
        ];
        if roster::write(store, class_id, writes).await?.is_some() {
            roster::wake_students(store, class_id).await?;
            return Ok(StatusCode::NO_CONTENT);
        }
    }
}
