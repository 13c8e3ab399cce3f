//! Which recent turns are sent word for word.
//!
//! A provider reuses its work on a prompt's start only if that start is unchanged, so the window
//! must not slide. It begins at a checkpoint that depends on the history and the budget alone,
//! grows as the chat goes on, and then jumps forward in one large step.

use super::{Entry, Layer, Reason, select::Selection};
use crate::{Role, Span, compress::opening, fold::History};

/// Providers cache no shorter prompt, so below it there is no prefix worth protecting.
pub(super) const SMALLEST_CACHED: usize = 1024;

/// The position of the first turn in the window that ends this history.
pub(crate) fn checkpoint(history: History, budget: usize) -> usize {
    let (least, step) =
        if budget < SMALLEST_CACHED { (budget / 6, budget / 6) } else { (budget * 2 / 5, budget * 3 / 10) };
    let skipped = history.tokens().saturating_sub(least) / step.max(1) * step;
    let History { positions, turns, end, .. } = history;
    let start =
        positions.partition_point(|&at| turns[at].tokens_through <= skipped) + usize::from(skipped > 0);
    let opening = positions.iter().copied().skip(start).find(|&at| turns[at].role == Role::User);
    opening.unwrap_or(end).min(history.last_question().unwrap_or(end))
}

impl Selection<'_> {
    /// L0: the turns since the checkpoint, from the newest, while they fit.
    pub(super) fn recent_turns(&mut self, checkpoint: usize) {
        let (timeline, counter) = (&self.renderer.state.timeline, self.request.counter);
        let today = self.request.now.day();
        let last_exchange = self.history.within(self.history.last_question().unwrap_or(self.end)..self.end);
        // Some room is kept for recall. The last exchange may take up to half of all that is left.
        let (floor, half) = (
            (self.request.budget / 8).min(self.room / 2),
            (self.room / 2).max(self.room.min(self.request.budget / 6)),
        );
        let oversized = last_exchange.iter().map(|&position| timeline.turns[position].tokens).sum::<usize>()
            > self.room - floor;
        for &position in self.history.within(checkpoint..self.end).iter().rev() {
            let turn = &timeline.turns[position];
            let mut span = turn.record.whole();
            if oversized && position >= last_exchange[0] {
                let cap = (half / last_exchange.len()).saturating_sub(8);
                span = Span::whole(opening(&turn.record.text, cap, counter));
            }
            // Near enough to choose by: escapes and joins are counted when the prompt is rendered.
            let is_plain = span == turn.record.whole()
                && turn.speaker().is_none()
                && turn.record.at.day() == today
                && self.renderer.note_on(&turn.record).is_none();
            let tokens = counter.of_estimate(turn.tokens).filter(|_| is_plain).unwrap_or_else(|| {
                let text = self.renderer.turn_text(position, span, today);
                counter.count(&text).saturating_add(counter.framing(Some(turn.role)))
            });
            if !self.offer(
                Entry::new(&turn.record.id, span, Layer::L0, tokens, Reason::Recent),
                None,
                self.room.saturating_sub(floor),
            ) {
                break;
            } else if span == turn.record.whole() {
                self.window.start = position;
            } else {
                self.window = position..position;
            }
        }
        // A prompt cannot open with a reply, so one whose question did not fit is not sent.
        let is_orphan = |entry: &mut Entry| {
            entry.reason == Reason::Recent
                && timeline.get(&entry.id.record).is_some_and(|turn| turn.role == Role::Assistant)
        };
        while let Some(orphan) = self.report.included.pop_if(is_orphan) {
            self.room += orphan.tokens;
            self.window.start = (self.window.start + 1).min(self.window.end);
        }
        self.edits_of_window();
    }
}
