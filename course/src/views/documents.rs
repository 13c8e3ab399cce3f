//! The course's documents, and their pages as the tutor reads them.

use serde::{Deserialize, Serialize};
use wengu::class::CLASS_DOCUMENTS;
use wengu::{Author, Document, Id, UnitKind};

use crate::OpenCourse;

#[derive(Clone, Serialize, Deserialize)]
pub struct Shelved {
    pub document: Document,
    pub summary: Option<(String, Author)>,
    /// Whether the teacher handed it out, and whether any of its words have been forgotten.
    pub is_handed_out: bool,
    pub has_gaps: bool,
}

/// Newest first.
pub(crate) fn documents(course: &OpenCourse, most: usize) -> Vec<Shelved> {
    let shelve = |document: Document| {
        let heading = format!("{}: ", document.name);
        let unit =
            course.units().iter().rfind(|it| it.kind == UnitKind::DocSummary && it.turn == document.id);
        let summary =
            unit.map(|it| (it.summary.strip_prefix(&heading).unwrap_or(&it.summary).to_owned(), it.author));
        let (is_handed_out, has_gaps) =
            (is_handed_out(course, &document.id), course.memory.has_erasures(&document.id));
        Shelved { document, summary, is_handed_out, has_gaps }
    };
    course.memory.documents().into_iter().rev().take(most).map(shelve).collect()
}

pub(crate) fn page(course: &OpenCourse, id: Id, number: usize) -> Option<(Document, String)> {
    let document = course.memory.documents().into_iter().find(|document| document.id == id)?;
    Some((document, course.memory.page(&id, number)?))
}

/// Whether this document is here because the teacher handed it out.
pub(crate) fn is_handed_out(course: &OpenCourse, document: &Id) -> bool {
    let mut lines = course.memory.setting(CLASS_DOCUMENTS).unwrap_or_default().lines();
    lines.any(|line| line.split_once('/').is_some_and(|(_, record)| record == document.as_str()))
}
