//! Folds in models' answers. They were checked when they were made; here they only have to have
//! sources that still stand.

mod embedding;
mod notes;
mod vectors;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(crate) use self::embedding::Embedding;
use self::vectors::Vectors;
use super::State;
use crate::{
    Author, Day, Id, Record,
    record::{Kind, Summarised},
};

#[derive(Default)]
pub(crate) struct Answers {
    /// By the name of the model that made them.
    pub vectors: FxHashMap<String, Vectors>,
    /// The reply that each note rode on.
    pub replies: FxHashMap<Id, Id>,
    /// How often each summary was asked for, and the tokens that each day's asking cost.
    pub tries: FxHashMap<Summarised, u32>,
    pub spent: FxHashMap<Day, usize>,
}

impl State {
    pub(super) fn take_answer(&mut self, record: &Arc<Record>) {
        // What was paid for stays paid for, whatever becomes of its source.
        if let Kind::Summary { tokens, .. } = record.kind {
            let spent = self.answers.spent.entry(record.at.day()).or_default();
            *spent = spent.saturating_add(tokens as usize);
        }
        let sources = record.kind.basis().map_or(&[][..], |basis| &basis.sources);
        let stands = |source: &Id| {
            self.timeline.position(source).is_some() || self.documents.iter().any(|held| held.id == *source)
        };
        if !record.erased.is_empty() || !sources.iter().all(stands) {
            return;
        }
        match (&record.kind, sources) {
            (Kind::Note { about, quote, .. }, [student, reply])
                if !self.undone.contains(student) && !self.undone.contains(reply) =>
            {
                self.answers.replies.insert(record.id.clone(), reply.clone());
                self.take_note(record, *about, student, *quote);
            }
            (Kind::Summary { of, .. }, _) => self.take_summary(record, of),
            (Kind::Vector { of, model, .. }, _) => self.take_vector(record, of, model),
            _ => {}
        }
    }

    fn take_summary(&mut self, record: &Arc<Record>, of: &Summarised) {
        *self.answers.tries.entry(of.clone()).or_default() += 1;
        match of {
            _ if record.text.is_empty() => {}
            Summarised::Unit(id) => {
                // The student's own wording outranks a model's.
                let unit = self.units.find(id).filter(|&unit| self.units[unit].author != Author::Student);
                if let Some(unit) = unit {
                    self.units.change(unit, |unit| {
                        (unit.summary, unit.author) = (record.text.clone(), Author::Model);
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
