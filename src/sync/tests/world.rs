//! A relay and its devices, with no network between them.

use std::collections::BTreeMap;

use crate::{Caps, Change, Id, Memory, Moment, NewTurn, sync::*};

pub const NOW: Moment = Moment { ms: 1_800_000_000_000, offset: 0 };
pub const SECRET: Secret = [7; 32];
/// Small, so that paging is exercised.
const PAGE: usize = 3;

/// The relay's side of the protocol.
#[derive(Clone, Default)]
pub struct Relay {
    epoch: u64,
    pub seq: u64,
    pub records: BTreeMap<String, Sealed>,
    /// How many records were written and read.
    pub traffic: usize,
}

impl Relay {
    fn token(&self, seq: u64) -> String {
        format!("{}.{seq}", self.epoch)
    }

    fn position(&self, token: &str) -> Option<u64> {
        token.strip_prefix(&format!("{}.", self.epoch))?.parse().ok()
    }

    fn pull(&mut self, after: Option<&str>) -> Pull {
        let since = after.map_or(Some(0), |token| self.position(token));
        let mut records: Vec<_> =
            self.records.values().filter(|it| it.seq > since.unwrap_or(0)).cloned().collect();
        records.sort_by_key(|record| record.seq);
        let more = records.len() > PAGE;
        records.truncate(PAGE);
        self.traffic += records.len();
        let token = self.token(if more { records[PAGE - 1].seq } else { self.seq });
        Pull { token, reset: since.is_none(), more, records }
    }

    fn push(&mut self, push: &Push) -> Result<Receipt, Pull> {
        let is_latest =
            |sealed: &Sealed| self.records.get(&sealed.id).map_or(0, |held| held.seq) == sealed.seq;
        if self.position(&push.after).is_none() || !push.records.iter().all(is_latest) {
            let mut state = self.pull(Some(&push.after));
            for sealed in &push.records {
                let held = self.records.get(&sealed.id).filter(|held| held.seq != sealed.seq);
                if let Some(held) = held.filter(|held| !state.reset && !state.records.contains(held)) {
                    self.traffic += 1;
                    state.records.push(held.clone());
                }
            }
            return Err(state);
        }
        let was_current = push.after == self.token(self.seq);
        let mut seqs = Vec::new();
        for sealed in &push.records {
            self.seq += 1;
            self.traffic += 1;
            self.records.insert(sealed.id.clone(), Sealed { seq: self.seq, ..sealed.clone() });
            seqs.push(self.seq);
        }
        Ok(Receipt { token: if was_current { self.token(self.seq) } else { push.after.clone() }, seqs })
    }

    /// Goes back to an earlier state, which may be an empty one.
    pub fn restore(&mut self, backup: &Self) {
        *self = Self { epoch: self.epoch + 1, ..backup.clone() };
    }

    /// What it holds of one record.
    pub fn plaintext(&self, id: &Id) -> String {
        let keys = Keys::new(&SECRET);
        let name = keys.name(id.as_str());
        keys.open(&name, &self.records[&name].data).unwrap()
    }
}

pub struct Device {
    pub memory: Memory,
    pub replica: Replica,
}

impl Device {
    pub fn new(seed: u128) -> Self {
        let memory = Memory::new(seed, Caps::default());
        Self { replica: Replica::new(Keys::new(&SECRET), &memory, None), memory }
    }

    pub fn apply(&mut self, edit: impl FnOnce(&mut Memory) -> crate::Result<Change>) -> Change {
        let change = edit(&mut self.memory).unwrap();
        self.replica.touch(&change);
        change
    }

    pub fn say(&mut self, text: &str) {
        _ = self.apply(|memory| memory.add([NewTurn::user(text, NOW)]));
    }

    pub fn reload(&mut self) {
        self.replica = Replica::new(Keys::new(&SECRET), &self.memory, self.replica.bookmark());
    }

    pub fn pull(&mut self, relay: &mut Relay) {
        let after = self.replica.token().map(String::from);
        _ = self.replica.receive(&mut self.memory, after.as_deref(), relay.pull(after.as_deref())).unwrap();
    }

    /// Says whether there was anything to push.
    pub fn push(&mut self, relay: &mut Relay, answer_arrives: bool) -> bool {
        let Some(push) = self.replica.push(&self.memory, &mut || [relay.seq as u8; 24]) else { return false };
        match relay.push(&push) {
            _ if !answer_arrives => {}
            Ok(receipt) => self.replica.confirm(push, receipt),
            Err(state) => {
                self.replica.refused(&self.memory, &push, &state);
                _ = self.replica.receive(&mut self.memory, Some(&push.after), state).unwrap();
            }
        }
        true
    }

    pub fn sync(&mut self, relay: &mut Relay) {
        for _ in 0..1000 {
            self.pull(relay);
            if !self.push(relay, true) && !self.replica.is_behind() {
                return;
            }
        }
        panic!("syncing never comes to rest");
    }

    pub fn said(&self) -> Vec<String> {
        self.memory.turns().map(|turn| turn.content).collect()
    }
}
