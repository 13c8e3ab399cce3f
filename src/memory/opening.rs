//! Opening a stored memory, with a [`Snapshot`] if there is one. These serve Wengu's own stores.

use super::{Change, Memory};
use crate::{Record, Result, fold::PASSAGES_WORTH_KEEPING, snapshot::Snapshot};

#[doc(hidden)]
impl Memory {
    /// Takes in all that a store holds. The change has only the records to store again: what one writer made of
    /// some words while another was forgetting them, and erasures that the snapshot has missed.
    pub fn restore(&mut self, records: Vec<Record>, snapshot: &Snapshot) -> Result<Change> {
        records.iter().try_for_each(Record::check)?;
        for record in records {
            self.log.merge(record);
        }
        self.log.sort();
        let mut unsettled = self.erase_orphans();
        if !snapshot.state.is_empty() {
            let missed = snapshot.misses(Snapshot::new(Vec::new(), self.records()).erased());
            unsettled.extend(missed.into_iter().map(|place| place.record));
        }
        let resumed = unsettled.is_empty().then(|| self.state.resumed(&self.log, &snapshot.state));
        self.state = resumed.flatten().unwrap_or_else(|| self.state.refolded(&self.log));
        self.state.units.take_news();
        Ok(self.change(unsettled))
    }

    /// A snapshot to store, if the last one is too far behind or has been voided.
    pub fn snapshot_if_due(&mut self) -> Option<Snapshot> {
        self.state.needs_snapshot().then(|| self.snapshot())?
    }

    /// A snapshot of all but the last exchanges, once the student has spoken.
    pub fn snapshot(&mut self) -> Option<Snapshot> {
        Some(Snapshot::new(self.state.snapshot()?, self.records()))
    }

    /// Whether a snapshot was used in opening this memory, or has been taken since, and still stands.
    pub fn has_snapshot(&self) -> bool {
        self.state.passages_in_snapshot > 0
    }

    /// Whether it is long enough that some writer may have stored a snapshot of it.
    pub fn may_have_snapshot(&self) -> bool {
        self.state.index.passages.len() >= PASSAGES_WORTH_KEEPING / 2
    }
}
