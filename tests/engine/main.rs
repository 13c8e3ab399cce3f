//! The engine, tested through its public API alone.

mod chat;

mod documents;
mod estimate;
mod facts;
mod forgetting;
mod formats;
mod graph;
mod laws;
mod lessons;
mod phrasings;
mod prompts;
mod scenarios;
mod search;
mod terms;
mod threads;
mod units;
mod versions;
