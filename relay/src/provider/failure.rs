//! Each server has its own way of saying no. This turns them all into a code and a plain sentence.

use std::time::Duration;

use reqwest::Response;
use serde_json::Value;

use crate::error::{Code, Error};
use crate::net::header;

pub struct Failure {
    pub error: Error,
    /// Whether the same call may work a moment later.
    pub passing: bool,
}

/// A failure inside a stream, where there is no status to go by.
impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let passing = matches!(
            error.code,
            Code::ProviderOverloaded | Code::ProviderRateLimited | Code::StreamInterrupted
        );
        Self { error, passing }
    }
}

pub fn interrupted() -> Error {
    Error::new(Code::StreamInterrupted, "The connection to the model broke before the reply was finished.")
}

pub fn of_transport(cause: reqwest::Error) -> Failure {
    // A timeout has tried the student's patience already.
    let passing = !cause.is_timeout();
    log!("The model's server cannot be reached: {:#}", anyhow::Error::new(cause.without_url()));
    let message = "The model's server cannot be reached. Check that it is running, and its address.";
    Failure { error: Error::new(Code::ProviderUnreachable, message), passing }
}

pub async fn of_response(mut response: Response) -> Failure {
    let (status, headers) = (response.status().as_u16(), response.headers().clone());
    let mut bytes = Vec::new();
    while let (..65_536, Ok(Some(chunk))) = (bytes.len(), response.chunk().await) {
        bytes.extend_from_slice(&chunk);
    }
    let mut error = classify(status, &serde_json::from_slice(&bytes).unwrap_or_default());
    let seconds = |name, scale: f64| {
        Duration::try_from_secs_f64(header(&headers, name)?.parse::<f64>().ok()? * scale).ok()
    };
    error.retry_after = seconds("retry-after-ms", 0.001).or_else(|| seconds("retry-after", 1.0));
    let passing = matches!(status, 408 | 409 | 429 | 500 | 502..)
        && !matches!(error.code, Code::PromptTooLong | Code::ProviderBilling)
        && header(&headers, "x-should-retry") != Some("false");
    Failure { error, passing }
}

pub fn of_event(event: &Value) -> Error {
    classify(200, event)
}

fn classify(status: u16, body: &Value) -> Error {
    let detail = body.get("error").unwrap_or(body);
    let words = detail.as_str().or(detail["message"].as_str()).unwrap_or_default();
    let said = format!("{} {} {words}", detail["type"], detail["code"]).to_lowercase();
    let mentions = |signs: &[&str]| signs.iter().any(|sign| said.contains(sign));

    if status == 401 || mentions(&["authentication_error", "invalid_api_key"]) {
        Error::new(
            Code::ProviderAuth,
            "The model's server refused the relay's key. Its operator should check WENGU_API_KEY.",
        )
    } else if status == 402
        || mentions(&["billing_error", "insufficient_quota", "credit balance", "usage limits"])
    {
        Error::new(Code::ProviderBilling, "The account behind this relay has run out of credit.")
    } else if status == 429 || mentions(&["rate_limit"]) {
        Error::new(
            Code::ProviderRateLimited,
            "The model is getting too many requests. Wait a little and try again.",
        )
    } else if status == 413
        || mentions(&["too long", "context_length", "context length", "context size", "context window"])
    {
        Error::new(Code::PromptTooLong, "The prompt is too long for the model.")
    } else if matches!(status, 503 | 529) || mentions(&["overloaded"]) {
        Error::new(Code::ProviderOverloaded, "The model is busy. Try again in a moment.")
    } else if words.is_empty() {
        let message =
            format!("The model's server gave no reply (HTTP {status}). Check its address and protocol.");
        Error::new(Code::ProviderError, message)
    } else {
        Error::new(Code::ProviderError, format!("The model's server reported an error: {words}"))
    }
}
