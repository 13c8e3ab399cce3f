//! The turns that are on the page. A term of them then costs what a day's does.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use wengu::{Caps, Event, EventKind, Id, Memory, Record, Role, Turn, Unit, UnitId, UnitKind};

use crate::OpenCourse;
use crate::album::{Photo, photos_of};

/// How many turns are shown at first, and added at a time.
pub const STEP: usize = 20;
pub const MOST: usize = 100;
const NOTICE_CHARS: usize = 160;

/// Which turns are wanted. An open end follows the conversation.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Window {
    pub start: Option<usize>,
    pub end: Option<usize>,
}

impl Window {
    pub fn over(range: Range<usize>, turns: usize) -> Window {
        Window { start: Some(range.start), end: Some(range.end).filter(|end| *end < turns) }
    }

    fn range(self, turns: usize) -> Range<usize> {
        let end = self.end.unwrap_or(turns).min(turns);
        self.start.unwrap_or(end.saturating_sub(STEP)).clamp(end.saturating_sub(MOST), end)..end
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Chat {
    /// What was asked for, and the positions that it came to.
    pub window: Window,
    pub range: Range<usize>,
    pub has_later: bool,
    pub turns: Vec<Shown>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Shown {
    pub turn: Turn,
    /// All its versions, itself among them, or none if it is the only one.
    pub versions: Vec<Id>,
    /// If it opens a session, whether that is solved.
    pub opens_session: Option<bool>,
    pub photos: Vec<Photo>,
    pub notice: Option<Notice>,
    pub ending: Option<Ending>,
}

/// The end of an exchange, which is its last turn.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Ending {
    pub question: Id,
    pub lack: Option<Lack>,
    /// Whether the conversation ends here too.
    pub is_last: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Lack {
    Reply,
    RestOfReply,
}

/// The one line that an exchange gets. It tells of what matters most, under the turn that caused that.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Notice {
    pub event: EventKind,
    pub unit: UnitId,
    pub kind: UnitKind,
    pub is_suggested: bool,
    pub words: String,
    /// How many other things the memory took from the exchange.
    pub others: usize,
}

pub(crate) fn chat(course: &OpenCourse, window: Window) -> Chat {
    let (memory, total) = (&course.memory, course.memory.turns().len());
    let range = window.range(total);
    let show = |(turn, position): (Turn, usize)| {
        let session =
            (turn.session == turn.id).then(|| course.sessions().iter().rfind(|it| it.id == turn.id));
        Shown {
            versions: memory.versions(&turn.id).to_vec(),
            opens_session: session.flatten().map(|session| session.solved),
            photos: photos_of(memory, &turn.id),
            notice: notice(course, &turn, position),
            ending: ending(memory, &turn, position),
            turn,
        }
    };
    let turns = memory.turns_in(range.clone()).into_iter().zip(range.clone()).map(show).collect();
    Chat { window, has_later: range.end < total, range, turns }
}

/// The last few turns by themselves, to show while the rest of the course is being read.
pub fn glimpse(records: Vec<Record>) -> Chat {
    let mut memory = Memory::new(0, Caps::default());
    _ = memory.merge(records);
    let show = |turn| Shown {
        turn,
        versions: Vec::new(),
        opens_session: None,
        photos: Vec::new(),
        notice: None,
        ending: None,
    };
    Chat { range: 0..memory.turns().len(), turns: memory.turns().map(show).collect(), ..Chat::default() }
}

fn ending(memory: &Memory, turn: &Turn, position: usize) -> Option<Ending> {
    let turn_at = |position: usize| memory.turns_in(position..position + 1).pop();
    let next = turn_at(position + 1);
    let lack = match turn.role {
        _ if next.as_ref().is_some_and(|next| next.role == Role::Assistant) => return None,
        Role::User if turn.content.is_empty() => return None,
        Role::User => Some(Lack::Reply),
        Role::Assistant => (turn.partial && next.is_none()).then_some(Lack::RestOfReply),
    };
    let question = (0..=position).rev().filter_map(turn_at).find(|turn| turn.role == Role::User)?;
    Some(Ending { question: question.id, lack, is_last: next.is_none() })
}

fn notice(course: &OpenCourse, turn: &Turn, position: usize) -> Option<Notice> {
    course.notices.under(&turn.id).next()?;
    let question = if turn.role == Role::User { position } else { position.saturating_sub(1) };
    let mut exchange = course.memory.turns_in(question..question + 2);
    exchange.dedup_by_key(|turn| turn.role);
    let events = exchange.iter().flat_map(|turn| course.notices.under(&turn.id));
    let mut told: Vec<_> =
        events.filter_map(|event| Some((event, course.memory.unit(&event.unit)?))).collect();
    // The student can see which problem they are on.
    told.retain(|(event, unit)| unit.kind != UnitKind::TaskState || event.kind != EventKind::Stored);
    let (event, unit) =
        told.iter().min_by_key(|(event, unit)| rank(event, unit)).filter(|(it, _)| it.cause == turn.id)?;
    let is_resolved = |event: &Event| event.kind == EventKind::Resolved;
    let words = match &unit.mistake {
        Some(_) if is_resolved(event) => &unit.subject,
        Some(mistake) => &mistake.claim,
        None => &unit.summary,
    };
    Some(Notice {
        event: event.kind,
        unit: unit.id.clone(),
        kind: unit.kind,
        is_suggested: unit.suggested && !is_resolved(event),
        words: super::clip(words, NOTICE_CHARS),
        // A concept's mistakes are resolved together.
        others: told
            .iter()
            .filter(|(other, _)| other != event && !(is_resolved(event) && is_resolved(other)))
            .count(),
    })
}

/// What is kept about the student matters most, then their mistakes.
fn rank(event: &Event, unit: &Unit) -> u8 {
    match (event.kind, unit.kind) {
        (_, UnitKind::UserProfile | UnitKind::UserPreference | UnitKind::UserContext) => 0,
        (_, UnitKind::ErrorCorrection) => 1,
        (EventKind::Stored, _) => 3,
        _ => 2,
    }
}
