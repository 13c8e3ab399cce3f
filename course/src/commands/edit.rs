//! What the student does to the memory itself.

use serde::{Deserialize, Serialize};
use wengu::class::Consent;
use wengu::{Action, Field, Forget, Id, Place};

use crate::views::overview::TITLE;
use crate::{OpenCourse, Refusal, Result};

pub(crate) fn act(course: &mut OpenCourse, action: Action) -> Result<()> {
    course.act(action)
}

/// The tutor is told the new name too.
pub(crate) fn rename(course: &mut OpenCourse, title: String) -> Result<()> {
    course.act(Action::Onboard { field: Field::Course, text: title.clone() })?;
    course.act(Action::Set { key: TITLE.into(), value: title.trim().into() })
}

/// Takes back all that the notices under a turn tell of.
pub(crate) fn undo_notices(course: &mut OpenCourse, turn: Id) -> Result<()> {
    course.act(Action::Undo { cause: turn.clone() })?;
    course.notices.dismiss(&turn);
    Ok(())
}

/// `student` is the student's id in their class, if they are in one.
pub(crate) fn forget(
    course: &mut OpenCourse,
    what: Forget,
    also: Vec<Place>,
    student: Option<String>,
) -> Result<()> {
    _ = course.apply(|memory, _| memory.forget_with(what, &also))?;
    // A device that has not heard of this must not share the words again. Nor is it a decision to share anything.
    let Some(student) = &student else { return Ok(()) };
    course.apply(|memory, now| Consent { student }.note_decision(memory, 0, now)).map(drop)
}

#[derive(Serialize, Deserialize)]
pub struct Added {
    pub id: Id,
    /// If the course had this text already, the name that it has it under.
    pub known_as: Option<String>,
}

pub(crate) fn add_document(course: &mut OpenCourse, name: String, pages: Vec<String>) -> Result<Added> {
    let before = course.memory.documents();
    // The tutor cites a document by its name, so no two may share one.
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let mut names = [name.clone()].into_iter().chain((2..).map(|copy| format!("{stem} ({copy}){extension}")));
    let name = names.find(|name| before.iter().all(|known| known.name != *name)).unwrap_or_default();
    let change = course.apply(|memory, now| memory.add_document(&name, &pages, now))?;
    let id = change.turns.into_iter().next().ok_or(Refusal::NotFound)?;
    Ok(Added { known_as: before.into_iter().find(|known| known.id == id).map(|known| known.name), id })
}
