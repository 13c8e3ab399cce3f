//! The exports through which an engine's changes reach IndexedDB, or a store written in JavaScript.
//!
//! Such a store has nowhere to put a version, so each of its values is an export of one record.

use js_sys::{Array, Function, Promise};
use rustc_hash::FxHashSet;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use super::{Engine, Failure, Reply, to_js};
use crate::record::{read_export, write_export};
use crate::web::{Notice, Store, StoreError};
use crate::{Change, Error, Id, Record};

pub enum Storage {
    Nowhere,
    IndexedDb(Store),
    /// The records that JavaScript has yet to store.
    Custom(FxHashSet<Id>),
}

impl Storage {
    pub fn queue(&mut self, change: &Change) {
        match self {
            Self::Nowhere => {}
            Self::IndexedDb(store) => _ = store.save(change),
            Self::Custom(unsaved) => unsaved.extend(change.records.iter().map(|record| record.id().clone())),
        }
    }
}

#[wasm_bindgen]
impl Engine {
    /// Takes in what a database holds, and stores there from now on.
    pub fn attach(&mut self, database: &Database, loaded: Records) -> Reply<()> {
        let change = self.memory.merge(loaded.0)?;
        database.0.settle(&change);
        database.0.replace_units(&change.units);
        self.storage = Storage::IndexedDb(database.0.clone());
        Ok(())
    }

    #[wasm_bindgen(js_name = saveAll)]
    pub fn save_all(&self, database: &Database) {
        database.0.save_all(&self.memory);
    }

    pub fn merge(&mut self, records: Records) -> Reply {
        let change = self.memory.merge(records.0)?;
        Ok(self.commit(change))
    }

    /// Takes in what a custom store holds, and notes from now on what it lacks.
    pub fn restore(&mut self, stored: Vec<String>) -> Reply<()> {
        let _already_stored = self.memory.merge(read(stored)?)?;
        self.mark_saved();
        Ok(())
    }

    /// The records that have changed since `markSaved`, for a custom store.
    #[wasm_bindgen(unchecked_return_type = "{ id: string, data: string }[]")]
    pub fn unsaved(&self) -> JsValue {
        #[derive(Serialize)]
        struct Stored<'a> {
            id: &'a Id,
            data: String,
        }
        let Storage::Custom(ids) = &self.storage else { return Array::new().into() };
        let records = ids.iter().filter_map(|id| self.memory.record(id));
        to_js(
            &records
                .map(|record| Stored { id: record.id(), data: write_export(&[record]) })
                .collect::<Vec<_>>(),
        )
    }

    #[wasm_bindgen(js_name = markSaved)]
    pub fn mark_saved(&mut self) {
        self.storage = Storage::Custom(FxHashSet::default());
    }
}

#[wasm_bindgen(js_name = mergeRecords)]
pub fn merge_records(existing: String, data: String) -> Reply {
    let merged = read(vec![data, existing])?.into_iter().reduce(|mut record, copy| {
        record.merge(copy);
        record
    });
    Ok(write_export(&merged.iter().collect::<Vec<_>>()))
}

fn read(stored: Vec<String>) -> Reply<Vec<Record>> {
    let mut records = Vec::with_capacity(stored.len());
    for value in stored {
        records.extend(read_export(&value)?);
    }
    Ok(records)
}

/// A [`Store`], with promises in place of futures.
#[wasm_bindgen]
pub struct Database(Store);

/// A database's records on their way to an engine, without a detour through JavaScript.
#[wasm_bindgen]
pub struct Records(Vec<Record>);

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

    #[wasm_bindgen(unchecked_return_type = "Promise<Records>")]
    pub fn load(&self) -> Promise {
        let store = self.0.clone();
        future_to_promise(async move { Ok(Records(store.load().await.map_err(Failure::from)?).into()) })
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
