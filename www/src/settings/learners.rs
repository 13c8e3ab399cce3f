//! Choosing, adding and deleting the people who share this computer.

use super::delete;
use crate::course::catalog;
use crate::local::learner;
use crate::prelude::*;

pub fn name(id: &str) -> String {
    learner::given_name(id).unwrap_or_else(|| t!("First learner", "默认学习者").into())
}

/// The new learner goes on at `path`.
pub async fn add(path: String) {
    let question = ui::Question::line(t!("Add a learner", "添加学习者"), t!("Name", "名字"), "");
    if let Some(name) = question.ask().await {
        let new = browser::fresh_name();
        if untrack(learner::is_chosen) {
            learner::enrol(learner::id());
        }
        learner::rename(&new, name.trim());
        route::replace(&path);
        learner::switch(&new);
    }
}

/// Deletes the present learner with all their courses.
pub async fn delete() -> Result<(), String> {
    let (courses, mut outcome) = (untrack(catalog::list), Ok(()));
    learner::depart();
    local::device_set::<()>(&format!("learners/{}", learner::id()), None);
    for course in courses {
        outcome = outcome.and(delete::remove(catalog::open(&course.id)).await);
    }
    // Credentials and drafts go even if a database would not.
    local::clear(&learner::key(""));
    relay::set_access_key(None);
    outcome
}

/// The page that a new tab opens on when several people use this browser.
pub fn chooser() -> AnyView {
    let choices =
        learner::all().into_iter().map(|id| ui::button(&name(&id), "choice", move || learner::switch(&id)));
    view! {
        {ui::masthead(ui::nothing())}
        <main class="page guide">
            <h1>{t!("Who is studying?", "谁在学习？")}</h1>
            <div class="stack">
                {choices.collect::<Vec<_>>()}
                {ui::button(t!("Add a learner", "添加学习者"), "quiet", || spawn_local(add(untrack(route::path))))}
            </div>
        </main>
    }
    .into_any()
}

/// For a page that a link opens, where whoever follows it may not be the last to have used this browser.
pub fn reminder() -> AnyView {
    if !learner::is_shared() && !Course::is_any_in_use() {
        return ui::nothing();
    }
    let who = tf!("This browser is in use as “{}”.", "这个浏览器当前的学习者是“{}”。", name(learner::id()));
    let another = || spawn_local(add(untrack(route::path)));
    ui::group(
        "banner",
        vec![ui::span("grow", &who), ui::button(t!("I am someone else", "我是另一个人"), "small", another)],
    )
}
