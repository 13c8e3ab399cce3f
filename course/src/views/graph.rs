//! A student's share as the teacher's page draws it: one chain for each subject, and the sessions.

use serde::{Deserialize, Serialize};
use wengu::class::{Chain, Share, SharedSession, SharedUnit, chains};

/// Of one subject's definitions, mistakes or later work, only the latest are drawn.
const MOST_IN_A_COLUMN: usize = 6;
const MOST_REVISITS: usize = 3;
const MOST_SUBJECTS: usize = 2;

/// How many of each part are wanted.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Extent {
    pub rows: usize,
    pub sessions: usize,
    pub loose: usize,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Drawing {
    pub rows: Vec<Row>,
    /// Newest first.
    pub sessions: Vec<SessionNode>,
    /// The units that are linked to nothing.
    pub loose: Vec<UnitNode>,
}

#[derive(Clone, Hash, Serialize, Deserialize)]
pub struct Row {
    pub subject: String,
    pub definitions: Column,
    pub mistakes: Column,
    pub later: Column,
    pub revisits: Vec<SessionNode>,
}

#[derive(Clone, Hash, Serialize, Deserialize)]
pub struct Column {
    /// How many came before these.
    pub earlier: usize,
    pub nodes: Vec<UnitNode>,
}

#[derive(Clone, Hash, Serialize, Deserialize)]
pub struct UnitNode {
    pub unit: SharedUnit,
    /// The number of its session.
    pub session: Option<usize>,
}

#[derive(Clone, Hash, Serialize, Deserialize)]
pub struct SessionNode {
    pub session: SharedSession,
    /// Counted from 1.
    pub number: usize,
    pub subjects: Vec<String>,
}

impl Drawing {
    pub fn of(share: &Share, extent: Extent) -> Self {
        let (linked, loose): (Vec<_>, Vec<_>) = chains(share).into_iter().partition(is_linked);
        let loose = loose.into_iter().flat_map(|chain| [chain.definitions, chain.later].concat());
        let newest_sessions = (0..share.sessions.len()).rev().take(extent.sessions);
        Self {
            rows: linked.iter().take(extent.rows).map(|chain| row(share, chain)).collect(),
            sessions: newest_sessions.map(|at| session_node(share, at)).collect(),
            loose: loose.take(extent.loose).map(|at| unit_node(share, at)).collect(),
        }
    }
}

fn is_linked(Chain { definitions, mistakes, later, revisits }: &Chain) -> bool {
    !mistakes.is_empty() || !revisits.is_empty() || (!definitions.is_empty() && !later.is_empty())
}

fn row(share: &Share, Chain { definitions, mistakes, later, revisits }: &Chain) -> Row {
    let column = |units: &[usize]| {
        let earlier = units.len().saturating_sub(MOST_IN_A_COLUMN);
        Column { earlier, nodes: units[earlier..].iter().map(|&at| unit_node(share, at)).collect() }
    };
    let first = definitions.iter().chain(mistakes).next();
    Row {
        subject: first.map(|&at| share.units[at].subject.clone()).unwrap_or_default(),
        definitions: column(definitions),
        mistakes: column(mistakes),
        later: column(later),
        revisits: revisits.iter().rev().take(MOST_REVISITS).map(|&at| session_node(share, at)).collect(),
    }
}

fn unit_node(share: &Share, at: usize) -> UnitNode {
    let unit = share.units[at].clone();
    let session = share.sessions.iter().position(|session| Some(&session.id) == unit.session.as_ref());
    UnitNode { unit, session: session.map(|at| at + 1) }
}

fn session_node(share: &Share, at: usize) -> SessionNode {
    let (session, mut subjects) = (share.sessions[at].clone(), Vec::new());
    for unit in share.units.iter().filter(|unit| unit.session.as_ref() == Some(&session.id)) {
        if subjects.len() < MOST_SUBJECTS && !unit.subject.is_empty() && !subjects.contains(&unit.subject) {
            subjects.push(unit.subject.clone());
        }
    }
    SessionNode { session, number: at + 1, subjects }
}
