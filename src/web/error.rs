//! What can go wrong with the browser's storage, sorted by what a user can do about it.

use wasm_bindgen::{JsCast, JsValue};

/// Why the store could not be read or written.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum StoreError {
    /// The browser has no IndexedDB, or refuses it to this page.
    #[error("the browser refused its storage: {0}")]
    Unavailable(String),
    /// There is no room left.
    #[error("the browser's storage is full")]
    Quota,
    /// A later version of Wengu has upgraded the database.
    #[error("the stored data was written by a newer version of Wengu")]
    NewerFormat,
    /// [`Store::delete`](super::Store::delete) removed the database, so writing would bring it back.
    #[error("this memory was deleted")]
    Deleted,
    /// [`Store::close`](super::Store::close) was called.
    #[error("this memory is closed")]
    Closed,
    /// A transaction failed, also on a fresh connection.
    #[error("the browser's storage failed: {0}")]
    Failed(String),
}

impl StoreError {
    /// A name for the kind of error that stays the same between versions.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Unavailable(_) => "storage_unavailable",
            Self::Quota => "quota_exceeded",
            Self::NewerFormat => "newer_format",
            Self::Deleted => "deleted",
            Self::Closed => "closed",
            Self::Failed(_) => "storage_failed",
        }
    }

    /// Reads an exception that was raised while connecting.
    pub(super) fn refused(exception: JsValue) -> Self {
        match exception.into() {
            Self::Failed(cause) => Self::Unavailable(cause),
            other => other,
        }
    }
}

impl From<JsValue> for StoreError {
    fn from(exception: JsValue) -> Self {
        let Some(error) = exception.dyn_ref::<js_sys::Error>() else {
            return Self::Failed("no cause was given".into());
        };
        match String::from(error.name()).as_str() {
            "QuotaExceededError" => Self::Quota,
            "VersionError" => Self::NewerFormat,
            _ => Self::Failed(error.to_string().into()),
        }
    }
}
