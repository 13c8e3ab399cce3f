//! What the teacher has typed and not yet sent. It stays in this browser, so leaving a page loses nothing.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::board::BOARD;
use crate::local::learner;
use crate::prelude::*;

/// A draft for the class on screen. Tracked.
pub fn get<T: DeserializeOwned>(name: &str) -> Option<T> {
    local::get(&key(name))
}

pub fn set<T: Serialize>(name: &str, draft: Option<&T>) {
    local::set(&key(name), draft);
}

pub fn discard(name: &str) {
    set::<()>(name, None);
}

/// They may hold answers, and so go with the class.
pub fn discard_all(class: &str) {
    local::clear(&learner::key(&folder(class)));
}

fn key(name: &str) -> String {
    BOARD.with_untracked(|board| folder(board.id()) + name)
}

fn folder(class: &str) -> String {
    format!("teaching-drafts/{class}/")
}
