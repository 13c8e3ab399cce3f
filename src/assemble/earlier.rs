//! What stands in for the turns of this session that the window has left behind.

use std::ops::Range;

use super::{Entry, Layer, Reason, select::Selection};
use crate::{Label, Role, Span, compress::opening, recall::Indexed};

/// The summary gets one part of the budget in this many.
pub(super) const SUMMARY_SHARE: usize = 32;

impl Selection<'_> {
    /// L1, last: the latest turn with a definition or a value, if the window has none.
    pub(super) fn key_turn(&mut self) {
        const LOOKED_AT: usize = 64;
        let state = self.renderer.state;
        let position = self
            .history
            .within(self.session())
            .iter()
            .copied()
            .rev()
            .take(LOOKED_AT)
            .find(|&position| state.timeline.turns[position].label == Label::High);
        let Some(turn) = position
            .filter(|&position| position < self.window.start)
            .map(|position| &state.timeline.turns[position])
        else {
            return;
        };
        let Some(passage) = state.index.at(&turn.record.id, turn.record.whole()).first() else { return };
        if self.report.included.iter().all(|entry| entry.id.record != turn.record.id) {
            self.offer_key_passage(passage, Layer::L1, usize::MAX);
        }
    }

    pub(super) fn offer_key_passage(&mut self, passage: &Indexed, layer: Layer, limit: usize) {
        const HEADING_TOKENS: usize = 8;
        let line = self.renderer.passage_line(&passage.record, passage.span, None);
        let tokens = self.request.counter.count(&line) + HEADING_TOKENS;
        if self.offer(
            Entry::new(&passage.record.id, passage.span, layer, tokens, Reason::KeyTurn),
            Some("recalled"),
            limit,
        ) {
            self.quoted.push(passage.place());
        }
    }

    /// Whether the prompt has these words already, other than through recall.
    pub(super) fn has_quoted(&self, passage: &Indexed) -> bool {
        // A quotation leaves out the full stop.
        let words = Span { end: passage.span.end.saturating_sub(3), ..passage.span };
        self.quoted.iter().any(|place| place.record == passage.record.id && place.span.contains(words))
    }

    /// The positions of the history's last session, other threads' among them.
    fn session(&self) -> Range<usize> {
        let sessions = &self.renderer.state.timeline.sessions;
        self.history.last().map_or(0..0, |turn| sessions[turn.session].turns.start..self.end)
    }

    /// L3: the opening words of the student's earlier turns, from the newest, or a model's summary of them.
    pub(super) fn running_summary(&mut self) {
        const LINE_BYTES: usize = 96;
        let (timeline, earlier) = (&self.renderer.state.timeline, self.session().start..self.window.start);
        let Some(&last) = self.history.within(earlier.clone()).last() else { return };
        let is_of_this_thread =
            |(_, through): &&(_, usize)| timeline.turns[*through].record.thread() == self.history.thread;
        let written =
            timeline.sessions[timeline.turns[last].session].summary.as_ref().filter(is_of_this_thread);
        let uncovered = written.map_or(earlier.start, |(_, through)| through + 1)..earlier.end;
        let questions = self
            .history
            .within(uncovered)
            .iter()
            .copied()
            .rev()
            .map(|position| &timeline.turns[position])
            .filter(|turn| turn.role == Role::User && turn.label != Label::Low);
        let openings = questions.map(|turn| {
            let text = &turn.record.text;
            let clause_end = |&(at, c): &(usize, char)| {
                at >= LINE_BYTES / 3
                    && ("。，？！\n".contains(c) || (".,?!".contains(c) && text[at + 1..].starts_with(' ')))
            };
            let cut = text
                .char_indices()
                .take_while(|(at, _)| *at <= 2 * LINE_BYTES)
                .find(clause_end)
                .map(|(at, _)| at);
            let start =
                cut.map_or_else(|| opening(text, LINE_BYTES / 3, &crate::Estimate), |end| &text[..end]);
            turn.record.place(Span::whole(start))
        });
        let floor = self.room.saturating_sub(self.request.budget / SUMMARY_SHARE);
        for place in written.map(|(record, _)| record.place(record.whole())).into_iter().chain(openings) {
            let tokens = self.request.counter.count(&self.renderer.summary_line(&place)).max(1);
            if !self.offer(
                Entry { id: place, layer: Layer::L3, tokens, reason: Reason::Summary },
                Some("summary"),
                self.room.saturating_sub(floor),
            ) {
                break;
            }
        }
    }
}
