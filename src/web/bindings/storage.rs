//! The exports through which an engine's changes reach IndexedDB, or a store written in JavaScript.
//!
//! Such a store has nowhere to put a version, so each of its values is an export of one record.

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD as BASE64;
use js_sys::{Array, Function, Object, Promise, Reflect};
use rustc_hash::FxHashSet;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use super::{Engine, Failure, Reply, outline};
use crate::record::{read_export, write_export};
use crate::snapshot::Snapshot;
use crate::web::{Notice, Store, StoreError, Stored};
use crate::{Change, Error, Id, Record};

/// The id under which a custom store holds the snapshot.
const SNAPSHOT: &str = "wengu.snapshot";

pub enum Storage {
    Nowhere,
    IndexedDb(Store),
    Custom {
        /// The records that JavaScript has yet to store.
        unsaved: FxHashSet<Id>,
        has_snapshot: bool,
    },
}

impl Storage {
    pub fn queue(&mut self, change: &Change) {
        match self {
            Self::Nowhere => {}
            Self::IndexedDb(store) => _ = store.save(change),
            Self::Custom { unsaved, .. } => unsaved.extend(change.records.iter().map(|it| it.id().clone())),
        }
    }
}

#[wasm_bindgen]
impl Engine {
    /// Takes in what a database holds, and stores there from now on.
    pub fn attach(&mut self, database: &Database, loaded: Loaded) -> Reply<()> {
        database.0.restore(&mut self.memory, loaded.0)?;
        self.storage = Storage::IndexedDb(database.0.clone());
        Ok(())
    }

    #[wasm_bindgen(js_name = saveAll)]
    pub fn save_all(&self, database: &Database) {
        database.0.save_all(&self.memory);
    }

    #[wasm_bindgen(js_name = keepSnapshot)]
    pub fn keep_snapshot(&mut self, database: &Database) {
        database.0.keep_snapshot(&mut self.memory);
    }

    pub fn merge(&mut self, records: Records) -> Reply {
        let change = self.memory.merge(records.0)?;
        Ok(self.commit(change))
    }

    /// Takes in what a custom store holds, and notes from now on what it lacks.
    pub fn restore(&mut self, stored: Vec<String>) -> Reply<()> {
        let (records, snapshot) = read(stored)?;
        self.storage = Storage::Custom { unsaved: FxHashSet::default(), has_snapshot: snapshot.is_some() };
        let unsettled = self.memory.restore(records, &snapshot.unwrap_or_default())?;
        self.storage.queue(&unsettled);
        Ok(())
    }

    /// Takes in what others have put in a custom store since. Only what that erases may need storing again.
    pub fn refresh(&mut self, stored: Vec<String>) -> Reply {
        let mut change = self.memory.merge(read(stored)?.0)?;
        let outline = outline(&change);
        change.records.retain(|record| !record.erased.is_empty());
        self.storage.queue(&change);
        Ok(outline)
    }

    /// The entries that have changed since `markSaved`, for a custom store.
    #[wasm_bindgen(unchecked_return_type = "{ id: string, data: string }[]")]
    pub fn unsaved(&self) -> Array {
        let entries = Array::new();
        let Storage::Custom { unsaved, has_snapshot } = &self.storage else { return entries };
        let records: Vec<_> = unsaved.iter().filter_map(|id| self.memory.record(id)).cloned().collect();
        // It comes first, so that a store with no transactions never keeps the snapshot of forgotten words.
        if let Some(void) = Snapshot::voided_by(&records)
            && (*has_snapshot || self.memory.may_have_snapshot())
        {
            entries.push(&entry(SNAPSHOT, write_snapshot(&void)));
        }
        for record in &records {
            entries.push(&entry(record.id().as_str(), write_export(&[record], String::new())));
        }
        entries
    }

    #[wasm_bindgen(js_name = markSaved)]
    pub fn mark_saved(&mut self) {
        if let Storage::Custom { unsaved, .. } = &mut self.storage {
            unsaved.clear();
        }
    }

    /// The entry of a snapshot for a custom store, if one is due.
    #[wasm_bindgen(unchecked_return_type = "{ id: string, data: string } | undefined")]
    pub fn snapshot(&mut self) -> JsValue {
        let Storage::Custom { has_snapshot, .. } = &mut self.storage else { return JsValue::UNDEFINED };
        let Some(snapshot) = self.memory.snapshot_if_due() else { return JsValue::UNDEFINED };
        *has_snapshot = true;
        entry(SNAPSHOT, write_snapshot(&snapshot))
    }
}

#[wasm_bindgen(js_name = mergeRecords)]
pub fn merge_records(existing: String, data: String) -> Reply {
    let (mut records, snapshot) = read(vec![existing, data])?;
    let Some(mut record) = records.pop() else { return Ok(write_snapshot(&snapshot.unwrap_or_default())) };
    for copy in records {
        record.merge(copy);
    }
    Ok(write_export(&[&record], String::new()))
}

fn read(stored: Vec<String>) -> Reply<(Vec<Record>, Option<Snapshot>)> {
    let (mut records, mut snapshot) = (Vec::with_capacity(stored.len()), None::<Snapshot>);
    for value in stored {
        let export = read_export(&value)?;
        records.extend(export.records);
        if !export.snapshot.is_empty() {
            let newer = Snapshot::from_bytes(&BASE64.decode(export.snapshot).unwrap_or_default());
            snapshot = Some(snapshot.unwrap_or_default().merge(newer));
        }
    }
    Ok((records, snapshot))
}

fn write_snapshot(snapshot: &Snapshot) -> String {
    write_export(&[], BASE64.encode(snapshot.to_bytes()))
}

fn entry(id: &str, data: String) -> JsValue {
    let entry = Object::new();
    // A fresh object is not frozen, so these cannot fail.
    _ = Reflect::set(&entry, &"id".into(), &id.into());
    _ = Reflect::set(&entry, &"data".into(), &data.into());
    entry.into()
}

/// A [`Store`], with promises in place of futures.
#[wasm_bindgen]
pub struct Database(Store);

/// Another tab's records on their way to an engine, without a detour through JavaScript.
#[wasm_bindgen]
pub struct Records(Vec<Record>);

/// The same for all that a database holds.
#[wasm_bindgen]
pub struct Loaded(Stored);

#[wasm_bindgen]
impl Database {
    /// The listener gets `("records", records)`, `("emptied")` or `("error", error)`.
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str, listener: Function) -> Self {
        Self(Store::new(name, move |notice| {
            let error = |failure: Failure| ("error", JsValue::from(failure));
            let (kind, detail) = match notice {
                Notice::Records(records) => ("records", Records(records).into()),
                Notice::Emptied => ("emptied", JsValue::UNDEFINED),
                Notice::Blocked => return,
                Notice::Deleted => error(StoreError::Deleted.into()),
                Notice::Outdated => error(StoreError::NewerFormat.into()),
                Notice::Unreadable(count) => {
                    error(Error::Damaged(format!("{count} stored records were skipped")).into())
                }
            };
            let _ = listener.call2(&JsValue::UNDEFINED, &kind.into(), &detail);
        }))
    }

    #[wasm_bindgen(unchecked_return_type = "Promise<Loaded>")]
    pub fn load(&self) -> Promise {
        let store = self.0.clone();
        future_to_promise(async move { Ok(Loaded(store.load().await.map_err(Failure::from)?).into()) })
    }

    #[wasm_bindgen(unchecked_return_type = "Promise<void>")]
    pub fn flush(&self) -> Promise {
        promise(self.0.flush())
    }

    #[wasm_bindgen(unchecked_return_type = "Promise<void>")]
    pub fn close(&self) -> Promise {
        promise(self.0.close())
    }

    #[wasm_bindgen(unchecked_return_type = "Promise<void>")]
    pub fn delete(name: String) -> Promise {
        promise(async move { Store::delete(&name).await })
    }
}

fn promise(work: impl Future<Output = Result<(), StoreError>> + 'static) -> Promise {
    future_to_promise(async move {
        work.await.map_err(Failure::from)?;
        Ok(JsValue::UNDEFINED)
    })
}
