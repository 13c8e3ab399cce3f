//! What records settle by merely being in the log, wherever the turns stand.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Day, Id, Record,
    record::{Kind, Log, Summarised},
};

#[derive(Default)]
pub(crate) struct Books {
    pub settings: FxHashMap<String, Arc<Record>>,
    /// By the turn or the fact that they are on.
    pub tags: FxHashMap<Id, Arc<Record>>,
    /// The kept plan of each reply's prompt, and the latest header.
    pub prompts: FxHashMap<Id, Arc<Record>>,
    pub header: Option<Arc<Record>>,
    /// Models' assessments by the reply that they are of, oldest first, and that reply by each assessment.
    pub assessments: FxHashMap<Id, Vec<Arc<Record>>>,
    pub assessed_replies: FxHashMap<Id, Id>,
    /// How often each summary was asked for, and the tokens that each day's asking cost.
    pub tries: FxHashMap<Summarised, u32>,
    pub spent: FxHashMap<Day, usize>,
}

impl Books {
    pub fn of(log: &Log, undone: &FxHashSet<Id>) -> Self {
        let mut books = Self::default();
        for record in log.records().iter().filter(|record| !undone.contains(&record.id)) {
            books.foresee(record);
            books.enter(record);
        }
        books
    }

    /// Has an assessment ready for when its reply is read.
    pub fn foresee(&mut self, record: &Arc<Record>) {
        if let Some(reply) = record.kind.assessed_reply()
            && self.assessed_replies.insert(record.id.clone(), reply.clone()).is_none()
        {
            self.assessments.entry(reply.clone()).or_default().push(record.clone());
        }
    }

    pub fn enter(&mut self, record: &Arc<Record>) {
        match &record.kind {
            Kind::Setting(key) => _ = self.settings.insert(key.clone(), record.clone()),
            Kind::Tags(of) => _ = self.tags.insert(of.clone(), record.clone()),
            Kind::Header => self.header = Some(record.clone()),
            Kind::Prompt(reply) => _ = self.prompts.insert(reply.clone(), record.clone()),
            Kind::Summary { of, .. } if record.erased.is_empty() => {
                *self.tries.entry(of.clone()).or_default() += 1;
            }
            _ => {}
        }
        // What was paid for stays so, whatever becomes of its source.
        if let Kind::Summary { tokens, .. } | Kind::Assessment { tokens, .. } = record.kind {
            let spent = self.spent.entry(record.at.day()).or_default();
            *spent = spent.saturating_add(tokens as usize);
        }
    }
}
