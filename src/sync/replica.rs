//! A device's account of what the relay holds.
//!
//! Between visits it keeps only a [`Bookmark`], which names the records that are still to be sent. If the rest
//! of the memory adds up to it, syncing goes on from there. If not, because of a crash or a write that was
//! lost, the replica reads the space from its start and compares. So the bookmark can be wrong and do no harm.

use std::hash::{DefaultHasher, Hasher};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{Keys, Nonce};
use crate::{Change, Error, Id, Memory, Record, record::FORMAT_VERSION};

const PUSH_RECORDS: usize = 250;
/// With more than this still to send, no bookmark is kept.
const MOST_UNSENT: usize = 5000;
const PUSH_BYTES: usize = 4 << 20;

/// Decides what to send and takes in what arrives.
///
/// Requests may overlap or be lost. An answer counts only if the replica has not moved on since it was
/// asked for; whatever it held then arrives again with a later pull.
pub struct Replica {
    keys: Keys,
    token: Option<String>,
    /// False until the last page of the space has been read: only then is it known what the relay lacks.
    complete: bool,
    /// The fingerprint of each record as the relay has it.
    fingerprints: FxHashMap<Id, u64>,
    /// By name, the sequence numbers seen during this visit.
    seqs: FxHashMap<String, u64>,
    /// Records that may differ from the relay's.
    touched: FxHashSet<Id>,
}

/// Where syncing stood, for the next visit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bookmark {
    /// The relay's token for the state last pulled.
    pub token: String,
    /// Of the fingerprints of all the other records.
    sum: u64,
    #[serde(default)]
    unsent: Vec<Id>,
}

/// A record as the relay sees it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sealed {
    /// Its name, which says nothing about it.
    pub id: String,
    /// In a pull, its sequence number. In a push, the one it is to replace, or 0.
    pub seq: u64,
    /// The ciphertext.
    pub data: String,
}

/// What changed on the relay since a token.
#[derive(Clone, Debug, Deserialize)]
pub struct Pull {
    /// The state that these records lead to.
    pub token: String,
    /// The relay lost what it had, and these records are from its new start.
    pub reset: bool,
    /// Another page follows.
    pub more: bool,
    /// The records.
    pub records: Vec<Sealed>,
}

/// Records for the relay to take, all or none.
#[derive(Clone, Debug, Serialize)]
pub struct Push {
    /// The token of the state last pulled.
    pub after: String,
    /// The records.
    pub records: Vec<Sealed>,
    #[serde(skip)]
    fingerprints: Vec<(Id, u64)>,
}

/// The relay's answer to a push that it took.
#[derive(Clone, Debug, Deserialize)]
pub struct Receipt {
    /// The token to go on from.
    pub token: String,
    /// The records' new sequence numbers, in order.
    pub seqs: Vec<u64>,
}

impl Replica {
    /// Starts a visit.
    pub fn new(keys: Keys, memory: &Memory, bookmark: Option<Bookmark>) -> Self {
        let fingerprints =
            memory.records().map(|record| (record.id().clone(), fingerprint(&json(record)))).collect();
        let mut replica = Self {
            keys,
            token: None,
            complete: true,
            fingerprints,
            seqs: FxHashMap::default(),
            touched: FxHashSet::default(),
        };
        if let Some(bookmark) = bookmark {
            let holds_them = bookmark.unsent.iter().all(|id| replica.fingerprints.remove(id).is_some());
            replica.touched.extend(bookmark.unsent);
            if holds_them && bookmark.sum == replica.sum() {
                replica.token = Some(bookmark.token);
                return replica;
            }
        }
        replica.start_over(memory);
        replica
    }

    /// The token to pull after. `None` asks for the space from its start.
    pub fn token(&self) -> Option<&str> {
        self.token.as_deref()
    }

    /// Whether there is more to pull before anything can be pushed.
    pub fn is_behind(&self) -> bool {
        !self.complete
    }

    /// What to keep for the next visit.
    pub fn bookmark(&self) -> Option<Bookmark> {
        if self.touched.len() > MOST_UNSENT {
            return None;
        }
        Some(Bookmark {
            token: self.token.clone()?,
            sum: self.sum(),
            unsent: self.touched.iter().cloned().collect(),
        })
    }

    /// Notes what changed in the memory.
    pub fn touch(&mut self, change: &Change) {
        self.touched.extend(change.records.iter().map(|record| record.id().clone()));
    }

    /// Merges the answer to a pull that was made with the token `after`.
    ///
    /// A record that cannot be read is passed over, and replaced if this device has it. One in a newer
    /// format is an error, and nothing changes.
    pub fn receive(&mut self, memory: &mut Memory, after: Option<&str>, pull: Pull) -> Result<Change, Error> {
        if after != self.token() {
            return Ok(Change::default());
        }
        let (mut records, mut damaged) = (Vec::new(), FxHashSet::default());
        for sealed in &pull.records {
            match self.keys.open(&sealed.id, &sealed.data).and_then(|json| Envelope::open(&json)) {
                Ok(record) => records.push(record),
                Err(error @ Error::NewerFormat(_)) => return Err(error),
                Err(_) => _ = damaged.insert(&sealed.id),
            }
        }
        let change = memory.merge(records.clone())?;
        if pull.reset {
            self.start_over(memory);
        }
        self.touch(&change);
        for theirs in records {
            // Merging, not comparing text, says whether we know more, so two devices never take turns for ever.
            let ours = memory.record(theirs.id()).filter(|&ours| !theirs.clone().merge(ours.clone()));
            self.fingerprints.insert(theirs.id().clone(), fingerprint(&json(ours.unwrap_or(&theirs))));
            if ours.is_some() {
                self.touched.remove(theirs.id());
            } else {
                self.touched.insert(theirs.id().clone());
            }
        }
        if !damaged.is_empty() {
            for id in
                memory.records().map(Record::id).filter(|id| damaged.contains(&self.keys.name(id.as_str())))
            {
                self.fingerprints.remove(id);
                self.touched.insert(id.clone());
            }
        }
        self.seqs.extend(pull.records.into_iter().map(|sealed| (sealed.id, sealed.seq)));
        self.token = Some(pull.token);
        self.complete = !pull.more;
        Ok(change)
    }

    /// The next records that the relay lacks. `None` means there are none, or that the replica
    /// [is behind](Self::is_behind).
    pub fn push(&mut self, memory: &Memory, nonce: &mut dyn FnMut() -> Nonce) -> Option<Push> {
        let after = self.token.clone().filter(|_| self.complete)?;
        let mut push = Push { after, records: Vec::new(), fingerprints: Vec::new() };
        let mut bytes = 0;
        for id in self.touched.iter().cloned().collect::<Vec<_>>() {
            let known = self.fingerprints.get(&id).copied();
            let Some(json) = memory.record(&id).map(json).filter(|json| known != Some(fingerprint(json)))
            else {
                self.touched.remove(&id);
                continue;
            };
            bytes += json.len();
            if push.records.len() == PUSH_RECORDS || (bytes > PUSH_BYTES && !push.records.is_empty()) {
                break;
            }
            let name = self.keys.name(id.as_str());
            // For a record of an earlier visit this is not known, and the relay's refusal will tell.
            let seq = self.seqs.get(&name).copied().unwrap_or(0);
            let version = memory.record(&id).map_or(FORMAT_VERSION, |record| record.kind.version());
            let data = self.keys.seal(&name, &Envelope::close(version, &json), nonce());
            push.records.push(Sealed { id: name, seq, data });
            push.fingerprints.push((id, fingerprint(&json)));
        }
        (!push.records.is_empty()).then_some(push)
    }

    /// Notes that the relay took `push`.
    pub fn confirm(&mut self, push: Push, receipt: Receipt) {
        if self.token() == Some(&push.after) {
            self.fingerprints.extend(push.fingerprints);
            self.seqs.extend(push.records.into_iter().map(|sealed| sealed.id).zip(receipt.seqs));
            self.token = Some(receipt.token);
        }
    }

    /// Notes that the relay refused `push`. Then [receive](Self::receive) the `state` that it sent instead.
    pub fn refused(&mut self, memory: &Memory, push: &Push, state: &Pull) {
        // With nothing newer to explain the refusal, it is this account that is wrong.
        if self.token() == Some(&push.after) && state.records.is_empty() && !state.reset {
            self.start_over(memory);
        }
    }

    /// Forgets what the relay holds, so that the next pull reads it all and compares.
    fn start_over(&mut self, memory: &Memory) {
        self.token = None;
        self.complete = false;
        self.fingerprints.clear();
        self.seqs.clear();
        self.touched = memory.records().map(|record| record.id().clone()).collect();
    }

    fn sum(&self) -> u64 {
        let sent = self.fingerprints.iter().filter(|(id, _)| !self.touched.contains(id));
        sent.fold(0, |sum, (_, fingerprint)| sum.wrapping_add(*fingerprint))
    }
}

/// What is encrypted: a record, and the version of the format it is written in.
#[derive(Deserialize)]
struct Envelope<T> {
    version: u32,
    record: T,
}

impl Envelope<Record> {
    fn close(version: u32, record: &str) -> String {
        format!(r#"{{"version":{version},"record":{record}}}"#)
    }

    fn open(json: &str) -> Result<Record, Error> {
        let damaged = |error: serde_json::Error| Error::Damaged(error.to_string());
        let Envelope::<serde::de::IgnoredAny> { version, .. } = crate::json::read(json).map_err(damaged)?;
        if version > FORMAT_VERSION {
            return Err(Error::NewerFormat(version));
        }
        let Self { record, .. } = crate::json::read(json).map_err(damaged)?;
        record.check().map(|()| record)
    }
}

fn json(record: &Record) -> String {
    serde_json::to_string(record).expect("a record is plain data")
}

/// It need not be stable: after an upgrade that changes it, the space is read once more.
fn fingerprint(json: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(json.as_bytes());
    hasher.finish()
}
