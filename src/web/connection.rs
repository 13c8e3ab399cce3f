//! One open connection to a database, which steps aside when someone upgrades or deletes it.

use std::cell::Cell;
use std::rc::Rc;

use gloo::events::EventListener;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{IdbDatabase, IdbVersionChangeEvent};

use super::{Notice, idb, schema};

pub struct Connection {
    pub database: IdbDatabase,
    /// Whether opening it made the database.
    pub created: bool,
    _listeners: [EventListener; 2],
}

impl Connection {
    pub async fn open(name: &str, notify: impl Fn(Notice) + Clone + 'static) -> Result<Self, JsValue> {
        let request = idb::factory()?.open_with_u32(name, schema::VERSION)?;
        let created = Rc::new(Cell::new(false));
        let _on_upgrade = EventListener::once(&request, "upgradeneeded", {
            let (request, created) = (request.clone(), created.clone());
            move |event| {
                let from = event.unchecked_ref::<IdbVersionChangeEvent>().old_version() as u32;
                created.set(from == 0);
                let made = request.result().and_then(|it| schema::upgrade(it.unchecked_ref(), from));
                if let (Err(_), Some(upgrade)) = (made, request.transaction()) {
                    // The request then fails, and no half-made database is left.
                    let _ = upgrade.abort();
                }
            }
        });
        let _on_blocked = EventListener::once(&request, "blocked", {
            let notify = notify.clone();
            move |_| notify(Notice::Blocked)
        });

        let database: IdbDatabase = idb::result(&request).await?.unchecked_into();
        // The browser closes a connection itself when it evicts the database.
        let on_close = EventListener::once(&database, "close", {
            let notify = notify.clone();
            move |_| notify(Notice::Emptied)
        });
        let on_version_change = EventListener::once(&database, "versionchange", {
            let database = database.clone();
            move |event| {
                database.close();
                if event.unchecked_ref::<IdbVersionChangeEvent>().new_version().is_some() {
                    notify(Notice::Outdated);
                }
            }
        });
        Ok(Self { database, created: created.get(), _listeners: [on_version_change, on_close] })
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.database.close();
    }
}
