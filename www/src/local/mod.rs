//! Small values that stay in this browser: choices, drafts and credentials.
//!
//! Each is JSON under a key of its own, so two tabs never overwrite each other's. Reads are tracked and
//! follow other tabs. Where the browser refuses `localStorage`, values last as long as the page.

use std::cell::RefCell;
use std::collections::HashMap;

use gloo::events::EventListener;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsCast;
use web_sys::{Storage, StorageEvent};

use crate::prelude::*;

pub mod learner;

/// The number is the version of this layout.
const ROOT: &str = "wengu.1/";

thread_local! {
    /// Readers, by the key or prefix that they asked for.
    static READERS: RefCell<HashMap<String, ArcTrigger>> = {
        EventListener::new(&window(), "storage", |event| {
            let key = event.unchecked_ref::<StorageEvent>().key().unwrap_or_default();
            key.strip_prefix(ROOT).map(notify);
        })
        .forget();
        RefCell::default()
    };
    static REFUSED: RefCell<HashMap<String, String>> = RefCell::default();
}

/// A value of the present learner's.
pub fn get<T: DeserializeOwned>(key: &str) -> Option<T> {
    device_get(&learner::key(key))
}

pub fn set<T: Serialize>(key: &str, value: Option<&T>) {
    device_set(&learner::key(key), value);
}

/// A value shared by everyone who uses this browser.
pub fn device_get<T: DeserializeOwned>(key: &str) -> Option<T> {
    serde_json::from_str(&read(key)?).ok()
}

pub fn device_set<T: Serialize>(key: &str, value: Option<&T>) {
    write(key, value.and_then(|value| serde_json::to_string(value).ok()));
}

/// A value that survives a reload of this tab, and that other tabs do not see.
pub(crate) fn tab_get(key: &str) -> Option<String> {
    window().session_storage().ok()??.get_item(&format!("{ROOT}{key}")).ok()?
}

pub(crate) fn tab_set(key: &str, value: &str) {
    if let Ok(Some(storage)) = window().session_storage() {
        _ = storage.set_item(&format!("{ROOT}{key}"), value);
    }
}

/// The rest of each key that begins with `folder`, which ends in a slash. Sorted and tracked.
pub(crate) fn list(folder: &str) -> Vec<String> {
    track(folder);
    let mut keys: Vec<String> = REFUSED.with_borrow(|values| values.keys().cloned().collect());
    if let Some(storage) = storage() {
        let stored = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
        keys.extend(stored.filter_map(|key| Some(key.strip_prefix(ROOT)?.to_owned())));
    }
    keys = keys.iter().filter_map(|key| Some(key.strip_prefix(folder)?.to_owned())).collect();
    keys.sort();
    keys.dedup();
    keys
}

pub(crate) fn clear(folder: &str) {
    for rest in untrack(|| list(folder)) {
        write(&format!("{folder}{rest}"), None);
    }
}

fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

fn read(key: &str) -> Option<String> {
    track(key);
    REFUSED
        .with_borrow(|values| values.get(key).cloned())
        .or_else(|| storage()?.get_item(&format!("{ROOT}{key}")).ok()?)
}

fn write(key: &str, value: Option<String>) {
    if untrack(|| read(key)) == value {
        return;
    }
    let name = format!("{ROOT}{key}");
    REFUSED.with_borrow_mut(|refused| {
        refused.remove(key);
        match value {
            Some(value) if storage().is_none_or(|storage| storage.set_item(&name, &value).is_err()) => {
                refused.insert(key.to_owned(), value);
            }
            Some(_) => {}
            None => _ = storage().map(|storage| storage.remove_item(&name)),
        }
    });
    notify(key);
}

fn track(key: &str) {
    READERS.with_borrow_mut(|readers| readers.entry(key.to_owned()).or_default().clone()).track();
}

fn notify(key: &str) {
    let folders = key.match_indices('/').map(|(at, _)| &key[..=at]);
    for asked in folders.chain([key]) {
        if let Some(reader) = READERS.with_borrow(|readers| readers.get(asked).cloned()) {
            reader.notify();
        }
    }
}
