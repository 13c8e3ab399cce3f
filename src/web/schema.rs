//! The layout of the database, and the reads and writes that know it.
//!
//! Version 1 has two object stores, both with JSON strings as values, which load much faster than
//! structured objects:
//!
//! | Store | Key | Value |
//! |---|---|---|
//! | `records` | the record's id | the record, as in an export |
//! | `units` | the unit's id | `{"rules": RULES_VERSION, "unit": …}` |

use js_sys::Array;
use rustc_hash::FxHashMap;
use serde::Serialize;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{IdbDatabase, IdbKeyRange, IdbObjectStore};

use super::{idb, json};
use crate::{Id, Record, Unit, UnitId};

pub const VERSION: u32 = 1;
/// The version of the rules that derive units. Units stored under another version are stale.
pub const RULES_VERSION: u32 = 1;
const RECORDS: &str = "records";
const UNITS: &str = "units";

/// Makes the object stores of a new database.
pub fn create(database: &IdbDatabase) -> Result<(), JsValue> {
    database.create_object_store(RECORDS)?;
    database.create_object_store(UNITS)?;
    Ok(())
}

/// Every readable record, and the number of the others.
///
/// They are asked for in several ranges at once, so that one is parsed while the browser reads the next.
pub async fn read(database: &IdbDatabase) -> Result<(Vec<Record>, usize), JsValue> {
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
    serde_json::from_str(value).ok().filter(|record: &Record| record.check().is_ok())
}

/// What is waiting to be written. Later changes fold into earlier ones, so a reply that grows while
/// the disk is busy or full is held once.
#[derive(Default)]
pub struct Batch {
    records: FxHashMap<Id, Record>,
    /// A unit's new value by its key, or nothing if it is to go.
    units: FxHashMap<String, Option<String>>,
    clear_units: bool,
}

impl Batch {
    pub fn is_empty(&self) -> bool {
        self.records.is_empty() && self.units.is_empty() && !self.clear_units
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

    pub fn clear_units(&mut self) {
        self.units.clear();
        self.clear_units = true;
    }

    /// Folds in what was queued after this batch.
    pub fn append(&mut self, later: Self) {
        if later.clear_units {
            self.clear_units();
        }
        self.units.extend(later.units);
        later.records.into_values().for_each(|record| self.put_record(record));
    }

    /// Writes it all or nothing. Returns the records that changed in the database, one on each line.
    pub async fn write(&self, database: &IdbDatabase) -> Result<String, JsValue> {
        idb::write(database, &[RECORDS, UNITS], async |transaction| {
            let changed = self.merge_records(&transaction.object_store(RECORDS)?).await?;
            self.write_units(&transaction.object_store(UNITS)?)?;
            Ok(changed)
        })
        .await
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
        if self.clear_units {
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
