//! The engine's front door: the log of records and the state folded from it, kept in step.

mod change;
mod echo;
mod exchange;
mod forget;
mod prompts;
mod read;
mod write;

pub use self::{
    change::{Change, Event, EventKind},
    forget::Forget,
    write::{Action, NewTurn},
};
use crate::{
    Caps, Id, Moment, Record, Result,
    fold::State,
    record::{Ids, Kind, Log, Merged, read_export, write_export},
    sort::Sort,
};

/// One student's memory of one course.
///
/// It only computes. Each operation that changes it returns a [`Change`], whose records the host
/// stores; merging those records into an empty memory gives this one again.
pub struct Memory {
    pub(crate) log: Log,
    pub(crate) state: State,
    ids: Ids,
    /// That of the last draft.
    clock: u64,
}

impl Memory {
    /// An empty memory. Ids are drawn from `seed`, so it must be freshly random each time.
    pub fn new(seed: u128, caps: Caps) -> Self {
        Self { log: Log::default(), state: State::fold(&[], caps), ids: Ids(seed), clock: 0 }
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
        write_export(self.log.records())
    }

    /// Merges an export. One that is damaged, or from a later release, changes nothing.
    pub fn import(&mut self, json: &str) -> Result<Change> {
        self.merge(read_export(json)?)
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
        let (mut changed, mut refold) = (Vec::new(), false);
        for record in records {
            let id = record.id.clone();
            let merged = self.log.merge(record);
            let Some(record) = self.log.get(&id).filter(|_| merged != Merged::Nothing) else { continue };
            match merged {
                _ if refold => {}
                Merged::Appended if self.leaves_the_past_alone(record) => self.state.apply(record),
                Merged::Grew
                    if record.is_partial()
                        || self.log.after(&id).iter().all(|later| later.kind.is_inert()) =>
                {
                    self.state.grow(record);
                }
                _ => refold = true,
            }
            changed.push(id);
        }
        let before = refold.then(|| {
            self.log.sort();
            changed.extend(self.erase_orphans());
            let fresh = State::fold(self.log.records(), self.state.caps);
            std::mem::replace(&mut self.state, fresh)
        });
        self.report(changed, before)
    }

    fn leaves_the_past_alone(&self, record: &Record) -> bool {
        !matches!(record.kind, Kind::Retract(_) | Kind::Undo(_))
            && record.erased.is_empty()
            && !self.log.outlived_its_source(record)
    }

    /// Summaries, vectors and edits die with the words they were made from.
    fn erase_orphans(&mut self) -> Vec<Id> {
        let orphans: Vec<_> =
            self.records().filter(|record| self.log.outlived_its_source(record)).cloned().collect();
        let erase = |mut orphan: Record| {
            orphan.erase(&[orphan.whole()]);
            let id = orphan.id.clone();
            (self.log.merge(orphan) != Merged::Nothing).then_some(id)
        };
        orphans.into_iter().filter_map(erase).collect()
    }
}
