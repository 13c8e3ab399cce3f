//! Counting a prompt: with the model's own tokenizer if the relay has it, or else by a calibrated estimate.
//!
//! The tokenizer is in a worker, and the engine cannot wait for one. So a text that has not been
//! counted yet is estimated and noted down, the worker counts all that were noted, and the prompt is
//! assembled again. That ends when the prompt itself has been counted, usually in the third round.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::iter::once;
use std::rc::Rc;

use js_sys::Array;
use serde_json::Value;
use wasm_bindgen::JsValue;
use wengu::assist::{self, Template};
use wengu::{Context, Counter};

use super::aid::{Aid, fact};
use crate::browser::within;
use crate::prelude::*;

/// How long a reply waits for the worker, or for the provider's count.
const WAIT_MS: u32 = 1500;
const MOST_ROUNDS: usize = 12;
const MOST_COUNTS: usize = 20_000;

#[derive(Default)]
struct Tally {
    /// The address of the tokenizer that was asked for, and whether it has loaded.
    tokenizer: String,
    is_loaded: bool,
    /// By the hash of the text, so that nothing forgotten stays here.
    counts: HashMap<u64, usize>,
    hasher: RandomState,
    uncounted: Vec<String>,
    /// The provider is not asked again.
    cannot_count: bool,
}

thread_local!(static TALLY: RefCell<Tally> = RefCell::default());

/// Loads the tokenizer as soon as the relay names one. No question waits for that.
pub fn attach() {
    Effect::new(|| {
        let url = Aid::ExactCounts.is_on().then(|| fact("tokenizer")["url"].as_str().map(String::from));
        let url = url.flatten().unwrap_or_default();
        if TALLY.with_borrow(|tally| tally.tokenizer != url) {
            TALLY.set(Tally { tokenizer: url.clone(), ..Tally::default() });
            spawn_local(async move {
                let is_loaded = !url.is_empty() && count_in_worker(&[]).await.is_some();
                TALLY.with_borrow_mut(|tally| tally.is_loaded |= is_loaded && tally.tokenizer == url);
            });
        }
    });
}

/// Has `assemble` build a prompt, given a counter and a budget, until it is known to be within `budget`.
pub async fn fit(
    course: Course,
    budget: usize,
    mut assemble: impl FnMut(&dyn Counter, usize) -> wengu::Result<Context>,
) -> wengu::Result<Context> {
    TALLY.with_borrow_mut(|tally| {
        tally.uncounted.clear();
        if tally.counts.len() > MOST_COUNTS {
            tally.counts.clear();
        }
    });
    let mut context = assemble(&*counter(course), budget)?;
    for _ in 0..MOST_ROUNDS {
        if is_exact() && texts(&context).all(|text| known(text).is_some()) {
            return Ok(context);
        } else if !is_exact() || within(WAIT_MS, count_uncounted()).await.is_none() {
            break;
        }
        context = assemble(&*counter(course), budget)?;
    }
    if assist::is_near_limit(context.tokens, budget)
        && !TALLY.with_borrow(|tally| tally.cannot_count)
        && let Some(counted) = within(WAIT_MS, count_at_provider(course, &context)).await
        && let Some(tighter) = assist::tighter_budget(context.tokens, counted, budget)
    {
        return assemble(&*counter(course), tighter);
    }
    Ok(context)
}

pub fn counter(course: Course) -> Rc<dyn Counter> {
    let estimate = course.peek(|memory| memory.calibration(&model()));
    if !is_exact() {
        return Rc::new(estimate);
    }
    let template = untrack(|| fact("tokenizer"))["template"].take();
    let [base, user, assistant] =
        ["base", "user", "assistant"].map(|it| template[it].as_u64().unwrap_or(0) as u16);
    Rc::new(Template::new(base, user, assistant).around(move |text| {
        known(text).unwrap_or_else(|| {
            TALLY.with_borrow_mut(|tally| tally.uncounted.push(text.into()));
            estimate.count(text)
        })
    }))
}

pub fn calibrate(course: Course, context: &Context, reported: usize) {
    let texts: Vec<_> = texts(context).collect();
    _ = course.apply(|memory| memory.calibrate(&model(), &texts, reported, browser::now()));
}

fn model() -> String {
    untrack(relay::info).map(|info| info.model).unwrap_or_default()
}

fn texts(context: &Context) -> impl Iterator<Item = &str> {
    once(&context.system).chain(context.messages.iter().map(|message| &message.content)).map(String::as_str)
}

fn is_exact() -> bool {
    TALLY.with_borrow(|tally| tally.is_loaded)
}

fn known(text: &str) -> Option<usize> {
    TALLY.with_borrow(|tally| tally.counts.get(&tally.hasher.hash_one(text)).copied())
}

async fn count_uncounted() -> Option<()> {
    let texts = TALLY.with_borrow_mut(|tally| std::mem::take(&mut tally.uncounted));
    let counts = count_in_worker(&texts).await?;
    TALLY.with_borrow_mut(|tally| {
        for (text, count) in texts.iter().zip(counts) {
            tally.counts.insert(tally.hasher.hash_one(text.as_str()), count.as_f64()? as usize);
        }
        Some(())
    })
}

async fn count_in_worker(texts: &[String]) -> Option<Array> {
    let url = TALLY.with_borrow(|tally| JsValue::from(&tally.tokenizer));
    let texts: Array = texts.iter().map(JsValue::from).collect();
    Some(browser::lazy("assist", "count", &[url, texts.into()]).await.ok()?.into())
}

async fn count_at_provider(course: Course, context: &Context) -> Option<usize> {
    let call = browser::AbortGuard::new();
    let request =
        relay::model_request(course, "/v1/messages/count_tokens").json(&relay::prompt_body(context));
    let answer: Value = request.signal(&call.signal()).send().await.ok()?.json().await.ok()?;
    // The relay's own guess is worse than a calibrated one.
    let is_guess = answer["estimated"] == true;
    TALLY.with_borrow_mut(|tally| tally.cannot_count = is_guess);
    answer["input_tokens"].as_u64().filter(|_| !is_guess).map(|tokens| tokens as usize)
}
