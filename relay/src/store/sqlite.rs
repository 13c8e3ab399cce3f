//! Shelves in a SQLite file: the default, for one relay.
//!
//! A write reaches the disk before it is acknowledged. So that no question waits behind that, or behind a
//! large read, each kind of work has its own connection, and counters have a file that is seldom synced.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use rusqlite::{Connection, OptionalExtension, Result, TransactionBehavior, params};
use tokio::sync::Mutex;

use super::watch::Watchers;
use super::{Batch, Charge, Entry, FORMAT, Head, PAGE, Page, Spent, Write, Written, check_format};
use crate::clock::now;

#[derive(Clone)]
pub struct Sqlite {
    lookups: Lane,
    pages: Lane,
    writes: Lane,
    counters: Lane,
    keep: i64,
    watchers: Arc<Watchers>,
}

/// A connection that does one job at a time.
#[derive(Clone)]
struct Lane(Arc<Mutex<Connection>>);

impl Lane {
    fn new(connection: Connection) -> Self {
        Self(Arc::new(Mutex::new(connection)))
    }

    /// For a job of a few rows that syncs nothing, which takes less time than waking another thread would.
    async fn quickly<T>(&self, job: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
        job(&mut *self.0.lock().await)
    }

    /// Runs a job off the async threads.
    async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let mut connection = self.0.clone().lock_owned().await;
        // The job fails to run only when the relay is stopping.
        tokio::task::spawn_blocking(move || job(&mut connection))
            .await
            .unwrap_or(Err(rusqlite::Error::UnwindingPanic))
    }
}

impl Sqlite {
    pub fn open(folder: &Path, keep: Duration, watchers: Arc<Watchers>) -> anyhow::Result<Self> {
        let mut private = std::fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut private, 0o700);
        private.recursive(true).create(folder)?;

        let file = folder.join("wengu.sqlite");
        let writes = prepare(&file, include_str!("schema.sql"))?;
        // What a student unshares or forgets is overwritten, not just unlinked.
        writes.execute_batch("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")?;
        let table =
            "CREATE TABLE counters (name TEXT PRIMARY KEY, total INTEGER, expires INTEGER) WITHOUT ROWID";
        let counters = prepare(&folder.join("counters.sqlite"), table)?;
        // The sweep makes the checkpoints, which are all that syncs this file.
        counters.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 0")?;
        Ok(Self {
            lookups: Lane::new(Connection::open(&file)?),
            pages: Lane::new(Connection::open(&file)?),
            writes: Lane::new(writes),
            counters: Lane::new(counters),
            keep: keep.as_millis() as i64,
            watchers,
        })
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

    pub async fn remove(&self, shelf: &str) -> Result<()> {
        self.change(shelf, |db, shelf| db.execute("DELETE FROM shelves WHERE name = ?", [shelf]).map(drop))
            .await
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

    pub async fn write(&self, shelf: &str, batch: Batch) -> Result<Written> {
        let keep = self.keep;
        self.change(shelf, move |db, shelf| apply(db, shelf, &batch, now() + keep)).await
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
        self.counters.quickly(|db| charge(db, charges, now())).await
    }

    /// Erases what has expired, and empties the write-ahead logs, where replaced values linger.
    pub async fn sweep(&self) -> Result<()> {
        self.counters.run(|db| db.execute("DELETE FROM counters WHERE expires <= ?", [now()])).await?;
        self.writes.run(|db| db.execute("DELETE FROM shelves WHERE expires <= ?", [now()])).await?;
        for lane in [&self.writes, &self.counters] {
            lane.run(|db| db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")).await?;
        }
        Ok(())
    }

    /// The wake is part of the job, so that it happens even if the request is dropped meanwhile.
    async fn change<T: Send + 'static>(
        &self,
        shelf: &str,
        job: impl FnOnce(&mut Connection, &str) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (shelf, watchers) = (shelf.to_owned(), self.watchers.clone());
        self.writes.run(move |db| job(db, &shelf).inspect(|_| watchers.wake(&shelf))).await
    }
}

/// Opens a file, giving a new one its tables and its version together.
fn prepare(file: &Path, schema: &str) -> anyhow::Result<Connection> {
    let mut db = Connection::open(file)?;
    let setup = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    match setup.pragma_query_value(None, "user_version", |row| row.get(0))? {
        0 => setup.execute_batch(&format!("{schema}; PRAGMA user_version = {FORMAT}"))?,
        version => check_format(version)?,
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
fn apply(db: &mut Connection, name: &str, batch: &Batch, expires: i64) -> Result<Written> {
    let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let Some(shelf) = find(&transaction, name)? else { return Ok(Written::NoShelf) };
    if batch.epoch.as_ref().is_some_and(|epoch| *epoch != shelf.head.epoch) {
        return Ok(Written::Conflict);
    }
    let (mut seq, mut entries, mut bytes) = (shelf.head.seq, shelf.entries, shelf.bytes);
    for Write { key, value, expected } in &batch.writes {
        let take = "DELETE FROM entries WHERE shelf = ? AND key = ? RETURNING seq, octet_length(value)";
        let old: Option<(u64, usize)> =
            transaction.prepare_cached(take)?.query_row([name, key], |row| row.try_into()).optional()?;
        if expected.is_some_and(|expected| expected != old.map_or(0, |(seq, _)| seq)) {
            return Ok(Written::Conflict);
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
    if entries > batch.capacity.entries.max(shelf.entries) || bytes > batch.capacity.bytes.max(shelf.bytes) {
        return Ok(Written::Full);
    }
    let update = "UPDATE shelves SET seq = ?, entries = ?, bytes = ?, expires = ? WHERE name = ?";
    transaction.prepare_cached(update)?.execute(params![seq, entries, bytes, expires, name])?;
    transaction.commit()?;
    Ok(Written::After(shelf.head.seq))
}

fn charge(db: &mut Connection, charges: &[Charge], now: i64) -> Result<Option<Spent>> {
    let upsert = "INSERT INTO counters VALUES (?1, ?2, ?3 + ?4) ON CONFLICT DO UPDATE
                  SET total = iif(expires > ?3, total, 0) + ?2, expires = iif(expires > ?3, expires, ?3 + ?4)
                  RETURNING total - ?2, expires - ?3";
    let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for (charge, Charge { counter, amount, period, limit }) in charges.iter().enumerate() {
        let arguments = (counter, amount, now, period.as_millis() as i64);
        let (before, left): (i64, u64) =
            transaction.prepare_cached(upsert)?.query_row(arguments, |row| row.try_into())?;
        if before >= *limit {
            return Ok(Some(Spent { charge, left: Duration::from_millis(left) }));
        }
    }
    transaction.commit().map(|()| None)
}
