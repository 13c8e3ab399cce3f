//! What an operation did: for the host to store, and to tell the student.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::Memory;
use crate::{Id, Record, Status, Unit, UnitId, fold::State, record::Kind, sort::Sort};

/// The outcome of an operation.
#[derive(Clone, Debug, Default)]
#[must_use = "the records must be stored, or the change is lost"]
#[non_exhaustive]
pub struct Change {
    /// The records that are new or different. Store them in one transaction.
    pub records: Vec<Record>,
    /// The ids of the turns or the document that were given, whether new or known.
    pub turns: Vec<Id>,
    /// The units that were made or changed.
    pub units: Vec<Unit>,
    /// The units that no longer exist.
    pub removed: Vec<UnitId>,
    /// What is worth a notice.
    pub events: Vec<Event>,
}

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

impl Memory {
    /// `before` is the state that a fresh fold has just replaced, if one has.
    pub(super) fn report(&mut self, mut changed: Vec<Id>, before: Option<State>) -> Change {
        let mut seen = FxHashSet::default();
        changed.retain(|id| seen.insert(id.clone()));
        let records: Vec<_> = changed.iter().filter_map(|id| self.record(id)).cloned().collect();
        let (mut touched, mut events) =
            (std::mem::take(&mut self.state.units.touched), std::mem::take(&mut self.state.units.events));
        touched.sort_unstable();
        touched.dedup();
        let mut units: Vec<_> = touched.into_iter().map(|unit| self.state.unit(unit)).collect();
        let Some(before) = before else { return Change { records, units, events, ..Change::default() } };

        // A fresh fold touches everything, so only the difference is news.
        let mut old: FxHashMap<_, _> =
            (0..before.units.all().len()).map(|unit| (&before.units[unit].id, unit)).collect();
        let taken_back =
            records.iter().find(|record| matches!(record.kind, Kind::Undo(_) | Kind::Retract(_)));
        events.retain(|event| {
            seen.contains(&event.cause)
                && (taken_back.is_none() && records.iter().all(|record| record.erased.is_empty()))
        });
        units.retain(|unit| {
            let Some(index) = old.remove(&unit.id) else { return true };
            let was = Unit { weight: unit.weight, ..before.unit(index) };
            if let Some(cause) =
                taken_back.filter(|_| was.status != Status::Active && unit.status == Status::Active)
            {
                events.push(Event {
                    kind: EventKind::Restored,
                    unit: unit.id.clone(),
                    cause: cause.id.clone(),
                });
            }
            // Earlier records of this same change may have been applied to the old state, unreported.
            was != *unit || before.units.touched.contains(&index)
        });
        let mut removed: Vec<_> = old.into_keys().cloned().collect();
        removed.sort_on(Clone::clone);
        Change { records, turns: Vec::new(), units, removed, events }
    }
}
