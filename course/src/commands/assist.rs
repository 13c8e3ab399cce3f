//! Work for models. Each job waits in the course for its answer, so only requests and answers cross to the page.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use wengu::assist::scheduler::{Allowance, Outcome};
use wengu::assist::{DAILY_TOKENS, Embedder, ModelRequest};
use wengu_protocol::info;

use crate::{Counting, OpenCourse, Result};

/// Each batch of vectors is one write, and one redrawing of the views.
const BATCH: usize = 24;

/// The calls that the student has switched on.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Switches {
    pub reading: bool,
    pub summaries: bool,
    pub budget: usize,
}

#[derive(Serialize, Deserialize)]
pub enum CallEnd {
    Answered(String),
    Failed,
    /// It gave way to a question.
    Cancelled,
}

/// No question waits for the tokenizer that this starts to load.
pub(crate) fn set_counting(course: &mut OpenCourse, counting: Counting) {
    course.counting = counting;
    course.exact_template();
}

/// The body of the next request to make between replies.
pub(crate) fn next_call(course: &mut OpenCourse, switches: Switches) -> Option<String> {
    let Switches { reading, summaries, budget } = switches;
    let allowance = Allowance { reading, summaries, budget, daily_tokens: DAILY_TOKENS };
    course.scheduler.poll(&course.memory, allowance, course.now).map(|call| body(&call.request))
}

pub(crate) fn end_call(course: &mut OpenCourse, end: CallEnd) -> Result<()> {
    let outcome = match &end {
        CallEnd::Answered(answer) => Outcome::Answered(answer),
        CallEnd::Failed => Outcome::Failed,
        CallEnd::Cancelled => Outcome::Cancelled,
    };
    let change = course.scheduler.answer(&mut course.memory, outcome, course.now);
    course.apply(|_, _| change).map(drop)
}

/// The next texts to embed.
pub(crate) fn vector_job(course: &mut OpenCourse, offered: info::Embedder) -> Option<Vec<String>> {
    course.vector_job = course.memory.vector_job(&embedder(&offered), BATCH);
    course.vector_job.as_ref().map(|job| job.texts().to_vec())
}

pub(crate) fn add_vectors(course: &mut OpenCourse, vectors: Vec<f32>) -> Result<()> {
    let Some(job) = course.vector_job.take() else { return Ok(()) };
    course.apply(|memory, now| memory.add_vectors(job, &vectors, now)).map(drop)
}

/// Favours the passages that resemble the question, given its vector.
pub(crate) fn hint_similar(course: &mut OpenCourse, offered: info::Embedder, vector: Vec<f32>) {
    let hints = course.memory.similar(&embedder(&offered), &course.asking.text, &vector);
    course.asking.hints = hints.unwrap_or_default();
}

/// The body of a request about the question's lookalikes, if it has any.
pub(crate) fn rerank_job(course: &mut OpenCourse) -> Option<String> {
    let asking = &mut course.asking;
    asking.rerank = course.memory.rerank_job(&asking.text, course.now, &asking.hints);
    asking.rerank.as_ref().map(|job| body(job.request()))
}

pub(crate) fn apply_rerank(course: &mut OpenCourse, answer: String) {
    if let Some(job) = course.asking.rerank.take() {
        job.apply(&answer, &mut course.asking.hints);
    }
}

pub fn embedder(offered: &info::Embedder) -> Embedder {
    Embedder::new(&offered.name, offered.english_only)
}

/// For the relay's `/v1/messages`.
fn body(request: &ModelRequest) -> String {
    let messages = [json!({ "role": "user", "content": request.prompt })];
    let mut body =
        json!({ "system": request.system, "messages": messages, "max_tokens": request.max_tokens });
    if let Some(schema) = request.schema.and_then(|schema| schema.parse::<Value>().ok()) {
        body["output_config"] = json!({ "format": { "type": "json_schema", "schema": schema } });
    }
    body.to_string()
}
