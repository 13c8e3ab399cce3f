//! Why the engine would not do something, in a form that can cross to the page.

use serde::{Deserialize, Serialize};
use wengu::Error;

pub type Result<T> = std::result::Result<T, Refusal>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Refusal {
    QuestionTooLong,
    NewerFormat,
    NotFound,
    /// The limit, in bytes.
    TooLarge(usize),
    Damaged(Damage),
    /// In English, and for the console.
    Other(String),
}

/// What is wrong with a file.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Damage {
    Empty,
    /// It never was an export.
    Foreign,
    CutShort,
    Altered,
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        match error {
            Error::BudgetTooSmall { .. } => Self::QuestionTooLong,
            Error::NewerFormat(_) => Self::NewerFormat,
            Error::NotFound(_) => Self::NotFound,
            Error::TooLarge { limit, .. } => Self::TooLarge(limit),
            Error::Damaged(_) => Self::Damaged(Damage::Altered),
            other => Self::Other(other.to_string()),
        }
    }
}
