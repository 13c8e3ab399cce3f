//! The course's documents, and their pages as the tutor reads them.

use serde::{Deserialize, Serialize};
use wengu::{Author, Document, Id, UnitKind};

use crate::OpenCourse;

#[derive(Clone, Serialize, Deserialize)]
pub struct Shelved {
    pub document: Document,
    pub summary: Option<(String, Author)>,
}

/// Newest first.
pub(crate) fn documents(course: &OpenCourse, most: usize) -> Vec<Shelved> {
    let shelve = |document: Document| {
        let heading = format!("{}: ", document.name);
        let unit =
            course.units().iter().rfind(|it| it.kind == UnitKind::DocSummary && it.turn == document.id);
        let summary =
            unit.map(|it| (it.summary.strip_prefix(&heading).unwrap_or(&it.summary).to_owned(), it.author));
        Shelved { document, summary }
    };
    course.memory.documents().into_iter().rev().take(most).map(shelve).collect()
}

pub(crate) fn page(course: &OpenCourse, id: Id, number: usize) -> Option<(Document, String)> {
    let document = course.memory.documents().into_iter().find(|document| document.id == id)?;
    Some((document, course.memory.page(&id, number)?))
}
