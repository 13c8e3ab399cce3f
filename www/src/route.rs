//! Routes live in the address's fragment, which never reaches a server: join, pairing and recovery links
//! carry secrets there.

use std::sync::OnceLock;

use gloo::events::EventListener;
use wasm_bindgen::JsValue;

use crate::prelude::*;

static PATH: Global<String> = Global::new(|| {
    EventListener::new(&window(), "hashchange", |_| travel()).forget();
    ArcRwSignal::new(read())
});

static BEFORE_TRAVEL: OnceLock<fn()> = OnceLock::new();

/// Names what is to be called when the reader leaves a page by a link or by the browser's buttons.
pub fn before_travel(tidy: fn()) {
    BEFORE_TRAVEL.get_or_init(|| tidy);
}

/// What follows `#/`. Tracked.
pub fn path() -> String {
    PATH.get()
}

pub fn go(path: &str) {
    _ = window().location().set_hash(&format!("/{path}"));
    follow();
}

/// Like [`go`], but leaves the present address out of the browser's history.
pub fn replace(path: &str) {
    if let Ok(history) = window().history() {
        _ = history.replace_state_with_url(&JsValue::NULL, "", Some(&format!("#/{path}")));
    }
    follow();
}

/// The first step of a path, and the rest.
pub fn split(path: &str) -> (&str, &str) {
    path.split_once('/').unwrap_or((path, ""))
}

fn travel() {
    if let Some(tidy) = BEFORE_TRAVEL.get().filter(|_| PATH.get_untracked() != read()) {
        tidy();
    }
    follow();
}

fn follow() {
    let path = read();
    if PATH.with_untracked(|known| *known != path) {
        PATH.set(path);
    }
}

fn read() -> String {
    window().location().hash().unwrap_or_default().trim_start_matches(['#', '/']).to_owned()
}
