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
    Damaged(String),
    Other(String),
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        match error {
            Error::BudgetTooSmall { .. } => Self::QuestionTooLong,
            Error::NewerFormat(_) => Self::NewerFormat,
            Error::NotFound(_) => Self::NotFound,
            Error::TooLarge { limit, .. } => Self::TooLarge(limit),
            Error::Damaged(why) => Self::Damaged(why),
            other => Self::Other(other.to_string()),
        }
    }
}
