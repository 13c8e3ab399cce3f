//! The cards that the student writes in the notebook, or rewrites.

use super::AttemptState;
use crate::{
    Author, Mistake, MistakeState, Record, Review, UnitKind,
    extract::Subject,
    fold::{State, UnitState},
    lesson::Verdict,
    text,
};

/// The concept, the question, the wrong answer and what is right.
fn parts_of(card: &Record) -> [String; 4] {
    let mut parts = card.parts().map(|part| card.visible(part).into_owned());
    std::array::from_fn(|_| parts.next().unwrap_or_default())
}

impl UnitState {
    fn take_students_wording(&mut self) {
        let Some(mistake) = &self.mistake else { return };
        self.summary = mistake.summary();
        self.words = text::words(&text::tokenize(&self.summary));
        self.author = Author::Student;
    }
}

impl State {
    /// A card is a wrong attempt that stands between turns.
    pub(in crate::fold) fn add_card(&mut self, card: &Record) {
        let [name, question, claim, correction] = parts_of(card);
        let Some(about) = [&question, &claim].into_iter().find(|about| !about.is_empty()) else { return };
        let concepts = &mut self.lesson.concepts;
        let concept = concepts.named(&name, true).unwrap_or_else(|| concepts.unnamed(about));
        let mut attempt = AttemptState {
            verdict: Verdict::Wrong,
            answer: card.place(card.whole()),
            turn: self.timeline.turns.len().saturating_sub(1),
            at: card.at,
            problem: None,
            concept: Some(concept),
            mistake: None,
            asked: question.clone(),
        };
        let mistake = Mistake {
            question,
            claim,
            correction,
            claim_turn: card.id.clone(),
            state: MistakeState::Open,
            corrected: false,
            reviews: Vec::new(),
        };
        let mut unit = UnitState {
            subject: self.subject_for(attempt.concept),
            mistake: Some(Box::new(mistake)),
            ..self.draft(UnitKind::ErrorCorrection, card, card.whole(), String::new())
        };
        unit.take_students_wording();
        attempt.mistake = self.store(unit, None);
        self.link_attempt(&attempt, &card.id);
        self.lesson.push(attempt);
    }

    pub(in crate::fold) fn edit_card(&mut self, unit: usize, card: &Record) {
        let [name, parts @ ..] = parts_of(card);
        if let Some(attempt) = self.attempt_number_of(unit)
            && let Some(concept) = self.lesson.concepts.named(&name, true)
        {
            self.lesson.refile(attempt, concept);
            let subject = self.subject_for(Some(concept));
            self.units.change(unit, |unit| unit.subject = subject);
        }
        if parts.iter().all(String::is_empty) {
            return;
        }
        self.change_mistake(unit, |Mistake { question, claim, correction, .. }| {
            for (old, new) in [question, claim, correction].into_iter().zip(parts) {
                if !new.is_empty() {
                    *old = new;
                }
            }
        });
        self.units.change(unit, UnitState::take_students_wording);
    }

    /// It counts as a failed review, so that it comes back the next day.
    pub(in crate::fold) fn revive(&mut self, unit: usize, time: i64) {
        self.change_mistake(unit, |mistake| {
            mistake.reviews.push(Review { time, rating: Review::AGAIN });
            (mistake.state, mistake.corrected) = (MistakeState::Open, false);
        });
    }

    /// What a unit on this concept is about, which is nothing if the concept has no name.
    pub(super) fn subject_for(&self, concept: Option<usize>) -> Subject {
        let named = concept.map(|concept| &self.lesson.concepts.all[concept]).filter(|it| it.is_named());
        named.map(|concept| Subject::named(&concept.label)).unwrap_or_default()
    }
}
