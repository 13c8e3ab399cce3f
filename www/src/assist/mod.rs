//! What models add to the memory. The chat calls in here at each step of an exchange, and gets the
//! rules' own answer wherever a model is switched off, not ready, slow or failing.

use std::pin::pin;

use futures::future::{Either, select};
use serde_json::json;
use web_sys::AbortController;
use wengu::assist::{ModelRequest, NOTES_HEADER, NotesFilter};
use wengu::{Hints, Id};

use self::aid::Aid;
use crate::chat;
use crate::prelude::*;

mod aid;
mod counting;
mod meaning;
mod panel;
mod summaries;

pub use counting::{calibrate, counter, tighter_budget};
pub use panel::panel;

/// How long a reply waits for a model's verdict on lookalikes.
const RERANK_MS: u32 = 5000;

pub fn attach(course: Course) {
    counting::attach();
    meaning::attach(course);
    summaries::attach(course);
}

pub fn header(base: String) -> String {
    if untrack(|| Aid::Notes.is_on()) { base + NOTES_HEADER } else { base }
}

/// Begins a question, and returns what models add to its ranking.
pub async fn hints(course: Course, question: &str) -> Hints {
    counting::begin_question();
    let mut hints = meaning::hints(course, question).await.unwrap_or_default();
    if untrack(|| Aid::Rerank.is_on())
        && let Some(job) = course.peek(|memory| memory.rerank_job(question, browser::now(), &hints))
        && let Some(answer) = within(RERANK_MS, ask(course, job.request())).await
    {
        job.apply(&answer, &mut hints);
    }
    hints
}

/// The part of a reply so far that may be shown and stored.
pub fn visible(raw: &str, ended: bool) -> String {
    let mut filter = NotesFilter::default();
    let shown = filter.push(raw);
    if ended { shown + &filter.finish() } else { shown }
}

/// Learns from the notes in a whole reply, as the model wrote it.
pub fn take_notes(course: Course, reply: &Id, raw: &str) {
    if untrack(|| Aid::Notes.is_on()) {
        let mut filter = NotesFilter::default();
        filter.push(raw);
        _ = course.apply(|memory| memory.add_notes(reply, filter.notes(), browser::now()));
    }
}

/// Whether background work may go on: it is for the course on screen, and a reply comes first. Tracked.
fn is_at_rest(course: Course) -> bool {
    Course::current() == Some(course) && !chat::is_busy(course) && !document().hidden()
}

/// The model's answer, if it gave a whole one. Dropping this hangs up.
async fn ask(course: Course, request: &ModelRequest) -> Option<String> {
    struct Call(AbortController);
    impl Drop for Call {
        fn drop(&mut self) {
            self.0.abort();
        }
    }
    let call = Call(AbortController::new().ok()?);
    let messages = [json!({ "role": "user", "content": request.prompt })];
    let body = json!({ "system": request.system, "messages": messages, "max_tokens": request.max_tokens });
    let sent = relay::model_request(course, "/v1/messages").json(&body).signal(&call.0.signal()).send();
    let reply: serde_json::Value = sent.await.ok()?.json().await.ok()?;
    reply["content"][0]["text"].as_str().filter(|_| reply["stop_reason"] == "end_turn").map(String::from)
}

async fn within<T>(ms: u32, work: impl Future<Output = Option<T>>) -> Option<T> {
    match select(pin!(work), pin!(browser::sleep(ms))).await {
        Either::Left((outcome, _)) => outcome,
        Either::Right(_) => None,
    }
}
