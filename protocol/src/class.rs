//! Classes: what a teacher sets, and what the members are told.

use serde::{Deserialize, Serialize};

// The app checks these too, so that a refusal names its cause in the teacher's language.
pub const NAME_CHARS: usize = 200;
pub const RULES_CHARS: usize = 8000;
pub const MOST_CONCEPTS: usize = 1000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Settings {
    #[serde(default)]
    pub name: String,
    pub course: String,
    #[serde(default)]
    pub rules: String,
    #[serde(default)]
    pub concepts: Vec<String>,
}

/// A class as one of its members sees it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct View {
    pub id: String,
    pub version: u64,
    pub name: String,
    pub course: String,
    pub rules: String,
    pub concepts: Vec<String>,
    pub documents: Vec<Listing>,
    /// For the teacher.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// For a student, themselves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub student: Option<Student>,
}

impl View {
    /// Its name, or else its course.
    pub fn title(&self) -> &str {
        if self.name.is_empty() { &self.course } else { &self.name }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Student {
    pub id: String,
    pub nickname: String,
}

#[derive(Serialize, Deserialize)]
pub struct Document {
    pub name: String,
    pub pages: Vec<String>,
}

/// A document's line in the class's list.
#[derive(Clone, Serialize, Deserialize)]
pub struct Listing {
    pub id: String,
    pub name: String,
    pub bytes: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Join {
    pub code: String,
    pub nickname: String,
}

/// The answer to creating a class, or to joining one.
#[derive(Serialize, Deserialize)]
pub struct Admission {
    pub token: String,
    pub class: View,
}

/// A student as the teacher sees them. The relay does not look inside their share.
#[derive(Serialize, Deserialize)]
pub struct Row<Share> {
    pub id: String,
    pub nickname: String,
    pub joined: i64,
    pub updated: i64,
    pub share: Option<Share>,
}

/// A page of what has changed in the roster.
#[derive(Default, Serialize, Deserialize)]
pub struct Changes<Row, Groups> {
    pub cursor: u64,
    pub more: bool,
    pub students: Vec<Row>,
    pub removed: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub groups: Option<Groups>,
}

/// What the relay holds of a student's share.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Held {
    /// The SHA-256 of its JSON, in hex, if there is one.
    pub digest: Option<String>,
    /// The highest `decided` that it has been set or removed with.
    pub decided: u64,
}
