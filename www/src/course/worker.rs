//! The page's end of the line to a worker. Orders are obeyed in the order they were given.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use futures::channel::oneshot;
use gloo::events::EventListener;
use js_sys::Array;
use serde::de::DeserializeOwned;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::MessageEvent;
use wengu_course::calls::{Command, Request, json, parse};
use wengu_course::messages::{News, Order, Report, Storage, Task};

use crate::prelude::*;

const RETRY_MS: u32 = 3000;

#[derive(Clone)]
pub struct Worker(Rc<Line>);

struct Line {
    port: RefCell<Port>,
    last_id: Cell<u32>,
    answers: RefCell<HashMap<u32, oneshot::Sender<JsValue>>>,
    views: RefCell<HashMap<u32, ArcRwSignal<Option<String>>>>,
    /// The commands that have not been answered yet.
    running: ArcRwSignal<Vec<u32>>,
    storage: ArcRwSignal<Storage>,
    is_unreachable: ArcRwSignal<bool>,
    on_news: Box<dyn Fn(News)>,
}

/// Until it is open, orders wait here.
enum Port {
    Asleep(Vec<Array>),
    Starting(Vec<Array>),
    Open { worker: web_sys::Worker, _listeners: [EventListener; 2] },
    Closed,
}

/// Ends a watch when its view is gone.
struct Watching(Worker, u32);

impl Worker {
    /// It is not started until it is [woken](Self::wake) or asked something.
    pub fn new(on_news: impl Fn(News) + 'static) -> Self {
        Self(Rc::new(Line {
            port: RefCell::new(Port::Asleep(Vec::new())),
            last_id: Cell::new(0),
            answers: RefCell::default(),
            views: RefCell::default(),
            running: ArcRwSignal::default(),
            storage: ArcRwSignal::default(),
            is_unreachable: ArcRwSignal::default(),
            on_news: Box::new(on_news),
        }))
    }

    /// Runs a command that needs the engine but no course.
    pub async fn run_once<T: DeserializeOwned>(command: Command<T>) -> T {
        let worker = Self::new(drop);
        let answer = worker.ask(Task::Run(command.0.name), &command.0.arguments).await;
        worker.close();
        read(answer)
    }

    pub fn wake(&self) {
        let mut port = self.0.port.borrow_mut();
        if let Port::Asleep(orders) = &mut *port {
            *port = Port::Starting(std::mem::take(orders));
            spawn_local(self.clone().start());
        }
    }

    /// What is still unanswered stays so.
    pub fn close(&self) {
        if let Port::Open { worker, .. } = self.0.port.replace(Port::Closed) {
            worker.terminate();
        }
    }

    /// Gives an order that has no answer.
    pub fn tell(&self, task: Task) {
        self.post(0, task, "");
    }

    /// The order is given at once, whether or not its answer, which is JSON, is awaited.
    pub fn ask(&self, task: Task, arguments: &str) -> impl Future<Output = JsValue> + use<> {
        let (id, (sender, answer)) = (self.fresh_id(), oneshot::channel());
        self.0.answers.borrow_mut().insert(id, sender);
        if matches!(task, Task::Run(_)) {
            self.0.running.write().push(id);
        }
        self.post(id, task, arguments);
        self.wake();
        async move {
            match answer.await {
                Ok(answer) => answer,
                Err(_) => std::future::pending().await,
            }
        }
    }

    /// A view's JSON, kept current for as long as the calling view lasts.
    pub fn watch(&self, request: Box<dyn Fn() -> Request>) -> ArcRwSignal<Option<String>> {
        let (id, answer) = (self.fresh_id(), ArcRwSignal::new(None));
        self.0.views.borrow_mut().insert(id, answer.clone());
        let watching = Watching(self.clone(), id);
        Effect::new(move || {
            let (Request { name, arguments }, Watching(worker, id)) = (request(), &watching);
            worker.post(*id, Task::Watch(name), &arguments);
        });
        answer
    }

    /// Tracked.
    pub fn storage(&self) -> Storage {
        self.0.storage.get()
    }

    /// Tracked.
    pub fn is_running_a_command(&self) -> bool {
        !self.0.running.read().is_empty()
    }

    /// Whether its files could not be fetched. It is tried again until they can. Tracked.
    pub fn is_unreachable(&self) -> bool {
        self.0.is_unreachable.get()
    }

    fn fresh_id(&self) -> u32 {
        self.0.last_id.update(|id| id + 1);
        self.0.last_id.get()
    }

    fn post(&self, id: u32, task: Task, arguments: &str) {
        let message = Array::of2(&json(&Order { id, now: browser::now(), task }).into(), &arguments.into());
        match &mut *self.0.port.borrow_mut() {
            Port::Asleep(orders) | Port::Starting(orders) => orders.push(message),
            Port::Open { worker, .. } => _ = worker.post_message(&message),
            Port::Closed => {}
        }
    }

    async fn start(self) {
        let worker: web_sys::Worker = loop {
            let started = browser::call(&window(), "startWorker", &[]).await;
            self.0.is_unreachable.set(started.is_err());
            match started {
                Ok(worker) => break worker.into(),
                Err(_) => browser::sleep(RETRY_MS).await,
            }
        };
        let Port::Starting(orders) = self.0.port.replace(Port::Closed) else { return worker.terminate() };
        for order in orders {
            _ = worker.post_message(&order);
        }
        let line = self.clone();
        let listeners = [
            EventListener::new(&worker, "message", move |event| {
                line.take(event.unchecked_ref::<MessageEvent>().data().into());
            }),
            EventListener::new(&worker, "error", |_| browser::show_crash()),
        ];
        self.0.port.replace(Port::Open { worker, _listeners: listeners });
    }

    fn take(&self, parts: Array) {
        let Report { views, answers, storage, news } = read(parts.shift());
        for id in views {
            let (view, json) = (self.0.views.borrow().get(&id).cloned(), parts.shift());
            if let Some(view) = view {
                view.set(json.as_string());
            }
        }
        if self.0.storage.get_untracked() != storage {
            self.0.storage.set(storage);
        }
        if let Some(id) = answers
            && let Some(waiting) = self.0.answers.borrow_mut().remove(&id)
        {
            _ = waiting.send(parts.shift());
            self.0.running.write().retain(|&running| running != id);
        }
        if let Some(news) = news {
            // It may close this very line, which must not happen inside its own listener.
            let line = self.0.clone();
            spawn_local(async move { (line.on_news)(news) });
        }
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        let Self(worker, id) = self;
        worker.0.views.borrow_mut().remove(id);
        worker.post(*id, Task::Unwatch, "");
    }
}

pub fn read<T: DeserializeOwned>(json: JsValue) -> T {
    parse(&json.as_string().unwrap_or_default())
}
