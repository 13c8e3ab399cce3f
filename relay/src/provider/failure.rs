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
        let passing = error.retry_after.is_some()
            || matches!(
                error.code,
                Code::ProviderOverloaded | Code::ProviderRateLimited | Code::StreamInterrupted
            );
        Self { error, passing }
    }
}

pub fn interrupted() -> Error {
    Error::new(Code::StreamInterrupted, "The connection to the model broke before the reply was finished.")
}

pub fn too_long() -> Error {
    Error::new(Code::PromptTooLong, "The prompt is too long for the model.")
}

pub fn of_transport(cause: reqwest::Error) -> Failure {
    // A timeout has tried the student's patience already.
    let passing = !cause.is_timeout();
    log!("The connection to the model's server failed: {:#}", anyhow::Error::new(cause.without_url()));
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
    let error = classify(200, event);
    let is_servers_own =
        ["api_error", "server_error", "timeout_error"].iter().any(|kind| event["error"]["type"] == *kind);
    if is_servers_own { error.retry_after(Duration::from_millis(300)) } else { error }
}

/// A provider's name for something, as it may go into the log. Its sentences may not: they can quote a prompt.
pub fn label(value: &Value) -> String {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let is_name =
        text.len() <= 50 && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
    if is_name && !value.is_null() { text } else { "-".to_owned() }
}

// How providers word each failure, in lower case, in an error's type, code or message.
const BAD_KEY: &[&str] = &["authentication_error", "invalid_api_key", "api key not valid", "valid api key"];
/// DashScope words its limit on tokens a minute as OpenAI does an empty account, and adds a link that tells them apart.
const THROTTLED: &[&str] = &["#token-limit", "#rate-limit", "throttling", "increase your quota limit"];
const NO_CREDIT: &[&str] = &[
    // Anthropic and OpenAI.
    "billing_error",
    "credit balance",
    "usage limits",
    "insufficient_quota",
    // DashScope.
    "arrearage",
    "freetieronly",
    // Moonshot and Zhipu.
    "exceeded_current_quota",
    "insufficient balance",
    "余额不足",
    "欠费",
];
const ZHIPU_NO_CREDIT: &str = "1113";
const TOO_LONG: &[&str] = &[
    "too long",
    "context_length",
    "context length",
    "context size",
    "context window",
    "exceeded model token limit",
    "range of input length",
    "超长",
];

fn classify(status: u16, body: &Value) -> Error {
    // Gemini puts its error in a list.
    let body = body.get(0).unwrap_or(body);
    let detail = body.get("error").unwrap_or(body);
    let words = detail.as_str().or(detail["message"].as_str()).unwrap_or_default();
    let (kind, code) = (label(&detail["type"]), label(&detail["code"]));
    log!("The model's server refused: HTTP {status}, type {kind}, code {code}.");
    let said = format!("{kind} {code} {words}").to_lowercase();
    let mentions = |signs: &[&str]| signs.iter().any(|sign| said.contains(sign));
    let is_out_of_credit = code == ZHIPU_NO_CREDIT
        || mentions(&["free allocated quota"])
        || (mentions(NO_CREDIT) && !mentions(THROTTLED));

    if status == 401 || mentions(BAD_KEY) {
        let message = "The model's server refused the relay's key. Its operator should check WENGU_API_KEY.";
        Error::new(Code::ProviderAuth, message)
    } else if status == 402 || is_out_of_credit {
        Error::new(Code::ProviderBilling, "The account behind this relay has run out of credit.")
    } else if status == 429 || mentions(&["rate_limit"]) || mentions(THROTTLED) {
        let message = "The model is getting too many requests. Wait a little and try again.";
        Error::new(Code::ProviderRateLimited, message)
    } else if status == 413 || mentions(TOO_LONG) {
        too_long()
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
