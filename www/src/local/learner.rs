//! Learner profiles keep apart the courses of people who share a computer. They are no lock.
//!
//! A tab has one learner for its whole life. Switching reloads it, so nothing of the last one lingers.

use std::sync::OnceLock;

use crate::prelude::*;

/// The profile that exists before anyone has made one.
const FIRST: &str = "first";
/// Holds the ids of the learners who were deleted while others stayed, so that no open tab brings one back.
const DEPARTED: &str = "departed/";

/// Who is using this tab, if that is known.
fn chosen() -> Option<&'static str> {
    static CHOSEN: OnceLock<Option<String>> = OnceLock::new();
    let choose = || {
        let all = untrack(all);
        let id = local::tab_get("learner").filter(|id| all.contains(id));
        id.or_else(|| (!untrack(is_shared)).then(|| all[0].clone()))
            .inspect(|id| local::tab_set("learner", id))
    };
    CHOSEN.get_or_init(choose).as_deref()
}

/// Tracked, since the learner may be deleted in any tab.
pub fn is_chosen() -> bool {
    chosen().is_some_and(|id| !has_departed(id))
}

/// Whether more than one person has used this browser. Nobody is then taken for granted. Tracked.
pub fn is_shared() -> bool {
    all().len() > 1 || !local::list(DEPARTED).is_empty()
}

fn has_departed(id: &str) -> bool {
    local::device_get::<bool>(&format!("{DEPARTED}{id}")).is_some()
}

/// Closes the present learner's pages in every tab, if anyone else has a profile here.
pub fn depart() {
    if untrack(all).len() > 1 {
        local::device_set(&format!("{DEPARTED}{}", id()), Some(&true));
    } else {
        local::clear(DEPARTED);
    }
}

pub fn id() -> &'static str {
    chosen().unwrap_or(FIRST)
}

/// Where the present learner keeps the local value called `key`.
pub fn key(key: &str) -> String {
    format!("learner/{}/{key}", id())
}

pub fn all() -> Vec<String> {
    let mut ids = local::list("learners/");
    if ids.is_empty() {
        ids.push(FIRST.into());
    }
    ids
}

pub fn given_name(id: &str) -> Option<String> {
    local::device_get::<String>(&format!("learners/{id}")).filter(|name| !name.is_empty())
}

pub fn rename(id: &str, name: &str) {
    local::device_set(&format!("learners/{id}"), Some(&name));
}

/// Lists a learner, if they are not listed yet.
pub fn enrol(id: &str) {
    if untrack(|| local::device_get::<String>(&format!("learners/{id}")).is_none() && !has_departed(id)) {
        rename(id, "");
    }
}

pub fn switch(id: &str) {
    local::tab_set("learner", id);
    browser::reload();
}
