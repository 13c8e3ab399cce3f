//! The memory as a graph: which session made which unit, and how the units build on each other.

use serde::{Deserialize, Serialize};

use crate::{Id, Session, Unit};

/// Sessions and units, and the edges between them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Graph {
    /// The session nodes.
    pub sessions: Vec<Session>,
    /// The unit nodes.
    pub units: Vec<Unit>,
    /// The edges, in the order they were made.
    pub edges: Vec<Edge>,
}

/// A link made by something that was actually said.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Edge {
    /// What the link means.
    pub kind: EdgeKind,
    /// The id of a session or a unit.
    pub from: String,
    /// The id of a unit.
    pub to: String,
    /// The turn or document that made the link.
    pub said_in: Id,
}

/// What an edge means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[non_exhaustive]
pub enum EdgeKind {
    /// From a session to a unit made in it.
    HasMemory,
    /// From a session to a unit that the student referred back to in it.
    RefersTo,
    /// From a task or a session that uses a subject, to the subject's definition.
    DefinedAs,
    /// From a definition to a correction on its subject.
    CorrectedTo,
    /// From a definition or a correction to later work that uses it.
    ExtendedBy,
}
