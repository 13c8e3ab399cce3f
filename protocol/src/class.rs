//! Classes: what a teacher sets, and what the members are told.

use serde::{Deserialize, Serialize};

use crate::assignments::{Assigned, Plan, Work};
use crate::messages::{Message, Thread};

// The app checks these too, so that a refusal names its cause in the teacher's language.
pub const NAME_CHARS: usize = 200;
pub const RULES_CHARS: usize = 8000;
pub const MOST_CONCEPTS: usize = 1000;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    #[serde(default)]
    pub name: String,
    pub course: String,
    #[serde(default)]
    pub rules: String,
    #[serde(default)]
    pub concepts: Vec<String>,
    #[serde(flatten)]
    pub safeguards: Safeguards,
}

/// What happens when a student seems to be in danger.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Safeguards {
    /// Whom to turn to at the school.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub contact: String,
    /// Whether the teacher is alerted.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub alerts: bool,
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
    #[serde(flatten)]
    pub safeguards: Safeguards,
    pub documents: Vec<Listing>,
    /// For the teacher.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// For the teacher: how often the settings have been changed. A save names the revision that it was made from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revision: Option<u64>,
    /// Whether the code admits nobody new.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub closed: bool,
    /// For a student, themselves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub student: Option<Student>,
    /// For a student, those that are theirs, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assignments: Vec<Assigned>,
    /// For a student, their thread with the teacher.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub messages: Vec<Message>,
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

/// A class's code or a seat's [`Pass`], as it was typed.
#[derive(Serialize, Deserialize)]
pub struct Knock {
    pub code: String,
}

/// What whoever has a code is told before they join.
#[derive(Clone, Serialize, Deserialize)]
pub struct Door {
    /// The class's.
    pub id: String,
    pub title: String,
    pub closed: bool,
    /// Whether the teacher is alerted when a student seems to be in danger.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub alerts: bool,
    /// If the code is a pass, whose seat it gives back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nickname: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Join {
    pub code: String,
    pub nickname: String,
    /// A secret of the student's own. Joining again with it gives the same seat and the same token.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
}

/// The answer to creating a class, or to joining one.
#[derive(Serialize, Deserialize)]
pub struct Admission {
    pub token: String,
    pub class: View,
    /// Whether the student had this seat already.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub returning: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Joining {
    pub closed: bool,
}

/// A code that gives one student their seat back, once.
#[derive(Serialize, Deserialize)]
pub struct Pass {
    pub code: String,
    pub expires: i64,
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
#[serde(bound(deserialize = "Row: Deserialize<'de>, Json: Deserialize<'de>"))]
pub struct Changes<Row, Json> {
    pub cursor: u64,
    pub more: bool,
    pub students: Vec<Row>,
    pub removed: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub groups: Option<Json>,
    /// A thread with no messages is gone, as is work with no problems.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub threads: Vec<Thread>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub work: Vec<Work<Json>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assignments: Vec<Plan>,
    /// The ids of assignments that were deleted, and their work with them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub withdrawn: Vec<String>,
}

/// What the relay holds of a student's share.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Held {
    /// The SHA-256 of its JSON, in hex, if there is one.
    pub digest: Option<String>,
    /// The highest `decided` that it has been set or removed with.
    pub decided: u64,
}
