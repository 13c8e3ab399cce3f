//! A reply that is on its way when something is forgotten was written with that in mind, and may yet say it.

use super::{erasure::Found, search::echoes_in_reply};
use crate::{Id, Memory, Record, Role, trace::Trace};

/// A reply that is arriving is among this many of the last records.
const LATEST_RECORDS: usize = 16;

/// What has been forgotten since the last question. It is never stored.
#[derive(Default)]
pub(in crate::memory) struct Awaited {
    pub(super) phrases: Vec<String>,
    /// Each with the turn that it came from.
    facts: Vec<(Trace, Id)>,
}

impl Memory {
    pub(super) fn awaits_a_reply(&self) -> bool {
        self.state.timeline.turns.last().is_some_and(|turn| turn.role == Role::User)
            || self.records().rev().take(LATEST_RECORDS).any(Record::is_partial)
    }

    /// Notes the facts that this state of a record erases, here or on the word of another tab or device.
    pub(in crate::memory) fn note_erasure(&mut self, record: &Record) {
        if record.erased.is_empty() || !self.awaits_a_reply() {
            return;
        }
        let units = self.state.units.of_record(&record.id).iter().map(|&unit| &self.state.units[unit]);
        let erased = units.filter(|unit| record.erased.iter().any(|gap| gap.contains(unit.id.span)));
        let traces: Vec<_> = erased.flat_map(|unit| self.traces_of(unit)).collect();
        self.awaited.facts.extend(traces.into_iter().map(|trace| (trace, record.id.clone())));
    }

    /// A turn that is being added, without what has been forgotten while it was awaited.
    pub(in crate::memory) fn without_forgotten(&mut self, turn: Record) -> Record {
        if turn.role() == Some(Role::User) {
            self.awaited = Awaited::default();
        }
        let (timeline, mut found) = (&self.state.timeline, Found::default());
        for phrase in &self.awaited.phrases {
            found.erase_phrase(&turn, phrase);
        }
        for (trace, source) in &self.awaited.facts {
            let question =
                timeline.question_before(timeline.turns.len()).map(|it| &*timeline.turns[it].record);
            found.note(&turn.id, echoes_in_reply(trace, &turn.text, question, Some(source)));
        }
        found.applied_to(&turn).unwrap_or(turn)
    }
}
