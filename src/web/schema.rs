//! The layout of the database, and the reads and writes that know it.
//!
//! Records and units are JSON strings, which load much faster than structured objects.
//!
//! | Store | Key | Value |
//! |---|---|---|
//! | `records` | the record's id | the record, as in an export |
//! | `units` | the unit's id | `{"rules": RULES_VERSION, "unit": …}` |
//! | `cache` | `snapshot` | the bytes of a [`Snapshot`] |
//! | | `units` | what the stored units were last written afresh for |

use js_sys::{Array, Uint8Array};
use rustc_hash::FxHashMap;
use serde::Serialize;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{IdbDatabase, IdbKeyRange, IdbObjectStore};

use super::{idb, json};
use crate::snapshot::Snapshot;
use crate::{Id, Record, Unit, UnitId};

/// Version 2 adds the cache, and may hold kinds of record that an older release would skip as damaged.
pub const VERSION: u32 = 2;
/// The version of a stored unit's fields.
const RULES_VERSION: u32 = 2;
const RECORDS: &str = "records";
const UNITS: &str = "units";
const CACHE: &str = "cache";
const SNAPSHOT: &str = "snapshot";

/// Makes the object stores that a database of an earlier version lacks. A new one has version 0.
pub fn upgrade(database: &IdbDatabase, from: u32) -> Result<(), JsValue> {
    if from == 0 {
        database.create_object_store(RECORDS)?;
        database.create_object_store(UNITS)?;
    }
    database.create_object_store(CACHE).map(drop)
}

/// All that a database holds.
pub struct Stored {
    pub(super) records: Vec<Record>,
    /// How many others could not be read.
    pub(super) unreadable: usize,
    pub(super) snapshot: Snapshot,
    pub(super) units_stamp: Option<String>,
}

pub async fn read(database: &IdbDatabase) -> Result<Stored, JsValue> {
    let (records, unreadable) = read_records(database).await?;
    let cache = database.transaction_with_str(CACHE)?.object_store(CACHE)?;
    let snapshot = read_snapshot(&cache).await?;
    let units_stamp = idb::result(&cache.get(&UNITS.into())?).await?.as_string();
    Ok(Stored { records, unreadable, snapshot, units_stamp })
}

/// Those of these records that are stored.
pub async fn read_some(database: &IdbDatabase, ids: &[Id]) -> Result<Vec<Record>, JsValue> {
    let store = database.transaction_with_str(RECORDS)?.object_store(RECORDS)?;
    let mut records = Vec::new();
    for id in ids {
        let value = idb::result(&store.get(&id.as_str().into())?).await?;
        records.extend(value.as_string().and_then(|text| parse(&text)));
    }
    Ok(records)
}

async fn read_snapshot(cache: &IdbObjectStore) -> Result<Snapshot, JsValue> {
    let bytes = idb::result(&cache.get(&SNAPSHOT.into())?).await?.dyn_into::<Uint8Array>();
    Ok(bytes.map(|bytes| Snapshot::from_bytes(&bytes.to_vec())).unwrap_or_default())
}

/// Every readable record, and the number of the others.
///
/// They are asked for in several ranges at once, so that one is parsed while the browser reads the next.
async fn read_records(database: &IdbDatabase) -> Result<(Vec<Record>, usize), JsValue> {
    let store = database.transaction_with_str(RECORDS)?.object_store(RECORDS)?;
    let requests: Vec<_> =
        ranges()?.iter().map(|range| store.get_all_with_key(range)).collect::<Result<_, _>>()?;
    let (mut records, mut stored) = (Vec::new(), 0);
    // Requests finish in the order they were made.
    for request in requests {
        let values: Array = idb::result(&request).await?.unchecked_into();
        stored += values.length() as usize;
        // One long string crosses into wasm several times faster than many short ones.
        records.extend(parse_lines(&String::from(values.join("\n"))));
    }
    let unreadable = stored.saturating_sub(records.len());
    Ok((records, unreadable))
}

/// All keys, in parts over which the engine's own ids spread evenly.
fn ranges() -> Result<Vec<IdbKeyRange>, JsValue> {
    let cuts = ["b", "f", "j", "m", "q", "t", "x"].map(JsValue::from);
    let [first, .., last] = &cuts;
    let between =
        |[from, to]: &[JsValue; 2]| IdbKeyRange::bound_with_lower_open_and_upper_open(from, to, false, true);
    let ranges = [IdbKeyRange::upper_bound_with_open(first, true)].into_iter();
    ranges.chain(cuts.array_windows().map(between)).chain([IdbKeyRange::lower_bound(last)]).collect()
}

/// The readable records of a text that has one on each line.
pub fn parse_lines(text: &str) -> Vec<Record> {
    text.lines().filter_map(parse).collect()
}

fn parse(value: &str) -> Option<Record> {
    crate::json::read(value).ok().filter(|record: &Record| record.check().is_ok())
}

/// What is waiting to be written. Later changes fold into earlier ones, so a reply that grows while
/// the disk is busy or full is held once.
#[derive(Default)]
pub struct Batch {
    records: FxHashMap<Id, Record>,
    /// A unit's new value by its key, or nothing if it is to go.
    units: FxHashMap<String, Option<String>>,
    /// If these are to be the only units, the stamp to store with them.
    units_stamp: Option<String>,
    snapshot: Option<Snapshot>,
}

impl Batch {
    pub fn is_empty(&self) -> bool {
        self.records.is_empty() && self.units.is_empty() && self.units_stamp.is_none()
    }

    pub fn put_record(&mut self, record: Record) {
        match self.records.get_mut(record.id()) {
            Some(waiting) => _ = waiting.merge(record),
            None => _ = self.records.insert(record.id().clone(), record),
        }
    }

    pub fn put_unit(&mut self, unit: &Unit) {
        #[derive(Serialize)]
        struct Stamped<'a> {
            rules: u32,
            unit: &'a Unit,
        }
        self.units.insert(unit.id.to_string(), Some(json(&Stamped { rules: RULES_VERSION, unit })));
    }

    pub fn remove_unit(&mut self, id: &UnitId) {
        self.units.insert(id.to_string(), None);
    }

    pub fn clear_units(&mut self, stamp: String) {
        self.units.clear();
        self.units_stamp = Some(stamp);
    }

    pub fn put_snapshot(&mut self, snapshot: Snapshot) {
        self.snapshot = Some(self.snapshot.take().unwrap_or_default().merge(snapshot));
    }

    /// Folds in what was queued after this batch.
    pub fn append(&mut self, later: Self) {
        if let Some(stamp) = later.units_stamp {
            self.clear_units(stamp);
        }
        if let Some(snapshot) = later.snapshot {
            self.put_snapshot(snapshot);
        }
        self.units.extend(later.units);
        later.records.into_values().for_each(|record| self.put_record(record));
    }

    /// Writes it all or nothing. Returns the records that changed in the database, one on each line.
    pub async fn write(&self, database: &IdbDatabase) -> Result<String, JsValue> {
        idb::write(database, &[RECORDS, UNITS, CACHE], async |transaction| {
            let changed = self.merge_records(&transaction.object_store(RECORDS)?).await?;
            self.write_units(&transaction.object_store(UNITS)?)?;
            self.write_cache(&transaction.object_store(CACHE)?).await?;
            Ok(changed)
        })
        .await
    }

    async fn write_cache(&self, cache: &IdbObjectStore) -> Result<(), JsValue> {
        if let Some(stamp) = &self.units_stamp {
            cache.put_with_key(&stamp.into(), &UNITS.into())?;
        }
        if let Some(snapshot) = &self.snapshot {
            let merged = read_snapshot(cache).await?.merge(snapshot.clone());
            cache.put_with_key(&Uint8Array::from(&merged.to_bytes()[..]), &SNAPSHOT.into())?;
        }
        Ok(())
    }

    /// Reading inside the write is what keeps a stale tab from undoing another's erasure, with no lock.
    async fn merge_records(&self, store: &IdbObjectStore) -> Result<String, JsValue> {
        let mut reads = Vec::with_capacity(self.records.len());
        for (id, record) in &self.records {
            let key = JsValue::from(id.as_str());
            reads.push((store.get(&key)?, key, record));
        }
        // Requests finish in the order they were made.
        if let Some((last, ..)) = reads.last() {
            idb::result(last).await?;
        }

        let mut changed = String::new();
        for (read, key, record) in reads {
            let stored = read.result()?.as_string().and_then(|text| parse(&text));
            let value = match stored {
                None => json(record),
                Some(mut stored) => match stored.merge(record.clone()) {
                    true => json(&stored),
                    false => continue,
                },
            };
            store.put_with_key(&value.as_str().into(), &key)?;
            changed.extend([value.as_str(), "\n"]);
        }
        Ok(changed)
    }

    fn write_units(&self, store: &IdbObjectStore) -> Result<(), JsValue> {
        if self.units_stamp.is_some() {
            store.clear()?;
        }
        for (key, value) in &self.units {
            match value {
                Some(value) => store.put_with_key(&value.into(), &key.into())?,
                None => store.delete(&key.into())?,
            };
        }
        Ok(())
    }
}
