//! The map of what the student knows: every concept by its mastery, and each one's chain.

use serde::{Deserialize, Serialize};
use wengu::study::{Topic, Verdict};
use wengu::{Id, Mastery, MistakeState, Outcome, UnitId};

use super::clip;
use crate::OpenCourse;

const MOST_TILES: usize = 40;
const MOST_IN_A_COLUMN: usize = 3;
const MOST_MARKS: usize = 10;
const NODE_CHARS: usize = 400;

/// The concepts that stand alike. With no mastery, they have only been met.
#[derive(Clone, Serialize, Deserialize)]
pub struct Region {
    pub mastery: Option<Mastery>,
    pub count: usize,
    pub names: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Chain {
    pub name: String,
    pub mastery: Option<Mastery>,
    /// The latest answers, oldest first.
    pub marks: Vec<Verdict>,
    /// The latest of its definitions, its mistakes and the later work.
    pub columns: [Vec<Node>; 3],
}

#[derive(Clone, Hash, Serialize, Deserialize)]
pub struct Node {
    /// For a mistake, its question.
    pub words: String,
    pub answer: Option<(Verdict, String)>,
    /// A problem was solved, or a mistake resolved.
    pub is_done: bool,
    pub turn: Id,
    pub time: i64,
}

fn mastery(topic: &Topic) -> Option<Mastery> {
    topic.progress.as_ref().map(|progress| progress.state)
}

/// Weakest first. Trouble that no reader could name has a chain, and no place here.
pub(crate) fn regions(course: &OpenCourse) -> Vec<Region> {
    let named: Vec<_> = course.topics().iter().filter(|topic| topic.is_named).collect();
    let region = |topics: &[&Topic]| Region {
        mastery: mastery(topics[0]),
        count: topics.len(),
        names: topics.iter().take(MOST_TILES).map(|topic| topic.name.clone()).collect(),
    };
    named.chunk_by(|a, b| mastery(a) == mastery(b)).map(region).collect()
}

/// `only` is a concept's name, or empty for all of them.
pub(crate) fn chains(course: &OpenCourse, only: String, most: usize) -> Vec<Chain> {
    let mut topics: Vec<_> = course.topics().iter().filter(|it| only.is_empty() || it.name == only).collect();
    topics.sort_by_key(|topic| !topic.is_named);
    topics.into_iter().take(most).map(|topic| chain(course, topic)).collect()
}

fn chain(course: &OpenCourse, topic: &Topic) -> Chain {
    let mut mistakes: Vec<_> = topic.attempts.iter().filter_map(|attempt| attempt.mistake.clone()).collect();
    mistakes.dedup();
    let column =
        |ids: &[UnitId]| latest(ids, MOST_IN_A_COLUMN).iter().filter_map(|id| node(course, id)).collect();
    let mut later: Vec<Node> = column(&topic.later);
    // A right answer counts too, where its problem is not shown.
    let right = topic.attempts.iter().rfind(|attempt| attempt.verdict == Verdict::Right);
    if let Some(right) = right.filter(|it| it.problem.as_ref().is_none_or(|it| !topic.later.contains(it))) {
        let words = course.memory.describe(&right.answer).unwrap_or_default();
        let (turn, time) = (right.answer.record.clone(), right.at.ms);
        let answer = Some((Verdict::Right, clip(&words, NODE_CHARS)));
        later.push(Node { words: String::new(), answer, is_done: false, turn, time });
        later.sort_by_key(|node| node.time);
    }
    Chain {
        name: topic.name.clone(),
        mastery: mastery(topic),
        marks: latest(&topic.attempts, MOST_MARKS).iter().map(|attempt| attempt.verdict).collect(),
        columns: [column(&topic.definitions), column(&mistakes), later],
    }
}

fn latest<T>(items: &[T], most: usize) -> &[T] {
    &items[items.len().saturating_sub(most)..]
}

pub(super) fn node(course: &OpenCourse, id: &UnitId) -> Option<Node> {
    let unit = course.memory.unit(id)?;
    let (is_done, time) = (unit.outcome == Some(Outcome::Solved), unit.time);
    Some(match unit.mistake {
        None => Node { words: clip(&unit.summary, NODE_CHARS), answer: None, is_done, turn: unit.turn, time },
        Some(mistake) => Node {
            words: if mistake.claim.contains(&mistake.question) {
                String::new()
            } else {
                clip(&mistake.question, NODE_CHARS)
            },
            answer: Some((Verdict::Wrong, clip(&mistake.claim, NODE_CHARS))),
            is_done: mistake.state == MistakeState::Resolved,
            turn: mistake.claim_turn,
            time,
        },
    })
}
