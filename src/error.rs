//! What can go wrong. Every failure leaves the memory as it was.

/// The result of an operation on a [`Memory`](crate::Memory).
pub type Result<T> = std::result::Result<T, Error>;

/// Why an operation was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input is past one of the [`limits`](crate::limits).
    #[error("the {what} is {size} bytes, and the limit is {limit}")]
    #[non_exhaustive]
    TooLarge {
        /// What was too large.
        what: &'static str,
        /// Its size in bytes.
        size: usize,
        /// The most that is accepted.
        limit: usize,
    },
    /// Not even the header and the question fit, and neither is ever cut.
    #[error("the header and the question need {needed} tokens, and the budget is {budget}")]
    #[non_exhaustive]
    BudgetTooSmall {
        /// The smallest budget that would do.
        needed: usize,
        /// The budget that was asked for.
        budget: usize,
    },
    /// No turn, unit, document or session has this id.
    #[error("nothing in this memory has the id {0:?}")]
    NotFound(String),
    /// An export or a record cannot be read.
    #[error("the data is damaged or is not from Wengu: {0}")]
    Damaged(String),
    /// An export was written by a later release.
    #[error("the data is in format {0}, which is newer than this release reads: upgrade Wengu")]
    NewerFormat(u32),
    /// An argument makes no sense.
    #[error("{0}")]
    InvalidArgument(String),
}

impl Error {
    /// A name for the kind of failure that never changes, for programs and translations.
    pub fn code(&self) -> &'static str {
        match self {
            Self::TooLarge { .. } => "too_large",
            Self::BudgetTooSmall { .. } => "budget_too_small",
            Self::NotFound(_) => "not_found",
            Self::Damaged(_) => "damaged",
            Self::NewerFormat(_) => "newer_format",
            Self::InvalidArgument(_) => "invalid_argument",
        }
    }

    pub(crate) fn invalid(why: &str) -> Self {
        Self::InvalidArgument(why.to_owned())
    }

    pub(crate) fn not_found(id: &impl ToString) -> Self {
        Self::NotFound(id.to_string())
    }
}
