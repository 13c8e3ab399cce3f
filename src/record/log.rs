//! The set of records, in the one order that every device agrees on.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Basis, Id, Kind, Record, pages};
use crate::sort::Sort;

/// Records ordered by clock, then id. A record follows all that its maker had seen, however wrong
/// that device's time is.
#[derive(Default)]
pub(crate) struct Log {
    records: Vec<Arc<Record>>,
    positions: FxHashMap<Id, usize>,
}

/// What merging one record did to the log.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Merged {
    Nothing,
    /// It is new, and comes after all the others.
    Appended,
    /// It is a longer or finished state of a partial turn.
    Grew,
    /// It changed the past. The log needs [`Log::sort`], and the fold must go back.
    Rewrote,
}

fn order(record: &Record) -> (u64, &Id) {
    (record.clock, &record.id)
}

impl Log {
    pub fn records(&self) -> &[Arc<Record>] {
        &self.records
    }

    pub fn get(&self, id: &Id) -> Option<&Arc<Record>> {
        self.positions.get(id).map(|&position| &self.records[position])
    }

    pub fn position(&self, id: &Id) -> Option<usize> {
        self.positions.get(id).copied()
    }

    /// The first record with this clock. Only records that two devices made in one millisecond share one.
    pub fn at_clock(&self, clock: u64) -> Option<&Arc<Record>> {
        let position = self.records.partition_point(|record| record.clock < clock);
        self.records.get(position).filter(|record| record.clock == clock)
    }

    /// The log of its first `length` records.
    pub fn truncated(&self, length: usize) -> Self {
        let records = self.records[..length].to_vec();
        Self { positions: records.iter().map(|record| record.id.clone()).zip(0..).collect(), records }
    }

    /// The other records of the same document. Two devices may each have been given one file.
    pub fn copies_of(&self, id: &Id) -> impl Iterator<Item = &Record> {
        let document = self.get(id).filter(|record| record.kind == Kind::Document);
        document.into_iter().flat_map(|document| {
            let is_copy = move |other: &&Record| {
                other.kind == Kind::Document
                    && other.id != document.id
                    && pages(&other.text) == pages(&document.text)
            };
            self.records.iter().map(|record| &**record).filter(is_copy)
        })
    }

    pub fn last_clock(&self) -> u64 {
        self.records.last().map_or(0, |record| record.clock)
    }

    pub fn merge(&mut self, mut record: Record) -> Merged {
        // Data from outside may claim an erasure that it has not made.
        record.erase(&[]);
        let Some(&position) = self.positions.get(&record.id) else {
            let in_order = self.records.last().is_none_or(|last| order(last) < order(&record));
            self.positions.insert(record.id.clone(), self.records.len());
            self.records.push(Arc::new(record));
            return if in_order { Merged::Appended } else { Merged::Rewrote };
        };
        let held = &self.records[position];
        let mut merged = Record::clone(held);
        if !merged.merge(record) {
            return Merged::Nothing;
        }
        let mut kind = merged.kind.clone();
        if let Kind::Turn { partial, .. } = &mut kind {
            *partial = true;
        }
        let grew = held.is_partial()
            && held.kind == kind
            && (held.clock, held.at, &held.erased) == (merged.clock, merged.at, &merged.erased);
        self.records[position] = Arc::new(merged);
        if grew { Merged::Grew } else { Merged::Rewrote }
    }

    pub fn sort(&mut self) {
        if !self.records.is_sorted_by(|a, b| order(a) <= order(b)) {
            self.records.sort_on(|record| (record.clock, record.id.clone()));
            self.positions = self.records.iter().map(|record| record.id.clone()).zip(0..).collect();
        }
    }

    /// The basis of a model's answer that is being made from `sources` as they stand now.
    pub fn basis(&self, sources: Vec<Id>) -> Basis {
        Basis { erased: self.erased_bytes(&sources), sources }
    }

    fn erased_bytes(&self, sources: &[Id]) -> u64 {
        sources.iter().filter_map(|id| self.get(id)).map(|source| source.erased_bytes()).sum()
    }

    /// Whether this record's text was made from words that have since been forgotten.
    pub fn outlived_its_source(&self, record: &Record) -> bool {
        match &record.kind {
            Kind::Edit(unit) | Kind::Card(Some(unit)) => self
                .get(&unit.record)
                .is_some_and(|source| source.erased.iter().any(|gap| gap.contains(unit.span))),
            Kind::Tags(source) | Kind::ToolResult { question: source, .. } => {
                self.get(source).is_some_and(|source| source.is_wiped())
            }
            kind => kind.basis().is_some_and(|basis| self.erased_bytes(&basis.sources) > basis.erased),
        }
    }
}
