//! The days to the next exam, and what to revise on each. The plan is made afresh from how things stand, so a
//! missed day or a concept that is mastered changes the rest by itself.

use serde::{Deserialize, Serialize};
use wengu::Unit;
use wengu::study::Topic;

use super::is_tried_today;
use crate::OpenCourse;
use crate::views::practice::{Aim, is_weak};

const DAYS_SHOWN: usize = 7;
const MOST_A_DAY: usize = 4;

#[derive(Clone, Serialize, Deserialize)]
pub struct Countdown {
    /// The fact that tells of the exam.
    pub fact: Unit,
    pub days: usize,
    /// From today on. Empty while nothing has been attempted.
    pub plan: Vec<PlannedDay>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PlannedDay {
    /// Each with whether it has been tried today.
    Concepts(Vec<(String, bool)>),
    MixedQuiz,
}

impl PlannedDay {
    /// What is left to do.
    pub fn aim(&self) -> Option<Aim> {
        let Self::Concepts(concepts) = self else { return Some(Aim::Mixed) };
        let left: Vec<_> =
            concepts.iter().filter(|(_, is_done)| !is_done).map(|(name, _)| name.clone()).collect();
        (!left.is_empty()).then_some(Aim::Concepts(left))
    }
}

pub(super) fn countdown(course: &OpenCourse) -> Option<Countdown> {
    let exam = course.memory.exams(course.now.day()).into_iter().next()?;
    let days = exam.day.since(course.now.day()) as usize;
    Some(Countdown { fact: course.memory.unit(&exam.unit)?, days, plan: plan(course, days) })
}

/// The weak concepts come first, less yesterday's, and then the others. They come round again while days are left,
/// and the last day is a mixed quiz.
fn plan(course: &OpenCourse, days: usize) -> Vec<PlannedDay> {
    let mut topics: Vec<_> =
        course.topics().iter().filter(|it| it.is_named && !it.attempts.is_empty()).collect();
    if topics.is_empty() {
        return Vec::new();
    }
    let was_tried_yesterday =
        |it: &Topic| it.attempts.last().is_some_and(|it| course.days_since(it.at.ms) == 1);
    topics.sort_by_key(|topic| (!is_tried_today(course, topic), !is_weak(topic), was_tried_yesterday(topic)));

    let revising = days.saturating_sub(1);
    let a_day = topics.len().div_ceil(revising.max(1)).min(MOST_A_DAY);
    // What was tried today is today's work, however much that was.
    let first_day = topics.iter().filter(|topic| is_tried_today(course, topic)).count().max(a_day);
    let mut queue = topics.iter().cycle();
    let mut day = |number: usize| {
        let concepts = queue.by_ref().take(if number == 0 { first_day } else { a_day });
        PlannedDay::Concepts(
            concepts.map(|it| (it.name.clone(), number == 0 && is_tried_today(course, it))).collect(),
        )
    };
    (0..revising).map(&mut day).chain([PlannedDay::MixedQuiz]).take(DAYS_SHOWN).collect()
}
