//! Recall by meaning: the embedding model in its worker, and the passages that wait for it.

use js_sys::Float32Array;
use wasm_bindgen::prelude::*;
use wengu_course::commands::assist::embedder;

use super::aid::Aid;
use super::is_at_rest;
use crate::browser::within;
use crate::prelude::*;

/// How long a reply waits for its question's vector.
const WAIT_MS: u32 = 1000;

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
    // The revision at which nothing was left to embed.
    let done_at = StoredValue::new(None);
    Effect::new(move || match (Aid::Meaning.is_on(), STAGE.get()) {
        (true, Stage::Off) => {
            STAGE.set(Stage::Loading(None));
            spawn_local(warm_up());
        }
        (true, Stage::Ready) => {
            if is_at_rest(course) && course.revision() != done_at.get_value() {
                STAGE.set(Stage::Reading);
                spawn_local(async move { settle(read_batch(course, done_at).await) });
            }
        }
        (true, _) | (false, Stage::Off) => {}
        (false, _) => {
            STAGE.set(Stage::Off);
            spawn_local(async { _ = browser::lazy("embedder", "unload", &[]).await });
        }
    });
}

pub async fn hint(course: Course, question: &str) {
    if matches!(STAGE.get_untracked(), Stage::Ready | Stage::Reading)
        && let Some(input) = embedder(&offered()).input(question)
        && let Some(vector) = within(WAIT_MS, embed(input, JsValue::UNDEFINED)).await
    {
        course.tell(calls::hint_similar(offered(), vector));
    }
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

async fn read_batch(course: Course, done_at: StoredValue<Option<u32>>) -> Option<()> {
    let revision = untrack(|| course.revision());
    let Some(texts) = course.run(calls::vector_job(offered())).await else {
        done_at.set_value(revision);
        return Some(());
    };
    let mut vectors = Vec::new();
    for text in &texts {
        // One text at a time, so that a question never waits behind more than one.
        vectors.extend(embed(text, JsValue::UNDEFINED).await?);
        while untrack(|| course.is_answering()) {
            browser::sleep(250).await;
        }
    }
    course.run(calls::add_vectors(vectors)).await.ok()
}

/// Work that was cut short by switching off has not failed.
fn settle(outcome: Option<()>) {
    if STAGE.get_untracked() != Stage::Off {
        STAGE.set(if outcome.is_some() { Stage::Ready } else { Stage::Failed });
    }
}

async fn embed(text: &str, progress: JsValue) -> Option<Vec<f32>> {
    if STAGE.get_untracked() == Stage::Off {
        return None;
    }
    let offered = offered();
    let arguments = [offered.model_url.into(), offered.tokenizer_url.into(), text.into(), progress];
    let vector = Float32Array::from(browser::lazy("embedder", "embed", &arguments).await.ok()?).to_vec();
    vector.iter().all(|value| value.is_finite()).then_some(vector)
}

pub fn offered() -> wengu_protocol::info::Embedder {
    untrack(relay::info).and_then(|info| info.embedder).unwrap_or_default()
}
