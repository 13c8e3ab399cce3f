//! Everything that is derived: turns, sessions, units, edges and the index, as one deterministic fold over
//! the [script](script) that the records make.
//!
//! A record that comes last is [appended](State::append) to the state as it stands. After anything that
//! changes the past, such as a retraction, an erasure or a late merge, the state is [rewound](rewind) to the
//! exchange that the change touches and read on from there. If that is too far back, it is folded afresh.

mod actions;
mod adoption;
mod answers;
mod books;
mod exchange;
mod facts;
mod learn;
mod lesson;
mod links;
mod rewind;
mod script;
mod snapshot;
mod timeline;
mod units;
mod versions;
mod wishes;

use std::{collections::VecDeque, sync::Arc};

use rustc_hash::FxHashSet;

#[cfg(feature = "lab")]
pub(crate) use self::exchange::closing;
#[cfg(feature = "study")]
pub(crate) use self::lesson::EXAM;
pub(crate) use self::{
    answers::Embedding,
    lesson::AttemptState,
    links::Node,
    script::Script,
    snapshot::PASSAGES_WORTH_KEEPING,
    timeline::{History, SessionState, Timeline, TurnState},
    units::{News, UnitState, Units},
};
use crate::{
    Caps, Id, Record, Role,
    extract::{self, Analysis, Reading},
    recall::Index,
    record::{Kind, Log},
};

#[derive(Default)]
pub(crate) struct State {
    pub caps: Caps,
    pub timeline: Timeline,
    pub units: Units,
    pub index: Index,
    pub links: links::Links,
    pub documents: Vec<Arc<Record>>,
    pub lesson: lesson::Lesson,
    pub books: books::Books,
    pub vectors: answers::VectorsByModel,
    pub script: Script,
    unsettled: exchange::Unsettled,
    /// The last few turns as they were read, since an exchange needs each of them again.
    recently_read: VecDeque<(Arc<Record>, Arc<Analysis>)>,
    /// One for each of the latest exchanges.
    checkpoints: VecDeque<rewind::Checkpoint>,
    /// How much of the index the stored snapshot has, as far as is known.
    pub passages_in_snapshot: usize,
}

/// How to bring a state into step with a log whose past has changed.
pub(crate) struct Revision {
    script: Script,
    start: rewind::Start,
}

impl State {
    pub fn new(caps: Caps) -> Self {
        Self { caps, ..Self::default() }
    }

    /// A state that has read nothing, and will read as this one does.
    fn blank(&self) -> Self {
        let mut blank = Self::new(self.caps);
        blank.index.stemmer.clone_from(&self.index.stemmer);
        blank
    }

    /// The state of a log, read as this one was.
    pub fn refolded(&self, log: &Log) -> Self {
        let mut state = self.blank();
        state.revise(log, Revision { script: Script::of(log), start: rewind::Start::Beginning });
        state
    }

    /// Takes in a record that follows all the others. False means that it changes the past.
    pub fn append(&mut self, record: &Arc<Record>) -> bool {
        if !self.script.can_end_with(record, self.timeline.turns.last().map(|turn| &*turn.record)) {
            return false;
        }
        self.books.enter(record);
        if let Some(step) = self.script.push(record) {
            self.apply(step);
        }
        record.kind.assessed_reply().is_none_or(|reply| self.reassess(record, reply))
    }

    /// Takes in more of a partial turn. False means that its ending changes the past.
    pub fn grow(&mut self, record: &Arc<Record>) -> bool {
        let is_last_reply = self.script.steps.last().is_some_and(|step| step.record.id == record.id)
            && matches!(record.kind, Kind::Turn { role: Role::Assistant, .. });
        if !record.is_partial() && !is_last_reply {
            return false;
        }
        if self.timeline.replace(record) {
            let step = self.script.steps.iter_mut().rfind(|step| step.record.id == record.id);
            step.expect("every turn in the timeline was a step").record = record.clone();
        }
        if is_last_reply {
            self.digest_last_turn();
        }
        true
    }

    /// What it takes to follow the log, in which these records are new or different.
    pub fn revision(&self, log: &Log, changed: &[Id]) -> Revision {
        let script = Script::of(log);
        let reassessed: FxHashSet<_> =
            changed.iter().filter_map(|id| log.get(id)?.kind.assessed_reply()).collect();
        let start = self.start_for(self.script.shared_start(&script, &reassessed));
        Revision { script, start }
    }

    pub fn revise(&mut self, log: &Log, Revision { mut script, start }: Revision) {
        match start {
            rewind::Start::End => {}
            rewind::Start::Checkpoint(checkpoint) => self.rewind_to(checkpoint),
            rewind::Start::Beginning => {
                *self = self.blank();
                if let Some(list) = &script.concepts {
                    self.lesson.concepts =
                        lesson::Concepts::of_class(list.parts().map(|name| name.of(&list.text)));
                }
            }
        }
        let unread = script.steps.split_off(self.script.steps.len());
        self.books = books::Books::of(log, &script.undone);
        self.script = script;
        unread.into_iter().for_each(|step| self.apply(step));
    }

    fn apply(&mut self, step: script::Step) {
        let record = step.record.clone();
        if let Kind::Turn { role, partial, .. } = record.kind {
            if role == Role::User && !partial {
                self.begin_exchange();
            }
            self.timeline.push(&record, role, step.ms);
            self.digest_last_turn();
        } else {
            self.affect_history(&record);
            self.affect_units(&record);
            self.follow_exchange(&record);
        }
        self.script.steps.push(step);
    }

    fn reading_of<'a>(&self, turn: &'a Arc<Record>) -> Reading<'a> {
        match self.recently_read.iter().find(|(record, _)| Arc::ptr_eq(record, turn)) {
            Some((_, analysis)) => Reading::again(&turn.text, analysis.clone()),
            None => Reading::new(&turn.text),
        }
    }

    /// A turn is read once, when it is complete: a cut-off "g = 9." must not become a fact.
    fn digest_last_turn(&mut self) {
        let Some(turn) = self.timeline.turns.last().filter(|turn| !turn.record.is_partial()).cloned() else {
            return;
        };
        let reading = Reading::new(&turn.record.text);
        self.recently_read.truncate(2);
        self.recently_read.push_front((turn.record.clone(), reading.analysis()));
        let label = extract::label(reading.whole());
        self.timeline.label_last(label);
        match turn.role {
            Role::User => {
                self.unsettled = exchange::Unsettled::default();
                let position = self.timeline.turns.len() - 1;
                #[cfg(feature = "study")]
                {
                    self.timeline.turns[position].shows_danger =
                        crate::lesson::danger::is_shown_in(reading.whole());
                }
                if !self.is_confided(position) {
                    self.learn_from_student(position, reading.whole(), None);
                }
            }
            Role::Assistant => self.learn_from_reply(&turn, reading.whole(), false),
        }
        self.index.add_turn(&turn.record, self.timeline.turns.len() - 1, turn.session, &reading);
    }
}
