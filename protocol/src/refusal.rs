//! Why the relay said no.

use serde::{Deserialize, Serialize};

/// The part of a refusal's body that the app reads.
#[derive(Deserialize)]
pub struct Refusal {
    pub error: Reason,
}

#[derive(Deserialize)]
pub struct Reason {
    pub code: Code,
    pub message: String,
}

/// Stable, so that the app can translate it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    BadRequest,
    PromptTooLong,
    Unauthorized,
    Forbidden,
    ForeignOrigin,
    NotFound,
    NoSuchClass,
    StaleState,
    NicknameTaken,
    JoiningClosed,
    TooLarge,
    Full,
    RateLimited,
    QuotaExceeded,
    ClassQuotaExceeded,
    ProviderRateLimited,
    ProviderAuth,
    ProviderBilling,
    ProviderUnreachable,
    ProviderError,
    ProviderOverloaded,
    StreamInterrupted,
    DownloadFailed,
    ModelLoading,
    ModelUnavailable,
    ModelCannotSee,
    StoreUnavailable,
    /// One that a later relay added.
    #[serde(other)]
    Unknown,
}
