//! Each question has one place in the conversation, where its first version was asked, and its reply comes
//! straight after it. So it makes no difference in which order two tabs or devices wrote.
//!
//! Records are named here by their positions in the log.

use rustc_hash::FxHashMap;

use super::Step;
use crate::{
    Id, Record, Role,
    record::{Kind, Log},
    sort::Sort,
};

pub(super) struct Places<'a> {
    log: &'a Log,
    turns: Vec<Turn>,
    /// By a question's first version, the one to show.
    shown_question: Vec<Shown>,
    /// By question, the version of its reply to show.
    shown_reply: Vec<Shown>,
    last_question: Option<usize>,
    /// The latest question that some reply names.
    last_named: Option<usize>,
}

#[derive(Clone, Copy)]
enum Turn {
    None,
    Question {
        first: usize,
        stands: bool,
    },
    /// The replies to one question that do not name it are one version, which goes by the first of them.
    Reply {
        question: usize,
        version: usize,
    },
    /// It comes before any question of its thread.
    Greeting,
}

/// The version that was last made or chosen. A reply that broke off never displaces one that is whole.
#[derive(Clone, Copy, Default)]
struct Shown {
    version: Option<usize>,
    is_firm: bool,
}

impl Shown {
    fn offer(&mut self, version: usize, is_firm: bool) {
        if is_firm || !self.is_firm {
            *self = Self { version: Some(version), is_firm };
        }
    }
}

impl<'a> Places<'a> {
    pub fn of(log: &'a Log, stands: &dyn Fn(&Record) -> bool) -> Self {
        let length = log.records().len();
        let mut places = Self {
            log,
            turns: Vec::with_capacity(length),
            shown_question: vec![Shown::default(); length],
            shown_reply: vec![Shown::default(); length],
            last_question: None,
            last_named: None,
        };
        // By thread, its last question; and by question, the first reply that does not name it.
        let (mut last_in_thread, mut first_unnamed) = (FxHashMap::<Id, usize>::default(), vec![None; length]);
        for (at, record) in log.records().iter().enumerate() {
            let turn = match &record.kind {
                Kind::Turn { role: Role::User, revises, .. } => {
                    let first = places.question(revises.as_ref()).map_or(at, |(_, first)| first);
                    let stands = stands(record);
                    if stands {
                        places.shown_question[first].offer(at, true);
                        places.last_question = Some(at);
                        last_in_thread.insert(record.thread().clone(), at);
                    }
                    Turn::Question { first, stands }
                }
                Kind::Turn { answers, partial, .. } if stands(record) => {
                    let named = places.question(answers.as_ref()).map(|(question, _)| question);
                    places.last_named = places.last_named.max(named);
                    let last = || last_in_thread.get(record.thread()).copied();
                    named.or_else(last).map_or(Turn::Greeting, |question| {
                        let version =
                            if named.is_some() { at } else { *first_unnamed[question].get_or_insert(at) };
                        places.shown_reply[question].offer(version, !partial);
                        Turn::Reply { question, version }
                    })
                }
                Kind::Choose(turn) if stands(record) => {
                    places.choose(turn);
                    Turn::None
                }
                _ => Turn::None,
            };
            places.turns.push(turn);
        }
        places
    }

    /// A question that has been met already, and its first version.
    fn question(&self, id: Option<&Id>) -> Option<(usize, usize)> {
        let at = self.log.position(id?)?;
        match self.turns.get(at)? {
            Turn::Question { first, .. } => Some((at, *first)),
            _ => None,
        }
    }

    fn choose(&mut self, turn: &Id) {
        let Some(at) = self.log.position(turn) else { return };
        match self.turns.get(at) {
            Some(&Turn::Question { first, stands: true }) => self.shown_question[first].offer(at, true),
            Some(&Turn::Reply { question, version }) => self.shown_reply[question].offer(version, true),
            _ => {}
        }
    }

    /// The place of a question, if it is the version that is shown.
    fn place_of(&self, question: usize) -> Option<usize> {
        let Turn::Question { first, .. } = self.turns[question] else { return None };
        (self.shown_question[first].version == Some(question)).then_some(first)
    }

    /// Whether an exchange begins here, so that no reply to an earlier question may stand after it.
    fn is_taken(&self, at: usize) -> bool {
        self.shown_question[at].version.is_some() || matches!(self.turns[at], Turn::Greeting)
    }

    /// The turns that are shown, among the other records that `is_a_step` picks.
    pub fn in_order(&self, is_a_step: &dyn Fn(&Record) -> bool) -> Vec<Step> {
        let records = self.log.records();
        let taken: Vec<_> = (0..records.len()).filter(|&at| self.is_taken(at)).collect();
        let next_place = |place: usize| taken.get(taken.partition_point(|&other| other <= place));
        // Each step with the position that it stands at, or straight after.
        let (mut staying, mut moving) = (Vec::with_capacity(records.len()), Vec::new());
        for (at, record) in records.iter().enumerate() {
            let mut step = Step::of(record);
            let position = match self.turns[at] {
                Turn::None if is_a_step(record) => at,
                Turn::Greeting => at,
                Turn::Question { .. } if let Some(place) = self.place_of(at) => {
                    step.ms = records[place].at.ms;
                    place
                }
                Turn::Reply { question, version }
                    if let Some(place) = self.place_of(question)
                        && self.shown_reply[question].version == Some(version) =>
                {
                    next_place(place).map_or(at, |next| at.min(next - 1))
                }
                _ => continue,
            };
            if position == at { &mut staying } else { &mut moving }.push((position, step));
        }
        moving.sort_on(|&(position, _)| position);
        let (mut steps, mut moving) = (Vec::with_capacity(records.len()), moving.into_iter().peekable());
        for (position, step) in staying {
            while let Some((_, moved)) = moving.next_if(|&(after, _)| after < position) {
                steps.push(moved);
            }
            steps.push(step);
        }
        steps.extend(moving.map(|(_, moved)| moved));
        steps
    }

    pub fn versions(&self) -> FxHashMap<Id, Vec<Id>> {
        let shown_instead = |at: usize| match self.turns[at] {
            Turn::Question { first, stands: true } => self.shown_question[first].version,
            Turn::Reply { question, version } if version == at => self.shown_reply[question].version,
            _ => None,
        };
        let id = |at: usize| self.log.records()[at].id.clone();
        let versions = || (0..self.turns.len()).filter_map(|at| Some((at, shown_instead(at)?)));
        let mut all = FxHashMap::<Id, Vec<Id>>::default();
        all.extend(versions().filter(|(at, shown)| at != shown).map(|(_, shown)| (id(shown), Vec::new())));
        for (at, shown) in versions() {
            if let Some(versions) = all.get_mut(&self.log.records()[shown].id) {
                versions.push(id(at));
            }
        }
        all
    }

    /// Whether the last question has a reply that names it, or stands anywhere but at the end.
    pub fn is_tangled(&self) -> bool {
        let last_place = (0..self.turns.len()).rfind(|&at| self.is_taken(at));
        let last_shown = last_place.and_then(|at| self.shown_question[at].version);
        self.last_question != last_shown
            || self.last_question.is_some_and(|last| self.last_named >= Some(last))
    }
}
