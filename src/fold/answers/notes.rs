//! What a note on a reply does to the units.

use crate::{
    Author, Id, Record, Span, UnitKind,
    extract::Subject,
    fold::{State, UnitState},
    record::Noted,
    text,
};

/// A noted task that shares this much of its wording with the current one is the current one.
const SAME_TASK: f32 = 0.5;

impl State {
    pub(super) fn take_note(&mut self, record: &Record, about: Noted, student: &Id, quote: Span) {
        let mut parts = record.parts().map(|part| record.visible(part).into_owned());
        let subject = Subject::named(&parts.next().unwrap_or_default());
        let body = parts.next().unwrap_or_default();
        let by_model = |kind| UnitState {
            author: Author::Model,
            ..self.draft(kind, record, record.whole(), body.clone())
        };
        match about {
            Noted::Mistake => match (self.links.corrected.get(student), self.timeline.get(student)) {
                // A rule saw it too. The model is the better judge of the concept.
                (Some(&seen), _) => {
                    self.units.change(seen, |unit| unit.subject = subject);
                    self.link_correction(seen);
                }
                (None, Some(turn)) => {
                    let claim = turn.record.visible(quote).into_owned();
                    self.open_mistake(by_model(UnitKind::ErrorCorrection), subject, claim, body, student);
                }
                (None, None) => {}
            },
            Noted::Task => {
                let tokens = text::tokenize(&body);
                let (words, numbers) = (text::words(&tokens), text::numbers(&tokens).collect());
                let task = UnitState { subject, words, numbers, ..by_model(UnitKind::TaskState) };
                if self.is_last_question(student) && self.is_new_task(&task) {
                    self.take_up(task, record, false);
                }
            }
            Noted::Mastered => self.master(&subject, student, &record.id),
        }
    }

    fn is_last_question(&self, turn: &Id) -> bool {
        self.timeline.question_before(self.timeline.turns.len()) == self.timeline.position(turn)
    }

    /// Models restate the task in hand, and taking that for a new one would end its constraints.
    fn is_new_task(&self, task: &UnitState) -> bool {
        self.current_task().map(|current| &self.units[current]).is_none_or(|current| {
            let same_values = task.numbers.iter().all(|number| current.numbers.contains(number));
            let restated = same_values && task.words.overlap(&current.words) >= SAME_TASK;
            current.round < self.timeline.round && !restated
        })
    }

    /// Resolves the mistakes on a subject, except one made in the very turn that is said to master it.
    fn master(&mut self, subject: &Subject, student: &Id, cause: &Id) {
        for index in self.units.with_terms(subject.words.iter()) {
            let unit = &self.units[index];
            let earlier = unit.mistake.as_ref().is_some_and(|mistake| mistake.claim_turn != *student);
            let keys = &unit.subject.keys;
            if earlier && (keys.is_within(&subject.keys) || subject.keys.is_within(keys)) {
                self.resolve(index, cause);
            }
        }
    }
}
