//! What a returning student opens on, and the best thing to do next.

pub mod plan;
pub mod week;

use serde::{Deserialize, Serialize};
use wengu::study::{Recurring, Topic};
use wengu::{Outcome, Progress, Unit};

use self::plan::Countdown;
use self::week::Week;
use super::map::{Node, node};
use super::practice::{Aim, is_weak};
use super::reviews::reviews;
use crate::OpenCourse;

/// Begins the key of the setting that says when the student put a suggestion aside.
pub(crate) const ASIDE: &str = "wengu.aside/";

const MOST_WEAK: usize = 3;
/// A problem that so many others have followed is no longer in the student's mind.
const LATEST_PROBLEMS: usize = 4;
/// A suggestion is put aside as it is taken up, and what is said about it just then does not bring it back.
const STUDYING_MS: i64 = 60 * 60_000;
const JUST_NOW_MS: i64 = 15 * 60_000;

#[derive(Clone, Serialize, Deserialize)]
pub struct Today {
    pub next: Option<Step>,
    pub due: usize,
    pub unfinished: Option<Unfinished>,
    pub weak: Vec<Weak>,
    pub idea: Option<Idea>,
    pub week: Option<Week>,
    pub exam: Option<Countdown>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Step {
    Review,
    Continue,
    Practise(Aim),
    Study,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Unfinished {
    pub problem: Unit,
    /// Whether the conversation stopped at it, and whether that was only just now.
    pub is_last: bool,
    pub is_fresh: bool,
}

/// A concept, and the last wrong answer on it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Weak {
    pub progress: Progress,
    pub is_named: bool,
    pub evidence: Option<Node>,
}

/// Something that the student keeps asking about.
#[derive(Clone, Serialize, Deserialize)]
pub struct Idea {
    pub name: String,
    pub key: String,
    pub asks: usize,
    pub sessions: usize,
}

pub(crate) fn today(course: &OpenCourse) -> Today {
    let mut weak_topics: Vec<_> = course.topics().iter().filter(|topic| is_weak(topic)).collect();
    weak_topics.sort_by_key(|topic| !topic.is_named);
    let mut today = Today {
        next: None,
        due: reviews(course).due,
        unfinished: unfinished(course),
        weak: weak_topics.iter().take(MOST_WEAK).filter_map(|topic| weak(course, topic)).collect(),
        idea: idea(course),
        week: week::week(course),
        exam: plan::countdown(course),
    };
    today.next = next_step(course, &today, &weak_topics);
    today
}

/// Nothing is offered that could show no more today than it has already.
fn next_step(course: &OpenCourse, today: &Today, weak: &[&Topic]) -> Option<Step> {
    let planned = today.exam.as_ref().and_then(|exam| exam.plan.first()?.aim());
    let untried = weak.iter().find(|topic| !is_tried_today(course, topic));
    match &today.unfinished {
        Some(unfinished) if unfinished.is_fresh => Some(Step::Continue),
        _ if today.due > 0 => Some(Step::Review),
        Some(unfinished) if unfinished.is_last => Some(Step::Continue),
        _ if planned.is_some() => planned.map(Step::Practise),
        Some(_) => Some(Step::Continue),
        None if today.idea.is_some() => Some(Step::Study),
        None => untried.map(|topic| Step::Practise(Aim::Concepts(vec![topic.name.clone()]))),
    }
}

fn is_tried_today(course: &OpenCourse, topic: &Topic) -> bool {
    topic.attempts.last().is_some_and(|attempt| course.days_since(attempt.at.ms) <= 0)
}

fn put_aside_at(course: &OpenCourse, key: &str) -> Option<i64> {
    course.memory.setting(&format!("{ASIDE}{key}"))?.parse().ok()
}

fn unfinished(course: &OpenCourse) -> Option<Unfinished> {
    let memory = &course.memory;
    let is_in_solved_session =
        |unit: &Unit| course.sessions().iter().any(|it| it.solved && Some(&it.id) == unit.session.as_ref());
    let is_practice = |unit: &Unit| {
        let request = memory.turns_of_problem(&unit.id).map_or(0, |turns| turns.start.saturating_sub(1));
        memory.practice_since(request).first().is_some_and(|it| it.turn == request)
    };
    let mut problems = course
        .units()
        .iter()
        .rev()
        .filter(|it| it.outcome.is_some() && !is_practice(it))
        .take(LATEST_PROBLEMS);
    let problem = problems.find(|unit| {
        unit.outcome != Some(Outcome::Solved)
            && !is_in_solved_session(unit)
            && put_aside_at(course, &unit.id.to_string()).is_none()
    })?;
    let is_last = problem.outcome == Some(Outcome::Open);
    let is_recent = memory.turns().next_back().is_some_and(|turn| course.now.ms - turn.time < JUST_NOW_MS);
    Some(Unfinished { problem: problem.clone(), is_last, is_fresh: is_last && is_recent })
}

fn weak(course: &OpenCourse, topic: &Topic) -> Option<Weak> {
    let latest = topic.attempts.iter().rev().find_map(|attempt| attempt.mistake.as_ref());
    let evidence = latest.and_then(|mistake| node(course, mistake));
    Some(Weak { progress: topic.progress.clone()?, is_named: topic.is_named, evidence })
}

fn idea(course: &OpenCourse) -> Option<Idea> {
    let since = |key: &str| put_aside_at(course, key).map_or(i64::MIN, |ms| ms + STUDYING_MS);
    let idea =
        |it: Recurring| Idea { asks: it.asks.len(), name: it.name, key: it.key, sessions: it.sessions };
    course.memory.recurring_questions(&since).into_iter().map(idea).next()
}
