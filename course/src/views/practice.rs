//! Practice with the tutor: which problems a round asks for, and how far it has got.

use serde::{Deserialize, Serialize};
use wengu::study::{Topic, Verdict};
use wengu::{Id, Mastery, Place, Role, UnitId};

use super::reviews::GOOD;
use crate::OpenCourse;

const MOST_REVIEWED: usize = 8;
const QUIZ_LENGTH: usize = 5;
/// A round lies within this many turns.
const TURNS_SEARCHED: usize = 200;
/// After this many turns on something else, the round has been left.
const TURNS_ASIDE: usize = 6;

/// What to practise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Aim {
    /// One problem for each concept that has a review due.
    Due,
    /// One for each of the weakest concepts, and for mastered ones if those are few.
    Mixed,
    /// One for each of these, by name.
    Concepts(Vec<String>),
    Mistake(UnitId),
}

/// The problems to ask for. It holds no words, so the page may keep it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Round {
    pub sources: Vec<Place>,
    /// In epoch milliseconds.
    pub began: i64,
}

pub(crate) fn practice_round(course: &OpenCourse, aim: Aim) -> Round {
    let topics = course.topics().iter();
    let sources = match aim {
        Aim::Due => {
            let is_due = |id: &&UnitId| course.memory.unit(id).is_some_and(|unit| course.is_due(&unit));
            let latest_due = |topic: &Topic| {
                topic.attempts.iter().filter_map(|it| it.mistake.as_ref()).rfind(is_due).cloned()
            };
            topics.filter_map(latest_due).take(MOST_REVIEWED).collect()
        }
        Aim::Mixed => topics.filter_map(latest_trouble).take(QUIZ_LENGTH).collect(),
        Aim::Concepts(names) => topics.filter(|it| names.contains(&it.name)).filter_map(source_for).collect(),
        Aim::Mistake(id) => vec![id],
    };
    Round { sources, began: course.now.ms }
}

/// The latest mistake, or else the latest answer on which the student was stuck.
fn latest_trouble(topic: &Topic) -> Option<Place> {
    let stuck = || Some(topic.attempts.iter().rfind(|it| it.verdict == Verdict::Stuck)?.answer.clone());
    topic.attempts.iter().rev().find_map(|attempt| attempt.mistake.clone()).or_else(stuck)
}

fn source_for(topic: &Topic) -> Option<Place> {
    latest_trouble(topic).or_else(|| Some(topic.attempts.last()?.answer.clone()))
}

pub(crate) fn is_weak(topic: &Topic) -> bool {
    topic.progress.as_ref().is_some_and(|progress| progress.state != Mastery::Mastered)
}

/// The name of the concept that a problem would be on, if it has one.
pub(crate) fn practised_concept(course: &OpenCourse, source: Place) -> Option<String> {
    topic_of(course, &source).filter(|topic| topic.is_named).map(|topic| topic.name.clone())
}

fn topic_of<'a>(course: &'a OpenCourse, source: &Place) -> Option<&'a Topic> {
    let is_it = |it: &wengu::study::Attempt| it.mistake.as_ref() == Some(source) || it.answer == *source;
    course.topics().iter().find(|topic| topic.attempts.iter().any(is_it))
}

/// The problem that a round has reached.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Exercise {
    /// Counted from 1.
    pub number: usize,
    pub concept: Option<String>,
    pub stage: Stage,
    /// How many of the round were right with no hint.
    pub right: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stage {
    /// The tutor has not set it yet.
    Asked,
    /// With the last reply to something that the student said of it, in which no reader found a verdict.
    Set(Option<Id>),
    Marked {
        rating: u8,
        reply: Id,
        /// Until its concept is next reviewed, if it ever is.
        days: Option<i32>,
    },
}

/// Nothing, once the student has gone on to other things or shown signs of danger.
pub(crate) fn exercise(course: &OpenCourse, round: Round) -> Option<Exercise> {
    let (memory, turns) = (&course.memory, course.memory.turns().len());
    let turn_at = |position: usize| memory.turns_in(position..position + 1).pop();
    let mut asked = memory.practice_since(turns.saturating_sub(TURNS_SEARCHED));
    asked.retain(|it| turn_at(it.turn).is_some_and(|turn| turn.time >= round.began));
    let latest = asked.last()?;
    if memory.alarm().is_some_and(|alarm| alarm.time >= round.began) {
        return None;
    }
    let number = round.sources.iter().position(|source| *source == latest.source)? + 1;
    let end =
        latest.problem.as_ref().and_then(|it| memory.turns_of_problem(it)).map_or(latest.turn, |it| it.end);
    let stage = match (&latest.problem, &latest.mark) {
        _ if turns > end + TURNS_ASIDE => return None,
        (None, _) => Stage::Asked,
        (_, None) => {
            let last = turn_at(turns - 1).filter(|_| turns > latest.turn + 2);
            Stage::Set(last.filter(|turn| turn.role == Role::Assistant && !turn.partial).map(|turn| turn.id))
        }
        (_, Some((rating, reply))) => {
            let attempts = topic_of(course, &latest.source).into_iter().flat_map(|topic| &topic.attempts);
            let mistakes = attempts.filter_map(|attempt| memory.unit(attempt.mistake.as_ref()?));
            let days = mistakes.filter_map(|unit| course.days_to_review(&unit)).min();
            Stage::Marked { rating: *rating, reply: reply.clone(), days }
        }
    };
    Some(Exercise {
        number,
        concept: practised_concept(course, latest.source.clone()),
        stage,
        right: asked.iter().filter(|it| it.mark.as_ref().is_some_and(|(rating, _)| *rating == GOOD)).count(),
    })
}
