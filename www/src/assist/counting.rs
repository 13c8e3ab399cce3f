//! Keeping a prompt within its budget: by the model's own tokenizer if the relay has it, or else by a calibrated
//! estimate, which the provider is asked to check when it is near the limit.

use serde_json::Value;
use wengu::Id;
use wengu::assist::{is_near_limit, tighter_budget};
use wengu_course::commands::exchange::{Header, Prompt};
use wengu_course::{Counting, Result};

use super::aid::Aid;
use crate::prelude::*;

/// How long a reply waits for the provider's count.
const WAIT_MS: u32 = 1500;

/// Set once the provider has shown that it cannot count.
#[derive(Clone, Default)]
struct CannotCount(StoredValue<bool>);

pub fn attach(course: Course) {
    Effect::new(move || {
        if Course::current() == Some(course) && course.is_loaded() {
            course.tell(calls::set_counting(counting()));
        }
    });
}

/// The prompt for a question.
pub async fn fit(course: Course, question: &Id, header: Header, budget: usize) -> Result<Prompt> {
    course.tell(calls::set_counting(untrack(counting)));
    let assemble = |budget| course.run(calls::assemble(question.clone(), header.clone(), budget));
    let prompt = assemble(budget).await?;
    if !prompt.is_exact
        && is_near_limit(prompt.tokens, budget)
        && let Some(counted) = browser::within(WAIT_MS, count_at_provider(course, &prompt)).await
        && let Some(tighter) = tighter_budget(prompt.tokens, counted, budget)
    {
        return assemble(tighter).await;
    }
    Ok(prompt)
}

/// Tracked.
fn counting() -> Counting {
    let Some(info) = relay::info() else { return Counting::default() };
    Counting { model: info.model, tokenizer: info.tokenizer.filter(|_| Aid::ExactCounts.is_on()) }
}

async fn count_at_provider(course: Course, prompt: &Prompt) -> Option<usize> {
    let CannotCount(cannot_count) = course.state();
    if cannot_count.get_value() {
        return None;
    }
    let call = browser::AbortGuard::new();
    let request = seat::model_request(course, "/v1/messages/count_tokens").json(&relay::prompt_body(prompt));
    let answer: Value = request.signal(&call.signal()).send().await.ok()?.json().await.ok()?;
    // The relay's own guess is worse than a calibrated one.
    let is_guess = answer["estimated"] == true;
    cannot_count.set_value(is_guess);
    answer["input_tokens"].as_u64().filter(|_| !is_guess).map(|tokens| tokens as usize)
}
