//! What models add to the memory. The chat calls in here at each step of an exchange, and gets the
//! rules' own answer wherever a model is switched off, not ready, slow or failing.

use self::aid::Aid;
use crate::prelude::*;

mod aid;
mod background;
mod counting;
mod meaning;
mod panel;

pub use counting::fit;
pub use panel::panel;

/// How long a reply waits for a model's verdict on lookalikes.
const RERANK_MS: u32 = 5000;

pub fn attach(course: Course) {
    counting::attach(course);
    meaning::attach(course);
    background::attach(course);
}

pub fn wants_notes() -> bool {
    untrack(|| Aid::Notes.is_on())
}

/// Gives the course what models add to the ranking of the question that it is about to answer.
pub async fn add_hints(course: Course, question: &str) {
    meaning::hint(course, question).await;
    if untrack(|| Aid::Rerank.is_on())
        && let Some(request) = course.run(calls::rerank_job()).await
        && let Some(answer) = browser::within(RERANK_MS, ask(course, request)).await
    {
        course.tell(calls::apply_rerank(answer));
    }
}

/// Whether background work may go on: it is for the course on screen, and a reply comes first. Tracked.
fn is_at_rest(course: Course) -> bool {
    Course::current() == Some(course) && course.is_loaded() && !course.is_answering() && !document().hidden()
}

/// The model's answer, if it gave a whole one. Dropping this hangs up.
async fn ask(course: Course, request: String) -> Option<String> {
    let call = browser::AbortGuard::new();
    let sent =
        seat::model_request(course, "/v1/messages").json_text(request.into()).signal(&call.signal()).send();
    let reply: serde_json::Value = sent.await.ok()?.json().await.ok()?;
    reply["content"][0]["text"].as_str().filter(|_| reply["stop_reason"] == "end_turn").map(String::from)
}
