//! What models can add to the memory. All of it is optional, and none of it is trusted.
//!
//! The engine calls no model. It hands out a job, the host runs it whenever it likes, and the answer
//! comes back to be checked. One that is wrong, late or missing leaves the memory as the rules made it.
//!
//! | For | Ask | Answer |
//! |---|---|---|
//! | Token counts | | [`calibrate`](crate::Memory::calibrate), [`tighter_budget`] |
//! | Notes on a reply | [`NOTES_HEADER`] | [`NotesFilter`], [`add_notes`](crate::Memory::add_notes) |
//! | A reply with no note | [`reading_job`](crate::Memory::reading_job) | [`add_reading`](crate::Memory::add_reading) |
//! | Summaries | [`summary_job`](crate::Memory::summary_job) | [`add_summary`](crate::Memory::add_summary) |
//! | Recall by meaning | [`vector_job`](crate::Memory::vector_job) | [`add_vectors`](crate::Memory::add_vectors), [`similar`](crate::Memory::similar) |
//! | Lookalikes | [`rerank_job`](crate::Memory::rerank_job) | [`RerankJob::apply`] |
//!
//! ```
//! use wengu::{Author, Caps, Memory, Moment, NewTurn};
//!
//! let now = Moment::utc(1_772_400_000_000);
//! let mut memory = Memory::new(0x5eed, Caps::default());
//! memory.add_document("lab.txt", &["The bath runs from -20 to 80 ℃. Bring gloves.".into()], now)?;
//!
//! for (answer, author) in [("Bath: 20 to 80 ℃.", Author::Rule), ("Bath: -20 to 80 ℃.", Author::Model)] {
//!     let job = memory.summary_job(12_000, 30_000, now).unwrap(); // send job.request() to a model
//!     memory.add_summary(job, answer, now)?;
//!     assert_eq!(memory.units()[0].author, author);
//! }
//! # Ok::<(), wengu::Error>(())
//! ```

mod assessment;
mod calibration;
mod check;
mod counting;
mod notes;
mod reading;
mod rerank;
#[cfg(feature = "store")]
pub mod scheduler;
mod semantic;
mod summaries;

use serde::Serialize;

pub use self::{
    calibration::Calibration,
    counting::{Template, is_near_limit, tighter_budget},
    notes::{NOTES_HEADER, NotesFilter},
    reading::ReadingJob,
    rerank::RerankJob,
    semantic::{Embedder, VectorJob},
    summaries::{DAILY_TOKENS, SummaryJob},
};
use crate::{Counter, Estimate};

/// What to ask a chat model.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ModelRequest {
    /// The system text.
    pub system: String,
    /// The one user message. Stored text in it is escaped.
    pub prompt: String,
    /// The limit to pass to the model. It leaves room for one that thinks before it answers.
    pub max_tokens: usize,
    /// A JSON Schema to hold the answer to, where the model's server can do that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schema: Option<&'static str>,
}

impl ModelRequest {
    /// Providers count thinking against a reply's limit, and a model that runs out has said nothing yet.
    const THINKING_TOKENS: usize = 4000;

    fn new(system: &str, prompt: String, answer_tokens: usize) -> Self {
        Self {
            system: system.to_owned(),
            prompt,
            max_tokens: answer_tokens + Self::THINKING_TOKENS,
            schema: None,
        }
    }

    /// The most that the call can cost, in tokens, if the model does not think.
    fn cost(&self) -> usize {
        Estimate.count(&self.system) + Estimate.count(&self.prompt) + self.max_tokens - Self::THINKING_TOKENS
    }
}
