//! The engine, tested through its public API alone.

mod chat;

mod estimate;
mod forgetting;
mod formats;
mod graph;
mod laws;
mod phrasings;
mod prompts;
mod scenarios;
mod units;
