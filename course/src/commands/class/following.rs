//! Bringing the teacher's course, concepts and documents into the student's memory.
//!
//! What has been brought in is noted in settings, which paired devices share, so it happens once.

use wengu::class::CLASS_DOCUMENTS;
use wengu::{Action, Field, Id};
use wengu_protocol::class::Document;

use crate::views::documents::is_handed_out;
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

/// What became of one of the class's documents, as a line of the setting has it after the id and a slash.
#[derive(Clone, Copy, PartialEq)]
enum Held<'a> {
    /// The record's id. Two documents with the same text have the same record.
    Handed(&'a str),
    /// A slash and the id of a file that the student had added already, and that stays theirs.
    Own(&'a str),
    /// A dash. It is noted, or it would be fetched for ever.
    Refused,
}

fn entries(course: &OpenCourse) -> impl Iterator<Item = (&str, Held<'_>, &str)> {
    let lines = course.memory.setting(CLASS_DOCUMENTS).unwrap_or_default().lines();
    lines.filter_map(|line| {
        let (id, rest) = line.split_once('/')?;
        let held = match rest.strip_prefix('/') {
            Some(record) => Held::Own(record),
            None if rest == "-" => Held::Refused,
            None => Held::Handed(rest),
        };
        Some((id, held, line))
    })
}

/// Erases the documents that the class no longer lists, and returns those that are to be fetched: new ones, and
/// any that the student has forgotten.
pub(crate) fn follow_class_documents(
    course: &mut OpenCourse,
    mut listed: Vec<String>,
) -> Result<Vec<String>> {
    let (mut kept, mut wanted, mut withdrawn) = (String::new(), Vec::new(), Vec::new());
    for (id, held, line) in entries(course) {
        let is_here = match held {
            Held::Handed(record) | Held::Own(record) => course.memory.page(&record.into(), 1).is_some(),
            Held::Refused => true,
        };
        let is_listed = listed.iter().any(|listed| listed == id);
        if is_listed && is_here {
            listed.retain(|listed| listed != id);
            kept.extend([line, "\n"]);
        }
        if let Held::Handed(record) = held {
            if is_listed { &mut wanted } else { &mut withdrawn }.push(Id::from(record));
        }
    }
    withdrawn.retain(|record| !wanted.contains(record));
    _ = course.apply(|memory, _| memory.erase_documents(&withdrawn))?;
    if kept != noted(course, CLASS_DOCUMENTS) {
        course.act(Action::Set { key: CLASS_DOCUMENTS.into(), value: kept })?;
    }
    Ok(listed)
}

pub(crate) fn add_class_document(course: &mut OpenCourse, id: String, document: Document) -> Result<()> {
    let added = course.apply(|memory, now| memory.add_document(&document.name, &document.pages, now));
    let held = match added.as_ref().map(|change| (change, change.turns.first())) {
        Ok((change, Some(record))) => {
            let is_new = change.records.iter().any(|new| new.id() == record);
            format!("{}{record}", if is_new || is_handed_out(course, record) { "" } else { "/" })
        }
        _ => "-".into(),
    };
    let value = format!("{}{id}/{held}\n", noted(course, CLASS_DOCUMENTS));
    course.act(Action::Set { key: CLASS_DOCUMENTS.into(), value })?;
    added.map(drop)
}

/// Lets go of a class document of which parts were forgotten, so that it is fetched whole.
pub(crate) fn restore_class_document(course: &mut OpenCourse, document: Id) -> Result<()> {
    course.apply(|memory, _| memory.erase_documents(&[document])).map(drop)
}

fn noted(course: &OpenCourse, key: &str) -> String {
    course.memory.setting(key).unwrap_or_default().to_owned()
}
