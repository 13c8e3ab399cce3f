//! Everything that lasts, in SQLite or Redis behind one small model.
//!
//! Data lies on named *shelves*. A shelf maps keys to text and numbers every write, so that a reader
//! can ask for what changed since a number, and a writer can replace a value only if it is still the one
//! it read. A shelf has a random *epoch* from its creation, and is erased when nobody has used it for a
//! long time. Classes and sync are written once, on top of this; a backend knows nothing of either.

mod redis;
mod sqlite;
#[cfg(test)]
mod tests;
mod watch;

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, bail};
use serde::Serialize;
use serde::de::DeserializeOwned;

use self::redis::Redis;
use self::sqlite::Sqlite;
use self::watch::{Watch, Watchers};
use crate::config::Config;
use crate::error::{Code, Error, Result};
use crate::limits::MIB;
use crate::secret;

/// The version of both backends' layouts and of the values in them.
const FORMAT: u32 = 1;
/// A page ends with the entry that takes it to either of these.
const PAGE: Capacity = Capacity { entries: 2000, bytes: 4 * MIB };

#[derive(Clone)]
pub struct Store {
    backend: Backend,
    watchers: Arc<Watchers>,
}

#[derive(Clone)]
enum Backend {
    Sqlite(Sqlite),
    Redis(Redis),
}

/// The state of a shelf: `seq` is the number of its latest write.
#[derive(Debug, Clone, PartialEq)]
pub struct Head {
    pub epoch: String,
    pub seq: u64,
}

#[derive(Debug, PartialEq)]
pub struct Entry {
    pub key: String,
    pub seq: u64,
    pub value: String,
}

/// Entries in the order they were written, and the head at the moment they were read.
pub struct Page {
    pub head: Head,
    pub entries: Vec<Entry>,
    pub more: bool,
}

/// Writes to different keys of one shelf, of which all happen or none.
pub struct Batch {
    pub writes: Vec<Write>,
    /// The epoch that the shelf must have.
    pub epoch: Option<String>,
    pub capacity: Capacity,
}

pub struct Write {
    key: String,
    /// `None` removes the key without a trace. An empty text is a tombstone: [`Store::since`] reports
    /// it, but it does not count as an entry.
    value: Option<String>,
    expected: Option<u64>,
}

/// What a batch may not grow a shelf beyond. Bytes are those of keys and values.
#[derive(Clone, Copy)]
pub struct Capacity {
    pub entries: usize,
    pub bytes: usize,
}

#[derive(Debug, PartialEq)]
pub enum Written {
    /// The writes have the numbers that follow this one, in order.
    After(u64),
    Conflict,
    Full,
    NoShelf,
}

/// How much a shelf holds, or by how much that has changed.
#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub struct Size {
    pub entries: i64,
    pub bytes: i64,
}

/// The bytes of the disk, or of Redis's memory.
#[derive(Clone, Copy)]
pub struct Room {
    /// Zero once a write has failed for want of room.
    pub free: u64,
    pub total: u64,
}

/// An amount to add to a counter, which lives for `period` from its first use.
pub struct Charge {
    pub counter: String,
    pub amount: i64,
    pub period: Duration,
    /// The counter takes no more once it has reached this.
    pub limit: i64,
}

/// Which of the charges met its limit, and the time until that counter starts again from zero.
#[derive(Debug)]
pub struct Spent {
    pub charge: usize,
    pub left: Duration,
}

/// Calls the same method on whichever backend is in use.
macro_rules! backend {
    ($store:ident.$method:ident($($argument:expr),*)) => {
        match &$store.backend {
            Backend::Sqlite(sqlite) => sqlite.$method($($argument),*).await.map_err(sqlite::refusal),
            Backend::Redis(redis) => redis.$method($($argument),*).await.map_err(redis::refusal),
        }
    };
}

impl Store {
    /// The relay's own settings, which do not expire while it runs.
    pub const OWN_SHELF: &str = "relay";

    pub async fn open(config: &Config) -> anyhow::Result<Self> {
        let watchers = Arc::<Watchers>::default();
        let backend = match config.store.as_str() {
            "sqlite" => {
                let folder = config.data_dir()?;
                let sqlite = Sqlite::open(&folder, config.keep, watchers.clone());
                Backend::Sqlite(
                    sqlite.with_context(|| format!("cannot open the store in {}", folder.display()))?,
                )
            }
            url if url.starts_with("redis") => Backend::Redis(
                Redis::open(url, config.keep, watchers.clone()).await.context("cannot use Redis")?,
            ),
            _ => bail!("--store must be \"sqlite\", or an address such as redis://127.0.0.1:6379"),
        };
        let store = Self { backend, watchers };
        tokio::spawn(store.clone().keep_house());
        Ok(store)
    }

    async fn keep_house(self) {
        loop {
            // A failure is logged where it happens, and the next round tries again.
            let _ = self.touch(Self::OWN_SHELF).await;
            if let Backend::Sqlite(sqlite) = &self.backend {
                let _ = sqlite.sweep().await.map_err(sqlite::refusal);
            }
            tokio::time::sleep(Duration::from_secs(60)).await;
        }
    }

    /// Gives the room of what was erased back to the disk now, instead of within a minute.
    pub async fn compact(&self) -> Result<()> {
        match &self.backend {
            Backend::Sqlite(sqlite) => sqlite.tidy().await.map_err(sqlite::refusal),
            Backend::Redis(_) => Ok(()),
        }
    }

    /// Saves what a crash would lose, which is the last second of SQLite's counters.
    pub async fn close(&self) {
        if let Backend::Sqlite(sqlite) = &self.backend {
            sqlite.close().await;
        }
    }

    /// Makes an empty shelf, unless there is one. Nothing else does, so a late write cannot revive one.
    pub async fn create(&self, shelf: &str) -> Result<()> {
        backend!(self.create(shelf, secret::fresh_id()))
    }

    pub async fn renew_epoch(&self, shelf: &str) -> Result<()> {
        backend!(self.set_epoch(shelf, secret::fresh_id()))
    }

    pub async fn head(&self, shelf: &str) -> Result<Option<Head>> {
        backend!(self.head(shelf))
    }

    /// A value, and the number of the write that made it.
    pub async fn get(&self, shelf: &str, key: &str) -> Result<Option<(u64, String)>> {
        backend!(self.get(shelf, key))
    }

    pub async fn get_json<T: DeserializeOwned>(&self, shelf: &str, key: &str) -> Result<Option<(u64, T)>> {
        self.get(shelf, key).await?.map(|(seq, value)| Ok((seq, parse(&value)?))).transpose()
    }

    /// Every key, in no particular order, without reading a value.
    pub async fn keys(&self, shelf: &str) -> Result<Vec<String>> {
        backend!(self.keys(shelf))
    }

    /// The entries written after `seq`; `None` if there is no such shelf.
    pub async fn since(&self, shelf: &str, seq: u64) -> Result<Option<Page>> {
        backend!(self.since(shelf, seq.min(i64::MAX as u64)))
    }

    /// Returns once the batch is as safe as the backend can make it, and wakes the shelf's watchers.
    pub async fn write(&self, shelf: &str, batch: Batch) -> Result<Written> {
        Ok(self.write_measured(shelf, batch).await?.0)
    }

    /// Also says by how much the shelf grew.
    pub async fn write_measured(&self, shelf: &str, batch: Batch) -> Result<(Written, Size)> {
        backend!(self.write(shelf, batch))
    }

    /// Returns what the shelf held. It works on a full disk.
    pub async fn remove(&self, shelf: &str) -> Result<Size> {
        backend!(self.remove(shelf))
    }

    /// Puts off a shelf's expiry, as a write does. No read is to fail because there is no room for that.
    pub async fn touch(&self, shelf: &str) -> Result<()> {
        backend!(self.touch(shelf))
            .or_else(|error| if error.code == Code::StoreFull { Ok(()) } else { Err(error) })
    }

    pub async fn size(&self, shelf: &str) -> Result<Size> {
        backend!(self.size(shelf))
    }

    /// Every shelf whose name begins with `prefix`. It may go through the whole store.
    pub async fn shelves(&self, prefix: &str) -> Result<HashMap<String, Size>> {
        backend!(self.shelves(prefix))
    }

    /// `None` if the backend does not say.
    pub async fn room(&self) -> Result<Option<Room>> {
        backend!(self.room())
    }

    /// The total of each counter, which is zero for one that has expired.
    pub async fn totals(&self, counters: &[String]) -> Result<Vec<i64>> {
        backend!(self.totals(counters))
    }

    pub async fn total(&self, counter: &str) -> Result<i64> {
        Ok(self.totals(&[counter.to_owned()]).await?[0])
    }

    /// Gives counters new totals, which live for `period` from now.
    pub async fn set_totals(&self, totals: &[(String, i64)], period: Duration) -> Result<()> {
        backend!(self.set_totals(totals, period))
    }

    /// Makes all the charges in one step, or none if one of their counters is spent. It works on a full disk.
    pub async fn charge(&self, charges: &[Charge]) -> Result<Option<Spent>> {
        backend!(self.charge(charges))
    }

    /// Hears of changes from now on, made through any relay. Watch first and then read, to miss none.
    pub fn watch(&self, shelf: &str) -> Watch {
        self.watchers.watch(shelf)
    }
}

pub fn parse<T: DeserializeOwned>(value: &str) -> Result<T> {
    // The parser's own message may quote the value.
    serde_json::from_str(value).map_err(|_| unavailable("a stored value is damaged"))
}

fn unavailable(cause: impl fmt::Display) -> Error {
    log!("The store failed: {cause}");
    Error::new(Code::StoreUnavailable, "The relay cannot reach its storage. Try again in a moment.")
}

pub fn full() -> Error {
    Error::new(Code::StoreFull, "The relay's storage is full. Its operator has to make room.")
}

fn check_format(found: u32) -> anyhow::Result<()> {
    anyhow::ensure!(
        found <= FORMAT,
        "its format is version {found}, and this Wengu knows only {FORMAT}: upgrade Wengu"
    );
    Ok(())
}

impl Page {
    /// The number to read on from.
    pub fn cursor(&self) -> u64 {
        self.entries.last().filter(|_| self.more).map_or(self.head.seq, |entry| entry.seq)
    }
}

impl Size {
    /// An entry takes about this much besides its key and value, in rows, indexes and pointers.
    const ENTRY_OVERHEAD: i64 = 300;

    /// Roughly the bytes that it takes in the backend, which is what quotas count.
    pub fn weight(self) -> i64 {
        self.bytes + self.entries * Self::ENTRY_OVERHEAD
    }
}

impl Charge {
    /// One that no limit refuses.
    pub fn unlimited(counter: String, amount: i64, period: Duration) -> Self {
        Self { counter, amount, period, limit: i64::MAX }
    }
}

impl Capacity {
    /// Under this a shelf can change and shrink, but not grow.
    pub const NO_GROWTH: Self = Self { entries: 0, bytes: 0 };
}

impl Batch {
    pub fn of(writes: impl IntoIterator<Item = Write>) -> Self {
        let capacity = Capacity { entries: usize::MAX, bytes: usize::MAX };
        Self { writes: writes.into_iter().collect(), epoch: None, capacity }
    }

    pub fn within(self, capacity: Capacity) -> Self {
        Self { capacity, ..self }
    }

    /// The most by which it can grow a shelf.
    pub fn size(&self) -> Size {
        let bytes = |write: &Write| write.value.as_ref().map_or(0, |value| write.key.len() + value.len());
        Size { entries: self.writes.len() as i64, bytes: self.writes.iter().map(bytes).sum::<usize>() as i64 }
    }
}

impl Write {
    pub fn put(key: impl Into<String>, value: String) -> Self {
        Self { key: key.into(), value: Some(value), expected: None }
    }

    pub fn json(key: impl Into<String>, value: &impl Serialize) -> Self {
        Self::put(key, serde_json::to_string(value).expect("stored types are plain data"))
    }

    pub fn delete(key: impl Into<String>) -> Self {
        Self { key: key.into(), value: None, expected: None }
    }

    /// Only if the key's latest write is still number `seq`; 0 means only if the key is absent.
    pub fn expecting(self, seq: u64) -> Self {
        Self { expected: Some(seq), ..self }
    }
}

impl fmt::Display for Capacity {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} records or {} MiB", self.entries, self.bytes / MIB)
    }
}
