//! The learner's courses: which there are, which are open, and which is on screen.

use std::cell::RefCell;
use std::sync::OnceLock;

use js_sys::Array;

use super::pictures::Pictures;
use crate::local::learner;
use crate::prelude::*;

pub struct Entry {
    pub id: String,
    pub title: String,
}

static CURRENT: Global<Option<Course>> = global();
thread_local!(static OPEN: RefCell<Vec<Course>> = RefCell::default());

static EQUIP: OnceLock<fn(Course)> = OnceLock::new();

/// Names what is to be called for each course as it is opened, to start the features' background work.
pub fn equip_with(equip: fn(Course)) {
    EQUIP.get_or_init(|| equip);
}

pub fn current() -> Option<Course> {
    CURRENT.get()
}

/// Oldest first. Tracked.
pub fn list() -> Vec<Entry> {
    local::list(&learner::key("courses/")).into_iter().map(|id| Entry { title: title(&id), id }).collect()
}

/// Tracked.
pub(super) fn title(id: &str) -> String {
    let title = local::get::<String>(&format!("courses/{id}")).filter(|title| !title.is_empty());
    title.unwrap_or_else(|| t!("Untitled course", "未命名课程").into())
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
    id.map_or_else(create, |id| enter(open(&id)))
}

/// Starts an empty course and puts it on screen.
pub fn create() -> Course {
    enter(add(&browser::fresh_name(), true))
}

/// Puts a course on screen.
pub fn enter(course: Course) -> Course {
    local::tab_set("course", &course.id());
    local::set("last-course", Some(&course.id()));
    if CURRENT.get_untracked() != Some(course) {
        CURRENT.set(Some(course));
    }
    course
}

/// Whatever is asked of a course waits until it has been read.
pub fn open(id: &str) -> Course {
    let course = opened(id).unwrap_or_else(|| add(id, false));
    course.wake();
    course
}

pub(super) fn opened(id: &str) -> Option<Course> {
    OPEN.with_borrow(|open| open.iter().copied().find(|course| course.open().id == id))
}

/// Whether closing the page now would lose something.
pub fn has_unsaved_work() -> bool {
    let is_unsaved = |course: &Course| course.trouble().is_some() && course.revision() > Some(0);
    untrack(|| OPEN.with_borrow(|open| open.iter().any(is_unsaved)))
}

/// Deletes a course from this device.
pub async fn delete(course: Course) -> Result<(), String> {
    let deleted = course.delete_database().await;
    leave(course);
    if deleted.is_ok() {
        Pictures(course).delete().await;
        local::clear(&learner::key(&super::local_key(&course.id(), "")));
        local::set::<()>(&format!("courses/{}", course.id()), None);
    }
    deleted.map_err(|error| {
        t!(
            format!("The course could not be deleted: {error}"),
            "浏览器拒绝删除这门课，请关闭温故的其他标签页后重试。".into()
        )
    })
}

/// Lets go of a course that was deleted, here or in another tab.
pub(super) fn leave(course: Course) {
    course.open().is_deleted.set(true);
    for listener in course.open().on_leaving.take() {
        listener();
    }
    course.open().worker.close();
    OPEN.with_borrow_mut(|open| open.retain(|other| *other != course));
    if CURRENT.get_untracked() == Some(course) {
        local::set::<()>(&format!("courses/{}", course.id()), None);
        CURRENT.set(None);
    }
}

fn add(id: &str, is_new: bool) -> Course {
    let course = Course::new(id, format!("app/{}/{id}", learner::id()), is_new);
    enlist(learner::id(), id);
    OPEN.with_borrow_mut(|open| open.push(course));
    lasting(|| {
        course.keep_saving();
        Pictures(course).follow_forgetting();
        Effect::new(move || {
            if let Some(title) = course.overview(|it| it.title.clone())
                && course.is_loaded()
                && !course.is_deleted()
            {
                local::set(&format!("courses/{}", course.id()), Some(&title));
            }
        });
        if let Some(equip) = EQUIP.get() {
            equip(course);
        }
    });
    course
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
