//! The units of a prompt: those that stand whatever is asked, and those that the question points at.

use super::{
    Entry, Layer, Reason,
    select::{REPORTED, Selection},
};
use crate::{UnitKind, extract::Phrase, rules::Cue, sort::Sort, text};

impl Selection<'_> {
    fn unit_entry(&self, unit: usize, layer: Layer, reason: Reason) -> Entry {
        let unit = &self.renderer.state.units[unit];
        Entry {
            id: unit.id.clone(),
            layer,
            tokens: self.request.counter.count(&self.renderer.unit_line(unit)),
            reason,
        }
    }

    pub(super) fn offer_unit(&mut self, unit: usize, layer: Layer, reason: Reason, limit: usize) -> bool {
        let state = &self.renderer.state.units[unit];
        self.report.included.iter().any(|entry| entry.id == state.id && entry.reason.names_a_unit())
            || self.offer(self.unit_entry(unit, layer, reason), Some(state.kind.name()), limit)
    }

    /// L1: who the student is, pins from the newest, the main facts that were said in passing, the task, the
    /// documents, and then the other such facts.
    pub(super) fn standing_units(&mut self, question: Phrase, idle: bool) {
        let (units, budget) = (&self.renderer.state.units, self.request.budget);
        let mut unasked = units.unasked().to_vec();
        unasked.retain(|&unit| !units[unit].is_exam_before(self.request.now.day()));
        unasked.retain(|&unit| units[unit].pinned || units[unit].bears_on(self.history.thread));
        // A problem that the question itself states is not sent twice.
        let asking = self.renderer.state.timeline.turns.get(self.end).map(|turn| &turn.record.id);
        unasked.retain(|&unit| units[unit].problem.is_none() || Some(&units[unit].id.record) != asking);
        unasked.sort_on(|&index| {
            let unit = &units[index];
            let rank = match unit.kind {
                UnitKind::UserContext => 0,
                UnitKind::UserProfile if unit.origin.is_some() && !unit.pinned => {
                    6 - 3 * i32::from(unit.is_vital)
                }
                kind if kind.is_standing() => 1,
                _ if unit.pinned => 2,
                UnitKind::DocSummary => 5,
                _ => 4,
            };
            std::cmp::Reverse((-rank, unit.last_referenced, index))
        });
        // A small budget gives a larger share, or it would hold no units at all.
        let share = (budget / 4).max(400.min(budget * 9 / 20));
        let (floor, asked) = (self.room.saturating_sub(share), text::keys(question.tokens()));
        let mut misses = 0;
        for index in unasked {
            let unit = &units[index];
            let reason = if unit.kind.is_standing() {
                Reason::Standing
            } else if unit.pinned {
                Reason::Pinned
            } else {
                Reason::Topic
            };
            let is_taken_up = || {
                unit.since > self.end
                    || asked.shared(&text::keys(&text::tokenize(&unit.summary))) >= asked.len().clamp(1, 2)
            };
            if reason == Reason::Topic && idle && !is_taken_up() {
                self.leave_out(self.unit_entry(index, Layer::L1, reason), Reason::Idle);
            } else if !self.offer_unit(index, Layer::L1, reason, self.room.saturating_sub(floor)) {
                misses += 1;
            } else if unit.is_personal() && self.renderer.state.timeline.get(&unit.id.record).is_none() {
                // A fact that the host gave is a passage as well, which recall need not send again.
                self.quoted.push(unit.id.clone());
            }
            if misses == REPORTED {
                break;
            }
        }
    }

    /// L1: the recent turns are sent as they were said, so the student's edits of them must go too.
    pub(super) fn edits_of_window(&mut self) {
        let state = self.renderer.state;
        let turns = self.history.within(self.window.clone()).iter().map(|&at| &state.timeline.turns[at]);
        for &unit in turns.flat_map(|turn| state.units.of_record(&turn.record.id)) {
            if state.units[unit].is_edited() && state.units[unit].is_active() {
                self.offer_unit(unit, Layer::L1, Reason::Update, usize::MAX);
            }
        }
    }

    /// L2, first: what the question points at outright.
    pub(super) fn units_asked_for(&mut self, question: Phrase) {
        let state = self.renderer.state;
        let asked = state.timeline.turns.get(self.end).map(|turn| &turn.record.id);
        let references = question
            .sentences()
            .filter(|sentence| sentence.has_any(&[Cue::Reference, Cue::Placeholder]))
            .take(3);
        let thread = self.history.thread;
        for unit in references.filter_map(|sentence| state.referent(sentence, asked, thread)) {
            self.offer_unit(unit, Layer::L2, Reason::Referenced, usize::MAX);
        }
    }
}
