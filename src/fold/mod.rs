//! Everything that is derived: turns, sessions, units, edges and the index, as one deterministic
//! fold over the records in clock order.
//!
//! A record that comes last is [applied](State::apply) to the state as it stands. Anything that
//! changes the past, such as a retraction, an erasure or a late merge, folds afresh, so the
//! incremental state cannot drift from what a new device would compute.

mod actions;
mod answers;
mod exchange;
mod learn;
mod links;
mod mistakes;
mod timeline;
mod units;
mod versions;
mod wishes;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::{
    answers::Embedding,
    links::Node,
    timeline::{SessionState, Timeline, TurnState},
    units::{UnitState, Units},
};
use crate::{
    Caps, Id, Label, Record, Role,
    extract::{self, Reading, Subject},
    recall::Index,
    record::Kind,
};

#[derive(Default)]
pub(crate) struct State {
    pub caps: Caps,
    pub timeline: Timeline,
    pub units: Units,
    pub index: Index,
    pub links: links::Links,
    pub documents: Vec<Arc<Record>>,
    /// The class's concepts, which subjects are matched against first.
    concepts: Vec<Subject>,
    pub settings: FxHashMap<String, Arc<Record>>,
    /// The kept plan of each reply's prompt, and the latest header.
    pub prompts: FxHashMap<Id, Arc<Record>>,
    pub header: Option<Arc<Record>>,
    pub answers: answers::Answers,
    /// Turns whose effects on the units were undone.
    undone: FxHashSet<Id>,
    unsettled: exchange::Unsettled,
}

impl State {
    pub fn fold(records: &[Arc<Record>], caps: Caps) -> Self {
        // Backwards, so that undoing an undo restores what it took.
        let (mut retracted, mut undone) = (FxHashSet::default(), FxHashSet::default());
        for record in records.iter().rev() {
            match &record.kind {
                _ if undone.contains(&record.id) => false,
                Kind::Retract(target) => retracted.insert(target.clone()),
                Kind::Undo(target) => undone.insert(target.clone()),
                _ => false,
            };
        }
        let mut state = Self { caps, undone, ..Self::default() };
        records
            .iter()
            .filter(|record| !retracted.contains(&record.id))
            .for_each(|record| state.apply(record));
        state
    }

    /// Takes in a record that follows all the others, and is no retraction or undo.
    pub fn apply(&mut self, record: &Arc<Record>) {
        match &record.kind {
            Kind::Turn { role, .. } => {
                self.timeline.push(record, *role);
                self.digest_last_turn();
            }
            _ if self.undone.contains(&record.id) => {}
            Kind::Document => self.add_document(record),
            Kind::Note { .. } | Kind::Summary { .. } | Kind::Vector { .. } => self.take_answer(record),
            _ => self.act(record),
        }
    }

    /// Takes in more of a partial turn. It may finish only if nothing that matters came after it.
    pub fn grow(&mut self, record: &Arc<Record>) {
        if self.timeline.replace(record) {
            self.digest_last_turn();
        }
    }

    /// A turn is read once, when it is complete: a cut-off "g = 9." must not become a fact.
    fn digest_last_turn(&mut self) {
        let Some(turn) = self.timeline.turns.last().filter(|turn| !turn.record.is_partial()).cloned() else {
            return;
        };
        let reading = Reading::new(&turn.record.text);
        let label = extract::label(reading.whole());
        self.timeline.label_last(label);
        let unsettled = std::mem::take(&mut self.unsettled);
        if !self.undone.contains(&turn.record.id) {
            match turn.role {
                Role::User if label == Label::Low => {}
                Role::User => self.learn_from_student(&turn, reading.whole()),
                Role::Assistant => self.learn_from_tutor(&turn, reading.whole(), unsettled),
            }
        }
        self.index.add_turn(&turn, self.timeline.turns.len() - 1, &reading);
    }
}
