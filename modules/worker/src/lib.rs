//! One open course, in a worker. `www/lazy/course-worker.ts` starts it and passes on the page's messages.
#![cfg(target_arch = "wasm32")]

mod browser;
mod keeper;

use futures::StreamExt;
use futures::channel::mpsc::{UnboundedSender, unbounded};
use wasm_bindgen::prelude::*;
use wengu_course::calls::parse;

use self::browser::Browser;
use self::keeper::{Event, Keeper};

#[wasm_bindgen]
pub struct CourseWorker(UnboundedSender<Event>);

#[wasm_bindgen]
impl CourseWorker {
    #[wasm_bindgen(constructor)]
    pub fn new(browser: Browser) -> Self {
        std::panic::set_hook(Box::new(|panic| browser::log_error(&panic.to_string())));
        let (sender, mut events) = unbounded();
        let mut keeper = Keeper::new(browser, sender.clone());
        wasm_bindgen_futures::spawn_local(async move {
            while let Some(event) = events.next().await {
                keeper.take(event);
            }
        });
        Self(sender)
    }

    pub fn take(&self, order: &str, arguments: String) {
        _ = self.0.unbounded_send(Event::Order(parse(order), arguments));
    }
}
