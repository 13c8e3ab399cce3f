//! Shelves in a SQLite file: the default, for one relay.
//!
//! A write reaches the disk before it is acknowledged. So that no question waits behind that, or behind a
//! large read, each kind of work has its own connection, and [`counters`] are kept in memory.

mod counters;
mod disk;
mod lane;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use rusqlite::{Connection, OptionalExtension, Result, TransactionBehavior, params};

use self::counters::Counters;
use self::disk::Disk;
use self::lane::Lane;
use super::watch::Watchers;
use super::{Batch, Capacity, Charge, Entry, FORMAT, Head, PAGE, Page, Room, Size, Spent, Write, Written};
use crate::clock::now;
use crate::error::Error;

/// On a full disk a batch of up to this many bytes is still written, so that students can join and leave.
const SMALL_BATCH: i64 = 4096;

#[derive(Clone)]
pub struct Sqlite {
    lookups: Lane,
    pages: Lane,
    writes: Lane,
    counters: Counters,
    disk: Arc<Disk>,
    keep: i64,
    watchers: Arc<Watchers>,
}

pub fn refusal(cause: rusqlite::Error) -> Error {
    if disk::ran_out(&cause) { super::full() } else { super::unavailable(cause) }
}

impl Sqlite {
    pub fn open(folder: &Path, keep: Duration, watchers: Arc<Watchers>) -> anyhow::Result<Self> {
        let mut private = std::fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut private, 0o700);
        private.recursive(true).create(folder)?;

        let disk = Arc::new(Disk::new(folder));
        let file = folder.join("wengu.sqlite");
        let writes = prepare(&file, include_str!("schema.sql"))?;
        // What a student unshares or forgets is overwritten, not just unlinked. The last is for macOS.
        writes
            .execute_batch("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA fullfsync = ON")?;
        Ok(Self {
            lookups: Lane::new(Connection::open(&file)?),
            pages: Lane::new(Connection::open(&file)?),
            writes: Lane::new(writes),
            counters: Counters::open(&folder.join("counters.sqlite"), disk.clone())?,
            disk,
            keep: keep.as_millis() as i64,
            watchers,
        })
    }

    pub async fn close(&self) {
        self.counters.save().await;
    }

    pub async fn create(&self, shelf: &str, epoch: String) -> Result<()> {
        let keep = self.keep;
        self.change(shelf, move |db, shelf| {
            db.execute("DELETE FROM shelves WHERE name = ? AND expires <= ?", params![shelf, now()])?;
            let insert = "INSERT OR IGNORE INTO shelves (name, epoch, expires) VALUES (?, ?, ?)";
            db.execute(insert, params![shelf, epoch, now() + keep]).map(drop)
        })
        .await
    }

    pub async fn set_epoch(&self, shelf: &str, epoch: String) -> Result<()> {
        let update = "UPDATE shelves SET epoch = ? WHERE name = ?";
        self.change(shelf, move |db, shelf| db.execute(update, [&epoch, shelf]).map(drop)).await
    }

    /// The shelf is gone once it has expired. Its entries follow, in steps.
    pub async fn remove(&self, shelf: &str) -> Result<Size> {
        let expire = |db: &mut Connection, shelf: &str| {
            let size = find(db, shelf)?.map(|found| found.size());
            db.execute("UPDATE shelves SET expires = 0 WHERE name = ?", [shelf]).map(|_| size)
        };
        let size = self.change(shelf, expire).await?;
        if size.is_some() {
            self.erase_expired(shelf).await?;
        }
        Ok(size.unwrap_or_default())
    }

    pub async fn size(&self, shelf: &str) -> Result<Size> {
        self.lookups.quickly(|db| Ok(find(db, shelf)?.map(|found| found.size()).unwrap_or_default())).await
    }

    pub async fn shelves(&self, prefix: &str) -> Result<HashMap<String, Size>> {
        let arguments = (format!("{prefix}*"), now());
        let query = "SELECT name, entries, bytes FROM shelves WHERE name GLOB ? AND expires > ?";
        let read = |row: &rusqlite::Row| Ok((row.get(0)?, Size { entries: row.get(1)?, bytes: row.get(2)? }));
        self.pages.run(move |db| db.prepare(query)?.query_map(arguments, read)?.collect()).await
    }

    pub async fn room(&self) -> Result<Option<Room>> {
        self.lookups.quickly(|db| self.disk.room(db)).await
    }

    pub async fn head(&self, shelf: &str) -> Result<Option<Head>> {
        self.lookups.quickly(|db| Ok(find(db, shelf)?.map(|found| found.head))).await
    }

    pub async fn get(&self, shelf: &str, key: &str) -> Result<Option<(u64, String)>> {
        let arguments = (shelf, key, now());
        let query = "SELECT entries.seq, value FROM entries JOIN shelves ON name = shelf
                     WHERE shelf = ? AND key = ? AND expires > ?";
        self.lookups
            .quickly(|db| db.prepare_cached(query)?.query_row(arguments, |row| row.try_into()).optional())
            .await
    }

    pub async fn keys(&self, shelf: &str) -> Result<Vec<String>> {
        let arguments = (shelf.to_owned(), now());
        let query = "SELECT key FROM entries JOIN shelves ON name = shelf WHERE shelf = ? AND expires > ?";
        self.pages.run(|db| db.prepare_cached(query)?.query_map(arguments, |row| row.get(0))?.collect()).await
    }

    pub async fn since(&self, shelf: &str, seq: u64) -> Result<Option<Page>> {
        let shelf = shelf.to_owned();
        let read = move |db: &mut Connection| {
            let snapshot = db.transaction()?;
            let Some(Shelf { head, .. }) = find(&snapshot, &shelf)? else { return Ok(None) };
            let query = "SELECT key, seq, value FROM entries WHERE shelf = ? AND seq > ? ORDER BY seq";
            let mut statement = snapshot.prepare_cached(query)?;
            let mut rows = statement.query(params![shelf, seq])?;
            let (mut entries, mut bytes) = (Vec::new(), 0);
            while let Some(row) = rows.next()? {
                if entries.len() >= PAGE.entries || bytes >= PAGE.bytes {
                    return Ok(Some(Page { head, entries, more: true }));
                }
                let entry = Entry { key: row.get(0)?, seq: row.get(1)?, value: row.get(2)? };
                bytes += entry.value.len();
                entries.push(entry);
            }
            Ok(Some(Page { head, entries, more: false }))
        };
        self.pages.run(read).await
    }

    pub async fn write(&self, shelf: &str, batch: Batch) -> Result<(Written, Size)> {
        let (keep, disk) = (self.keep, self.disk.clone());
        let write = move |db: &mut Connection, shelf: &str| {
            let is_cramped = disk.is_full() && batch.size().bytes > SMALL_BATCH;
            let capacity = if is_cramped { Capacity::NO_GROWTH } else { batch.capacity };
            match apply(db, shelf, &batch, capacity, now() + keep)? {
                (Written::Full, _) if is_cramped => Err(disk::no_room()),
                outcome => Ok(outcome),
            }
        };
        self.change(shelf, write).await
    }

    pub async fn touch(&self, shelf: &str) -> Result<()> {
        let expires = now() + self.keep;
        // Most touches would move the date by too little to be worth a write to the disk.
        let worthwhile = expires - self.keep / 1000;
        if self.lookups.quickly(|db| find(db, shelf)).await?.is_some_and(|found| found.expires < worthwhile) {
            let arguments = (expires, shelf.to_owned());
            self.writes
                .run(|db| db.execute("UPDATE shelves SET expires = ? WHERE name = ?", arguments))
                .await?;
        }
        Ok(())
    }

    pub async fn charge(&self, charges: &[Charge]) -> Result<Option<Spent>> {
        Ok(self.counters.charge(charges))
    }

    pub async fn totals(&self, counters: &[String]) -> Result<Vec<i64>> {
        Ok(self.counters.totals(counters))
    }

    pub async fn set_totals(&self, totals: &[(String, i64)], period: Duration) -> Result<()> {
        self.counters.set(totals, period);
        Ok(())
    }

    /// Erases what has expired, and empties the write-ahead log, where replaced values linger.
    pub async fn sweep(&self) -> Result<()> {
        self.counters.sweep().await;
        let query = "SELECT name FROM shelves WHERE expires <= ?";
        let expired: Vec<String> =
            self.pages.run(|db| db.prepare(query)?.query_map([now()], |row| row.get(0))?.collect()).await?;
        for shelf in expired {
            self.erase_expired(&shelf).await?;
        }
        self.tidy().await
    }

    /// Overwriting an entry takes as much room in the log as the entry had, so a large shelf cannot go at once.
    async fn erase_expired(&self, shelf: &str) -> Result<()> {
        while self.change(shelf, erase_some).await? {
            self.tidy().await?;
        }
        if self.disk.is_full() { self.tidy().await } else { Ok(()) }
    }

    pub async fn tidy(&self) -> Result<()> {
        let disk = self.disk.clone();
        self.writes.run(move |db| disk.tidy(db)).await
    }

    /// The wake is part of the job, so that it happens even if the request is dropped meanwhile.
    async fn change<T: Send + 'static>(
        &self,
        shelf: &str,
        job: impl Fn(&mut Connection, &str) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (shelf, watchers, disk) = (shelf.to_owned(), self.watchers.clone(), self.disk.clone());
        let job = move |db: &mut Connection| {
            disk.making_room(db, |db| job(db, &shelf)).inspect(|_| watchers.wake(&shelf))
        };
        self.writes.run(job).await
    }
}

/// Opens a file, giving a new one its tables and its version together.
fn prepare(file: &Path, schema: &str) -> anyhow::Result<Connection> {
    let mut db = Connection::open(file)?;
    // Only a new file can be told to give back the room of what is erased.
    if db.pragma_query_value(None, "page_count", |row| row.get::<_, u64>(0))? == 0 {
        db.execute_batch("PRAGMA auto_vacuum = INCREMENTAL")?;
    }
    let setup = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    match setup.pragma_query_value(None, "user_version", |row| row.get(0))? {
        0 => setup.execute_batch(&format!("{schema}; PRAGMA user_version = {FORMAT}"))?,
        version => super::check_format(version)?,
    }
    setup.commit()?;
    db.execute_batch("PRAGMA journal_mode = WAL")?;
    Ok(db)
}

struct Shelf {
    head: Head,
    entries: usize,
    bytes: usize,
    expires: i64,
}

impl Shelf {
    fn size(&self) -> Size {
        Size { entries: self.entries as i64, bytes: self.bytes as i64 }
    }
}

fn find(db: &Connection, name: &str) -> Result<Option<Shelf>> {
    let query = "SELECT epoch, seq, entries, bytes, expires FROM shelves WHERE name = ? AND expires > ?";
    let row = db.prepare_cached(query)?.query_row(params![name, now()], |row| row.try_into()).optional()?;
    Ok(row.map(|(epoch, seq, entries, bytes, expires)| Shelf {
        head: Head { epoch, seq },
        entries,
        bytes,
        expires,
    }))
}

/// Every early return drops the transaction, which rolls it back.
fn apply(
    db: &mut Connection,
    name: &str,
    batch: &Batch,
    capacity: Capacity,
    expires: i64,
) -> Result<(Written, Size)> {
    let refused = |why| Ok((why, Size::default()));
    let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let Some(shelf) = find(&transaction, name)? else { return refused(Written::NoShelf) };
    if batch.epoch.as_ref().is_some_and(|epoch| *epoch != shelf.head.epoch) {
        return refused(Written::Conflict);
    }
    let (mut seq, mut entries, mut bytes) = (shelf.head.seq, shelf.entries, shelf.bytes);
    for Write { key, value, expected } in &batch.writes {
        let take = "DELETE FROM entries WHERE shelf = ? AND key = ? RETURNING seq, octet_length(value)";
        let old: Option<(u64, usize)> =
            transaction.prepare_cached(take)?.query_row([name, key], |row| row.try_into()).optional()?;
        if expected.is_some_and(|expected| expected != old.map_or(0, |(seq, _)| seq)) {
            return refused(Written::Conflict);
        }
        if let Some((_, length)) = old {
            (entries, bytes) = (entries - usize::from(length > 0), bytes - key.len() - length);
        }
        seq += 1;
        if let Some(value) = value {
            transaction
                .prepare_cached("INSERT INTO entries VALUES (?, ?, ?, ?)")?
                .execute(params![name, key, seq, value])?;
            (entries, bytes) = (entries + usize::from(!value.is_empty()), bytes + key.len() + value.len());
        }
    }
    if entries > capacity.entries.max(shelf.entries) || bytes > capacity.bytes.max(shelf.bytes) {
        return refused(Written::Full);
    }
    let update = "UPDATE shelves SET seq = ?, entries = ?, bytes = ?, expires = ? WHERE name = ?";
    transaction.prepare_cached(update)?.execute(params![seq, entries, bytes, expires, name])?;
    transaction.commit()?;
    let before = shelf.size();
    let growth = Size { entries: entries as i64 - before.entries, bytes: bytes as i64 - before.bytes };
    Ok((Written::After(shelf.head.seq), growth))
}

/// Erases a page of an expired shelf's entries, or the shelf if that is all. Returns whether any is left.
fn erase_some(db: &mut Connection, shelf: &str) -> Result<bool> {
    let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // It may have been created anew meanwhile.
    if find(&transaction, shelf)?.is_some() {
        return Ok(false);
    }
    let take = "DELETE FROM entries WHERE rowid = (SELECT rowid FROM entries WHERE shelf = ? LIMIT 1)
                RETURNING octet_length(value)";
    let (mut entries, mut bytes) = (0, 0);
    while entries < PAGE.entries && bytes < PAGE.bytes {
        let length = transaction.prepare_cached(take)?.query_row([shelf], |row| row.get::<_, usize>(0));
        let Some(length) = length.optional()? else {
            transaction.execute("DELETE FROM shelves WHERE name = ?", [shelf])?;
            return transaction.commit().map(|()| false);
        };
        (entries, bytes) = (entries + 1, bytes + length);
    }
    transaction.commit().map(|()| true)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A limit on the file's pages makes SQLite fail as it does on a full disk.
    #[tokio::test]
    async fn a_full_disk_refuses_only_what_grows_until_something_is_erased() {
        let folder = tempfile::tempdir().unwrap();
        let store = Sqlite::open(folder.path(), Duration::from_secs(3600), Arc::default()).unwrap();
        let put = async |shelf, key: &str, bytes| {
            store
                .write(shelf, Batch::of([Write::put(key, "x".repeat(bytes))]))
                .await
                .map_err(refusal)
                .map(drop)
        };
        for shelf in ["large", "class"] {
            store.create(shelf, "epoch".into()).await.unwrap();
        }
        store.tidy().await.unwrap();
        assert!(folder.path().join("spare").exists());
        store.writes.run(|db| db.execute_batch("PRAGMA max_page_count = 300")).await.unwrap();

        put("large", "a", 1_000_000).await.unwrap();
        assert_eq!(put("large", "b", 1_000_000).await, Err(crate::store::full()));
        assert!(!folder.path().join("spare").exists());
        assert_eq!(store.room().await.unwrap().unwrap().free, 0);
        assert_eq!(put("class", "share", 10_000).await, Err(crate::store::full()));
        put("class", "seat", 200).await.unwrap();

        assert_eq!(store.remove("large").await.unwrap(), Size { entries: 1, bytes: 1_000_001 });
        put("class", "share", 1_000_000).await.unwrap();
        assert!(folder.path().join("spare").exists());
    }
}
