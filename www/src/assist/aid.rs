//! The things that a model can do, each with a switch of the learner's.

use crate::prelude::*;

#[derive(Clone, Copy)]
pub enum Aid {
    ExactCounts,
    Notes,
    Reading,
    Meaning,
    Summaries,
    Rerank,
}

impl Aid {
    /// Whether the relay has what it takes. Tracked.
    pub fn is_offered(self) -> bool {
        let Some(info) = relay::info() else { return false };
        let is_ready = info.status == relay::Status::Ready;
        match self {
            Aid::ExactCounts => info.tokenizer.is_some(),
            Aid::Notes => info.notes,
            Aid::Reading => info.reading && is_ready,
            Aid::Meaning => info.embedder.is_some(),
            Aid::Summaries | Aid::Rerank => is_ready,
        }
    }

    /// What the lesson does not need, and costs a call or a large download, waits to be asked for. Tracked.
    pub fn is_on(self) -> bool {
        local::get(self.key()).unwrap_or(matches!(self, Aid::ExactCounts | Aid::Notes | Aid::Reading))
            && self.is_offered()
    }

    pub fn switch(self, on: bool) {
        local::set(self.key(), Some(&on));
    }

    fn key(self) -> &'static str {
        match self {
            Aid::ExactCounts => "assist/exact-counts",
            Aid::Notes => "assist/notes",
            Aid::Reading => "assist/reading",
            Aid::Meaning => "assist/meaning",
            Aid::Summaries => "assist/summaries",
            Aid::Rerank => "assist/rerank",
        }
    }
}
