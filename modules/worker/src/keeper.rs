//! Keeps a course, its database and the page in step, one event at a time.
//!
//! The engine answers at once and the write follows, so a failing disk never stops the chat. What has not been
//! written is kept, and goes out with the next write.

use futures::channel::mpsc::UnboundedSender;
use wasm_bindgen::JsValue;
use wengu::web::{Notice, Store, StoreError, Stored, random_seed};
use wengu::{Id, Record};
use wengu_course::calls::{self, Request, json};
use wengu_course::messages::{News, Order, Report, Storage, Task, Trouble};
use wengu_course::views::chat::glimpse;
use wengu_course::{OpenCourse, Watches};

use crate::browser::{self, Browser};

pub enum Event {
    /// With its arguments.
    Order(Order, String),
    Notice(Notice),
    Glimpsed(Vec<Record>),
    Loaded(Result<Stored, StoreError>),
    /// All up to a revision is written, or could not be. `asked_by` is the order that waits to hear.
    Written {
        revision: u32,
        outcome: Result<(), StoreError>,
        asked_by: Option<u32>,
    },
    Deleted {
        outcome: Result<(), StoreError>,
        asked_by: u32,
    },
}

pub struct Keeper {
    course: OpenCourse,
    watches: Watches,
    events: UnboundedSender<Event>,
    /// With its name. The teacher's pages use a course that has none.
    store: Option<(Store, String)>,
    /// The orders that came while the database was first being read.
    waiting: Option<Vec<Event>>,
    is_loaded: bool,
    writes: usize,
    trouble: Option<Trouble>,
    /// What the page has last heard of those three.
    told: Storage,
}

/// What an event has for the page, besides the views that it changed.
enum Outcome {
    Nothing,
    Answer(u32, String),
    News(News),
    /// This order is answered once everything is written.
    Saving(u32),
}

impl Keeper {
    pub fn new(browser: Browser, events: UnboundedSender<Event>) -> Self {
        Self {
            course: OpenCourse::new(random_seed(), Box::new(browser)),
            watches: Watches::default(),
            events,
            store: None,
            waiting: None,
            is_loaded: false,
            writes: 0,
            trouble: None,
            told: Storage::default(),
        }
    }

    pub fn take(&mut self, event: Event) {
        let outcome = match event {
            Event::Order(..) if let Some(waiting) = &mut self.waiting => return waiting.push(event),
            Event::Order(order, arguments) => self.obey(order, arguments),
            Event::Notice(notice) => self.follow(notice),
            Event::Glimpsed(records) => Outcome::News(News::Glimpse(glimpse(records))),
            Event::Loaded(stored) => {
                let outcome = self.restore(stored);
                self.conclude(outcome);
                return self.waiting.take().into_iter().flatten().for_each(|order| self.take(order));
            }
            Event::Written { revision, outcome, asked_by } => {
                self.writes -= 1;
                if outcome.is_ok() {
                    self.course.mark_saved(revision);
                }
                let answer = asked_by.map(|id| Outcome::Answer(id, json(&outcome.is_ok())));
                self.note_trouble(outcome);
                answer.unwrap_or(Outcome::Nothing)
            }
            Event::Deleted { outcome, asked_by } => {
                Outcome::Answer(asked_by, json(&outcome.err().map(|error| error.to_string())))
            }
        };
        self.conclude(outcome);
    }

    fn obey(&mut self, Order { id, now, task }: Order, arguments: String) -> Outcome {
        self.course.now = now;
        match task {
            Task::Look(name) => {
                return Outcome::Answer(id, calls::look(&self.course, &Request { name, arguments }));
            }
            Task::Run(name) => {
                return Outcome::Answer(id, calls::run(&mut self.course, &Request { name, arguments }));
            }
            Task::Watch(name) => self.watches.set(id, Request { name, arguments }),
            Task::Unwatch => self.watches.remove(id),
            Task::Open { database, last_turns } => self.open(database, last_turns),
            Task::Save => {
                if !self.is_loaded {
                    self.load(Vec::new());
                }
                return Outcome::Saving(id);
            }
            Task::Delete => self.delete(id),
        }
        Outcome::Nothing
    }

    fn open(&mut self, database: String, last_turns: Vec<Id>) {
        let events = self.events.clone();
        let store = Store::new(&database, move |notice| _ = events.unbounded_send(Event::Notice(notice)));
        self.store = Some((store, database));
        self.waiting = Some(Vec::new());
        self.load(last_turns);
    }

    fn load(&self, last_turns: Vec<Id>) {
        let (Some((store, _)), events) = (self.store.clone(), self.events.clone()) else { return };
        self.later(async move {
            if !last_turns.is_empty()
                && let Ok(records) = store.load_some(&last_turns).await
            {
                _ = events.unbounded_send(Event::Glimpsed(records));
            }
            Event::Loaded(store.load().await)
        });
    }

    fn restore(&mut self, stored: Result<Stored, StoreError>) -> Outcome {
        match (stored, &self.store) {
            (Ok(stored), Some((store, _))) if !self.is_loaded => {
                if let Err(refusal) = self.course.load(|memory| store.restore(memory, stored)) {
                    return Outcome::News(News::Refused(refusal));
                }
                self.is_loaded = true;
                // Trouble lasts until what was done meanwhile is known to be written.
                self.trouble.take_if(|trouble| *trouble == Trouble::Blocked);
                self.await_writes(None);
            }
            (Ok(_), _) => {}
            (Err(error), _) => self.note_trouble(Err(error)),
        }
        Outcome::Nothing
    }

    fn follow(&mut self, notice: Notice) -> Outcome {
        match notice {
            Notice::Records(records) => {
                if let Err(refusal) = self.course.merge(records) {
                    return Outcome::News(News::Refused(refusal));
                }
            }
            Notice::Emptied => {
                if let Some((store, _)) = &self.store {
                    store.save_all(self.course.memory());
                    self.await_writes(None);
                }
            }
            Notice::Deleted => return Outcome::News(News::Deleted),
            Notice::Unreadable(count) => return Outcome::News(News::Unreadable(count)),
            Notice::Blocked => self.trouble = Some(Trouble::Blocked),
            Notice::Outdated => self.trouble = Some(Trouble::Outdated),
        }
        Outcome::Nothing
    }

    fn delete(&mut self, asked_by: u32) {
        let Some((store, database)) = self.store.clone() else { return };
        self.later(async move {
            _ = store.close().await;
            Event::Deleted { outcome: Store::delete(&database).await, asked_by }
        });
    }

    /// Starts storing what has changed, and tells the page.
    fn conclude(&mut self, outcome: Outcome) {
        let changes = self.course.take_unsaved();
        if let Some((store, _)) = &self.store {
            changes.iter().for_each(|change| _ = store.save(change));
            if self.is_loaded {
                store.keep_snapshot(self.course.memory());
            }
        }
        match outcome {
            Outcome::Saving(asked_by) => self.await_writes(Some(asked_by)),
            _ if !changes.is_empty() => self.await_writes(None),
            _ => {}
        }
        self.report(outcome);
    }

    fn await_writes(&mut self, asked_by: Option<u32>) {
        let Some((store, _)) = &self.store else { return };
        let (written, revision) = (store.flush(), self.course.revision());
        self.writes += 1;
        self.later(async move { Event::Written { revision, outcome: written.await, asked_by } });
    }

    fn note_trouble(&mut self, outcome: Result<(), StoreError>) {
        self.trouble = match outcome {
            // A write that works is no comfort while the history is still unread.
            Ok(()) if !self.is_loaded => self.trouble,
            Ok(()) => None,
            Err(StoreError::Deleted | StoreError::Closed) => self.trouble,
            Err(StoreError::Quota) => Some(Trouble::Full),
            Err(StoreError::NewerFormat) => Some(Trouble::Outdated),
            Err(_) => Some(Trouble::Refused),
        };
    }

    fn report(&mut self, outcome: Outcome) {
        let storage =
            Storage { is_loaded: self.is_loaded, is_writing: self.writes > 0, trouble: self.trouble };
        let (views, mut parts): (Vec<_>, Vec<_>) = self.watches.changed(&mut self.course).into_iter().unzip();
        let mut report = Report { views, storage, ..Report::default() };
        match outcome {
            Outcome::Answer(id, answer) => {
                report.answers = Some(id);
                parts.push(answer);
            }
            Outcome::News(news) => report.news = Some(news),
            Outcome::Nothing | Outcome::Saving(_) if parts.is_empty() && storage == self.told => return,
            Outcome::Nothing | Outcome::Saving(_) => {}
        }
        self.told = storage;
        browser::post(&[json(&report)].into_iter().chain(parts).map(JsValue::from).collect());
    }

    /// Takes the event that this work ends in.
    fn later(&self, work: impl Future<Output = Event> + 'static) {
        let events = self.events.clone();
        wasm_bindgen_futures::spawn_local(async move { _ = events.unbounded_send(work.await) });
    }
}
