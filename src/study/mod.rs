//! The lesson as a student's pages and a teacher's read it. Nothing here changes the memory.

mod alarm;
mod attempts;
mod exams;
mod practice;
mod questions;
mod topics;

pub use self::{attempts::Attempt, exams::Exam, practice::Practice, questions::Recurring, topics::Topic};
use crate::Day;
pub use crate::lesson::Verdict;

impl Day {
    /// How many days this is after `earlier`.
    pub fn since(self, earlier: Day) -> i32 {
        self.0 - earlier.0
    }
}
