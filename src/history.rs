//! What was said and uploaded, as hosts read it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Id, Role, Span};

/// One message of the conversation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Turn {
    /// Its record.
    pub id: Id,
    /// Who said it.
    pub role: Role,
    /// What was said, less anything forgotten.
    pub content: String,
    /// The speaker's name, if one was given.
    pub speaker: Option<String>,
    /// When, in epoch milliseconds.
    pub time: i64,
    /// The session it belongs to.
    pub session: Id,
    /// Whether it is still arriving or was cut off.
    pub partial: bool,
    /// How much it is likely to matter later.
    pub label: Label,
    /// The chat that it was said in, if it was given one.
    #[serde(default)]
    pub thread: Option<Id>,
    /// Whether any of it has been forgotten.
    #[serde(default)]
    pub erased: bool,
}

/// One of a user's chats.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Thread {
    /// The name that its turns were given.
    pub id: Id,
    /// How many turns it has.
    pub turns: usize,
    /// The time of its first turn, in epoch milliseconds.
    pub start: i64,
    /// The time of its last turn.
    pub end: i64,
}

/// How much a turn is likely to matter later.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Label {
    /// It holds a definition, principle, step, formula, variable or value.
    High,
    /// Neither of the others.
    #[default]
    Neutral,
    /// Nothing but an acknowledgement.
    Low,
}

/// A run of turns with no long silence in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Session {
    /// The id of its first turn.
    pub id: Id,
    /// The time of its first turn, in epoch milliseconds.
    pub start: i64,
    /// The time of its last turn.
    pub end: i64,
    /// A few words on what it was about.
    pub topic: String,
    /// Its positions in [`Memory::turns`](crate::Memory::turns).
    pub turns: Range<usize>,
    /// Whether the student marked it solved.
    pub solved: bool,
}

/// An uploaded document.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Document {
    /// Its record.
    pub id: Id,
    /// Its file name.
    pub name: String,
    /// How many pages it has.
    pub pages: usize,
    /// When it was added, in epoch milliseconds.
    pub time: i64,
}

/// A question and its answer, without the sentences that belong to the student's profile.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Exchange {
    /// What the student said.
    pub student: String,
    /// What the tutor answered.
    pub tutor: String,
    /// When it began, in epoch milliseconds.
    pub time: i64,
}

/// A piece of a turn, a document, a fact or a tool's result that a query found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Passage {
    /// The record that it is from.
    pub source: Id,
    /// Where in its text.
    pub span: Span,
    /// The words.
    pub text: String,
    /// From 0 to 1: how likely it is that the query needs this.
    pub score: f32,
    /// When it was said or uploaded, in epoch milliseconds.
    pub time: i64,
    /// For a turn, who said it.
    pub role: Option<Role>,
    /// For a turn, the speaker's name.
    pub speaker: Option<String>,
    /// For a document, its name.
    pub document: Option<String>,
    /// For a document, the page, counted from 1.
    pub page: Option<u32>,
    /// For a tool's result, the tool's name.
    #[serde(default)]
    pub tool: Option<String>,
    /// For a turn or a tool's result, its thread.
    #[serde(default)]
    pub thread: Option<Id>,
    /// Whether what it says has since been changed, withdrawn or corrected.
    #[serde(default)]
    pub outdated: bool,
}
