//! Taking back what was learnt from the latest exchanges, so that they can be read again without a fresh fold.
//!
//! The last one is often read twice, since a reply decides how the student's turn is read, and a model's
//! assessment may arrive after both. Earlier ones are read again when a reply is regenerated or an action undone.

use std::sync::Arc;

use super::{Revision, SessionState, State, answers::Vector, lesson, links, timeline, units::Journal};
use crate::{Record, recall, record::Kind};

/// How many exchanges can be taken back.
const CHECKPOINTS: usize = 64;

/// The state as it was before one of the student's turns, and what it takes to return there.
pub(super) struct Checkpoint {
    steps: usize,
    documents: usize,
    timeline: timeline::Mark,
    index: recall::Mark,
    links: links::Mark,
    lesson: lesson::Mark,
    /// What the exchange did to the units. Until the next one begins, the table of units holds this.
    units: Journal,
    overwritten: Vec<Overwritten>,
    /// The records between the turn and its reply.
    between: Vec<Arc<Record>>,
    /// The vectors that came after the reply. `None` once anything else has, as the reply then cannot be
    /// read again in place.
    after: Option<Vec<Arc<Record>>>,
}

/// An older value that a record replaced.
pub(super) enum Overwritten {
    Session(usize, SessionState),
    Vector(Vector),
}

/// Where reading goes on from.
#[derive(Clone, Copy)]
pub(super) enum Start {
    End,
    Checkpoint(usize),
    Beginning,
}

impl State {
    /// The next turn is the student's.
    pub(super) fn begin_exchange(&mut self) {
        let journal = self.units.mark();
        if let Some(last) = self.checkpoints.back_mut() {
            last.units = journal;
        }
        if self.checkpoints.len() == CHECKPOINTS {
            self.checkpoints.pop_front();
        }
        self.checkpoints.push_back(Checkpoint {
            steps: self.script.steps.len(),
            documents: self.documents.len(),
            timeline: self.timeline.mark(),
            index: self.index.mark(),
            links: self.links.mark(),
            lesson: self.lesson.mark(),
            units: Journal::default(),
            overwritten: Vec::new(),
            between: Vec::new(),
            after: Some(Vec::new()),
        });
    }

    pub(super) fn remember_overwritten(&mut self, old: Overwritten) {
        if let Some(checkpoint) = self.checkpoints.back_mut() {
            checkpoint.overwritten.push(old);
        }
    }

    pub(super) fn change_session(&mut self, session: usize, change: impl FnOnce(&mut SessionState)) {
        self.remember_overwritten(Overwritten::Session(session, self.timeline.sessions[session].clone()));
        change(&mut self.timeline.sessions[session]);
    }

    /// Notes a record that is no turn, so that its effects on the units can be made again.
    pub(super) fn follow_exchange(&mut self, record: &Arc<Record>) {
        let Some(exchange) = self.checkpoints.back_mut() else { return };
        match &mut exchange.after {
            _ if exchange.timeline.turns + 1 == self.timeline.turns.len() => {
                exchange.between.push(record.clone())
            }
            Some(vectors) if matches!(record.kind, Kind::Vector { .. }) => vectors.push(record.clone()),
            after => *after = None,
        }
    }

    /// Whether the reply at this position is the last turn, and its exchange can still be read again in place.
    pub(super) fn can_rewind(&self, reply: usize) -> bool {
        let follows =
            |exchange: &Checkpoint| exchange.timeline.turns + 1 == reply && exchange.after.is_some();
        reply + 1 == self.timeline.turns.len() && self.checkpoints.back().is_some_and(follows)
    }

    /// Takes back what was learnt from the last exchange. Its turns stay.
    pub(super) fn rewind(&mut self) {
        let Some(exchange) = self.checkpoints.back() else { return };
        let dropped = self.units.rewind();
        let kept = self.units.all().len();
        self.links.rewind(exchange.links);
        self.lesson.rewind(exchange.lesson);
        for vectors in self.vectors.values_mut() {
            for unit in kept..kept + dropped {
                vectors.units.remove(&unit);
            }
        }
        let latest = self.timeline.turns[..exchange.timeline.turns].last().map_or(0, |turn| turn.session);
        for session in &mut self.timeline.sessions[latest..] {
            session.first_task.take_if(|task| *task >= kept);
        }
    }

    pub(super) fn replay_records_before_reply(&mut self) {
        for record in self.checkpoints.back().map(|it| it.between.clone()).unwrap_or_default() {
            self.affect_units(&record);
        }
    }

    pub(super) fn replay_records_after_reply(&mut self) {
        for record in self.checkpoints.back().and_then(|it| it.after.clone()).unwrap_or_default() {
            self.affect_units(&record);
        }
    }

    /// How many steps can no longer be taken back, once the student has spoken.
    pub(super) fn steps_settled(&self) -> Option<usize> {
        Some(self.checkpoints.front()?.steps)
    }

    /// How many passages those steps made.
    pub(super) fn passages_settled(&self) -> usize {
        self.checkpoints.front().map_or(0, |checkpoint| checkpoint.index.passages)
    }

    /// Where to read on from, if only the first `shared` steps still hold.
    pub(super) fn start_for(&self, shared: usize) -> Start {
        if shared == self.script.steps.len() && shared > 0 {
            return Start::End;
        }
        // The checkpoint's own turn must still hold: reading it again restores what an exchange keeps in hand.
        let checkpoint = self.checkpoints.iter().rposition(|checkpoint| checkpoint.steps < shared);
        checkpoint.map_or(Start::Beginning, Start::Checkpoint)
    }

    /// The units that a revision will put back as they were, or drop.
    pub fn units_revised(&self, revision: &Revision) -> Vec<usize> {
        match revision.start {
            Start::End => Vec::new(),
            Start::Beginning => (0..self.units.all().len()).collect(),
            Start::Checkpoint(first) => {
                let finished = self.checkpoints.range(first..self.checkpoints.len() - 1);
                self.units.touched_in(finished.map(|checkpoint| &checkpoint.units))
            }
        }
    }

    /// Returns to the state before the turn of this checkpoint.
    pub(super) fn rewind_to(&mut self, first: usize) {
        while self.checkpoints.len() > first {
            let last = self.checkpoints.back_mut().expect("the loop ends before they run out");
            for old in std::mem::take(&mut last.overwritten).into_iter().rev() {
                match old {
                    Overwritten::Session(at, session) => self.timeline.sessions[at] = session,
                    Overwritten::Vector(vector) => _ = self.set_vector(vector),
                }
            }
            self.rewind();
            let checkpoint = self.checkpoints.pop_back().expect("it was there a moment ago");
            self.timeline.rewind(checkpoint.timeline);
            if let Some(earlier) = self.checkpoints.back_mut() {
                self.units.resume(std::mem::take(&mut earlier.units));
            }
            if self.checkpoints.len() == first {
                self.index.rewind(checkpoint.index);
                self.documents.truncate(checkpoint.documents);
                self.script.steps.truncate(checkpoint.steps);
            }
        }
    }
}
