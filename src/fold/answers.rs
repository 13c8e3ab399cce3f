//! Folds in models' answers. They were checked when they were made; here they only have to have
//! sources that still stand.

use std::sync::Arc;

use super::{State, UnitState};
use crate::{
    Author, Id, Record, Span, UnitKind,
    extract::Subject,
    record::{Kind, Noted, Summarised},
    text,
};

impl State {
    pub(super) fn take_answer(&mut self, record: &Arc<Record>) {
        let sources = record.kind.basis().map_or(&[][..], |basis| &basis.sources);
        let stands = |source: &Id| {
            self.timeline.position(source).is_some() || self.documents.iter().any(|held| held.id == *source)
        };
        if !record.erased.is_empty() || !sources.iter().all(stands) {
            return;
        }
        self.answers.push(record.clone());
        match &record.kind {
            _ if record.text.is_empty() => {}
            Kind::Note { about, quote, .. } if !sources.iter().any(|source| self.undone.contains(source)) => {
                if let Some(student) = sources.first() {
                    self.take_note(record, *about, student, *quote);
                }
            }
            Kind::Summary { of, .. } => self.take_summary(record, of),
            _ => {}
        }
    }

    fn take_note(&mut self, record: &Record, about: Noted, student: &Id, quote: Span) {
        let mut parts = record.parts().map(|part| record.visible(part).into_owned());
        let (subject, said) =
            (Subject::named(&parts.next().unwrap_or_default()), parts.next().unwrap_or_default());
        let by_model = |kind| UnitState {
            author: Author::Model,
            ..self.draft(kind, record, record.whole(), said.clone())
        };
        match about {
            Noted::Mistake => match self.links.corrected.get(student) {
                // A rule saw it too. The model is the better judge of the concept.
                Some(&seen) => {
                    self.units.change(seen, |unit| unit.subject = subject);
                    self.link_correction(seen);
                }
                None => {
                    let claim = self
                        .timeline
                        .get(student)
                        .map(|turn| turn.record.visible(quote).into_owned())
                        .unwrap_or_default();
                    self.open_mistake(
                        by_model(UnitKind::ErrorCorrection),
                        subject,
                        claim,
                        said.clone(),
                        student,
                    );
                }
            },
            Noted::Task if self.task_of_this_round().is_none() => {
                let tokens = text::tokenize(&said);
                let (words, numbers) = (text::words(&tokens), text::numbers(&tokens).collect());
                self.take_up(
                    UnitState { subject, words, numbers, ..by_model(UnitKind::TaskState) },
                    record,
                    false,
                );
            }
            Noted::Task => {}
            Noted::Mastered => {
                for unit in self.units.with_terms(subject.words.iter()) {
                    let keys = &self.units[unit].subject.keys;
                    if keys.is_within(&subject.keys) || subject.keys.is_within(keys) {
                        self.resolve(unit, &record.id);
                    }
                }
            }
        }
    }

    fn take_summary(&mut self, record: &Arc<Record>, of: &Summarised) {
        match of {
            // The student's own wording outranks a model's.
            Summarised::Unit(id) => {
                if let Some(unit) =
                    self.units.find(id).filter(|&unit| self.units[unit].author != Author::Student)
                {
                    self.units.change(unit, |unit| {
                        (unit.summary, unit.author) = (record.text.clone(), Author::Model)
                    });
                }
            }
            Summarised::Running(turn) | Summarised::Topic(turn) => {
                let Some(position) = self.timeline.position(turn) else { return };
                let session = &mut self.timeline.sessions[self.timeline.turns[position].session];
                match of {
                    Summarised::Topic(_) => session.topic = Some(record.text.clone()),
                    _ => session.summary = Some((record.clone(), position)),
                }
            }
        }
    }
}
