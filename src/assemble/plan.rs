//! The account of a prompt: what went in, what stayed out, and why.

use serde::{Deserialize, Serialize};

use super::Markers;
use crate::{Id, Moment, Place, Span};

/// The parts of a prompt below the header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Layer {
    /// The question and the recent turns.
    L0,
    /// The standing units, the task, the documents and the pins.
    L1,
    /// What was recalled for this question.
    L2,
    /// The running summary of the session.
    L3,
}

/// Why something is in a prompt, or is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// It is the question.
    Question,
    /// It is one of the latest turns.
    Recent,
    /// It is the student's course, profile or preference.
    Standing,
    /// It is pinned.
    Pinned,
    /// It is the task in hand, or a constraint or a document of it.
    Topic,
    /// It is the latest turn with a definition, formula or value.
    KeyTurn,
    /// It matches the question.
    Matches,
    /// It is a document, a page or a numbered question that the question points at.
    PointedAt,
    /// The question refers back to it.
    Referenced,
    /// It replaces or corrects something that was recalled.
    Update,
    /// It is a past mistake that the question asks about, or is like.
    Mistake,
    /// It is a past problem that the question asks about, or is like.
    Recap,
    /// It is the last attempt on a concept that is not yet mastered, and stands for that concept's digest.
    Progress,
    /// It is what the question asks to practise.
    Practice,
    /// It sums up turns that were left out.
    Summary,
    /// Left out: the budget was spent on what mattered more.
    NoRoom,
    /// Left out: it matches too faintly.
    Weak,
    /// Left out: its topic has lain idle, and the question does not take it up.
    Idle,
}

impl Reason {
    /// Whether an entry with this reason names a unit that is sent in its kind's block.
    pub(crate) fn names_a_unit(self) -> bool {
        matches!(self, Self::Standing | Self::Pinned | Self::Topic | Self::Referenced | Self::Update)
    }
}

/// A unit, or a stretch of a turn or a document.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entry {
    /// What it is. [`Memory::describe`](crate::Memory::describe) gives its words.
    pub id: Place,
    /// Where it went, or would have.
    pub layer: Layer,
    /// What it cost, or would have.
    pub tokens: usize,
    /// Why.
    pub reason: Reason,
}

/// Tokens by layer. They add up to the size of the prompt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the fields are the layers")]
#[non_exhaustive]
pub struct Layers {
    pub header: usize,
    pub l0: usize,
    pub l1: usize,
    pub l2: usize,
    pub l3: usize,
}

/// What went into a prompt and what was left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Report {
    /// The budget that it was built for.
    pub budget: usize,
    /// Where the tokens went.
    pub layers: Layers,
    /// The estimated size of sending the whole history instead.
    pub history_tokens: usize,
    /// What went in, most important first.
    pub included: Vec<Entry>,
    /// The best of what did not.
    pub left_out: Vec<Entry>,
}

/// What it takes, besides its entries, to render a prompt again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub(crate) now: Moment,
    pub(crate) markers: Markers,
    /// Whether there was room for today's date.
    pub(crate) dated: bool,
    /// The units that went into the system text are those that stood when the window began.
    pub(crate) in_system: Vec<Place>,
    pub(crate) header_bytes: usize,
    /// The concepts whose names were given, by their places in the class's list and then the student's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) concepts: Vec<usize>,
}

impl Entry {
    pub(crate) fn new(record: &Id, span: Span, layer: Layer, tokens: usize, reason: Reason) -> Self {
        Self { id: Place { record: record.clone(), span }, layer, tokens, reason }
    }
}
