//! The engine's front door: the log of records and the state folded from it, kept in step.

mod change;
mod exchange;
mod facts;
mod forget;
mod opening;
mod prompts;
mod read;
mod search;
mod tags;
mod threads;
mod tools;
mod write;

use std::sync::Arc;

#[cfg(feature = "class")]
pub(crate) use self::exchange::Profile;
pub use self::{
    change::Change,
    forget::{Erasure, Excerpt, Forget},
    search::Filter,
    write::{Action, NewTurn},
};
use crate::{
    Caps, Id, Moment, Record, Result,
    fold::State,
    record::{Ids, Kind, Log, Merged, read_export, write_export},
    sort::Sort,
};

const BULK_RECORDS: usize = 16;

/// One student's memory of one course.
///
/// It only computes. Each operation that changes it returns a [`Change`], whose records the host
/// stores; merging those records into an empty memory gives this one again.
pub struct Memory {
    pub(crate) log: Log,
    pub(crate) state: State,
    ids: Ids,
    /// The clock of the last record made here, which may not have been merged yet.
    clock: u64,
    awaited: forget::Awaited,
}

impl Memory {
    /// An empty memory. Ids are drawn from `seed`, so it must be freshly random each time.
    pub fn new(seed: u128, caps: Caps) -> Self {
        Self {
            log: Log::default(),
            state: State::new(caps),
            ids: Ids(seed),
            clock: 0,
            awaited: Default::default(),
        }
    }

    /// An id that no record has, for a turn that must be named before it is added.
    pub fn fresh_id(&mut self) -> Id {
        loop {
            let id = self.ids.fresh();
            if self.log.get(&id).is_none() {
                return id;
            }
        }
    }

    /// Takes in records from storage, another tab or another device, in any order and however often.
    pub fn merge(&mut self, mut records: Vec<Record>) -> Result<Change> {
        records.iter().try_for_each(Record::check)?;
        records.sort_on(|record| (record.clock, record.id.clone()));
        Ok(self.absorb(records))
    }

    /// All the records, in clock order.
    pub fn records(&self) -> impl DoubleEndedIterator<Item = &Record> + ExactSizeIterator {
        self.log.records().iter().map(|record| &**record)
    }

    /// One record.
    pub fn record(&self, id: &Id) -> Option<&Record> {
        self.log.get(id).map(|record| &**record)
    }

    /// Everything, as versioned JSON.
    pub fn export(&self) -> String {
        write_export(&self.records().collect::<Vec<_>>(), String::new())
    }

    /// Merges an export. One that is damaged, or from a later release, changes nothing.
    pub fn import(&mut self, json: &str) -> Result<Change> {
        self.merge(read_export(json)?.records)
    }

    /// A new record, to follow the log and every earlier draft.
    ///
    /// Its clock is at least the time. So what two devices wrote apart, or one wrote before its store could
    /// be read, falls into the order in which it happened, and a question stays beside its reply.
    pub(crate) fn draft(&mut self, kind: Kind, text: String, at: Moment) -> Record {
        let time = at.check().map_or(0, |()| at.ms.max(0) as u64);
        self.clock = (self.clock.max(self.log.last_clock()) + 1).max(time);
        Record { id: self.fresh_id(), clock: self.clock, at, kind, text, erased: Vec::new() }
    }

    /// Makes and takes in one record for each kind and text: all of them, or on an error none.
    pub(crate) fn write(
        &mut self,
        entries: impl IntoIterator<Item = (Kind, String)>,
        at: Moment,
    ) -> Result<Change> {
        let records = entries.into_iter().map(|(kind, text)| self.draft(kind, text, at)).collect();
        self.merge(records)
    }

    /// The one place where the log and the state change.
    fn absorb(&mut self, records: Vec<Record>) -> Change {
        records.iter().for_each(|record| self.note_erasure(record));
        let mut merged = Vec::new();
        for record in records {
            let id = record.id.clone();
            let how = self.log.merge(record);
            merged.extend(
                self.log.get(&id).filter(|_| how != Merged::Nothing).map(|record| (record.clone(), how)),
            );
        }
        // A reply that comes with its assessment is then read once.
        for (record, _) in &merged {
            if record.kind.assessed_reply().is_some_and(|reply| !self.state.has_read(reply)) {
                self.state.books.foresee(record);
            }
        }
        // In a whole stored course something is bound to change the past, so none of it is read before that is known.
        let is_bulk = merged.len() > BULK_RECORDS.max(self.log.records().len() / 2);
        let is_applied = !is_bulk && merged.iter().all(|(record, how)| self.apply_in_place(record, *how));
        let mut changed: Vec<_> = merged.into_iter().map(|(record, _)| record.id.clone()).collect();
        if is_applied {
            return self.change(changed);
        }
        self.log.sort();
        changed.extend(self.erase_orphans());
        let change = self.revise(changed);
        if change.records.iter().any(|record| !record.erased.is_empty()) {
            self.state.passages_in_snapshot = 0;
        }
        change
    }

    /// False means that the record changes the past.
    fn apply_in_place(&mut self, record: &Arc<Record>, how: Merged) -> bool {
        match how {
            Merged::Appended => {
                record.erased.is_empty() && !self.log.outlived_its_source(record) && self.state.append(record)
            }
            Merged::Grew => self.state.grow(record),
            Merged::Nothing | Merged::Rewrote => false,
        }
    }

    /// Summaries, vectors and edits die with the words they were made from, and so does what was made from them.
    fn erase_orphans(&mut self) -> Vec<Id> {
        let mut erased = Vec::new();
        for position in 0..self.log.records().len() {
            let record = &self.log.records()[position];
            if self.log.outlived_its_source(record) {
                let mut orphan = Record::clone(record);
                orphan.erase(&[orphan.whole()]);
                let id = orphan.id.clone();
                erased.extend((self.log.merge(orphan) != Merged::Nothing).then_some(id));
            }
        }
        erased
    }
}
