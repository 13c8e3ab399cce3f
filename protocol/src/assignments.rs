//! Problems that a teacher sets, and how each student got on with them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub const MOST_ASSIGNMENTS: usize = 200;
pub const MOST_PROBLEMS: usize = 30;
/// Of a statement, an answer or the note.
pub const TEXT_CHARS: usize = 4000;

/// All that a student is sent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Assignment {
    pub title: String,
    #[serde(default)]
    pub note: String,
    /// `YYYY-MM-DD`, or empty.
    #[serde(default)]
    pub due: String,
    pub problems: Vec<Problem>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    /// It stays when the statement is edited or moved.
    pub id: String,
    pub statement: String,
}

/// The teacher's copy of an assignment, with what no student may read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// The relay fills in this and `set`.
    #[serde(default)]
    pub id: String,
    /// When it was first sent.
    #[serde(default)]
    pub set: i64,
    pub assignment: Assignment,
    /// By the problem's id.
    #[serde(default)]
    pub answers: BTreeMap<String, String>,
    /// The key of the concept that it practises, or empty.
    #[serde(default)]
    pub concept: String,
    /// The ids of the students that it is for. With none given it is for all, and for those who join later.
    #[serde(default)]
    pub to: Option<Vec<String>>,
}

impl Plan {
    pub fn is_for(&self, student: &str) -> bool {
        self.to.as_ref().is_none_or(|chosen| chosen.iter().any(|id| id == student))
    }
}

/// An assignment's line in a student's list. The version changes with each edit.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Assigned {
    pub id: String,
    pub version: u64,
}

/// One student's efforts at one assignment, by the problem's id. The relay does not look inside an effort.
#[derive(Serialize, Deserialize)]
pub struct Work<Effort> {
    pub assignment: String,
    pub student: String,
    pub problems: BTreeMap<String, Effort>,
}
