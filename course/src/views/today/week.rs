//! The week in a few lines.

use serde::{Deserialize, Serialize};
use wengu::study::Verdict;
use wengu::{Id, Mastery, Outcome};

use crate::OpenCourse;

const DAYS: i32 = 7;
const MOST_NAMED: usize = 3;

/// The last seven days or, if nothing was done in them, the last seven in which something was.
#[derive(Clone, Serialize, Deserialize)]
pub struct Week {
    pub is_current: bool,
    /// Oldest first.
    pub days: Vec<StudyDay>,
    pub problems: usize,
    pub solved: usize,
    pub right: usize,
    pub wrong: usize,
    pub mastered: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct StudyDay {
    pub time: i64,
    pub first_session: Id,
    pub topics: Vec<String>,
}

pub(super) fn week(course: &OpenCourse) -> Option<Week> {
    let away = course.days_since(course.sessions().last()?.start);
    let is_current = away < DAYS;
    let is_within = |ms: i64| course.days_since(ms) < if is_current { DAYS } else { away + DAYS };

    let sessions: Vec<_> = course.sessions().iter().filter(|session| is_within(session.start)).collect();
    let days =
        sessions.chunk_by(|a, b| course.days_since(a.start) == course.days_since(b.start)).map(|day| {
            let mut topics: Vec<_> =
                day.iter().map(|it| it.topic.clone()).filter(|it| !it.is_empty()).collect();
            topics.dedup();
            topics.truncate(MOST_NAMED);
            StudyDay { time: day[0].start, first_session: day[0].id.clone(), topics }
        });
    let outcomes: Vec<_> =
        course.units().iter().filter(|it| is_within(it.time)).filter_map(|it| it.outcome).collect();
    let attempts = course.memory.attempts();
    let count = |verdict| attempts.iter().filter(|it| it.verdict == verdict && is_within(it.at.ms)).count();
    let mastered = course.topics().iter().filter(|topic| {
        topic.is_named
            && topic.progress.as_ref().is_some_and(|it| it.state == Mastery::Mastered && is_within(it.last))
    });
    Some(Week {
        is_current,
        days: days.filter(|day| !day.topics.is_empty()).take(DAYS as usize).collect(),
        problems: outcomes.len(),
        solved: outcomes.iter().filter(|&&outcome| outcome == Outcome::Solved).count(),
        right: count(Verdict::Right),
        wrong: count(Verdict::Wrong),
        mastered: mastered.take(MOST_NAMED).map(|topic| topic.name.clone()).collect(),
    })
}
