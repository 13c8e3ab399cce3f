//! A course: one engine memory, joined to its database and to the views that show it.
//!
//! The engine answers at once and the write follows, so a failing disk never stops the chat. What has not
//! been written is kept, shown as not saved, and tried again.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use wengu::web::Store;
use wengu::{Action, Change, Memory, Status, Unit, UnitKind};

use crate::prelude::*;

pub(crate) mod catalog;
mod saving;

pub(crate) use saving::Trouble;

const TITLE: &str = "wengu.title";

/// A handle on an open course. A course stays open for as long as the page, so any task may hold one.
#[derive(Clone, Copy)]
pub struct Course(StoredValue<&'static Open, LocalStorage>);

type Listener = Rc<dyn Fn(&Change)>;

struct Open {
    id: String,
    memory: RefCell<Memory>,
    store: Store,
    revision: ArcRwSignal<u32>,
    /// Several views want all the units after every change.
    units: RefCell<Option<Rc<[Unit]>>>,
    listeners: RefCell<Vec<Listener>>,
    is_loaded: Cell<bool>,
    is_deleted: Cell<bool>,
    is_retrying: Cell<bool>,
    writes_pending: ArcRwSignal<u32>,
    trouble: ArcRwSignal<Option<Trouble>>,
}

impl Course {
    /// The course on screen. Tracked.
    pub fn current() -> Option<Course> {
        catalog::current()
    }

    /// Starts an empty course and makes it the current one.
    pub async fn create() -> Course {
        catalog::enter(&browser::fresh_name()).await
    }

    /// The current course if nothing is in it yet, or else a new one.
    pub async fn for_newcomer() -> Course {
        let course = catalog::resume().await;
        let is_empty = course.is_loaded() && course.peek(|memory| memory.records().next().is_none());
        if is_empty { course } else { Course::create().await }
    }

    /// Makes current the course, if any, whose local value `key` is one that `is_wanted` accepts.
    pub async fn enter_where<T: DeserializeOwned>(
        key: &str,
        is_wanted: impl Fn(T) -> bool,
    ) -> Option<Course> {
        Some(catalog::enter(Self::ids_where(key, is_wanted).first()?).await)
    }

    pub fn ids_where<T: DeserializeOwned>(key: &str, is_wanted: impl Fn(T) -> bool) -> Vec<String> {
        let has_it = |id: &String| local::get(&local_key(id, key)).is_some_and(&is_wanted);
        untrack(|| catalog::list().into_iter().map(|entry| entry.id).filter(has_it).collect())
    }

    pub fn id(self) -> String {
        self.open().id.clone()
    }

    /// Tracked.
    pub fn title(self) -> String {
        catalog::title_or_default(self.given_title())
    }

    pub fn rename(self, title: &str) {
        self.act(Action::Set { key: TITLE.into(), value: title.trim().into() });
    }

    fn given_title(self) -> String {
        self.read(|memory| memory.setting(TITLE).map(str::to_owned)).unwrap_or_else(|| {
            let units = self.units();
            let is_course = |unit: &&Unit| {
                unit.kind == UnitKind::UserContext
                    && unit.status == Status::Active
                    && unit.subject == "course"
            };
            units.iter().find(is_course).map(|unit| unit.summary.clone()).unwrap_or_default()
        })
    }

    /// Counts the changes so far. Tracked.
    pub fn revision(self) -> u32 {
        self.open().revision.get()
    }

    /// Looks at the memory, and has the calling view drawn again when it changes.
    pub fn read<T>(self, look: impl FnOnce(&Memory) -> T) -> T {
        self.revision();
        self.peek(look)
    }

    pub fn peek<T>(self, look: impl FnOnce(&Memory) -> T) -> T {
        look(&self.open().memory.borrow())
    }

    /// Tracked.
    pub fn units(self) -> Rc<[Unit]> {
        self.read(|memory| {
            self.open().units.borrow_mut().get_or_insert_with(|| memory.units().into()).clone()
        })
    }

    /// Changes the memory, starts storing the result, and tells views and listeners.
    pub fn apply(self, edit: impl FnOnce(&mut Memory) -> wengu::Result<Change>) -> wengu::Result<Change> {
        let change = self.apply_unseen(edit)?;
        self.announce(&change);
        Ok(change)
    }

    /// Stores a change that no view needs yet: a reply that is still arriving.
    pub(crate) fn apply_unseen(
        self,
        edit: impl FnOnce(&mut Memory) -> wengu::Result<Change>,
    ) -> wengu::Result<Change> {
        let change = edit(&mut self.open().memory.borrow_mut())?;
        self.store(&change);
        Ok(change)
    }

    /// Does what the student asked for, or tells them why not.
    pub fn act(self, action: Action) -> Option<Change> {
        ui::or_alert(self.apply(|memory| memory.act(action, browser::now())))
    }

    /// Waits for the writes so far, and says whether they all reached the disk.
    pub async fn saved(self) -> bool {
        self.settle(self.open().store.flush().await)
    }

    /// Calls `listener` after every change, whether made here or in another tab.
    pub fn on_change(self, listener: impl Fn(&Change) + 'static) {
        self.open().listeners.borrow_mut().push(Rc::new(listener));
    }

    /// A value of this course's that stays on this device. Tracked.
    pub fn local<T: DeserializeOwned>(self, key: &str) -> Option<T> {
        local::get(&local_key(&self.open().id, key))
    }

    pub fn set_local<T: Serialize>(self, key: &str, value: Option<&T>) {
        if !self.is_deleted() {
            local::set(&local_key(&self.open().id, key), value);
        }
    }

    /// Until its database has been read, a course looks emptier than it is.
    pub fn is_loaded(self) -> bool {
        self.open().is_loaded.get()
    }

    /// Background work for a deleted course should end.
    pub fn is_deleted(self) -> bool {
        self.open().is_deleted.get()
    }

    fn announce(self, change: &Change) {
        if change.records.is_empty() {
            return;
        }
        let open = self.open();
        open.units.take();
        open.revision.update(|revision| *revision += 1);
        let listeners = open.listeners.borrow().clone();
        untrack(|| listeners.iter().for_each(|listener| listener(change)));
    }

    fn open(self) -> &'static Open {
        self.0.get_value()
    }

    fn new(id: &str, database: &str) -> Course {
        let key = id.to_owned();
        let store = Store::new(database, move |notice| _ = catalog::opened(&key).map(|it| it.heed(notice)));
        let open = Box::leak(Box::new(Open {
            id: id.into(),
            memory: RefCell::new(blank_memory()),
            store,
            revision: ArcRwSignal::default(),
            units: RefCell::default(),
            listeners: RefCell::default(),
            is_loaded: Cell::new(false),
            is_deleted: Cell::new(false),
            is_retrying: Cell::new(false),
            writes_pending: ArcRwSignal::default(),
            trouble: ArcRwSignal::default(),
        }));
        Course(lasting(|| StoredValue::new_local(&*open)))
    }
}

impl PartialEq for Course {
    fn eq(&self, other: &Course) -> bool {
        std::ptr::eq(self.open(), other.open())
    }
}

fn local_key(course: &str, key: &str) -> String {
    format!("course/{course}/{key}")
}

pub(crate) fn blank_memory() -> Memory {
    Memory::new(wengu::web::random_seed(), wengu::Caps::default())
}
