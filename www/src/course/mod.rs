//! A course, as the page knows it: a handle on the [`worker`] that keeps its memory and its database.
//!
//! Views [`watch`](Course::watch) it and [`run`](Course::run) commands on it, so no size of course holds up the page.

use std::any::Any;
use std::cell::{Cell, RefCell};

use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsValue;
use wengu::{Action, Document};
use wengu_course::calls::{Command, View, parse};
use wengu_course::messages::Task;
use wengu_course::views::chat::Chat;
use wengu_course::views::overview::Overview;

use crate::prelude::*;

pub(crate) mod catalog;
pub(crate) mod persistence;
pub(crate) mod pictures;
mod saving;
pub(crate) mod seat;
mod worker;

pub(crate) use saving::explain_trouble;
pub(crate) use worker::Worker;

/// The local value that names the turns to show first when the course is next opened.
const LAST_TURNS: &str = "last-turns";

/// A handle on an open course. It lasts as long as the page, so any task may hold one.
#[derive(Clone, Copy)]
pub struct Course(StoredValue<&'static Open, LocalStorage>);

struct Open {
    id: String,
    worker: Worker,
    overview: Memo<Option<Overview>>,
    revision: Memo<Option<u32>>,
    documents: Memo<Vec<Document>>,
    is_loaded: Memo<bool>,
    glimpse: RwSignal<Option<Chat>>,
    on_leaving: RefCell<Vec<Box<dyn FnOnce()>>>,
    /// What the features keep for this course, one value of each type.
    states: RefCell<Vec<Box<dyn Any>>>,
    is_answering: RwSignal<bool>,
    is_deleted: Cell<bool>,
}

impl Course {
    /// The course on screen. Tracked.
    pub fn current() -> Option<Course> {
        catalog::current()
    }

    /// The current course if nothing is in it yet, or else a new one.
    pub async fn for_newcomer() -> Course {
        let course = catalog::resume().await;
        let has_records = course.look(calls::overview()).await.has_records;
        if has_records || !untrack(|| course.is_loaded()) { catalog::create() } else { course }
    }

    /// Makes current the course, if any, whose local value `key` is one that `is_wanted` accepts.
    pub fn enter_where<T: DeserializeOwned>(key: &str, is_wanted: impl Fn(T) -> bool) -> Option<Course> {
        Some(catalog::enter(catalog::open(Self::ids_where(key, is_wanted).first()?)))
    }

    pub fn ids_where<T: DeserializeOwned>(key: &str, is_wanted: impl Fn(T) -> bool) -> Vec<String> {
        let has_it = |id: &String| local::get(&local_key(id, key)).is_some_and(&is_wanted);
        untrack(|| catalog::list().into_iter().map(|entry| entry.id).filter(has_it).collect())
    }

    /// A local value of a course that may not be open. Tracked.
    pub fn local_of<T: DeserializeOwned>(id: &str, key: &str) -> Option<T> {
        local::get(&local_key(id, key))
    }

    /// Whether the learner has talked in any course, or joined a class.
    pub fn is_any_in_use() -> bool {
        !Self::ids_where(LAST_TURNS, |turns: Vec<wengu::Id>| !turns.is_empty()).is_empty()
            || !Self::ids_where(seat::TOKEN, |_: String| true).is_empty()
    }

    pub fn id(self) -> String {
        self.open().id.clone()
    }

    /// Tracked.
    pub fn title(self) -> String {
        catalog::title(&self.open().id)
    }

    /// Nothing until the course has been read. Tracked.
    pub fn overview<T>(self, look: impl FnOnce(&Overview) -> T) -> Option<T> {
        self.open().overview.read().as_ref().map(look)
    }

    /// Counts the changes so far, whether made here or in another tab. Tracked.
    pub fn revision(self) -> Option<u32> {
        self.open().revision.get()
    }

    /// Tracked.
    pub fn documents(self) -> Vec<Document> {
        self.open().documents.get()
    }

    /// The last turns, which come before the rest has been read. Tracked.
    pub fn glimpse(self) -> Option<Chat> {
        self.open().glimpse.get()
    }

    /// Whether it had turns when it was last open.
    pub fn had_turns(self) -> bool {
        untrack(|| self.local::<Vec<wengu::Id>>(LAST_TURNS)).is_some_and(|turns| !turns.is_empty())
    }

    /// A view, from its first answer on. It follows the course, and whatever `view` reads.
    pub fn watch<T>(self, view: impl Fn() -> View<T> + 'static) -> Memo<Option<T>>
    where
        T: DeserializeOwned + Send + Sync + 'static,
    {
        watch(&self.open().worker, view)
    }

    /// A view, once.
    pub fn look<T: DeserializeOwned>(self, view: View<T>) -> impl Future<Output = T> + use<T> {
        let answer = self.look_unread(view);
        async move { worker::read(answer.await) }
    }

    /// The same as JSON, for a view that is too large to read on the page's thread.
    pub fn look_unread<T>(self, view: View<T>) -> impl Future<Output = JsValue> + use<T> {
        self.open().worker.ask(Task::Look(view.0.name), &view.0.arguments)
    }

    /// Runs a command, awaited or not. By the time of its answer, every view shows what it did.
    pub fn run<T: DeserializeOwned>(self, command: Command<T>) -> impl Future<Output = T> + use<T> {
        let answer = self.run_unread(command);
        async move { worker::read(answer.await) }
    }

    pub fn run_unread<T>(self, command: Command<T>) -> impl Future<Output = JsValue> + use<T> {
        self.open().worker.ask(Task::Run(command.0.name), &command.0.arguments)
    }

    /// Runs a command that has nothing to say.
    pub fn tell(self, command: Command<()>) {
        drop(self.run_unread(command));
    }

    /// A list that grows by `step` on request. `view` is given how many items are wanted.
    pub fn list<T>(self, step: usize, view: impl Fn(usize) -> View<Vec<T>> + 'static) -> ui::List<T>
    where
        T: Clone + DeserializeOwned + Send + Sync + 'static,
    {
        let paging = ui::Paging::new(step);
        paging.of(self.watch(move || view(paging.wanted())).into())
    }

    /// Does what the student asked for, or tells them why not.
    pub fn request(self, command: Command<wengu_course::Result<()>>) {
        let answer = self.run(command);
        spawn_local(async move { _ = ui::or_alert(answer.await) });
    }

    pub fn act(self, action: Action) {
        self.request(calls::act(action));
    }

    /// Starts the worker of a new course, which waits until the student does something.
    pub fn wake(self) {
        self.open().worker.wake();
    }

    /// Calls `listener` when the course is deleted, here or in another tab.
    pub fn on_leaving(self, listener: impl FnOnce() + 'static) {
        self.open().on_leaving.borrow_mut().push(Box::new(listener));
    }

    /// A feature's own state for this course, which is made on first use and outlasts any view.
    pub fn state<T: Clone + Default + 'static>(self) -> T {
        let states = &self.open().states;
        let known = states.borrow().iter().find_map(|state| state.downcast_ref().cloned());
        known.unwrap_or_else(|| {
            let state = lasting(T::default);
            states.borrow_mut().push(Box::new(state.clone()));
            state
        })
    }

    /// Whether a reply is awaited or arriving, which background work gives way to. Tracked.
    pub fn is_answering(self) -> bool {
        self.open().is_answering.get()
    }

    pub fn set_answering(self, is_answering: bool) {
        self.open().is_answering.set(is_answering);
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

    /// Until its database has been read, a course looks emptier than it is. Tracked.
    pub fn is_loaded(self) -> bool {
        self.open().is_loaded.get()
    }

    /// Background work for a deleted course should end.
    pub fn is_deleted(self) -> bool {
        self.open().is_deleted.get()
    }

    fn open(self) -> &'static Open {
        self.0.get_value()
    }

    /// One that `is_new` is known to be empty before its worker has said so.
    fn new(id: &str, database: String, is_new: bool) -> Course {
        let key = id.to_owned();
        let worker = Worker::new(move |news| _ = catalog::opened(&key).map(|course| course.take_news(news)));
        let last_turns = untrack(|| local::get(&local_key(id, LAST_TURNS))).unwrap_or_default();
        worker.tell(Task::Open { database, last_turns });
        lasting(|| {
            let (told, line) = (watch(&worker, calls::overview), StoredValue::new_local(worker.clone()));
            let overview = Memo::new_with_compare(
                move |_| told.get().or_else(|| is_new.then(Overview::default)),
                |_, _| true,
            );
            let open: &Open = Box::leak(Box::new(Open {
                id: id.into(),
                worker,
                overview,
                revision: Memo::new(move |_| told.read().as_ref().map(|it| it.revision)),
                documents: Memo::new(move |_| {
                    told.read().iter().flat_map(|it| it.documents.clone()).collect()
                }),
                is_loaded: Memo::new(move |_| line.read_value().storage().is_loaded),
                glimpse: RwSignal::default(),
                on_leaving: RefCell::default(),
                states: RefCell::default(),
                is_answering: RwSignal::default(),
                is_deleted: Cell::new(false),
            }));
            Course(StoredValue::new_local(open))
        })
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

fn watch<T>(worker: &Worker, view: impl Fn() -> View<T> + 'static) -> Memo<Option<T>>
where
    T: DeserializeOwned + Send + Sync + 'static,
{
    let json = worker.watch(Box::new(move || view().0));
    // The worker sends a view only when it has changed.
    Memo::new_with_compare(move |_| json.read().as_deref().map(parse), |_, _| true)
}
