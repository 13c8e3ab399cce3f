//! How the student stands on each concept.

use serde::{Deserialize, Serialize};

/// The attempts on one concept, summed up.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Progress {
    /// Its name. Where no reader could name it, the first words of the problem.
    pub concept: String,
    /// Where it stands.
    pub state: Mastery,
    /// How many answers were wrong, leaving out those that the student disputes.
    pub wrong: usize,
    /// How many were right.
    pub right: usize,
    /// How often the student could not answer.
    pub stuck: usize,
    /// The time of the last attempt, in epoch milliseconds.
    pub last: i64,
}

/// Where a concept stands, from the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Mastery {
    /// Got wrong more than once, and not mastered since.
    Recurring,
    /// Got wrong, or not answered, and not put right.
    Weak,
    /// Put right on the day, after a hint.
    Corrected,
    /// Got right on a later day, or its mistakes were resolved by reviews.
    Mastered,
}

impl Mastery {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Recurring => "recurring",
            Self::Weak => "weak",
            Self::Corrected => "corrected",
            Self::Mastered => "mastered",
        }
    }
}
