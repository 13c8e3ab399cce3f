//! The engine, tested through its public API alone.

mod chat;

#[cfg(feature = "study")]
mod danger;
mod documents;
mod estimate;
mod facts;
mod forgetting;
mod formats;
mod graph;
mod laws;
mod lessons;
mod phrasings;
mod practice;
mod prompts;
mod scenarios;
mod search;
#[cfg(feature = "study")]
mod study;
mod terms;
mod threads;
mod units;
mod versions;
