//! Recall by meaning: the embedding model in its worker, and the passages that wait for it.

use js_sys::Float32Array;
use wasm_bindgen::prelude::*;
use wengu::Hints;
use wengu::assist::Embedder;

use super::aid::{Aid, fact};
use super::is_at_rest;
use crate::browser::within;
use crate::chat;
use crate::prelude::*;

/// How long a reply waits for its question's vector.
const WAIT_MS: u32 = 1000;
/// Each batch is one write, and one redrawing of the views.
const BATCH: usize = 24;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Stage {
    #[default]
    Off,
    /// With the percentage that has arrived, once the relay itself has the model.
    Loading(Option<u64>),
    Ready,
    /// Ready, and working through the history.
    Reading,
    Failed,
}

pub static STAGE: Global<Stage> = global();

pub fn attach(course: Course) {
    Effect::new(move || match (Aid::Meaning.is_on(), STAGE.get()) {
        (true, Stage::Off) => {
            STAGE.set(Stage::Loading(None));
            spawn_local(warm_up());
        }
        (true, Stage::Ready) => {
            if is_at_rest(course) && course.read(|memory| memory.vector_job(&embedder(), 1).is_some()) {
                STAGE.set(Stage::Reading);
                spawn_local(async move { settle(read_batch(course).await) });
            }
        }
        (true, _) | (false, Stage::Off) => {}
        (false, _) => {
            STAGE.set(Stage::Off);
            spawn_local(async { _ = browser::lazy("assist", "unload", &[]).await });
        }
    });
}

pub async fn hints(course: Course, question: &str) -> Option<Hints> {
    let embedder = embedder();
    let is_ready = matches!(STAGE.get_untracked(), Stage::Ready | Stage::Reading);
    let vector =
        within(WAIT_MS, embed(embedder.input(question).filter(|_| is_ready)?, JsValue::UNDEFINED)).await?;
    course.peek(|memory| memory.similar(&embedder, question, &vector)).ok()
}

async fn warm_up() {
    let progress = Closure::<dyn Fn(f64)>::new(|share: f64| {
        let stage = Stage::Loading(Some((100.0 * share) as u64));
        if matches!(STAGE.get_untracked(), now @ Stage::Loading(_) if now != stage) {
            STAGE.set(stage);
        }
    });
    settle(embed("Ready?", progress.into_js_value()).await.map(drop));
}

async fn read_batch(course: Course) -> Option<()> {
    let Some(job) = course.peek(|memory| memory.vector_job(&embedder(), BATCH)) else { return Some(()) };
    let mut vectors = Vec::new();
    for text in job.texts() {
        // One text at a time, so that a question never waits behind more than one.
        vectors.extend(embed(text, JsValue::UNDEFINED).await?);
        while untrack(|| chat::is_busy(course)) {
            browser::sleep(250).await;
        }
    }
    course.apply(|memory| memory.add_vectors(job, &vectors, browser::now())).ok().map(drop)
}

/// Work that was cut short by switching off has not failed.
fn settle(outcome: Option<()>) {
    if STAGE.get_untracked() != Stage::Off {
        STAGE.set(if outcome.is_some() { Stage::Ready } else { Stage::Failed });
    }
}

pub fn embedder() -> Embedder {
    let facts = untrack(|| fact("embedder"));
    Embedder::new(relay::text(&facts["name"]), facts["englishOnly"] == true)
}

async fn embed(text: &str, progress: JsValue) -> Option<Vec<f32>> {
    if STAGE.get_untracked() == Stage::Off {
        return None;
    }
    let facts = untrack(|| fact("embedder"));
    let arguments =
        [facts["modelUrl"].as_str().into(), facts["tokenizerUrl"].as_str().into(), text.into(), progress];
    Some(Float32Array::from(browser::lazy("assist", "embed", &arguments).await.ok()?).to_vec())
}
