//! What every page needs to know of the course, and its sessions.

use serde::{Deserialize, Serialize};
use wengu::{Document, Id, Outcome, Role, Session, Status, Turn, Unit, UnitKind};

use crate::OpenCourse;

pub(crate) const TITLE: &str = "wengu.title";
/// So many turns are shown while the rest of a course is being read.
const LAST_TURNS: usize = 4;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Overview {
    /// Counts the changes so far.
    pub revision: u32,
    /// Empty if it has none.
    pub title: String,
    pub has_records: bool,
    pub has_units: bool,
    pub turns: usize,
    pub last_turns: Vec<Id>,
    /// The time of the last turn.
    pub last_active: Option<i64>,
    /// Nothing, unless the conversation ends in a whole reply about work.
    pub pause: Option<Pause>,
    pub alarm: Option<Alarm>,
    /// The latest session, and whether it is solved.
    pub session: Option<(Id, bool)>,
    pub documents: Vec<Document>,
}

/// A turn of the student's that shows signs of danger. It has none of the words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alarm {
    pub turn: Id,
    pub session: Id,
    pub time: i64,
}

/// What the tutor's last reply leaves the student at.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Pause {
    Midway,
    /// The end of a problem.
    Solved,
}

pub(crate) fn overview(course: &OpenCourse) -> Overview {
    let (memory, turns) = (&course.memory, course.memory.turns().len());
    let last_turns = memory.turns_in(turns.saturating_sub(LAST_TURNS)..turns);
    Overview {
        revision: course.revision,
        title: title(course).unwrap_or_default().to_owned(),
        has_records: memory.records().len() > 0,
        has_units: !course.units().is_empty(),
        turns,
        last_active: last_turns.last().map(|turn| turn.time),
        pause: last_turns.last().and_then(|turn| pause(course, turn)),
        alarm: memory.alarm().map(|turn| Alarm { turn: turn.id, session: turn.session, time: turn.time }),
        last_turns: last_turns.into_iter().map(|turn| turn.id).collect(),
        session: course.sessions().last().map(|session| (session.id.clone(), session.solved)),
        documents: memory.documents(),
    }
}

fn pause(course: &OpenCourse, last: &Turn) -> Option<Pause> {
    if last.role != Role::Assistant || last.partial || course.memory.is_confided(&last.id) {
        return None;
    }
    let reaches_the_end = |unit: &&Unit| {
        course.memory.turns_of_problem(&unit.id).is_some_and(|turns| turns.end == course.memory.turns().len())
    };
    let problem = course.units().iter().rfind(|unit| unit.outcome.is_some()).filter(reaches_the_end);
    Some(if problem.is_some_and(|it| it.outcome == Some(Outcome::Solved)) {
        Pause::Solved
    } else {
        Pause::Midway
    })
}

fn title(course: &OpenCourse) -> Option<&str> {
    let names_the_course = |unit: &&Unit| {
        unit.kind == UnitKind::UserContext && unit.status == Status::Active && unit.subject == "course"
    };
    course.memory.setting(TITLE).or_else(|| Some(&course.units().iter().find(names_the_course)?.summary))
}

/// Newest first.
pub(crate) fn sessions(course: &OpenCourse, most: usize) -> Vec<Session> {
    course.sessions().iter().rev().take(most).cloned().collect()
}

/// Where something came from.
#[derive(Serialize, Deserialize)]
pub enum Source {
    /// With its position.
    Turn(usize),
    Document,
    Notebook,
    Elsewhere,
}

pub(crate) fn source(course: &OpenCourse, id: Id) -> Source {
    match course.memory.position(&id) {
        Some(position) => Source::Turn(position),
        None if course.memory.page(&id, 1).is_some() => Source::Document,
        None if course.units().iter().any(|it| it.turn == id && it.mistake.is_some()) => Source::Notebook,
        None => Source::Elsewhere,
    }
}

pub(crate) fn export(course: &OpenCourse) -> String {
    course.memory.export()
}
