//! The turns in order, grouped into rounds, sessions and threads.
//!
//! There is one order for all threads. A reply stands straight after its question, so each exchange is in one piece.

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
    /// The positions of each thread's turns.
    threads: FxHashMap<Id, Vec<usize>>,
}

#[derive(Clone)]
pub(crate) struct TurnState {
    pub record: Arc<Record>,
    pub role: Role,
    pub label: Label,
    /// To the classifier, which only the app has.
    pub shows_danger: bool,
    pub session: usize,
    /// The time of its place in the conversation.
    ms: i64,
    /// Its estimated size as a message, and that of its thread up to and including it.
    pub tokens: usize,
    pub tokens_through: usize,
}

/// The turns of one thread that come before some position.
#[derive(Clone, Copy)]
pub(crate) struct History<'a> {
    pub thread: &'a Id,
    pub positions: &'a [usize],
    pub end: usize,
    /// The turns of all threads.
    pub turns: &'a [TurnState],
}

impl<'a> History<'a> {
    pub fn last(self) -> Option<&'a TurnState> {
        self.positions.last().map(|&position| &self.turns[position])
    }

    /// Its estimated size.
    pub fn tokens(self) -> usize {
        self.last().map_or(0, |turn| turn.tokens_through)
    }

    /// The position of the student's last turn.
    pub fn last_question(self) -> Option<usize> {
        self.positions.iter().copied().rfind(|&position| self.turns[position].role == Role::User)
    }

    /// Its positions that lie in a range.
    pub fn within(self, range: Range<usize>) -> &'a [usize] {
        let from = &self.positions[self.positions.partition_point(|&position| position < range.start)..];
        &from[..from.partition_point(|&position| position < range.end)]
    }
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

pack_fields!(Timeline { turns, sessions, round, session_closed, positions, threads });
pack_fields!(TurnState { record, role, label, shows_danger, session, ms, tokens, tokens_through });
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

    pub fn history<'a>(&'a self, thread: &'a Id, end: usize) -> History<'a> {
        let all = self.threads.get(thread).map_or(&[][..], Vec::as_slice);
        let positions = &all[..all.partition_point(|&position| position < end)];
        History { thread, positions, end, turns: &self.turns }
    }

    /// What came before a turn in its own thread.
    pub fn before(&self, position: usize) -> History<'_> {
        self.history(self.turns[position].record.thread(), position)
    }

    /// All of each thread that has turns, in no order.
    pub fn histories(&self) -> impl Iterator<Item = History<'_>> {
        let all = self.threads.keys().map(|thread| self.history(thread, self.turns.len()));
        all.filter(|history| !history.positions.is_empty())
    }

    /// The thread of the last turn.
    pub fn current_thread(&self) -> &Id {
        self.turns.last().map_or(Id::main_thread(), |turn| turn.record.thread())
    }

    /// Whether nothing follows this turn in its thread.
    pub fn ends_its_thread(&self, position: usize) -> bool {
        self.history(self.turns[position].record.thread(), usize::MAX).positions.last() == Some(&position)
    }

    /// The student's last turn before this position, in any thread.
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
        let (thread, tokens) = (self.threads.entry(record.thread().clone()).or_default(), size(record, role));
        let tokens_through = thread.last().map_or(0, |&last| self.turns[last].tokens_through) + tokens;
        thread.push(position);
        self.turns.push(TurnState {
            record: record.clone(),
            role,
            label: Label::Neutral,
            shows_danger: false,
            session,
            ms,
            tokens,
            tokens_through,
        });
    }

    /// Puts a later state of a turn in its place, and says whether it has one.
    pub(super) fn replace(&mut self, record: &Arc<Record>) -> bool {
        let Some(position) = self.position(&record.id) else { return false };
        let turn = &mut self.turns[position];
        let (was, is) = (turn.tokens, size(record, turn.role));
        (turn.record, turn.tokens) = (record.clone(), is);
        for turn in self.turns[position..].iter_mut().filter(|turn| turn.record.thread() == record.thread()) {
            turn.tokens_through = turn.tokens_through + is - was;
        }
        true
    }

    pub(super) fn mark(&self) -> Mark {
        Mark { turns: self.turns.len(), round: self.round, session_closed: self.session_closed }
    }

    pub(super) fn rewind(&mut self, mark: Mark) {
        for turn in self.turns.drain(mark.turns..) {
            self.positions.remove(&turn.record.id);
            self.threads.get_mut(turn.record.thread()).and_then(Vec::pop);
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
