//! The teacher's side of an assignment: writing it, and reading what came of it. None of it touches a course.

pub mod drafting;
pub mod results;
pub mod worksheet;
