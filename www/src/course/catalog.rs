//! The learner's courses: which there are, which are open, and which is on screen.

use std::cell::RefCell;

use futures::FutureExt;
use futures::future::{LocalBoxFuture, Shared};
use js_sys::Array;
use wengu::web::Store;

use crate::prelude::*;
use crate::{assist, chat, classes, learner, sync};

pub struct Entry {
    pub id: String,
    pub title: String,
}

type Loading = Shared<LocalBoxFuture<'static, ()>>;

static CURRENT: Global<Option<Course>> = global();
thread_local!(static OPEN: RefCell<Vec<(Course, Loading)>> = RefCell::default());

pub fn current() -> Option<Course> {
    CURRENT.get()
}

/// Oldest first. Tracked.
pub fn list() -> Vec<Entry> {
    let title = |id: &str| title_or_default(local::get(&format!("courses/{id}")).unwrap_or_default());
    local::list(&learner::key("courses/")).into_iter().map(|id| Entry { title: title(&id), id }).collect()
}

pub(super) fn title_or_default(title: String) -> String {
    if title.is_empty() { t!("Untitled course", "未命名课程").into() } else { title }
}

/// Brings back the course that was last on screen, or starts the first.
pub async fn resume() -> Course {
    if CURRENT.get_untracked().is_none() {
        rediscover().await;
    }
    if let Some(course) = CURRENT.get_untracked() {
        return course;
    }
    let listed: Vec<String> = untrack(list).into_iter().map(|entry| entry.id).collect();
    let wanted = [local::tab_get("course"), untrack(|| local::get("last-course")), listed.last().cloned()];
    let id = wanted.into_iter().flatten().find(|id| listed.contains(id));
    enter(&id.unwrap_or_else(browser::fresh_name)).await
}

/// Opens a course and puts it on screen.
pub async fn enter(id: &str) -> Course {
    local::tab_set("course", id);
    local::set("last-course", Some(&id));
    let course = open(id).await;
    if CURRENT.get_untracked() != Some(course) {
        CURRENT.set(Some(course));
    }
    course
}

pub async fn open(id: &str) -> Course {
    let (course, loading) = find(id).unwrap_or_else(|| {
        let course = Course::new(id, &database(id));
        enlist(learner::id(), id);
        let loading = async move {
            course.load().await;
            attach(course);
        };
        let entry = (course, loading.boxed_local().shared());
        OPEN.with_borrow_mut(|open| open.push(entry.clone()));
        entry
    });
    loading.await;
    course
}

pub(super) fn opened(id: &str) -> Option<Course> {
    find(id).map(|(course, _)| course)
}

/// Whether closing the page now would lose something.
pub fn has_unsaved_work() -> bool {
    let is_unsaved = |course: Course| course.trouble().is_some() && course.revision() > 0;
    untrack(|| OPEN.with_borrow(|open| open.iter().any(|(course, _)| is_unsaved(*course))))
}

/// Deletes a course from this device.
pub async fn delete(id: &str) -> Result<(), String> {
    let course = open(id).await;
    sync::detach(course).await;
    _ = course.open().store.close().await;
    let deleted = Store::delete(&database(id)).await;
    if deleted.is_ok() {
        local::clear(&learner::key(&super::local_key(id, "")));
        local::set::<()>(&format!("courses/{id}"), None);
    }
    leave(course);
    deleted.map_err(|error| tf!("The course could not be deleted: {error}", "无法删除这门课：{error}"))
}

/// Lets go of a course that was deleted, here or in another tab.
pub(super) fn leave(course: Course) {
    course.open().is_deleted.set(true);
    chat::stop(course);
    OPEN.with_borrow_mut(|open| open.retain(|(other, _)| *other != course));
    if CURRENT.get_untracked() == Some(course) {
        local::set::<()>(&format!("courses/{}", course.id()), None);
        CURRENT.set(None);
    }
}

fn find(id: &str) -> Option<(Course, Loading)> {
    OPEN.with_borrow(|open| open.iter().find(|(course, _)| course.open().id == id).cloned())
}

fn database(id: &str) -> String {
    format!("app/{}/{id}", learner::id())
}

fn attach(course: Course) {
    let note_title = move || {
        if course.is_loaded() && !course.is_deleted() {
            local::set(&format!("courses/{}", course.id()), Some(&untrack(|| course.given_title())));
        }
    };
    note_title();
    course.on_change(move |_| note_title());
    lasting(|| {
        chat::attach(course);
        assist::attach(course);
        classes::attach(course);
        sync::attach(course);
    });
}

fn enlist(learner: &str, course: &str) {
    learner::enrol(learner);
    let key = format!("learner/{learner}/courses/{course}");
    if untrack(|| local::device_get::<String>(&key)).is_none() {
        local::device_set(&key, Some(&""));
    }
}

/// Lists any course whose database exists. Browsers write `localStorage` lazily, so a crash can lose a
/// course's entry while its turns are safe on disk.
async fn rediscover() {
    let factory = browser::property(&window(), "indexedDB");
    let Ok(databases) = browser::call(&factory, "databases", &[]).await else { return };
    for database in Array::from(&databases) {
        let name = browser::property(&database, "name").as_string().unwrap_or_default();
        if let Some((learner, course)) = name.strip_prefix("wengu:app/").and_then(|it| it.split_once('/')) {
            enlist(learner, course);
        }
    }
}
