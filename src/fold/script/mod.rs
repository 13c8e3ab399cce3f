//! What the fold is to read, and in which order: the log, less what was withdrawn, with the version of each
//! question and reply that is shown standing in its [place](places).

mod places;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use self::places::Places;
use crate::{
    Id, Record, Role,
    record::{Kind, Log},
};

#[derive(Default)]
pub(crate) struct Script {
    pub steps: Vec<Step>,
    /// The actions that were cancelled, and the turns whose effects on the units were.
    pub undone: FxHashSet<Id>,
    /// The class's list of concepts, which holds from the start.
    pub concepts: Option<Arc<Record>>,
    /// For each turn that is shown and has other versions: all of them, oldest first.
    pub versions: FxHashMap<Id, Vec<Id>>,
    /// Whether the last question is not simply waiting for replies, so that a new one may not belong at the end.
    is_tangled: bool,
}

#[derive(Clone)]
pub(crate) struct Step {
    pub record: Arc<Record>,
    /// The time of its place. A question that was edited next day stays in the session of its first version.
    pub ms: i64,
}

impl Step {
    fn of(record: &Arc<Record>) -> Self {
        Self { record: record.clone(), ms: record.at.ms }
    }
}

/// Whether a record does anything at its own place in the order.
fn is_a_step(kind: &Kind) -> bool {
    !kind.is_inert() && kind.assessed_reply().is_none() && !changes_the_past(kind)
}

fn changes_the_past(kind: &Kind) -> bool {
    matches!(
        kind,
        Kind::Retract(_)
            | Kind::Undo(_)
            | Kind::Choose(_)
            | Kind::Concepts
            | Kind::Turn { revises: Some(_), .. }
    )
}

impl Script {
    pub fn of(log: &Log) -> Self {
        let (retracted, undone) = taken_back(log);
        let stands = |record: &Record| {
            let is_cancelled = undone.contains(&record.id) && !matches!(record.kind, Kind::Turn { .. });
            !is_cancelled && !retracted.contains(&record.id)
        };
        let places = Places::of(log, &stands);
        let steps = places.in_order(&|record| is_a_step(&record.kind) && stands(record));
        let concepts = log.records().iter().rfind(|record| record.kind == Kind::Concepts && stands(record));
        let (concepts, versions, is_tangled) = (concepts.cloned(), places.versions(), places.is_tangled());
        Self { steps, undone, concepts, versions, is_tangled }
    }

    /// Whether a record that is the last in the log is also the last thing to be read.
    pub fn can_end_with(&self, record: &Record, last_turn: Option<&Record>) -> bool {
        match &record.kind {
            Kind::Turn { role: Role::Assistant, answers, .. } => {
                !self.is_tangled
                    && last_turn.is_none_or(|last| last.thread() == record.thread())
                    && answers.as_ref().is_none_or(|question| Some(question) == last_turn.map(Record::id))
            }
            kind => !changes_the_past(kind),
        }
    }

    /// Adds a record that it [can end with](Self::can_end_with), and returns the step that it makes.
    pub fn push(&mut self, record: &Arc<Record>) -> Option<Step> {
        if let Kind::Turn { role, answers, .. } = &record.kind {
            self.is_tangled = *role == Role::Assistant && answers.is_some();
        }
        let is_cancelled = self.undone.contains(&record.id) && !matches!(record.kind, Kind::Turn { .. });
        (is_a_step(&record.kind) && !is_cancelled).then(|| Step::of(record))
    }

    /// How many steps begin both scripts alike. A turn in `reread` differs, whatever its record.
    pub fn shared_start(&self, other: &Self, reread: &FxHashSet<&Id>) -> usize {
        let lists = (self.concepts.as_ref(), other.concepts.as_ref());
        if lists.0.map(Arc::as_ptr) != lists.1.map(Arc::as_ptr) {
            return 0;
        }
        let toggled: FxHashSet<_> = self.undone.symmetric_difference(&other.undone).collect();
        let is_alike = |(ours, theirs): &(&Step, &Step)| {
            let id = &ours.record.id;
            Arc::ptr_eq(&ours.record, &theirs.record)
                && ours.ms == theirs.ms
                && !reread.contains(id)
                && !toggled.contains(id)
        };
        self.steps.iter().zip(&other.steps).take_while(is_alike).count()
    }
}

/// The records that are retracted, and those that are undone.
fn taken_back(log: &Log) -> (FxHashSet<Id>, FxHashSet<Id>) {
    let (mut retracted, mut undone) = (FxHashSet::default(), FxHashSet::default());
    // Backwards, so that undoing an undo restores what it took.
    for record in log.records().iter().rev() {
        match &record.kind {
            Kind::Retract(target) if !undone.contains(&record.id) => _ = retracted.insert(target.clone()),
            Kind::Undo(target) if !undone.contains(&record.id) => _ = undone.insert(target.clone()),
            _ => {}
        }
    }
    // Undoing what a note did must not leave the classifier to do it again.
    let notes = undone.iter().filter_map(|id| log.get(id)?.kind.assessed_reply());
    let replies: Vec<_> = notes.cloned().collect();
    undone.extend(replies);
    (retracted, undone)
}
