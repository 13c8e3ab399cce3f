//! Classes. The relay keeps what the teacher sets and what students choose to share, and checks who may
//! read which. It looks inside neither shares nor documents.
//!
//! A class lies on three shelves: its own, which all members read; the [`roster`], which only the teacher
//! reads; and one named after its join [`code`], which leads to it.

mod code;
pub mod documents;
mod member;
pub mod roster;

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::code::JoinCode;
use self::documents::Listing;
pub use self::member::Member;
use self::member::Teacher;
use crate::access::{Caller, unauthorized};
use crate::error::{Code, Result};
use crate::http::{Body, Query};
use crate::secret::{self, Hash};
use crate::store::{Batch, Capacity, Store, Write, Written};
use crate::{Relay, limits};

/// A class as it is stored, under [`KEY`] on its shelf.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Class {
    id: String,
    teacher: Hash,
    code: Hash,
    code_number: u32,
    settings: Settings,
    documents: Vec<Listing>,
}

const KEY: &str = "class";

#[derive(Clone, Serialize, Deserialize)]
pub struct Settings {
    #[serde(default)]
    name: String,
    course: String,
    #[serde(default)]
    rules: String,
    #[serde(default)]
    concepts: Vec<String>,
}

#[derive(Deserialize)]
pub struct Known {
    after: Option<u64>,
    #[serde(default)]
    wait: bool,
}

/// `POST /api/classes`
pub async fn create(
    State(relay): State<Arc<Relay>>,
    caller: Caller,
    Body(settings): Body<Settings, { limits::SETTINGS_BYTES }>,
) -> Result<Json<Value>> {
    if matches!(caller, Caller::Member(_)) && relay.config.needs_credential() {
        return Err(Code::Forbidden.because("Creating a class needs the relay's access key."));
    }
    settings.check()?;
    let store = &relay.store;
    let teacher = Teacher::of_new_class(secret::fresh_id());
    let (code_number, code) = JoinCode::claim_next(store, &teacher, 0).await?;
    let id = teacher.class_id.clone();
    let class =
        Class { id, teacher: Hash::of(&teacher.token), code, code_number, settings, documents: Vec::new() };
    store.create(&roster::shelf(&class.id)).await?;
    store.create(&shelf(&class.id)).await?;
    store.write(&shelf(&class.id), Batch::of([Write::json(KEY, &class)])).await?;
    let token = teacher.token.clone();
    Ok(Json(json!({ "token": token, "class": view(store, &Member::Teacher(teacher)).await? })))
}

/// `GET /api/class`
pub async fn show(
    State(relay): State<Arc<Relay>>,
    member: Member,
    Query(known): Query<Known>,
) -> Result<Json<Value>> {
    let store = &relay.store;
    let mut watch = store.watch(&shelf(member.class_id()));
    let (_, class) = Class::load(store, member.class_id()).await?;
    for shelf in class.shelves() {
        store.touch(&shelf).await?;
    }
    loop {
        member.confirm(store).await?;
        let view = view(store, &member).await?;
        if view["version"].as_u64() != known.after || !known.wait || !watch.changed().await {
            return Ok(Json(view));
        }
    }
}

/// `PUT /api/class`
pub async fn update(
    State(relay): State<Arc<Relay>>,
    teacher: Teacher,
    Body(settings): Body<Settings, { limits::SETTINGS_BYTES }>,
) -> Result<Json<Value>> {
    settings.check()?;
    let replace = |class: &mut Class| {
        class.settings = settings.clone();
        Ok(None)
    };
    edit(&relay.store, teacher, replace).await
}

/// `POST /api/class/code`
pub async fn change_code(State(relay): State<Arc<Relay>>, teacher: Teacher) -> Result<Json<Value>> {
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
    for shelf in class.shelves() {
        relay.store.remove(&shelf).await?;
    }
    Ok(StatusCode::NO_CONTENT)
}

fn shelf(class_id: &str) -> String {
    format!("class:{class_id}")
}

impl Class {
    /// The class and its version. Once it is gone, so is the worth of every token that named it.
    async fn load(store: &Store, id: &str) -> Result<(u64, Self)> {
        store.get_json(&shelf(id), KEY).await?.ok_or_else(unauthorized)
    }

    /// The one that admits the teacher comes last, so that a deletion cut short can be repeated.
    fn shelves(&self) -> [String; 3] {
        [code::shelf(&self.code), roster::shelf(&self.id), shelf(&self.id)]
    }
}

/// The class as this member may see it.
async fn view(store: &Store, member: &Member) -> Result<Value> {
    let (version, class) = Class::load(store, member.class_id()).await?;
    let mut view = json!(class.settings);
    view["id"] = class.id.into();
    view["version"] = version.into();
    view["documents"] = json!(class.documents);
    match member {
        Member::Teacher(teacher) => {
            view["code"] = JoinCode::derive(teacher, class.code_number).to_string().into()
        }
        Member::Student(student) => {
            view["student"] = json!({ "id": student.id, "nickname": student.seat.nickname })
        }
    }
    Ok(view)
}

/// Changes the class, together with one other write if `change` returns one. If the teacher's other tab
/// got in first, it starts again from what that wrote.
async fn edit(
    store: &Store,
    teacher: Teacher,
    change: impl Fn(&mut Class) -> Result<Option<Write>>,
) -> Result<Json<Value>> {
    let capacity = Capacity { entries: usize::MAX, bytes: limits::CLASS_BYTES };
    loop {
        let (version, mut class) = Class::load(store, &teacher.class_id).await?;
        let writes = change(&mut class)?.into_iter().chain([Write::json(KEY, &class).expecting(version)]);
        match store.write(&shelf(&class.id), Batch::of(writes).within(capacity)).await? {
            Written::After(_) => return view(store, &Member::Teacher(teacher)).await.map(Json),
            Written::Conflict | Written::NoShelf => {}
            Written::Full => {
                let limit = limits::CLASS_BYTES / limits::MIB;
                return Err(Code::Full.because(format!("A class can hold at most {limit} MiB of documents.")));
            }
        }
    }
}

impl Settings {
    fn check(&self) -> Result<()> {
        check_filled("The course", &self.course, limits::NAME_CHARS)?;
        check_length("The class's name", &self.name, limits::NAME_CHARS)?;
        check_length("The text of the rules", &self.rules, limits::RULES_CHARS)?;
        if self.concepts.len() > limits::CONCEPTS {
            return Err(
                Code::TooLarge.because(format!("A class can list at most {} concepts.", limits::CONCEPTS))
            );
        }
        self.concepts.iter().try_for_each(|concept| check_length("A concept", concept, limits::NAME_CHARS))
    }
}

fn check_filled(what: &str, text: &str, limit: usize) -> Result<()> {
    if text.trim().is_empty() {
        return Err(Code::BadRequest.because(format!("{what} must not be empty.")));
    }
    check_length(what, text, limit)
}

fn check_length(what: &str, text: &str, limit: usize) -> Result<()> {
    if text.chars().count() > limit {
        return Err(Code::TooLarge.because(format!("{what} is longer than {limit} characters.")));
    }
    Ok(())
}
