//! What the memory took from the latest turns, to be told under each.
//!
//! Notices come from the engine's events and wait for the write, so they never claim more than is on disk,
//! whatever the tutor says it has noted.

use wengu::{Change, Event, EventKind, Id, Memory};

/// A change with more records than an exchange has is an import or a sync, and no news.
const MOST_RECORDS: usize = 8;
const MOST_KEPT: usize = 60;

#[derive(Default)]
pub(crate) struct Notices {
    /// Each with the revision that must be on disk first.
    unsaved: Vec<(Event, u32)>,
    shown: Vec<Event>,
}

impl Notices {
    pub fn take(&mut self, change: &Change, memory: &Memory, revision: u32) {
        if change.records.len() > MOST_RECORDS {
            return;
        }
        let starts_a_problem = change.events.iter().any(|event| {
            event.kind == EventKind::Stored
                && memory.unit(&event.unit).is_some_and(|unit| unit.outcome.is_some())
        });
        for event in &change.events {
            // The student's own actions need no notice, and nor does the problem that a new one follows.
            let is_routine = event.kind == EventKind::Archived && starts_a_problem;
            if memory.position(&event.cause).is_some() && !is_routine {
                self.unsaved.push((event.clone(), revision));
            }
        }
    }

    /// Shows those that waited for this revision, and says whether there were any.
    pub fn release(&mut self, saved: u32) -> bool {
        let released = self.unsaved.partition_point(|&(_, revision)| revision <= saved);
        for (event, _) in self.unsaved.drain(..released) {
            self.shown.retain(|old| *old != event);
            self.shown.push(event);
        }
        self.shown.drain(..self.shown.len().saturating_sub(MOST_KEPT));
        released > 0
    }

    pub fn under(&self, turn: &Id) -> impl Iterator<Item = &Event> {
        self.shown.iter().filter(move |event| event.cause == *turn)
    }

    pub fn dismiss(&mut self, turn: &Id) {
        self.shown.retain(|event| event.cause != *turn);
    }
}
