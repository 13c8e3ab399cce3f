//! What several views need, and is too much work to do for each.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

use wengu::class::Share;
use wengu::{Mistake, Session, Unit, UnitId};

use super::OpenCourse;

#[derive(Default)]
pub(crate) struct Derived {
    units: OnceCell<Vec<Unit>>,
    sessions: OnceCell<Vec<Session>>,
    graph: OnceCell<Share>,
    shareable: OnceCell<Share>,
    /// By a mistake and the number of its reviews, so it outlasts any change.
    due: RefCell<HashMap<(UnitId, usize), i64>>,
}

impl Derived {
    pub fn clear(&mut self) {
        *self = Self { due: std::mem::take(&mut self.due), ..Self::default() };
    }
}

impl OpenCourse {
    pub(crate) fn units(&self) -> &[Unit] {
        self.derived.units.get_or_init(|| self.memory.units())
    }

    pub(crate) fn sessions(&self) -> &[Session] {
        self.derived.sessions.get_or_init(|| self.memory.sessions())
    }

    pub(crate) fn graph(&self) -> &Share {
        self.derived.graph.get_or_init(|| Share::of_graph(&self.memory.graph()))
    }

    /// All that the student could choose to share.
    pub(crate) fn shareable(&self) -> &Share {
        self.derived.shareable.get_or_init(|| Share::of_items(&self.memory))
    }

    pub(crate) fn is_due(&self, unit: &Unit, mistake: &Mistake) -> bool {
        let mut known = self.derived.due.borrow_mut();
        let due = known.entry((unit.id.clone(), mistake.reviews.len()));
        *due.or_insert_with(|| self.host.due(unit.time, &mistake.reviews)) <= self.now.ms
    }
}
