//! L2: packs ranked passages into the room that is left, by chance of being needed per token.

use rustc_hash::FxHashSet;

use super::{Entry, Layer, Reason, earlier::SUMMARY_SHARE, select::Selection, window::SMALLEST_CACHED};
use crate::{
    Day,
    extract::Phrase,
    recall::{Index, Query, Ranked},
    rules::Cue,
    text::Sym,
};

/// A passage less likely than this is never worth sending.
const FAINT: f32 = 0.0005;
/// A passage at least this likely matches strongly, and may go past the layer's share.
const STRONG: f32 = 0.25;
/// However large the budget, weak matches stop at this many tokens.
const WEAK_TOKENS: usize = 2400;
/// Beside the window, a question and a remark get one part of the budget in this many.
const QUESTION_SHARE: usize = 5;
const REMARK_SHARE: usize = 13;
/// Below this, a question's recall may take the room of the session's summary.
const ROOMY_BUDGET: usize = 4096;
/// What a date's heading costs, near enough for ordering.
const HEADING_TOKENS: usize = 8;
/// What the estimate gives for `user: ` and the end of the line.
const LABEL_TOKENS: usize = 4;

pub(super) struct Recall {
    /// Those not yet taken, best value first.
    waiting: Vec<Ranked>,
    days: FxHashSet<Day>,
    said: FxHashSet<Sym>,
}

impl Recall {
    pub fn new(selection: &Selection, question: Phrase) -> Self {
        let index = &selection.renderer.state.index;
        let mut query = Query::new(question, index, selection.request.now.day()).filling(selection.room);
        query.skip = index.of_turns_from(selection.end);
        let mut waiting = index.rank(&query, &selection.request.hints);
        // The likeliest stays first whatever its size, or small scraps could crowd out the one answer.
        if let [_, rest @ ..] = &mut waiting[..] {
            Ranked::sort(rest, |ranked| {
                ranked.chance / (index.passages[ranked.passage].tokens as usize + HEADING_TOKENS) as f32
            });
        }
        Self { waiting, days: FxHashSet::default(), said: FxHashSet::default() }
    }

    /// The turns of the passages not yet taken, each with the chance that the question needs it.
    pub fn chances(&self, index: &Index) -> impl Iterator<Item = (usize, f32)> {
        self.waiting.iter().filter_map(|ranked| Some((index.passages[ranked.passage].turn()?, ranked.chance)))
    }

    /// What the question plainly asks for is not to be crowded out by what it may be looking back at.
    pub fn take_plain_matches(&mut self, selection: &mut Selection) {
        self.take(selection, selection.room / 3, STRONG);
    }

    /// After an idle gap, recall has first call on the room.
    pub fn take_likely(&mut self, selection: &mut Selection) {
        self.take(selection, WEAK_TOKENS.max(selection.request.budget / 4), FAINT);
        self.take(selection, selection.room, STRONG);
    }

    /// In a live chat, recall is the part that no cache can reuse. So a remark gets less room than a
    /// question, and only strong matches go beyond either share.
    pub fn take_beside_window(&mut self, selection: &mut Selection, question: Phrase) {
        let budget = selection.request.budget;
        let asks = question.sentences().count() <= 2 && question.has_any(&[Cue::Question, Cue::Reference]);
        let share = if asks || budget < SMALLEST_CACHED {
            SMALLEST_CACHED.max(budget / QUESTION_SHARE)
        } else {
            budget / REMARK_SHARE
        };
        let spare = selection.room.saturating_sub(if budget < ROOMY_BUDGET && asks {
            0
        } else {
            budget / SUMMARY_SHARE
        });
        self.take(selection, share.min(spare), FAINT);
        self.take(selection, selection.room, STRONG);
    }

    fn take(&mut self, selection: &mut Selection, allowance: usize, least_chance: f32) {
        let (renderer, counter) = (selection.renderer, selection.request.counter);
        let (floor, is_a_lesson) = (selection.room.saturating_sub(allowance), selection.is_a_lesson());
        self.waiting.retain(|ranked| {
            let (passage, left) =
                (&renderer.state.index.passages[ranked.passage], selection.room.saturating_sub(floor));
            if passage.turn().is_some_and(|turn| selection.is_in_window(turn))
                || self.said.contains(&passage.digest)
                || selection.has_quoted(passage)
            {
                return false;
            }
            // The estimate leans high, but never by half: what it rules out is not worth counting.
            if ranked.chance < least_chance || passage.tokens as usize / 2 + 2 > left {
                return true;
            }
            let heading = if self.days.contains(&passage.day) {
                0
            } else {
                counter.count(&(passage.day.with_weekday() + "\n"))
            };
            let meant = passage.meant.and_then(|days| days.worth_noting(passage.day));
            let outdated = renderer.outdated(&passage.record, passage.span);
            // A wrong answer goes as its mistake, which has both the answer and the correction.
            if is_a_lesson
                && let Some(attempt) = outdated.and_then(|(_, update)| renderer.state.attempt_of(update?))
            {
                selection.offer_mistake(attempt, floor);
                if selection.has_quoted(passage) {
                    return false;
                }
            }
            let is_plain = passage.turn().is_some()
                && passage.speaker.is_none()
                && meant.is_none()
                && outdated.is_none();
            let line = counter
                .of_estimate(passage.tokens as usize + LABEL_TOKENS)
                .filter(|_| is_plain)
                .unwrap_or_else(|| {
                    counter.count(&renderer.passage_line(&passage.record, passage.span, meant))
                });
            let Some(tokens) = selection.pay(line.saturating_add(heading), Some("recalled"), left) else {
                return true;
            };
            selection.report.included.push(Entry::new(
                &passage.record.id,
                passage.span,
                Layer::L2,
                tokens,
                Reason::Matches,
            ));
            self.days.insert(passage.day);
            self.said.insert(passage.digest);
            if let Some((_, Some(update))) = outdated
                && renderer.state.units[update].mistake.is_none()
            {
                selection.offer_unit(update, Layer::L2, Reason::Update, usize::MAX);
            }
            false
        });
    }

    /// Gives back the room of passages that the window turned out to hold as well.
    pub fn drop_repeats_of_window(&self, selection: &mut Selection) {
        let (timeline, window) = (&selection.renderer.state.timeline, selection.window.clone());
        let sent = selection.history.within(window);
        let is_repeat = |entry: &mut Entry| {
            entry.reason == Reason::Matches
                && timeline.position(&entry.id.record).is_some_and(|turn| sent.binary_search(&turn).is_ok())
        };
        selection.room +=
            selection.report.included.extract_if(.., is_repeat).map(|entry| entry.tokens).sum::<usize>();
    }

    pub fn report_the_rest(self, selection: &mut Selection) {
        for ranked in self.waiting.iter().take(8) {
            let passage = &selection.renderer.state.index.passages[ranked.passage];
            let entry = Entry::new(
                &passage.record.id,
                passage.span,
                Layer::L2,
                passage.tokens as usize,
                Reason::Matches,
            );
            selection.leave_out(
                entry,
                if ranked.chance < STRONG && selection.room > passage.tokens as usize {
                    Reason::Weak
                } else {
                    Reason::NoRoom
                },
            );
        }
    }
}
