//! Writing the state down, and going on from it.
//!
//! What is written is the state before the exchanges that can still be [rewound](super::rewind). Reading those
//! again on opening costs little, and brings back what it takes to rewind them.

use std::sync::Arc;

use super::{Script, State, books::Books, script::Step};
use crate::{
    Record,
    record::Log,
    snapshot::{FINGERPRINT, Pack, Reader, Writer, pack_fields},
    text::Sym,
};

/// Fewer passages than this are read again in the time that it takes to load a snapshot.
pub(crate) const PASSAGES_WORTH_KEEPING: usize = 500;
/// A snapshot is written again once the course has grown by one part in this many.
const GROWTH: usize = 32;

pack_fields!(State {
    timeline, units, index, links, documents, lesson, vectors;
    caps, books, script, unsettled, recently_read, checkpoints, passages_in_snapshot
});

impl State {
    pub fn needs_snapshot(&self) -> bool {
        let enough = PASSAGES_WORTH_KEEPING.max(self.passages_in_snapshot / GROWTH);
        self.passages_settled() >= self.passages_in_snapshot + enough
    }

    /// A checksum, the number of steps that were read, and the state after them.
    pub fn snapshot(&mut self) -> Option<Vec<u8>> {
        let (read, steps) = (self.steps_settled()?, self.script.steps.clone());
        // Reading goes on with the student's next turn, so that must not have changed either.
        let basis = &steps[..=read];
        let sources = sources(basis, &self.books);
        self.rewind_to(0);
        let mut writer = Writer::new(&sources);
        read.pack(&mut writer);
        self.pack(&mut writer);
        let body = writer.finish();
        self.read_on(steps[read..].to_vec());
        let checksum = checksum(&body, self, &self.script, basis, &sources);
        Some([&checksum[..], &body].concat())
    }

    /// The state of a log, unless the snapshot is of other records or was not read as this state reads.
    pub fn resumed(&self, log: &Log, snapshot: &[u8]) -> Option<Self> {
        let (expected, body) = snapshot.split_first_chunk()?;
        let read = usize::unpack(&mut Reader::new(body, &[]));
        let mut script = Script::of(log);
        let (basis, books) = (script.steps.get(..read.checked_add(1)?)?, Books::of(log, &script.undone));
        let sources = sources(basis, &books);
        if checksum(body, self, &script, basis, &sources) != *expected {
            return None;
        }
        let unread = script.steps.split_off(read);
        let (_, state) = <(usize, Self)>::unpack(&mut Reader::new(body, &sources));
        let mut state = Self { caps: self.caps, books, script, ..state };
        state.index.stemmer.clone_from(&self.index.stemmer);
        state.read_on(unread);
        Some(state)
    }

    fn read_on(&mut self, steps: Vec<Step>) {
        self.passages_in_snapshot = self.index.passages.len();
        for step in steps {
            self.apply(step);
        }
        // None of this is news to the host.
        self.units.take_news();
    }
}

/// The records that reading these steps draws on.
fn sources(steps: &[Step], books: &Books) -> Vec<Arc<Record>> {
    let mut sources = Vec::with_capacity(steps.len());
    for step in steps {
        sources.push(step.record.clone());
        sources.extend_from_slice(books.assessments.get(&step.record.id).map_or(&[], Vec::as_slice));
    }
    sources
}

/// Of the state, and of everything that it was derived from.
fn checksum(
    body: &[u8],
    reader: &State,
    script: &Script,
    steps: &[Step],
    sources: &[Arc<Record>],
) -> [u8; 8] {
    let mut facts = Writer::new(&[]);
    let mut sum = Sym::of(FINGERPRINT).followed_by(body);
    reader.caps.pack(&mut facts);
    reader.index.stemmer.as_ref().map(|stemmer| stemmer.name.clone()).pack(&mut facts);
    for step in steps {
        step.ms.pack(&mut facts);
    }
    for record in sources.iter().chain(&script.concepts) {
        record.at.pack(&mut facts);
        record.erased.pack(&mut facts);
        script.undone.contains(&record.id).pack(&mut facts);
        let kind = serde_json::to_vec(&record.kind).unwrap_or_default();
        sum = sum
            .followed_by(record.id.as_str().as_bytes())
            .followed_by(&kind)
            .followed_by(record.text.as_bytes());
    }
    sum.followed_by(&facts.finish()).0.to_le_bytes()
}
