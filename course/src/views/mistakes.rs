//! How the student stands on each concept, and which mistakes are to be reviewed.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use wengu::{Mistake, MistakeState, Progress, Unit, UnitId};

use super::units::Filter;
use crate::OpenCourse;

/// One round of review is at most this long.
const MOST_REVIEWED: usize = 100;

/// Weakest first.
pub(crate) fn concepts(course: &OpenCourse, most: usize) -> Vec<Progress> {
    // Trouble that no reader could name goes by its problem, which its card shows better.
    let subjects: HashSet<_> = course.units().iter().map(|unit| unit.subject.as_str()).collect();
    let all = course.memory.progress().into_iter();
    all.filter(|it| it.wrong == 0 || subjects.contains(it.concept.as_str())).take(most).collect()
}

/// How many mistakes come back for review, and how many of those are due now.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Reviews {
    pub open: usize,
    pub due: usize,
}

pub(crate) fn reviews(course: &OpenCourse) -> Reviews {
    let due = open(course).filter(|(unit, mistake)| course.is_due(unit, mistake)).count();
    Reviews { open: open(course).count(), due }
}

/// Those that are due or, if none is, all that are open.
pub(crate) fn review_round(course: &OpenCourse) -> Vec<UnitId> {
    let is_any_due = reviews(course).due > 0;
    let chosen = open(course).filter(|(unit, mistake)| !is_any_due || course.is_due(unit, mistake));
    chosen.take(MOST_REVIEWED).map(|(unit, _)| unit.id.clone()).collect()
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

fn open(course: &OpenCourse) -> impl Iterator<Item = (&Unit, &Mistake)> {
    let listed = course.units().iter().filter(|unit| Filter::Mistakes.admits(unit));
    let mistakes = listed.filter_map(|unit| Some((unit, unit.mistake.as_ref()?)));
    mistakes.filter(|(_, mistake)| matches!(mistake.state, MistakeState::Open | MistakeState::Recurred))
}
