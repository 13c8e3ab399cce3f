//! A reply that is on its way when something is forgotten was written with that in mind, and may yet say it.

use super::{erasure::Found, search::echoes_in_reply};
use crate::{Id, Memory, Record, Role, record::Kind, trace::Trace};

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
        self.open_questions().next().is_some()
            || self.records().rev().take(LATEST_RECORDS).any(Record::is_partial)
    }

    /// The recent turns of the student's that nothing follows in their threads, newest first.
    fn open_questions(&self) -> impl Iterator<Item = &Record> {
        let timeline = &self.state.timeline;
        let latest = timeline.turns.iter().enumerate().rev().take(LATEST_RECORDS);
        let open =
            latest.filter(|(position, turn)| turn.role == Role::User && timeline.ends_its_thread(*position));
        open.map(|(_, turn)| &*turn.record)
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
    pub(in crate::memory) fn without_forgotten(&mut self, mut turn: Record) -> Record {
        if turn.role() == Some(Role::User) {
            let is_in_use = !(self.awaited.phrases.is_empty() && self.awaited.facts.is_empty());
            if is_in_use && self.open_questions().all(|question| question.thread() == turn.thread()) {
                self.awaited = Awaited::default();
            }
            return turn;
        }
        if let Kind::Turn { answers: Some(question), .. } = &turn.kind
            && self.position(question).is_none()
            && self.record(question).is_some_and(Record::is_wiped)
        {
            // Its thread was deleted meanwhile.
            turn.erase(&[turn.whole()]);
        }
        let (timeline, mut found) = (&self.state.timeline, Found::default());
        for phrase in &self.awaited.phrases {
            found.erase_phrase(&turn, phrase);
        }
        for (trace, source) in &self.awaited.facts {
            let question = timeline.history(turn.thread(), usize::MAX).last_question();
            let question = question.map(|it| &*timeline.turns[it].record);
            found.note(&turn.id, echoes_in_reply(trace, &turn.text, question, Some(source)));
        }
        found.applied_to(&turn).unwrap_or(turn)
    }
}
