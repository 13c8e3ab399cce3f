//! A memory's derived state as bytes, so that a long course opens without being read again.
//!
//! A snapshot is only a cache: it can be thrown away, and one that does not match the records is ignored. But it
//! holds words, so it must go when they are forgotten, whoever writes last. It therefore lists the erasures that
//! it knows of, and [merges](Snapshot::merge) with what is stored as a record does.

mod pack;
mod plain;

use rustc_hash::FxHashMap;

pub(crate) use self::pack::{Pack, Reader, Writer, pack_fields, pack_variants};
use crate::{Id, Place, Record, Span};

/// Differs between any two builds of the engine.
pub(crate) const FINGERPRINT: &str = env!("WENGU_FINGERPRINT");

/// The state after some of a memory's records.
#[derive(Clone, Default)]
pub struct Snapshot {
    /// The places whose words it is known to be without.
    erased: Vec<Place>,
    /// Empty once it has been voided.
    pub(crate) state: Vec<u8>,
}

impl Snapshot {
    /// A state that was derived from these records.
    pub(crate) fn new<'a>(state: Vec<u8>, records: impl Iterator<Item = &'a Record>) -> Self {
        let erased = records.flat_map(|record| record.erased.iter().map(|&span| record.place(span)));
        Self { erased: erased.collect(), state }
    }

    /// What to store together with these records, if they erase anything.
    pub fn voided_by(records: &[Record]) -> Option<Self> {
        Some(Self::new(Vec::new(), records.iter())).filter(|void| !void.erased.is_empty())
    }

    /// What to store in place of this one. No state is kept that misses an erasure which either knows of.
    pub fn merge(mut self, newer: Self) -> Self {
        if !newer.state.is_empty() && newer.misses(&self.erased).is_empty() {
            return newer;
        }
        let missed = self.misses(&newer.erased);
        if !missed.is_empty() {
            self.erased.extend(missed);
            self.state = Vec::new();
        }
        self
    }

    /// Those of these erasures that it does not know of.
    pub(crate) fn misses(&self, erased: &[Place]) -> Vec<Place> {
        let mut known = FxHashMap::<Id, Vec<Span>>::default();
        for place in &self.erased {
            known.entry(place.record.clone()).or_default().push(place.span);
        }
        let is_known = |place: &Place| {
            known.get(&place.record).is_some_and(|spans| spans.iter().any(|span| span.contains(place.span)))
        };
        erased.iter().filter(|place| !is_known(place)).cloned().collect()
    }

    pub(crate) fn erased(&self) -> &[Place] {
        &self.erased
    }

    /// The erasures, in a form that every release reads, and then the state.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::new(&[]);
        self.erased.pack(&mut writer);
        [&writer.finish()[..], &self.state].concat()
    }

    /// Damaged bytes give a snapshot that matches no records.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let mut reader = Reader::new(bytes, &[]);
        Self { erased: Pack::unpack(&mut reader), state: reader.rest().to_vec() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn snapshot(state: &str, erased: &[&str]) -> Snapshot {
        let erased = erased.iter().map(|place| place.parse().unwrap()).collect();
        Snapshot::from_bytes(&Snapshot { erased, state: state.into() }.to_bytes())
    }

    #[test]
    fn a_writer_that_has_not_heard_of_an_erasure_cannot_store_its_state() {
        let voided = snapshot("words", &[]).merge(snapshot("", &["a:0-5"]));
        assert_eq!(voided.state, b"");
        let still = voided.merge(snapshot("stale", &["a:3-9"]));
        assert_eq!(still.state, b"");
        let fresh = still.merge(snapshot("fresh", &["a:0-9"]));
        assert_eq!(fresh.merge(snapshot("", &["a:0-5"])).merge(snapshot("stale", &[])).state, b"fresh");
    }
}
