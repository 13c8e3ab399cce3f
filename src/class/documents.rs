//! The teacher's documents in a student's memory.

use crate::{Change, Id, Memory, Record, Result, record::Kind};

/// The setting that lists them: on each line an id in the class, a slash, and a record's id.
pub const CLASS_DOCUMENTS: &str = "wengu.class/documents";

impl Memory {
    /// Erases these documents with their copies, and any that was only retracted. Unlike forgetting, it leaves the
    /// conversation as it is.
    pub fn erase_documents(&mut self, documents: &[Id]) -> Result<Change> {
        let retracted = self.records().filter_map(|record| match &record.kind {
            Kind::Retract(id) if self.state.documents.iter().all(|held| held.id != *id) => Some(id),
            _ => None,
        });
        let named = documents.iter().flat_map(|id| self.log.copies_of(id).map(Record::id).chain([id]));
        let records = named.chain(retracted).filter_map(|id| self.record(id));
        let erase = |record: &Record| {
            let mut erased = record.clone();
            erased.erase(&[record.whole()]);
            erased
        };
        let has_words = |record: &&Record| record.kind == Kind::Document && !record.text.trim().is_empty();
        let erased = records.filter(has_words).map(erase).collect();
        self.merge(erased)
    }
}
