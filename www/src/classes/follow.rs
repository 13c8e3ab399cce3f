//! Brings the teacher's course, concepts and documents into the student's memory, and keeps them current.
//!
//! What has been brought in is noted in settings, which paired devices share, so it happens once.

use std::cell::Cell;
use std::rc::Rc;

use serde_json::Value;
use web_sys::AbortSignal;
use wengu::{Action, Field};

use super::{CLASS, call, credential, request};
use crate::prelude::*;
use crate::relay::{Error, strings, text};
use crate::sync;

const DOCUMENTS: &str = "wengu.class/documents";

pub fn attach(course: Course) {
    // The version that has been taken in whole, and under which token.
    let known = Rc::new(Cell::new(None));
    relay::listen(
        Box::new(move || credential(course).filter(|_| Course::current() == Some(course))),
        Rc::new(move |signal| Box::pin(round(course, known.clone(), signal))),
    );
}

async fn round(
    course: Course,
    known: Rc<Cell<Option<(String, u64)>>>,
    signal: AbortSignal,
) -> Result<(), Error> {
    let token = untrack(|| credential(course)).ok_or_else(Error::default)?;
    let before = known.take().filter(|known| known.0 == token).map(|known| known.1);
    let query = before.map(|version| format!("?after={version}&wait=true")).unwrap_or_default();
    let class: Value = call(course, request(course, "GET", &query).signal(&signal)).await?.json().await?;
    let version = class["version"].as_u64();
    if version != before && !signal.aborted() {
        course.set_local(CLASS, Some(&class));
        _ = sync::refresh(course).await;
        take_settings(course, &class);
        take_documents(course, &class).await?;
    }
    known.set(version.map(|version| (token, version)));
    Ok(())
}

pub fn take_settings(course: Course, class: &Value) {
    let (name, names) = (text(&class["course"]), strings(&class["concepts"]));
    let changes = [
        ("wengu.class/course", name.to_owned(), Action::Onboard { field: Field::Course, text: name.into() }),
        ("wengu.class/concepts", names.join("\n"), Action::Concepts { names }),
    ];
    for (key, value, action) in changes {
        if noted(course, key) != value {
            course.act(action);
            course.act(Action::Set { key: key.into(), value });
        }
    }
}

/// The note has a line for each document: its id in the class, and the id of the record that it became.
async fn take_documents(course: Course, class: &Value) -> Result<(), Error> {
    let note = |value| course.act(Action::Set { key: DOCUMENTS.into(), value });
    let listed: Vec<&str> = relay::list(&class["documents"]).iter().map(|it| text(&it["id"])).collect();
    let held = noted(course, DOCUMENTS);
    let mut kept = String::new();
    for line in held.lines() {
        match route::split(line) {
            (id, _) if listed.contains(&id) => kept.extend([line, "\n"]),
            (_, record) => {
                _ = course.apply(|it| it.act(Action::Retract { turn: record.into() }, browser::now()))
            }
        }
    }
    if kept != held {
        note(kept.clone());
    }
    for id in listed.into_iter().filter(|id| !held.lines().any(|line| route::split(line).0 == *id)) {
        let document: Value =
            call(course, request(course, "GET", &format!("/documents/{id}"))).await?.json().await?;
        let (name, pages) = (text(&document["name"]), strings(&document["pages"]));
        let change = ui::or_alert(course.apply(|memory| memory.add_document(name, &pages, browser::now())));
        // A file that the student had added already stays theirs when the teacher withdraws it.
        let record =
            change.and_then(|it| it.turns.into_iter().find(|id| it.records.iter().any(|new| new.id() == id)));
        kept += &format!("{id}/{}\n", record.as_ref().map_or("", wengu::Id::as_str));
        note(kept.clone());
    }
    Ok(())
}

fn noted(course: Course, key: &str) -> String {
    course.peek(|memory| memory.setting(key).unwrap_or_default().to_owned())
}
