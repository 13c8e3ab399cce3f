//! The things that a model can do, each with a switch of the learner's.

use serde_json::Value;

use crate::prelude::*;

#[derive(Clone, Copy)]
pub enum Aid {
    ExactCounts,
    Notes,
    Meaning,
    Summaries,
    Rerank,
}

impl Aid {
    /// Whether the relay has what it takes. Tracked.
    pub fn is_offered(self) -> bool {
        match self {
            Aid::ExactCounts => !fact("tokenizer").is_null(),
            Aid::Notes => fact("notes") == true,
            Aid::Meaning => !fact("embedder").is_null(),
            Aid::Summaries | Aid::Rerank => fact("status")["state"] == "ready",
        }
    }

    /// What costs an extra call or a large download waits to be asked for. Tracked.
    pub fn is_on(self) -> bool {
        local::get(self.key()).unwrap_or(matches!(self, Aid::ExactCounts | Aid::Notes)) && self.is_offered()
    }

    pub fn switch(self, on: bool) {
        local::set(self.key(), Some(&on));
    }

    fn key(self) -> &'static str {
        match self {
            Aid::ExactCounts => "assist/exact-counts",
            Aid::Notes => "assist/notes",
            Aid::Meaning => "assist/meaning",
            Aid::Summaries => "assist/summaries",
            Aid::Rerank => "assist/rerank",
        }
    }
}

/// A field of the relay's description of itself. Tracked.
pub fn fact(name: &str) -> Value {
    relay::info().map(|mut info| info.raw[name].take()).unwrap_or_default()
}
