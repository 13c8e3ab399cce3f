//! What models add to the memory. The chat calls in here at each step of an exchange, and gets the
//! rules' own answer wherever a model is switched off, not ready, slow or failing.

use serde_json::json;
use wengu::assist::{ModelRequest, NOTES_HEADER};
use wengu::{Hints, Id};

use self::aid::Aid;
use crate::chat;
use crate::prelude::*;

mod aid;
mod counting;
mod meaning;
mod panel;
mod summaries;

pub use counting::{calibrate, counter, fit};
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

/// What models add to the ranking of a question.
pub async fn hints(course: Course, question: &str) -> Hints {
    let mut hints = meaning::hints(course, question).await.unwrap_or_default();
    if untrack(|| Aid::Rerank.is_on())
        && let Some(job) = course.peek(|memory| memory.rerank_job(question, browser::now(), &hints))
        && let Some(answer) = browser::within(RERANK_MS, ask(course, job.request())).await
    {
        job.apply(&answer, &mut hints);
    }
    hints
}

/// Learns from the notes that came with a whole reply.
pub fn take_notes(course: Course, reply: &Id, notes: &str) {
    if untrack(|| Aid::Notes.is_on()) {
        _ = course.apply(|memory| memory.add_notes(reply, notes, browser::now()));
    }
}

/// Whether background work may go on: it is for the course on screen, and a reply comes first. Tracked.
fn is_at_rest(course: Course) -> bool {
    Course::current() == Some(course) && !chat::is_busy(course) && !document().hidden()
}

/// The model's answer, if it gave a whole one. Dropping this hangs up.
async fn ask(course: Course, request: &ModelRequest) -> Option<String> {
    let call = browser::AbortGuard::new();
    let messages = [json!({ "role": "user", "content": request.prompt })];
    let body = json!({ "system": request.system, "messages": messages, "max_tokens": request.max_tokens });
    let sent = relay::model_request(course, "/v1/messages").json(&body).signal(&call.signal()).send();
    let reply: serde_json::Value = sent.await.ok()?.json().await.ok()?;
    reply["content"][0]["text"].as_str().filter(|_| reply["stop_reason"] == "end_turn").map(String::from)
}
