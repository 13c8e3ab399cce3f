//! What one student and their teacher write to each other.

use serde::{Deserialize, Serialize};

pub const MESSAGE_CHARS: usize = 2000;
/// A thread keeps this many of its latest messages.
pub const THREAD_MESSAGES: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// The student asks for help.
    Question,
    /// The student seems to be in danger. It holds no text.
    Alert,
    Reply,
    /// The teacher has dealt with it some other way. It needs no text.
    Handled,
}

impl Kind {
    pub fn is_the_teachers(self) -> bool {
        matches!(self, Self::Reply | Self::Handled)
    }
}

/// A message as it is sent. Its sender chooses its id, so sending it again adds nothing.
#[derive(Clone, Serialize, Deserialize)]
pub struct Draft {
    pub kind: Kind,
    #[serde(default)]
    pub text: String,
    /// The problem that it is about.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub about: String,
    /// From the teacher: the student's id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub id: String,
    pub kind: Kind,
    pub text: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub about: String,
    /// By the relay's clock.
    pub time: i64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Thread {
    pub student: String,
    /// Oldest first.
    pub messages: Vec<Message>,
}

/// What the student has written since the teacher last did.
pub fn waiting(messages: &[Message]) -> &[Message] {
    let answered = messages.iter().rposition(|message| message.kind.is_the_teachers());
    &messages[answered.map_or(0, |last| last + 1)..]
}
