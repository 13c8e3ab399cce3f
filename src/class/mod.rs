//! What a student shares with a class, and what a teacher learns from it.
//!
//! A student's browser turns a [`Memory`](crate::Memory) into a [`Share`]. The teacher's browser gathers
//! the shares in a [`Class`], which groups their mistakes by concept, and asks it for a [`Report`]. The
//! relay in between only stores them.
//!
//! ```
//! use wengu::class::{Class, Curation, Period, Student, sample};
//!
//! let now = wengu::Moment { ms: 1_800_000_000_000, offset: 0 };
//! let students = sample::students(sample::ENGLISH, now)
//!     .map(|(name, memory)| Student::new(name, name, wengu::class::Share::of(&memory)).into())
//!     .collect();
//! let class = Class::new(students, &[], &Curation::default());
//! let report = class.report(Period::ALL);
//! println!("Teach again: {}", class.concepts[report.findings[0].concept].name);
//! ```

mod chains;
mod consent;
mod csv;
mod curation;
mod documents;
mod effort;
mod flags;
mod gather;
mod grouping;
mod likeness;
mod preferences;
mod report;
pub mod sample;
mod screen;
mod share;
#[cfg(test)]
mod tests;
mod trend;
mod trouble;

pub use chains::{Chain, chains};
pub use consent::{Choice, Consent};
pub use csv::csv;
pub use curation::Curation;
pub use documents::CLASS_DOCUMENTS;
pub use effort::{Effort, Efforts, Stage};
pub use flags::Flag;
pub use grouping::{Class, Concept, Student};
pub use preferences::{Outcome, PreferenceOutcomes};
pub use report::{Evidence, Finding, Period, Report, Row, Standing};
pub use share::{
    Share, SharedEdge, SharedExchange, SharedMistake, SharedPreference, SharedSession, SharedUnit,
};
pub use trend::{Trend, TrendPoint};

const DAY_MS: i64 = 86_400_000;

/// The first `limit` characters of `text`, with an ellipsis if there were more.
fn clip(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text.to_owned(),
    }
}
