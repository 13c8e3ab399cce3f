//! Learner profiles keep apart the courses of people who share a computer. They are no lock.
//!
//! A tab has one learner for its whole life. Switching reloads it, so nothing of the last one lingers.

use std::sync::OnceLock;

use crate::course::catalog;
use crate::prelude::*;

/// The profile that exists before anyone has made one.
const FIRST: &str = "first";

#[derive(Clone)]
pub struct Learner {
    pub id: String,
    pub name: String,
}

/// Who is using this tab, if that is known.
fn chosen() -> Option<&'static str> {
    static CHOSEN: OnceLock<Option<String>> = OnceLock::new();
    let choose = || {
        let all = untrack(all);
        let id = local::tab_get("learner").filter(|id| all.iter().any(|learner| learner.id == *id));
        id.or_else(|| (all.len() == 1).then(|| all[0].id.clone())).inspect(|id| local::tab_set("learner", id))
    };
    CHOSEN.get_or_init(choose).as_deref()
}

pub fn is_chosen() -> bool {
    chosen().is_some()
}

pub fn id() -> &'static str {
    chosen().unwrap_or(FIRST)
}

/// Where the present learner keeps the local value called `key`.
pub fn key(key: &str) -> String {
    format!("learner/{}/{key}", id())
}

pub fn all() -> Vec<Learner> {
    let mut ids = local::list("learners/");
    if ids.is_empty() {
        ids.push(FIRST.into());
    }
    ids.into_iter().map(|id| Learner { name: name(&id), id }).collect()
}

pub fn name(id: &str) -> String {
    given_name(id).unwrap_or_else(|| t!("First learner", "默认学习者").into())
}

pub fn given_name(id: &str) -> Option<String> {
    local::device_get::<String>(&format!("learners/{id}")).filter(|name| !name.is_empty())
}

pub fn rename(id: &str, name: &str) {
    local::device_set(&format!("learners/{id}"), Some(&name));
}

/// Lists a learner, if they are not listed yet.
pub fn enrol(id: &str) {
    if untrack(|| local::device_get::<String>(&format!("learners/{id}"))).is_none() {
        rename(id, "");
    }
}

pub fn switch(id: &str) {
    local::tab_set("learner", id);
    browser::reload();
}

pub async fn add() {
    let question = ui::Question::line(t!("Add a learner", "添加学习者"), t!("Name", "名字"), "");
    if let Some(name) = question.ask().await {
        let new = browser::fresh_name();
        enrol(id());
        rename(&new, name.trim());
        route::replace("");
        switch(&new);
    }
}

/// Deletes the present learner with all their courses.
pub async fn delete() -> Result<(), String> {
    let mut outcome = Ok(());
    for course in untrack(catalog::list) {
        outcome = outcome.and(catalog::delete(&course.id).await);
    }
    // Credentials and drafts go even if a database would not.
    local::clear(&key(""));
    relay::set_access_key(None);
    local::device_set::<()>(&format!("learners/{}", id()), None);
    outcome
}

/// The page that a new tab opens on when several people use this browser.
pub fn chooser() -> AnyView {
    let choices = all().into_iter().map(|it| ui::button(&it.name, "choice", move || switch(&it.id)));
    view! {
        {ui::masthead(ui::nothing())}
        <main class="page guide">
            <h1>{t!("Who is studying?", "谁在学习？")}</h1>
            <div class="stack">
                {choices.collect::<Vec<_>>()}
                {ui::button(t!("Add a learner", "添加学习者"), "quiet", || spawn_local(add()))}
            </div>
        </main>
    }
    .into_any()
}
