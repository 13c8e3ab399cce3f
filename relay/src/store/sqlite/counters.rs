//! Counters, which live in memory and are saved to a file of their own every second. So no question waits
//! for the disk, or fails because it is full.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use rusqlite::{Connection, Result};

use super::disk::Disk;
use super::lane::Lane;
use crate::clock::now;
use crate::store::{Charge, Spent};

const TABLE: &str =
    "CREATE TABLE counters (name TEXT PRIMARY KEY, total INTEGER, expires INTEGER) WITHOUT ROWID";

#[derive(Clone)]
pub struct Counters {
    live: Arc<Mutex<Live>>,
    file: Lane,
    disk: Arc<Disk>,
}

struct Live {
    counters: HashMap<String, Counter>,
    unsaved: HashSet<String>,
}

#[derive(Clone, Copy)]
struct Counter {
    total: i64,
    expires: i64,
}

impl Counters {
    pub fn open(file: &Path, disk: Arc<Disk>) -> anyhow::Result<Self> {
        let db = super::prepare(file, TABLE)?;
        db.execute_batch("PRAGMA synchronous = NORMAL")?;
        let counters = db
            .prepare("SELECT name, total, expires FROM counters")?
            .query_map([], |row| Ok((row.get(0)?, Counter { total: row.get(1)?, expires: row.get(2)? })))?
            .collect::<Result<_>>()?;
        let live = Arc::new(Mutex::new(Live { counters, unsaved: HashSet::new() }));
        let counters = Self { live, file: Lane::new(db), disk };
        tokio::spawn(counters.clone().keep_saving());
        Ok(counters)
    }

    pub fn charge(&self, charges: &[Charge]) -> Option<Spent> {
        let (mut live, now) = (self.lock(), now());
        let counter = |live: &Live, charge: &Charge| {
            let fresh = Counter { total: 0, expires: now + charge.period.as_millis() as i64 };
            live.get(&charge.counter, now).unwrap_or(fresh)
        };
        for (index, charge) in charges.iter().enumerate() {
            let Counter { total, expires } = counter(&live, charge);
            if total >= charge.limit {
                return Some(Spent { charge: index, left: Duration::from_millis((expires - now) as u64) });
            }
        }
        for charge in charges.iter().filter(|charge| charge.amount != 0) {
            let Counter { total, expires } = counter(&live, charge);
            live.set(&charge.counter, Counter { total: total + charge.amount, expires });
        }
        None
    }

    pub fn totals(&self, names: &[String]) -> Vec<i64> {
        let (live, now) = (self.lock(), now());
        names.iter().map(|name| live.get(name, now).map_or(0, |counter| counter.total)).collect()
    }

    pub fn set(&self, totals: &[(String, i64)], period: Duration) {
        let (mut live, expires) = (self.lock(), now() + period.as_millis() as i64);
        for (name, total) in totals {
            live.set(name, Counter { total: *total, expires });
        }
    }

    /// Forgets those that have expired, some of which name an address.
    pub async fn sweep(&self) {
        let now = now();
        self.lock().counters.retain(|_, counter| counter.expires > now);
        let erase = move |db: &mut Connection| {
            db.execute("DELETE FROM counters WHERE expires <= ?", [now])?;
            db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")
        };
        // The next sweep tries again.
        let _ = self.file.run(erase).await;
    }

    /// What cannot be saved now stays unsaved until it can.
    pub async fn save(&self) {
        let counters = self.clone();
        let save = move |db: &mut Connection| {
            let unsaved = counters.lock().take_unsaved();
            write(db, &unsaved).inspect_err(|_| counters.lock().unsaved.extend(unsaved.into_keys()))
        };
        let _ = self.file.run(save).await;
    }

    async fn keep_saving(self) {
        loop {
            tokio::time::sleep(Duration::from_secs(1)).await;
            // On a full disk, the little room that there is belongs to erasing.
            if !self.disk.is_full() && !self.lock().unsaved.is_empty() {
                self.save().await;
            }
        }
    }

    fn lock(&self) -> MutexGuard<'_, Live> {
        self.live.lock().expect("nothing panics while holding this lock")
    }
}

impl Live {
    fn get(&self, name: &str, now: i64) -> Option<Counter> {
        self.counters.get(name).copied().filter(|counter| counter.expires > now)
    }

    fn set(&mut self, name: &str, counter: Counter) {
        self.counters.insert(name.to_owned(), counter);
        self.unsaved.insert(name.to_owned());
    }

    fn take_unsaved(&mut self) -> HashMap<String, Counter> {
        let names = std::mem::take(&mut self.unsaved).into_iter();
        names.filter_map(|name| self.counters.get(&name).map(|counter| (name, *counter))).collect()
    }
}

fn write(db: &mut Connection, counters: &HashMap<String, Counter>) -> Result<()> {
    let transaction = db.transaction()?;
    for (name, Counter { total, expires }) in counters {
        transaction
            .prepare_cached("REPLACE INTO counters VALUES (?, ?, ?)")?
            .execute((name, total, expires))?;
    }
    transaction.commit()
}
