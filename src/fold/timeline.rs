//! The turns in order, grouped into rounds and sessions.

use std::{ops::Range, sync::Arc};

use rustc_hash::FxHashMap;

use crate::{
    Counter, Estimate, Id, Label, Record, Role, record::Kind, snapshot::pack_fields, time::MINUTE_MS,
};

/// A silence this long starts a new session.
const SESSION_GAP_MS: i64 = 30 * MINUTE_MS;

#[derive(Default)]
pub(crate) struct Timeline {
    pub turns: Vec<TurnState>,
    pub sessions: Vec<SessionState>,
    /// How many turns the student has taken.
    pub round: u32,
    /// The student asked for the next turn to start a session.
    pub(super) session_closed: bool,
    positions: FxHashMap<Id, usize>,
}

#[derive(Clone)]
pub(crate) struct TurnState {
    pub record: Arc<Record>,
    pub role: Role,
    pub label: Label,
    pub session: usize,
    /// The time of its place in the conversation.
    ms: i64,
    /// The estimated size of the history up to and including this turn.
    pub tokens_through: usize,
}

#[derive(Clone)]
pub(crate) struct SessionState {
    pub turns: Range<usize>,
    pub solved: bool,
    /// The first task taken up in it.
    pub first_task: Option<usize>,
    /// A model's few words on its topic.
    pub topic: Option<String>,
    /// A model's summary of it, up to some turn.
    pub summary: Option<(Arc<Record>, usize)>,
}

pack_fields!(Timeline { turns, sessions, round, session_closed, positions });
pack_fields!(TurnState { record, role, label, session, ms, tokens_through });
pack_fields!(SessionState { turns, solved, first_task, topic, summary });

#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub turns: usize,
    round: u32,
    session_closed: bool,
}

impl TurnState {
    pub fn speaker(&self) -> Option<&str> {
        match &self.record.kind {
            Kind::Turn { speaker, .. } => speaker.as_deref(),
            _ => None,
        }
    }
}

fn size(record: &Record, role: Role) -> usize {
    Estimate.count(&record.content()) + Estimate.framing(Some(role))
}

impl Timeline {
    pub fn position(&self, id: &Id) -> Option<usize> {
        self.positions.get(id).copied()
    }

    pub fn get(&self, id: &Id) -> Option<&TurnState> {
        self.position(id).map(|position| &self.turns[position])
    }

    /// The estimated size of the turns before this position.
    pub fn tokens_before(&self, position: usize) -> usize {
        self.turns[..position].last().map_or(0, |turn| turn.tokens_through)
    }

    /// The estimated size of one turn, as a message.
    pub fn tokens_of(&self, position: usize) -> usize {
        self.turns[position].tokens_through - self.tokens_before(position)
    }

    /// The student's last turn before this position.
    pub fn question_before(&self, position: usize) -> Option<usize> {
        self.turns[..position].iter().rposition(|turn| turn.role == Role::User)
    }

    pub fn session_id(&self, session: usize) -> &Id {
        &self.turns[self.sessions[session].turns.start].record.id
    }

    /// The session that the next turn would continue, if it came at `ms`.
    pub fn open_session(&self, ms: i64) -> Option<usize> {
        let last = self.turns.last().filter(|_| !self.session_closed)?;
        ((ms - last.ms).abs() < SESSION_GAP_MS).then_some(last.session)
    }

    pub(super) fn push(&mut self, record: &Arc<Record>, role: Role, ms: i64) {
        let position = self.turns.len();
        // A reply that names its question is in that question's session, however late it comes.
        let question =
            self.turns.last().filter(|_| matches!(record.kind, Kind::Turn { answers: Some(_), .. }));
        let (open, ms) = question.map_or((self.open_session(ms), ms), |it| (Some(it.session), it.ms));
        self.session_closed &= question.is_some();
        let session = open.unwrap_or_else(|| {
            let turns = position..position;
            self.sessions.push(SessionState {
                turns,
                solved: false,
                first_task: None,
                topic: None,
                summary: None,
            });
            self.sessions.len() - 1
        });
        self.sessions[session].turns.end += 1;
        self.round += u32::from(role == Role::User);
        self.positions.insert(record.id.clone(), position);
        let tokens_through = self.tokens_before(position) + size(record, role);
        self.turns.push(TurnState {
            record: record.clone(),
            role,
            label: Label::Neutral,
            session,
            ms,
            tokens_through,
        });
    }

    /// Puts a later state of a turn in its place, and says whether it has one.
    pub(super) fn replace(&mut self, record: &Arc<Record>) -> bool {
        let Some(position) = self.position(&record.id) else { return false };
        let was = self.turns[position].tokens_through;
        let is = self.tokens_before(position) + size(record, self.turns[position].role);
        self.turns[position].record = record.clone();
        self.turns[position..]
            .iter_mut()
            .for_each(|turn| turn.tokens_through = turn.tokens_through + is - was);
        true
    }

    pub(super) fn mark(&self) -> Mark {
        Mark { turns: self.turns.len(), round: self.round, session_closed: self.session_closed }
    }

    pub(super) fn rewind(&mut self, mark: Mark) {
        for turn in self.turns.drain(mark.turns..) {
            self.positions.remove(&turn.record.id);
        }
        self.sessions.truncate(self.turns.last().map_or(0, |turn| turn.session + 1));
        if let Some(session) = self.sessions.last_mut() {
            session.turns.end = mark.turns;
        }
        self.round = mark.round;
        self.session_closed = mark.session_closed;
    }

    pub(super) fn label_last(&mut self, label: Label) {
        if let Some(turn) = self.turns.last_mut() {
            turn.label = label;
        }
    }
}
