//! A memory for a tutor, or for any chat: it keeps the conversation, works out what each question
//! needs, and fits that into a token budget. It needs no model, and reads Chinese and English.
//!
//! ```
//! use wengu::{Caps, Memory, Moment, NewTurn, Request};
//!
//! let now = Moment::utc(1_772_400_000_000);
//! let mut memory = Memory::new(0x5eed, Caps::default()); // use real randomness
//! let change = memory.add([NewTurn::user("Variable X ranges from -20 to 80 ℃.", now)])?;
//! assert_eq!(change.units[0].subject, "Variable X"); // and store change.records
//!
//! let request = Request::new("You are a tutor.", 1000, now).asking("What is X's range?");
//! let context = memory.context(&request)?;
//! assert!(context.tokens <= 1000 && context.messages[0].content.contains("-20 to 80"));
//! # Ok::<(), wengu::Error>(())
//! ```
//!
//! The engine only computes: it has no clock, randomness, storage or network. The host passes in
//! the time and a seed, and stores the [`Record`]s that each [`Change`] hands back. Start reading
//! at [`Memory`].
#![warn(missing_docs)]

// From the bottom up: each of these uses only those before it, and the plain data types below.
mod record;
#[doc(hidden)]
pub mod snapshot;

mod rules;
mod text;

mod event;
mod extract;

mod compress;
mod lesson;
mod trace;

mod fold;
mod recall;

mod assemble;

mod memory;

mod error;
mod graph;
mod history;
mod json;
pub mod limits;
mod packing;
mod progress;
mod sort;
mod time;
mod unit;

pub mod assist;

// These serve Wengu's own app, package and benchmarks, and are no part of the library's API.
#[cfg(feature = "class")]
#[doc(hidden)]
pub mod class;
#[cfg(feature = "lab")]
#[doc(hidden)]
pub mod lab;
#[cfg(feature = "study")]
#[doc(hidden)]
pub mod study;
#[cfg(feature = "sync")]
#[doc(hidden)]
pub mod sync;
#[cfg(all(feature = "store", target_arch = "wasm32"))]
#[doc(hidden)]
pub mod web;

pub use self::{
    assemble::{Context, Entry, Layer, Layers, Markers, Message, Reason, Report, Request, tutor_header},
    error::{Error, Result},
    event::{Event, EventKind},
    graph::{Edge, EdgeKind, Graph},
    history::{Document, Exchange, Label, Passage, Session, Thread, Turn},
    memory::{Action, Change, Erasure, Excerpt, Filter, Forget, Memory, NewTurn},
    progress::{Mastery, Progress},
    recall::{Hints, Stemmer},
    record::{Field, Id, Place, Record, Role, Span, UnitId},
    text::{Counter, Estimate},
    time::{Day, Moment},
    unit::{Author, Caps, Card, Mistake, MistakeState, Origin, Outcome, Review, Status, Unit, UnitKind},
};
