//! What a teacher sets, and what every member of the class reads.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::Deserialize;
use wengu_protocol::class::{Admission, Settings, Student, View};

use super::extract::{Body, Query};
use crate::access::Caller;
use crate::class::{Class, JoinCode, KEY, Member, Teacher, code, roster, shelf};
use crate::error::{Code, Error, Result};
use crate::limits;
use crate::quota::{guesses, storage};
use crate::secret::{self, Hash};
use crate::state::Relay;
use crate::store::{Batch, Capacity, Store, Write, Written};

#[derive(Deserialize)]
pub struct Known {
    after: Option<u64>,
    #[serde(default)]
    wait: bool,
}

/// A save that says which revision it was made from is refused if there has been another since.
#[derive(Deserialize)]
pub struct Basis {
    revision: Option<u64>,
}

/// `POST /api/classes`
pub async fn create(
    State(relay): State<Arc<Relay>>,
    caller: Caller,
    Body(settings): Body<Settings, { limits::SETTINGS_BYTES }>,
) -> Result<Json<Admission>> {
    if matches!(caller, Caller::Member(_)) && relay.config.needs_credential() {
        return Err(Error::new(Code::Forbidden, "Creating a class needs the relay's access key."));
    }
    check(&settings)?;
    let store = &relay.store;
    let teacher = Teacher::with_new_token(secret::fresh_id());
    let (code_number, code) = JoinCode::claim_next(store, &teacher, 0).await?;
    let id = teacher.class_id.clone();
    let class = Class {
        id,
        teacher: Hash::of(&teacher.token),
        code,
        code_number,
        settings,
        revision: 0,
        closed: false,
        documents: Vec::new(),
        assignments: Vec::new(),
    };
    store.create(&roster::shelf(&class.id)).await?;
    store.create(&shelf(&class.id)).await?;
    store.write(&shelf(&class.id), Batch::of([Write::json(KEY, &class)])).await?;
    guesses::expect_students(store, &class.id).await?;
    let token = teacher.token.clone();
    Ok(Json(Admission { token, class: view(store, &Member::Teacher(teacher)).await?, returning: false }))
}

/// `GET /api/class`
pub async fn show(
    State(relay): State<Arc<Relay>>,
    member: Member,
    Query(known): Query<Known>,
) -> Result<Json<View>> {
    let store = &relay.store;
    let mut watch = store.watch(&shelf(member.class_id()));
    let (_, class) = Class::load(store, member.class_id()).await?;
    for shelf in class.shelves() {
        store.touch(&shelf).await?;
    }
    if let Member::Teacher(_) = member {
        guesses::expect_students(store, &class.id).await?;
    }
    loop {
        member.confirm(store).await?;
        let view = view(store, &member).await?;
        if Some(view.version) != known.after || !known.wait || !watch.changed().await {
            return Ok(Json(view));
        }
    }
}

/// `PUT /api/class`
pub async fn update(
    State(relay): State<Arc<Relay>>,
    teacher: Teacher,
    Query(basis): Query<Basis>,
    Body(settings): Body<Settings, { limits::SETTINGS_BYTES }>,
) -> Result<Json<View>> {
    check(&settings)?;
    let replace = |class: &mut Class| {
        if class.settings == settings {
            return Ok(None);
        }
        if basis.revision.is_some_and(|revision| revision != class.revision) {
            return Err(Error::new(Code::StaleState, "The settings have since been changed elsewhere."));
        }
        (class.settings, class.revision) = (settings.clone(), class.revision + 1);
        Ok(None)
    };
    edit(&relay.store, teacher, replace).await
}

/// `POST /api/class/code`
pub async fn change_code(State(relay): State<Arc<Relay>>, teacher: Teacher) -> Result<Json<View>> {
    let store = &relay.store;
    let (_, before) = Class::load(store, &teacher.class_id).await?;
    let (number, code) = JoinCode::claim_next(store, &teacher, before.code_number).await?;
    let replace = |class: &mut Class| {
        // A slower request must not bring back a code that a later one has retired.
        if number > class.code_number {
            (class.code_number, class.code) = (number, code.clone());
        }
        Ok(None)
    };
    let view = edit(store, teacher, replace).await?;
    store.remove(&code::shelf(&before.code)).await?;
    Ok(view)
}

/// `DELETE /api/class`
pub async fn erase(State(relay): State<Arc<Relay>>, teacher: Teacher) -> Result<StatusCode> {
    let (_, class) = Class::load(&relay.store, &teacher.class_id).await?;
    demolish(&relay.store, &class).await
}

/// Erases a class, with its members' sync spaces. The seats go first, so that nobody can add to those meanwhile.
pub(super) async fn demolish(store: &Store, class: &Class) -> Result<StatusCode> {
    let [code, roster, own] = class.shelves();
    store.remove(&code).await?;
    store.remove(&roster).await?;
    storage::erase_class(store, &class.id).await?;
    store.remove(&own).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// The class as this member may see it.
pub(super) async fn view(store: &Store, member: &Member) -> Result<View> {
    let (version, class) = Class::load(store, member.class_id()).await?;
    let mut view = View { version, closed: class.closed, ..View::default() };
    match member {
        Member::Teacher(teacher) => {
            view.code = Some(JoinCode::derive(teacher, class.code_number).to_string());
            view.revision = Some(class.revision);
        }
        Member::Student(it) => {
            let (seq, messages) = roster::read(store, &class.id, &roster::thread_key(&it.id)).await?;
            // Both numbers only grow, so their sum changes whenever either does.
            view.version += seq;
            view.messages = messages.unwrap_or_default();
            view.student = Some(Student { id: it.id.clone(), nickname: it.seat.nickname.clone() });
            view.assignments = class.assigned_to(&it.id).cloned().collect();
        }
    }
    let Settings { name, course, rules, concepts, safeguards } = class.settings;
    Ok(View { id: class.id, name, course, rules, concepts, safeguards, documents: class.documents, ..view })
}

/// Changes the class, together with one other write if `change` returns one. If the teacher's other tab
/// got in first, it starts again from what that wrote.
pub(super) async fn edit(
    store: &Store,
    teacher: Teacher,
    change: impl Fn(&mut Class) -> Result<Option<Write>>,
) -> Result<Json<View>> {
    let capacity = Capacity { entries: usize::MAX, bytes: limits::CLASS_BYTES };
    loop {
        let (version, mut class) = Class::load(store, &teacher.class_id).await?;
        let writes = change(&mut class)?.into_iter().chain([Write::json(KEY, &class).expecting(version)]);
        match store.write(&shelf(&class.id), Batch::of(writes).within(capacity)).await? {
            Written::After(_) => return view(store, &Member::Teacher(teacher)).await.map(Json),
            Written::Conflict | Written::NoShelf => {}
            Written::Full => {
                let limit = limits::CLASS_BYTES / limits::MIB;
                return Err(Error::new(
                    Code::Full,
                    format!("A class can hold at most {limit} MiB of documents."),
                ));
            }
        }
    }
}

fn check(settings: &Settings) -> Result<()> {
    check_filled("The course", &settings.course, limits::NAME_CHARS)?;
    check_length("The class's name", &settings.name, limits::NAME_CHARS)?;
    check_length("The text of the rules", &settings.rules, limits::RULES_CHARS)?;
    check_length("The contact", &settings.safeguards.contact, limits::NAME_CHARS)?;
    if settings.concepts.len() > limits::MOST_CONCEPTS {
        return Err(Error::new(
            Code::TooLarge,
            format!("A class can list at most {} concepts.", limits::MOST_CONCEPTS),
        ));
    }
    settings.concepts.iter().try_for_each(|concept| check_length("A concept", concept, limits::NAME_CHARS))
}

pub(super) fn check_filled(what: &str, text: &str, limit: usize) -> Result<()> {
    if text.trim().is_empty() {
        return Err(Error::new(Code::BadRequest, format!("{what} must not be empty.")));
    }
    check_length(what, text, limit)
}

/// An id that the client chose, and that becomes part of a key in the store.
pub(super) fn check_id(what: &str, id: &str) -> Result<()> {
    if !secret::is_id(id) {
        return Err(Error::new(
            Code::BadRequest,
            format!("{what}'s id must be 1 to 128 letters, digits, - or _."),
        ));
    }
    Ok(())
}

pub(super) fn check_length(what: &str, text: &str, limit: usize) -> Result<()> {
    if text.chars().count() > limit {
        return Err(Error::new(Code::TooLarge, format!("{what} is longer than {limit} characters.")));
    }
    Ok(())
}
