//! The notebook of mistakes, grouped by concept.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use wengu::{MistakeState, Progress, Unit};

use super::units::Filter;
use crate::OpenCourse;

/// Which cards are wanted.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Selection {
    pub shelf: Shelf,
    /// Empty for all of them.
    pub concept: String,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Shelf {
    #[default]
    All,
    Due,
    Unresolved,
    Resolved,
    Disputed,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub unit: Unit,
    /// The first card of each concept has this.
    pub heading: Option<Heading>,
    pub days_to_review: Option<i32>,
    /// What is right would give away the answer to the problem in hand.
    pub is_being_tried: bool,
    /// Whether it came from an exchange, and was not written by hand.
    pub has_exchange: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Heading {
    pub progress: Option<Progress>,
}

/// The weakest concept first and the cards with none last, each concept's newest first.
pub(crate) fn notebook(course: &OpenCourse, selection: Selection, most: usize) -> Vec<Entry> {
    let named = course.topics().iter().enumerate().filter(|(_, topic)| topic.is_named);
    let ranks: HashMap<_, _> = named.map(|(rank, topic)| (topic.name.as_str(), rank)).collect();
    let mut units: Vec<_> =
        course.units().iter().rev().filter(|unit| selection.admits(course, unit)).collect();
    units.sort_by_key(|unit| {
        (unit.subject.is_empty(), ranks.get(&*unit.subject).unwrap_or(&usize::MAX), &unit.subject)
    });

    let entries = units.chunk_by(|a, b| a.subject == b.subject).flat_map(|cards| {
        let progress = ranks.get(&*cards[0].subject).and_then(|&rank| course.topics()[rank].progress.clone());
        let mut heading = Some(Heading { progress });
        cards.iter().map(move |&unit| Entry {
            unit: unit.clone(),
            heading: heading.take(),
            days_to_review: course.days_to_review(unit),
            is_being_tried: course.memory.is_being_tried(&unit.id),
            has_exchange: course.memory.position(&unit.turn).is_some(),
        })
    });
    entries.take(most).collect()
}

/// The concepts that have cards, weakest first.
pub(crate) fn notebook_concepts(course: &OpenCourse, most: usize) -> Vec<String> {
    let has_cards =
        course.topics().iter().filter(|it| it.is_named && it.attempts.iter().any(|it| it.mistake.is_some()));
    has_cards.take(most).map(|topic| topic.name.clone()).collect()
}

impl Selection {
    fn admits(&self, course: &OpenCourse, unit: &Unit) -> bool {
        let Some(mistake) = unit.mistake.as_ref().filter(|_| Filter::Mistakes.admits(unit)) else {
            return false;
        };
        let is_on_shelf = match self.shelf {
            Shelf::All => true,
            Shelf::Due => course.is_due(unit),
            Shelf::Unresolved => matches!(mistake.state, MistakeState::Open | MistakeState::Recurred),
            Shelf::Resolved => mistake.state == MistakeState::Resolved,
            Shelf::Disputed => mistake.state == MistakeState::Disputed,
        };
        is_on_shelf && (self.concept.is_empty() || self.concept == unit.subject)
    }
}
