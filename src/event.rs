//! What is worth telling the student about.

use serde::{Deserialize, Serialize};

use crate::{Id, UnitId};

/// Something that really happened to a unit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// To which unit.
    pub unit: UnitId,
    /// The record that made it happen. [`Action::Undo`](crate::Action::Undo) takes this.
    pub cause: Id,
}

/// What can happen to a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EventKind {
    /// It is new.
    Stored,
    /// It is new, and supersedes an earlier version.
    Replaced,
    /// It was withdrawn, or its topic was left.
    Archived,
    /// A reference pinned it.
    Pinned,
    /// It is active again, because what ended it was taken back.
    Restored,
    /// The student got a past mistake right.
    Resolved,
}
