//! Folds in models' answers. They were checked when they were made; here they only have to have
//! sources that still stand.

mod embedding;
mod vectors;

use std::sync::Arc;

pub(super) use self::vectors::Vector;
pub(crate) use self::{embedding::Embedding, vectors::VectorsByModel};
use super::State;
use crate::{
    Author, Id, Record,
    record::{Kind, Summarised},
};

impl State {
    pub(super) fn take_answer(&mut self, record: &Arc<Record>) {
        match &record.kind {
            _ if !self.stands(record) => {}
            Kind::Summary { of, .. } => self.take_summary(record, of),
            Kind::Vector { of, model, .. } => self.take_vector(record, of, model),
            _ => {}
        }
    }

    fn stands(&self, answer: &Record) -> bool {
        let is_held = |source: &Id| self.timeline.position(source).is_some() || self.index.has(source);
        answer.erased.is_empty() && answer.kind.basis().is_some_and(|basis| basis.sources.iter().all(is_held))
    }

    fn take_summary(&mut self, record: &Arc<Record>, of: &Summarised) {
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
                self.change_session(self.timeline.turns[position].session, |session| match of {
                    Summarised::Topic(_) => session.topic = Some(record.text.clone()),
                    _ => session.summary = Some((record.clone(), position)),
                });
            }
        }
    }
}
