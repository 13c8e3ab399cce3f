//! Which mistakes are to be reviewed, and review by the student's own rating.

use serde::{Deserialize, Serialize};
use wengu::{Unit, UnitId};

use crate::OpenCourse;

/// One round of review is at most this long.
const MOST_REVIEWED: usize = 100;
pub const GOOD: u8 = 3;

/// How many mistakes could be reviewed today, and how many of those are due.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Reviews {
    pub open: usize,
    pub due: usize,
}

pub(crate) fn reviews(course: &OpenCourse) -> Reviews {
    Reviews { open: open(course).count(), due: open(course).filter(|unit| course.is_due(unit)).count() }
}

/// Those that are due or, if none is, all that are open.
pub(crate) fn review_round(course: &OpenCourse) -> Vec<UnitId> {
    let is_any_due = reviews(course).due > 0;
    let chosen = open(course).filter(|unit| !is_any_due || course.is_due(unit));
    chosen.take(MOST_REVIEWED).map(|unit| unit.id.clone()).collect()
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Review {
    pub unit: Unit,
    /// The days until it comes back, for each rating.
    pub intervals: [u32; 4],
    /// How many are left in the round, itself among them.
    pub left: usize,
}

/// The first of a round that has not been forgotten meanwhile.
pub(crate) fn next_review(course: &OpenCourse, round: Vec<UnitId>) -> Option<Review> {
    let mut units = round.iter().filter_map(|id| course.memory.unit(id)).filter(|it| it.mistake.is_some());
    let unit = units.next()?;
    let intervals = course.host.intervals(unit.time, &unit.mistake.as_ref()?.reviews, course.now.ms);
    Some(Review { unit, intervals, left: units.count() + 1 })
}

fn open(course: &OpenCourse) -> impl Iterator<Item = &Unit> {
    course.units().iter().filter(|unit| {
        course.days_to_review(unit).is_some()
            && unit.mistake.iter().all(|it| it.takes_review(GOOD, course.now))
    })
}
