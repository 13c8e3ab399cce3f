//! What several views need, and is too much work to do for each.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

use wengu::class::Share;
use wengu::study::Topic;
use wengu::{Moment, Session, Status, Unit, UnitId};

use super::OpenCourse;

/// A mistake, the number of its reviews, and the rating of the last, which the student may overrule.
type Reviewed = (UnitId, usize, Option<u8>);

#[derive(Default)]
pub(crate) struct Derived {
    units: OnceCell<Vec<Unit>>,
    sessions: OnceCell<Vec<Session>>,
    topics: OnceCell<Vec<Topic>>,
    shareable: OnceCell<Share>,
    /// It outlasts any change.
    due: RefCell<HashMap<Reviewed, i64>>,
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

    pub(crate) fn topics(&self) -> &[Topic] {
        self.derived.topics.get_or_init(|| self.memory.topics())
    }

    /// All that the student could choose to share.
    pub(crate) fn shareable(&self) -> &Share {
        self.derived.shareable.get_or_init(|| Share::of_items(&self.memory))
    }

    /// The day of a mistake's next review, as days from today. Nothing, if it does not come back.
    pub(crate) fn days_to_review(&self, unit: &Unit) -> Option<i32> {
        let mistake =
            unit.mistake.as_ref().filter(|it| it.comes_back() && unit.status != Status::Superseded)?;
        let mut known = self.derived.due.borrow_mut();
        let due =
            known.entry((unit.id.clone(), mistake.reviews.len(), mistake.reviews.last().map(|it| it.rating)));
        Some(-self.days_since(*due.or_insert_with(|| self.host.due(unit.time, &mistake.reviews))))
    }

    pub(crate) fn is_due(&self, unit: &Unit) -> bool {
        self.days_to_review(unit).is_some_and(|days| days <= 0)
    }

    /// By the student's calendar.
    pub(crate) fn days_since(&self, ms: i64) -> i32 {
        self.now.day().since(Moment { ms, ..self.now }.day())
    }
}
