//! What an operation did: for the host to store, and to tell the student.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Memory;
use crate::{Event, EventKind, Id, Record, Status, Unit, UnitId, fold::News, record::Kind, sort::Sort};

/// The outcome of an operation.
#[derive(Clone, Debug, Default)]
#[must_use = "the records must be stored, or the change is lost"]
#[non_exhaustive]
pub struct Change {
    /// The records that are new or different. Store them in one transaction.
    pub records: Vec<Record>,
    /// The ids of the turns, the document or the fact that were given, whether new or known.
    pub turns: Vec<Id>,
    /// The units that were made or changed.
    pub units: Vec<Unit>,
    /// The units that no longer exist.
    pub removed: Vec<UnitId>,
    /// What is worth a notice.
    pub events: Vec<Event>,
}

impl Memory {
    /// The change that these records made, which were all applied in place.
    pub(super) fn change(&mut self, mut changed: Vec<Id>) -> Change {
        let mut seen = FxHashSet::default();
        changed.retain(|id| seen.insert(id.clone()));
        let records = changed.iter().filter_map(|id| self.record(id)).cloned().collect();
        let News { touched, events, dropped, .. } = self.state.units.take_news();
        let units = touched.into_iter().map(|unit| self.state.unit(unit)).collect();
        Change { records, turns: Vec::new(), units, removed: dropped, events }
    }

    /// Reads again what these records affect. That touches units which end up as they were, so only the
    /// difference is reported.
    pub(super) fn revise(&mut self, changed: Vec<Id>) -> Change {
        // Earlier records of this same change may have been applied in place.
        let unreported = self.change(Vec::new());
        let revision = self.state.revision(&self.log, &changed);
        let revised = self.state.units_revised(&revision).into_iter().map(|unit| self.state.unit(unit));
        let before: FxHashMap<_, _> = revised.map(|unit| (unit.id.clone(), unit)).collect();
        self.state.revise(&self.log, revision);
        let mut change = self.change(changed);

        let taken_back =
            change.records.iter().find(|record| matches!(record.kind, Kind::Undo(_) | Kind::Retract(_)));
        change.events = match taken_back {
            Some(cause) => restorations(&before, &change.units, &cause.id),
            None => self.events_caused(&change.records, [unreported.events, change.events].concat()),
        };
        let mut unreported_ids: FxHashSet<_> = unreported.units.into_iter().map(|unit| unit.id).collect();
        change.units.retain(|unit| {
            let is_as_before = |was: &Unit| *was == Unit { weight: was.weight, ..unit.clone() };
            unreported_ids.remove(&unit.id) || !before.get(&unit.id).is_some_and(is_as_before)
        });
        let mut removed = [unreported.removed, change.removed].concat();
        for id in unreported_ids {
            match self.exact_unit(&id) {
                Some(unit) => change.units.push(self.state.unit(unit)),
                None => removed.push(id),
            }
        }
        removed.extend(before.into_keys());
        removed.retain(|id| self.exact_unit(id).is_none());
        removed.sort_on(Clone::clone);
        removed.dedup();
        Change { removed, ..change }
    }

    fn exact_unit(&self, id: &UnitId) -> Option<usize> {
        self.state.units.find(id).filter(|&unit| self.state.units[unit].id == *id)
    }

    /// The events that are news because of these records, each once. Forgetting has none to tell.
    fn events_caused(&self, records: &[Record], mut events: Vec<Event>) -> Vec<Event> {
        if records.iter().any(|record| !record.erased.is_empty()) {
            return Vec::new();
        }
        let causes: FxHashSet<_> = records.iter().map(|record| &record.id).collect();
        let mut told = FxHashSet::default();
        events.retain(|Event { kind, unit, cause }| {
            causes.contains(cause)
                && self.exact_unit(unit).is_some_and(|unit| told.insert((*kind as u8, unit, cause.clone())))
        });
        events
    }
}

fn restorations(before: &FxHashMap<UnitId, Unit>, now: &[Unit], cause: &Id) -> Vec<Event> {
    let is_restored = |unit: &&Unit| {
        unit.status == Status::Active && before.get(&unit.id).is_some_and(|was| was.status != Status::Active)
    };
    let event =
        |unit: &Unit| Event { kind: EventKind::Restored, unit: unit.id.clone(), cause: cause.clone() };
    now.iter().filter(is_restored).map(event).collect()
}
