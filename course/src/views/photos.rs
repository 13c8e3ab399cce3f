//! What the page must know to keep its pictures in step with the memory.

use wengu::Id;

use crate::OpenCourse;
use crate::album::{self, Album, Photo};

pub(crate) fn album(course: &OpenCourse) -> Album {
    album::album(&course.memory)
}

/// The photos that were in hand at a turn.
pub(crate) fn photos(course: &OpenCourse, turn: Id) -> Vec<Photo> {
    album::photos_at(course, &turn).unwrap_or_default()
}

/// Those of these documents that have been forgotten, wholly or in part.
pub(crate) fn forgotten_among(course: &OpenCourse, mut documents: Vec<Id>) -> Vec<Id> {
    documents.retain(|document| course.memory.has_erasures(document));
    documents
}
