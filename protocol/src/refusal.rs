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
    /// A finer code, where `code` is the [`family`](Code::family) of several.
    pub detail: Option<Code>,
    pub message: String,
}

impl Reason {
    pub fn finest_code(&self) -> Code {
        self.detail.filter(|detail| *detail != Code::Unknown).unwrap_or(self.code)
    }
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
    StoreFull,
    /// The relay has no memory to spare for this request just now.
    Busy,
    RequestTimeout,

    // These are sent as a refusal's `detail`.
    NicknameNeedsLetter,
    NicknameTooLong,
    ClassFull,
    BadPicture,
    PictureTooLarge,
    TooManyPictures,
    SpaceFull,
    SeatStorageFull,
    ClassStorageFull,
    TooManySpaces,
    TooManyMessages,
    TooManyAtOnce,
    TooManyWrongCodes,
    NewcomersQuotaExceeded,
    PictureDeclined,
    ReplyTooLong,

    /// One that a later relay added.
    #[serde(other)]
    Unknown,
}

impl Code {
    /// The broad code, which is all that a client needs to know.
    pub fn family(self) -> Self {
        match self {
            Self::NicknameNeedsLetter | Self::BadPicture => Self::BadRequest,
            Self::NicknameTooLong | Self::PictureTooLarge | Self::TooManyPictures => Self::TooLarge,
            Self::ClassFull | Self::SpaceFull | Self::SeatStorageFull | Self::ClassStorageFull => Self::Full,
            Self::TooManySpaces | Self::TooManyMessages | Self::TooManyAtOnce | Self::TooManyWrongCodes => {
                Self::RateLimited
            }
            Self::NewcomersQuotaExceeded => Self::ClassQuotaExceeded,
            Self::PictureDeclined => Self::ProviderError,
            Self::ReplyTooLong => Self::StreamInterrupted,
            broad => broad,
        }
    }
}
