//! What the teacher's pages need the engine for. None of it touches the course that runs it.

use wengu::class::{Share, sample};

use crate::commands::importing::read_export;
use crate::{OpenCourse, Result};

/// Each student's nickname and share.
pub(crate) fn sample_class(course: &mut OpenCourse, in_chinese: bool) -> Vec<(String, Share)> {
    let students = sample::students(if in_chinese { sample::CHINESE } else { sample::ENGLISH }, course.now);
    students.map(|(name, memory)| (name.to_owned(), Share::of(&memory))).collect()
}

pub(crate) fn share_of_export(_: &mut OpenCourse, export: String) -> Result<Share> {
    Ok(Share::of(&read_export(&export)?))
}
