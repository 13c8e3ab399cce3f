//! The notebook of mistakes. One is opened by a wrong answer, corrected by a right one after the hint, and
//! resolved by a right one on a later day or by reviews.

use super::AttemptState;
use crate::{
    Author, EventKind, Id, Mistake, MistakeState, Moment, Review, UnitKind,
    compress::quote,
    fold::{State, UnitState, exchange::Exchange},
    lesson::{Attempt, Reader, parts},
    text,
};

/// A right answer or a repeat looks back over this many attempts on its concept.
const ATTEMPTS_LOOKED_AT: usize = 64;
/// A claim that shares this much of its wording with an earlier one is that one again.
const SAME_CLAIM: f32 = 0.75;

impl Mistake {
    pub(crate) fn is_held(&self) -> bool {
        matches!(self.state, MistakeState::Open | MistakeState::Recurred)
    }

    pub(super) fn summary(&self) -> String {
        format!("✗ {} ✓ {}", self.claim, self.correction)
    }

    /// Whether it is still to be reviewed. One that a single good review resolved comes back once more.
    #[doc(hidden)]
    pub fn comes_back(&self) -> bool {
        let good = self.reviews.iter().rev().take_while(|review| review.rating >= Review::GOOD).count();
        self.is_held() || self.state == MistakeState::Resolved && good == 1
    }

    /// Whether a review would count. Knowing it again on the day of a good review shows nothing new.
    #[doc(hidden)]
    pub fn takes_review(&self, rating: u8, now: Moment) -> bool {
        let is_today = |review: &Review| Moment { ms: review.time, ..now }.day() == now.day();
        rating == Review::AGAIN
            || !self.reviews.last().is_some_and(|last| last.rating > Review::AGAIN && is_today(last))
    }
}

impl Review {
    pub(crate) const AGAIN: u8 = 1;
    pub(crate) const HARD: u8 = 2;
    pub(crate) const GOOD: u8 = 3;
}

impl State {
    pub(super) fn open_mistake(
        &mut self,
        exchange: Exchange,
        attempt: &Attempt,
        state: &AttemptState,
        reader: Reader,
    ) -> Option<usize> {
        let (reply, is_quoted) = (&exchange.reply.record, attempt.correction.is_empty());
        let (correction, span) = if is_quoted {
            let correction = parts::correction(exchange.words, self.caps.task);
            (quote(correction, self.caps.task), correction.span())
        } else {
            (attempt.correction.clone(), reply.whole())
        };
        let claim = quote(exchange.words.student.covering(attempt.answer), self.caps.profile);
        let subject = self.subject_for(state.concept);

        let mut earlier = self.mistakes_on(state.concept);
        // Two wrong answers in one turn are two mistakes, and neither has been corrected yet.
        earlier.retain(|(old, _)| old.turn < state.turn);
        // With no name to go by, only the same claim again is a repeat.
        earlier.retain(|(_, old)| !subject.label.is_empty() || is_the_same(&old.claim, &claim));
        let repeated =
            earlier.iter().find(|(old, it)| old.problem == state.problem && is_the_same(&it.claim, &claim));
        let replaces = repeated.and_then(|(old, _)| old.mistake).filter(|&old| self.units[old].is_active());
        let mistake = Mistake {
            question: self.question_of(state),
            claim,
            correction,
            claim_turn: state.answer.record.clone(),
            state: if earlier.is_empty() { MistakeState::Open } else { MistakeState::Recurred },
            corrected: false,
            reviews: repeated.map(|(_, old)| old.reviews.clone()).unwrap_or_default(),
        };
        let summary = mistake.summary();
        let unit = UnitState {
            id: attempt.source.clone().unwrap_or_else(|| reply.place(span)),
            author: if is_quoted { Author::Rule } else { Author::Model },
            suggested: reader == Reader::Classifier,
            subject,
            words: text::words(&text::tokenize(&summary)),
            mistake: Some(Box::new(mistake)),
            session: Some(exchange.reply.session),
            ..self.draft(UnitKind::ErrorCorrection, reply, span, summary)
        };
        self.store(unit, replaces)
    }

    /// The problem, and then the question that was put about it.
    fn question_of(&self, attempt: &AttemptState) -> String {
        let statement = attempt.problem.map_or("", |task| &self.units[task].summary);
        if statement.contains(&attempt.asked) {
            statement.to_owned()
        } else {
            format!("{statement}\n\n{}", attempt.asked).trim_start().to_owned()
        }
    }

    /// The latest mistakes on a concept that the student has not disputed, newest first.
    pub(super) fn mistakes_on(&self, concept: Option<usize>) -> Vec<(&AttemptState, &Mistake)> {
        let attempts = concept.map_or(&[][..], |concept| &self.lesson.concepts.all[concept].attempts);
        let latest =
            attempts.iter().rev().take(ATTEMPTS_LOOKED_AT).map(|&attempt| &self.lesson.attempts[attempt]);
        latest.filter_map(|attempt| Some((attempt, self.standing_mistake(attempt)?))).collect()
    }

    /// The concept of a recent mistake that made this same claim.
    pub(super) fn concept_of_claim(&self, claim: &str) -> Option<usize> {
        let mut latest = self.lesson.attempts.iter().rev().take(ATTEMPTS_LOOKED_AT);
        let made_it = |attempt: &&AttemptState| {
            self.standing_mistake(attempt).is_some_and(|mistake| is_the_same(&mistake.claim, claim))
        };
        latest.find(made_it)?.concept
    }

    /// The mistake of a wrong attempt, unless the student has disputed it.
    pub fn standing_mistake(&self, attempt: &AttemptState) -> Option<&Mistake> {
        let latest = self.units.latest_version(attempt.mistake?);
        self.units[latest].mistake.as_deref().filter(|mistake| mistake.state != MistakeState::Disputed)
    }

    /// A right answer corrects the day's mistakes on its concept, and resolves those of earlier days.
    pub(super) fn make_good(&mut self, right: &AttemptState, reply: &Id) {
        let held = self
            .mistakes_on(right.concept)
            .into_iter()
            .filter(|(old, it)| it.is_held() && old.turn < right.turn);
        let held: Vec<_> = held.filter_map(|(old, _)| Some((old.mistake?, old.at.day()))).collect();
        let is_helped = right.problem.is_some_and(|task| self.is_helped(task, right.turn));
        let is_mastered = !is_helped && held.iter().all(|&(_, day)| day < right.at.day());
        for (unit, _) in held {
            if !self.units[unit].is_active() {
                continue;
            }
            self.change_mistake(unit, |mistake| mistake.corrected = true);
            if is_mastered {
                self.change_mistake(unit, |mistake| mistake.state = MistakeState::Resolved);
                self.units.tell(EventKind::Resolved, unit, reply);
            }
            self.link_later_work(unit, right, reply);
        }
    }

    /// Two good reviews in a row resolve a mistake, and a failed one brings it back.
    pub(in crate::fold) fn review(&mut self, unit: usize, review: Review) {
        self.change_mistake(unit, |mistake| {
            mistake.reviews.push(review);
            mistake.state = match (mistake.state, &mistake.reviews[..]) {
                (MistakeState::Disputed, _) => MistakeState::Disputed,
                (_, [.., before, last]) if before.rating.min(last.rating) >= Review::GOOD => {
                    MistakeState::Resolved
                }
                (MistakeState::Resolved, _) if review.rating == Review::AGAIN => MistakeState::Recurred,
                (state, _) => state,
            };
        });
    }

    /// What came after a mistake that was none is not a repeat of it.
    pub(in crate::fold) fn dispute(&mut self, unit: usize) {
        self.change_mistake(unit, |mistake| mistake.state = MistakeState::Disputed);
        let concept = self.attempt_of(unit).and_then(|attempt| attempt.concept);
        if let Some((first, mistake)) = self.mistakes_on(concept).pop()
            && mistake.state == MistakeState::Recurred
            && let Some(first) = first.mistake.filter(|&first| first > unit)
        {
            self.change_mistake(first, |mistake| mistake.state = MistakeState::Open);
        }
    }

    /// The attempt that a mistake came from.
    pub fn attempt_of(&self, unit: usize) -> Option<&AttemptState> {
        Some(&self.lesson.attempts[self.attempt_number_of(unit)?])
    }

    pub(super) fn attempt_number_of(&self, unit: usize) -> Option<usize> {
        let in_turn = self.lesson.by_turn.get(&self.units[unit].mistake.as_ref()?.claim_turn)?;
        in_turn.iter().copied().find(|&attempt| self.lesson.attempts[attempt].mistake == Some(unit))
    }

    pub(in crate::fold) fn change_mistake(&mut self, unit: usize, change: impl FnOnce(&mut Mistake)) {
        self.units.change(unit, |unit| {
            if let Some(mistake) = &mut unit.mistake {
                change(mistake);
            }
        });
    }
}

/// An option's letter or a bare number says too little to be the same claim again.
fn is_the_same(earlier: &str, claim: &str) -> bool {
    if claim.len() > 2 * earlier.len() || earlier.len() > 2 * claim.len() {
        return false;
    }
    let (earlier, claim) = (text::tokenize(earlier), text::tokenize(claim));
    let (old_keys, keys) = (text::keys(&earlier), text::keys(&claim));
    keys.len().min(old_keys.len()) >= 2
        && keys.overlap(&old_keys) >= SAME_CLAIM
        && text::numbers(&earlier).eq(text::numbers(&claim))
}
