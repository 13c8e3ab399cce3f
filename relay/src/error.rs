//! The one shape in which every route refuses: Anthropic's, plus a stable `code` for the app to translate.

use std::time::Duration;

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
pub use wengu_protocol::refusal::Code;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, PartialEq)]
pub struct Error {
    pub code: Code,
    pub message: String,
    pub retry_after: Option<Duration>,
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), retry_after: None }
    }

    /// The HTTP status, and Anthropic's name for the kind of error.
    fn class(&self) -> (StatusCode, &'static str) {
        use Code::*;
        match self.code.family() {
            BadRequest | PromptTooLong | ModelCannotSee => (StatusCode::BAD_REQUEST, "invalid_request_error"),
            Unauthorized => (StatusCode::UNAUTHORIZED, "authentication_error"),
            Forbidden | ForeignOrigin | JoiningClosed => (StatusCode::FORBIDDEN, "permission_error"),
            NotFound | NoSuchClass => (StatusCode::NOT_FOUND, "not_found_error"),
            StaleState | NicknameTaken => (StatusCode::CONFLICT, "invalid_request_error"),
            TooLarge | Full => (StatusCode::PAYLOAD_TOO_LARGE, "request_too_large"),
            RateLimited | QuotaExceeded | ClassQuotaExceeded | ProviderRateLimited => {
                (StatusCode::TOO_MANY_REQUESTS, "rate_limit_error")
            }
            // Not 401: that would tell a student that their own credential is wrong.
            ProviderAuth => (StatusCode::BAD_GATEWAY, "authentication_error"),
            ProviderBilling => (StatusCode::BAD_GATEWAY, "billing_error"),
            ProviderOverloaded | Busy => (StatusCode::SERVICE_UNAVAILABLE, "overloaded_error"),
            ModelLoading | ModelUnavailable | StoreUnavailable => {
                (StatusCode::SERVICE_UNAVAILABLE, "api_error")
            }
            RequestTimeout => (StatusCode::REQUEST_TIMEOUT, "timeout_error"),
            StoreFull => (StatusCode::INSUFFICIENT_STORAGE, "api_error"),
            // The other failures of the provider and the hub.
            _ => (StatusCode::BAD_GATEWAY, "api_error"),
        }
    }

    pub fn retry_after(self, wait: Duration) -> Self {
        Self { retry_after: Some(wait), ..self }
    }

    pub fn body(&self) -> Value {
        let mut error =
            json!({ "type": self.class().1, "code": self.code.family(), "message": self.message });
        if self.code != self.code.family() {
            error["detail"] = json!(self.code);
        }
        json!({ "type": "error", "error": error })
    }

    /// This error's status and headers around `body`.
    pub fn respond_with(&self, body: Value) -> Response {
        let mut response = (self.class().0, crate::json::answer(&body)).into_response();
        // SDKs repeat 409, 429 and 5xx by themselves. The relay has already retried the provider, and
        // a stale state stays stale, so only these are worth their while.
        let passes = matches!(
            self.code.family(),
            Code::RateLimited | Code::ModelLoading | Code::StoreUnavailable | Code::Busy
        );
        let headers = response.headers_mut();
        headers.insert("x-should-retry", HeaderValue::from_static(if passes { "true" } else { "false" }));
        if let Some(wait) = self.retry_after {
            headers.insert(header::RETRY_AFTER, (wait.as_secs_f64().ceil() as u64).into());
        }
        response
    }
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        self.respond_with(self.body())
    }
}

pub fn unauthorized() -> Error {
    Error::new(
        Code::Unauthorized,
        "The credential is missing or no longer valid. Join a class, or enter an access key.",
    )
}

pub fn not_found() -> Error {
    Error::new(Code::NotFound, "There is nothing at this address.")
}
