//! What the page and a course's worker say to each other.
//!
//! A message is an array of strings. The first is an [`Order`] or a [`Report`] as JSON. The arguments of an order
//! follow it, and the views and the answer of a report, so that a large one can be passed on unread.

use serde::{Deserialize, Serialize};
use wengu::{Id, Moment};

use crate::Refusal;
use crate::views::chat::Chat;

#[derive(Serialize, Deserialize)]
pub struct Order {
    /// Names the answer, or the watch.
    pub id: u32,
    pub now: Moment,
    pub task: Task,
}

#[derive(Serialize, Deserialize)]
pub enum Task {
    /// Reads a database, and keeps the course in it. Later orders wait for that.
    Open {
        database: String,
        last_turns: Vec<Id>,
    },
    /// These have the name of a call.
    Look(String),
    Run(String),
    Watch(String),
    Unwatch,
    /// Reads the database if that has not worked yet, and writes what is waiting. The answer is whether all is well.
    Save,
    /// The answer is the reason, if the database is still there.
    Delete,
}

/// All that one order or event led to. Its views are therefore current by the time its answer is read.
#[derive(Default, Serialize, Deserialize)]
pub struct Report {
    pub views: Vec<u32>,
    pub answers: Option<u32>,
    pub storage: Storage,
    pub news: Option<News>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Storage {
    /// Until its database has been read, a course looks emptier than it is.
    pub is_loaded: bool,
    pub is_writing: bool,
    pub trouble: Option<Trouble>,
}

/// Why a course is not saved.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Trouble {
    Full,
    Refused,
    /// A newer version of Wengu has been here.
    Outdated,
    /// An older tab holds the database.
    Blocked,
}

#[derive(Serialize, Deserialize)]
pub enum News {
    /// The last turns, while the rest is being read.
    Glimpse(Chat),
    /// So many records are damaged.
    Unreadable(usize),
    /// What the database or another tab held could not be taken in.
    Refused(Refusal),
    /// Another tab has deleted the course.
    Deleted,
}
