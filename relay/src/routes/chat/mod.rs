//! `/v1/messages`: the text and pictures of Anthropic's protocol, whatever the provider behind it.

mod answer;
mod transcribe;

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::Response;
use serde_json::{Value, json};

use self::answer::Answer;
pub use self::transcribe::transcribe;
use super::extract::Body;
use super::sync;
use crate::access::Caller;
use crate::error::Result;
use crate::limits::CHAT_BYTES;
use crate::provider::Prompt;
use crate::quota;
use crate::state::Relay;

/// `POST /v1/messages`. When the browser leaves, this future or its stream is dropped, and with it the
/// connection to the provider.
pub async fn messages(
    State(relay): State<Arc<Relay>>,
    caller: Caller,
    headers: HeaderMap,
    Body(prompt): Body<Prompt, CHAT_BYTES>,
) -> Result<Response> {
    prompt.check()?;
    if let Some(refusal) = sync::refuse_if_stale(&relay.store, &caller, &headers).await? {
        return Ok(refusal);
    }
    let answer = Answer::begin(&relay, &caller, &relay.provider, &prompt).await?;
    if prompt.stream { Ok(answer.streamed()) } else { answer.whole().await }
}

/// `POST /v1/messages/count_tokens`
pub async fn count_tokens(
    State(relay): State<Arc<Relay>>,
    caller: Caller,
    Body(prompt): Body<Prompt, CHAT_BYTES>,
) -> Result<Json<Value>> {
    prompt.check()?;
    quota::throttle(&relay.store, &caller, "counts", relay.config.rate_limit, quota::MINUTE).await?;
    Ok(Json(match relay.provider.count(&prompt).await? {
        Some(tokens) => json!({ "input_tokens": tokens }),
        None => json!({ "input_tokens": prompt.estimate(), "estimated": true }),
    }))
}
