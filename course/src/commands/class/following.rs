//! Bringing the teacher's course, concepts and documents into the student's memory.
//!
//! What has been brought in is noted in settings, which paired devices share, so it happens once.

use wengu::class::CLASS_DOCUMENTS;
use wengu::{Action, Field, Id};
use wengu_protocol::class::Document;

use crate::{OpenCourse, Result};

const COURSE: &str = "wengu.class/course";
const CONCEPTS: &str = "wengu.class/concepts";

pub(crate) fn take_class_settings(
    course: &mut OpenCourse,
    name: String,
    concepts: Vec<String>,
) -> Result<()> {
    let changes = [
        (COURSE, name.clone(), Action::Onboard { field: Field::Course, text: name }),
        (CONCEPTS, concepts.join("\n"), Action::Concepts { names: concepts }),
    ];
    for (key, value, action) in changes {
        if noted(course, key) != value {
            course.act(action)?;
            course.act(Action::Set { key: key.into(), value })?;
        }
    }
    Ok(())
}

/// Withdraws the documents that the class no longer lists, and returns those that are still to be fetched.
pub(crate) fn follow_class_documents(
    course: &mut OpenCourse,
    mut listed: Vec<String>,
) -> Result<Vec<String>> {
    let (held, mut kept) = (noted(course, CLASS_DOCUMENTS), String::new());
    let entries = || held.lines().filter_map(|line| line.split_once('/'));
    for (id, record) in entries() {
        if listed.iter().any(|listed| listed == id) {
            kept += &format!("{id}/{record}\n");
        } else if course.memory.record(&record.into()).is_some() {
            course.act(Action::Retract { turn: record.into() })?;
        }
    }
    if kept != held {
        course.act(Action::Set { key: CLASS_DOCUMENTS.into(), value: kept })?;
    }
    listed.retain(|listed| entries().all(|(id, _)| id != listed));
    Ok(listed)
}

/// A document that is refused is noted all the same, or it would be fetched for ever.
pub(crate) fn add_class_document(course: &mut OpenCourse, id: String, document: Document) -> Result<()> {
    let added = course.apply(|memory, now| memory.add_document(&document.name, &document.pages, now));
    // A file that the student had added already stays theirs when the teacher withdraws it.
    let record =
        added.iter().flat_map(|it| it.turns.iter().find(|&id| it.records.iter().any(|new| new.id() == id)));
    let value =
        format!("{}{id}/{}\n", noted(course, CLASS_DOCUMENTS), record.map(Id::as_str).collect::<String>());
    course.act(Action::Set { key: CLASS_DOCUMENTS.into(), value })?;
    added.map(drop)
}

fn noted(course: &OpenCourse, key: &str) -> String {
    course.memory.setting(key).unwrap_or_default().to_owned()
}
