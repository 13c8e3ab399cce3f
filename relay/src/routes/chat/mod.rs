//! `/v1/messages`: the text and pictures of Anthropic's protocol, whatever the provider behind it.

mod answer;
mod transcribe;

use std::sync::Arc;

use axum::Json;
use axum::extract::{FromRequestParts, State};
use axum::http::HeaderMap;
use axum::http::request::Parts;
use axum::response::Response;
use serde_json::{Value, json};

use self::answer::Answer;
pub use self::transcribe::transcribe;
use super::extract::{Body, declared_length};
use super::sync;
use crate::access::Caller;
use crate::clock::MINUTE;
use crate::error::{Code, Error, Result};
use crate::limits::{CHAT_BYTES, LEAST_PROMPT_TOKENS, PROMPT_BUDGETS};
use crate::provider::Prompt;
use crate::quota::{self, Bill, Rate};
use crate::state::Relay;
use crate::traffic::Lane;

/// A caller who is about to send a prompt. One with no allowance left is refused before a large one is read.
pub struct Asker(Caller);

impl FromRequestParts<Arc<Relay>> for Asker {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, relay: &Arc<Relay>) -> Result<Self> {
        let caller = Caller::from_request_parts(parts, relay).await?;
        if declared_length(&parts.headers).is_none_or(|bytes| bytes > Lane::SMALL) {
            Bill::check(relay, &caller).await?;
        }
        Ok(Self(caller))
    }
}

/// `POST /v1/messages`. When the browser leaves, this future or its stream is dropped, and with it the
/// connection to the provider.
pub async fn messages(
    State(relay): State<Arc<Relay>>,
    Asker(caller): Asker,
    headers: HeaderMap,
    Body(prompt): Body<Prompt, CHAT_BYTES>,
) -> Result<Response> {
    prompt.check()?;
    check_size(&relay, &caller, &prompt).await?;
    if let Some(refusal) = sync::refuse_if_stale(&relay, &caller, &headers).await? {
        return Ok(refusal);
    }
    let streams = prompt.stream;
    let answer = Answer::begin(&relay, &caller, &relay.provider, prompt).await?;
    if streams { Ok(answer.streamed()) } else { answer.whole().await }
}

/// Refuses a member's prompt that is far over the budget. That counts as a call, since it had to be read.
async fn check_size(relay: &Relay, caller: &Caller, prompt: &Prompt) -> Result<()> {
    let most = relay.provider.model().budget.saturating_mul(PROMPT_BUDGETS).max(LEAST_PROMPT_TOKENS);
    if caller.member().is_none() || prompt.estimate_text() <= most {
        return Ok(());
    }
    throttle(relay, caller, "calls").await?;
    Err(Error::new(
        Code::PromptTooLong,
        format!("The prompt is longer than this relay's limit of {most} tokens."),
    ))
}

async fn throttle(relay: &Relay, caller: &Caller, what: &str) -> Result<()> {
    quota::throttle(&relay.store, caller, what, Rate(relay.config.rate_limit, MINUTE), Code::RateLimited)
        .await
}

/// `POST /v1/messages/count_tokens`
pub async fn count_tokens(
    State(relay): State<Arc<Relay>>,
    Asker(caller): Asker,
    Body(prompt): Body<Prompt, CHAT_BYTES>,
) -> Result<Json<Value>> {
    prompt.check()?;
    throttle(&relay, &caller, "counts").await?;
    Ok(Json(match relay.provider.count(&prompt).await? {
        Some(tokens) => json!({ "input_tokens": tokens }),
        None => json!({ "input_tokens": prompt.estimate(), "estimated": true }),
    }))
}
