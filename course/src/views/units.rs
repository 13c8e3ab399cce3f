//! The lists of units on the Memory page, in the notebook and beside the chat.

use serde::{Deserialize, Serialize};
use wengu::{Status, Unit, UnitKind};

use crate::OpenCourse;

/// A value that changes with every exercise can have very many versions.
const MOST_VERSIONS: usize = 20;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Filter {
    Active,
    AboutYou,
    InHand,
    Problems,
    Definitions,
    Pinned,
    SetAside,
    Mistakes,
}

impl Filter {
    pub(crate) fn admits(self, unit: &Unit) -> bool {
        use UnitKind::*;
        let is_active = unit.status == Status::Active;
        match self {
            Self::Active => is_active,
            Self::AboutYou => is_active && matches!(unit.kind, UserContext | UserProfile | UserPreference),
            Self::InHand => is_active && matches!(unit.kind, TaskState | InstructionContext | DocSummary),
            Self::Problems => unit.kind == TaskState,
            Self::Definitions => is_active && unit.kind == ConceptDefinition,
            Self::Pinned => unit.pinned && unit.status != Status::Superseded,
            Self::SetAside => unit.status == Status::Archived,
            Self::Mistakes => unit.mistake.is_some() && unit.status != Status::Superseded,
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Card {
    pub unit: Unit,
    /// The versions that it replaced, newest first.
    pub earlier: Vec<Unit>,
    /// It is a mistake whose correction would give away the answer to the problem in hand.
    pub is_being_tried: bool,
}

/// The problems, then what the student said about themselves, then the rest, each newest first.
pub(crate) fn cards(course: &OpenCourse, filter: Filter, most: usize) -> Vec<Card> {
    let mut units: Vec<_> = course.units().iter().rev().filter(|unit| filter.admits(unit)).collect();
    units.sort_by_key(|unit| (unit.kind != UnitKind::TaskState, unit.kind.is_learning()));
    let before = |unit: &Unit| course.memory.unit(unit.replaces.as_ref()?);
    let card = |unit: &Unit| Card {
        unit: unit.clone(),
        earlier: std::iter::successors(before(unit), before).take(MOST_VERSIONS).collect(),
        is_being_tried: course.memory.is_being_tried(&unit.id),
    };
    units.into_iter().take(most).map(card).collect()
}
