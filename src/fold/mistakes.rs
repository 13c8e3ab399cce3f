//! The notebook of mistakes: opened by a correction, recurring with another, resolved by getting it right.

use super::{State, TurnState, UnitState};
use crate::{
    EventKind, Id, Label, Mistake, MistakeState, Review, Span, Status, UnitKind,
    compress::quote,
    extract::{self, Phrase, Reading, Subject, Verdict},
    text,
};

/// A right answer this soon after a correction is taken to be the second try.
const SECOND_TRY_ROUNDS: u32 = 2;

impl State {
    /// Acts on the tutor's verdict on the student's last turn. Returns where it corrected a mistake.
    pub(super) fn weigh_verdict(&mut self, reply: &TurnState, phrase: Phrase) -> Option<Span> {
        let verdict = extract::verdict(phrase)?;
        let student = self.prompting_turn().filter(|turn| turn.label != Label::Low)?.record.clone();
        let reading = Reading::new(&student.text);
        let claim = Some(reading.whole()).filter(|&claim| extract::is_students_claim(claim))?;
        let verdict = verdict.on(claim)?;
        let Verdict::Wrong(correction) = verdict else {
            self.resolve_by(claim, &reply.record.id);
            return None;
        };
        let subject = self.subject_of_mistake(claim, correction);
        let (said, right) = (quote(claim, self.caps.profile), quote(correction, self.caps.task));
        let unit = self.draft(UnitKind::ErrorCorrection, &reply.record, correction.span(), String::new());
        self.open_mistake(unit, subject, said, right, &student.id);
        Some(correction.span())
    }

    /// A defined subject that the exchange mentions, else what both sides speak of, else the task's.
    fn subject_of_mistake(&self, claim: Phrase, correction: Phrase) -> Subject {
        let (by_student, by_tutor) = (self.mentioned(claim), self.mentioned(correction));
        let is_concept = |unit: &&usize| {
            let unit = &self.units[**unit];
            unit.kind == UnitKind::ConceptDefinition && unit.stipulated && !unit.subject.words.is_empty()
        };
        let by_both = by_student.iter().filter(|unit| by_tutor.contains(unit)).find(is_concept);
        let shared = Subject::named(extract::shared_topic(claim, correction));
        let by_one = by_student.iter().chain(&by_tutor).find(is_concept).filter(|_| shared.is_empty());
        match by_both.or(by_one) {
            Some(&definition) => self.units[definition].subject.clone(),
            None if shared.is_empty() => {
                self.current_task().map(|task| self.units[task].subject.clone()).unwrap_or_default()
            }
            None => shared,
        }
    }

    pub(super) fn open_mistake(
        &mut self,
        unit: UnitState,
        subject: Subject,
        claim: String,
        correction: String,
        claim_turn: &Id,
    ) {
        let (said, right) = (text::tokenize(&claim), text::tokenize(&correction));
        let words = text::words(said.iter().chain(&right));
        let is_the_same = |&old: &usize| {
            let old = &self.units[old];
            let disputed = old.mistake.as_ref().is_none_or(|mistake| mistake.state == MistakeState::Disputed);
            !disputed
                && !subject.is_empty()
                && old.subject.keys == subject.keys
                && old.words.overlap(&words) >= 0.4
        };
        let earlier = self.units.with_terms(subject.words.iter()).into_iter().find(is_the_same);
        let state = if earlier.is_some() { MistakeState::Recurred } else { MistakeState::Open };
        let reviews = earlier
            .and_then(|old| self.units[old].mistake.as_ref())
            .map_or_else(Vec::new, |old| old.reviews.clone());
        // What the student wrongly worked out is no longer a fact to go by.
        for fact in self.units.of_record(claim_turn).to_vec() {
            let guess = &self.units[fact];
            if guess.kind == UnitKind::ConceptDefinition
                && guess.id.record == *claim_turn
                && !guess.stipulated
                && guess.is_active()
            {
                self.units.change(fact, |guess| guess.status = Status::Archived);
            }
        }
        let summary = format!("✗ {claim} ✓ {correction}");
        let mistake =
            Some(Box::new(Mistake { claim, correction, claim_turn: claim_turn.clone(), state, reviews }));
        if let Some(stored) = self.store(UnitState { summary, subject, words, mistake, ..unit }, earlier) {
            self.links.corrected.insert(claim_turn.clone(), stored);
            self.link_correction(stored);
        }
    }

    /// The tutor approved of `claim`: that settles a mistake just made, or one that it is plainly about.
    fn resolve_by(&mut self, claim: Phrase, cause: &Id) {
        let (keys, mentioned) = (text::keys(claim.tokens()), self.mentioned(claim));
        let session = self.timeline.turns.last().map(|turn| turn.session);
        let last = self.links.mistakes.last().filter(|&&last| {
            let moved_on = self.units[last].session != session || self.current_task() > Some(last);
            !moved_on && self.timeline.round - self.units[last].round <= SECOND_TRY_ROUNDS
        });
        let restated = mentioned.iter().filter(|&&unit| {
            let unit = &self.units[unit];
            let correction = unit.mistake.as_ref().map_or("", |mistake| &mistake.correction);
            keys.shared(&text::keys(&text::tokenize(correction))) >= unit.subject.keys.len() + 2
        });
        for unit in last.into_iter().chain(restated).copied().collect::<Vec<_>>() {
            self.resolve(unit, cause);
        }
    }

    pub(super) fn resolve(&mut self, unit: usize, cause: &Id) {
        let state = self.units[unit].mistake.as_ref().map(|mistake| mistake.state);
        if matches!(state, Some(MistakeState::Open | MistakeState::Recurred)) {
            self.change_mistake(unit, |mistake| mistake.state = MistakeState::Resolved);
            self.units.tell(EventKind::Resolved, unit, cause);
        }
    }

    /// Two good reviews in a row resolve a mistake, and a failed one brings it back.
    pub(super) fn review(&mut self, unit: usize, review: Review) {
        self.change_mistake(unit, |mistake| {
            mistake.reviews.push(review);
            mistake.state = match (mistake.state, &mistake.reviews[..]) {
                (MistakeState::Disputed, _) => MistakeState::Disputed,
                (_, [.., before, last]) if before.rating >= 3 && last.rating >= 3 => MistakeState::Resolved,
                (MistakeState::Resolved, _) if review.rating == 1 => MistakeState::Recurred,
                (state, _) => state,
            };
        });
    }

    pub(super) fn change_mistake(&mut self, unit: usize, change: impl FnOnce(&mut Mistake)) {
        self.units.change(unit, |unit| unit.mistake.as_deref_mut().map_or((), change));
    }
}
