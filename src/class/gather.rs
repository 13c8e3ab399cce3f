//! Makes a [`Share`] from a memory.
//!
//! It names what goes in and never takes things out, so whatever a memory gains stays private until someone
//! lists it here. The profile, documents and the transcript are not listed. What is listed then passes the
//! [`Screen`], since a tutor's correction may bring up anything that it knows.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Share, SharedEdge, SharedExchange, SharedMistake, SharedPreference, SharedSession, SharedUnit, clip,
    screen::Screen,
    share::{MAX_EDGES, MAX_PREFERENCES, MAX_SESSIONS, MAX_UNITS},
};
use crate::{EdgeKind, Graph, Memory, MistakeState, Origin, Role, Session, Status, Unit, UnitKind};

// With the limits on its counts, these keep the share of a very busy term below the 4 MiB that the relay takes.
pub(super) const QUOTE_CHARS: usize = 300;
pub(super) const SUBJECT_CHARS: usize = 60;
const EXCHANGE_CHARS: usize = 2_000;
const EXCHANGES_BYTES: usize = 1 << 20;

impl Share {
    /// Everything in `memory` that may be shared.
    pub fn of(memory: &Memory) -> Self {
        Self::chosen(memory, &|_| true, &|_| true)
    }

    /// The same without the exchanges, which are much work to gather.
    pub fn of_items(memory: &Memory) -> Self {
        Self::chosen(memory, &|_| true, &|_| false)
    }

    /// The sessions, learning units and links of a graph, for its owner's eyes: they may quote the profile.
    pub fn of_graph(graph: &Graph) -> Self {
        let mut share = Self::default();
        let session = |&Session { ref id, start, end, solved, .. }: &Session| SharedSession {
            id: id.clone(),
            start,
            end,
            solved,
            stuck: 0,
            unread: false,
        };
        share.sessions = graph.sessions.iter().map(session).collect();
        share.units = learning_units(&graph.units);
        share.edges = (graph.edges.iter().filter(|edge| edge.kind != EdgeKind::HasMemory))
            .map(|edge| SharedEdge { kind: edge.kind, from: edge.from.clone(), to: edge.to.clone() })
            .collect();
        share
    }

    /// The [items](Share::items) that were chosen, with their links, and with the exchanges of some of the units.
    pub(super) fn chosen(
        memory: &Memory,
        is_chosen: &dyn Fn(&str) -> bool,
        has_exchange: &dyn Fn(&str) -> bool,
    ) -> Self {
        let graph = memory.graph();
        let mut share = Self::of_graph(&graph);
        share.note_trouble(memory);
        share.part_answers_from_problems(memory);
        share.preferences = graph.units.iter().filter_map(preference).collect();
        keep_newest(&mut share.preferences, MAX_PREFERENCES);
        keep_newest(&mut share.sessions, MAX_SESSIONS);
        let surplus: FxHashSet<String> =
            by_importance(&share.units).skip(MAX_UNITS).map(|at| share.units[at].id.clone()).collect();
        share.retain(&|id| !surplus.contains(id) && is_chosen(id));
        keep_newest(&mut share.edges, MAX_EDGES);

        let screen = Screen::new(memory, &share);
        share.units.iter_mut().for_each(|unit| screen.pass_unit(unit));
        for preference in &mut share.preferences {
            preference.text = screen.pass(&preference.text, Role::User, None);
        }
        share.preferences.retain(|preference| !preference.text.is_empty());

        let (mut turns, mut bytes) = (FxHashSet::default(), 0);
        for unit in by_importance(&share.units).map(|at| &share.units[at]) {
            if bytes < EXCHANGES_BYTES && has_exchange(&unit.id) && turns.insert(&unit.turn) {
                let exchange = memory.exchange_without(&screen.profile, &unit.turn).unwrap_or_default();
                let [student, tutor] = [exchange.student, exchange.tutor].map(|it| clip(&it, EXCHANGE_CHARS));
                bytes += student.len() + tutor.len();
                share.exchanges.push(SharedExchange {
                    turn: unit.turn.clone(),
                    student,
                    tutor,
                    photos: Vec::new(),
                });
            }
        }
        share
    }

    fn retain(&mut self, keep: &dyn Fn(&str) -> bool) {
        self.sessions.retain(|session| keep(session.id.as_str()));
        self.units.retain(|unit| keep(&unit.id));
        self.preferences.retain(|preference| keep(&preference.id));

        let kept: FxHashSet<String> = self.items().map(Into::into).collect();
        for unit in &mut self.units {
            unit.session.take_if(|session| !kept.contains(session.as_str()));
        }
        self.edges.retain(|edge| kept.contains(&edge.from) && kept.contains(&edge.to));
    }
}

fn keep_newest<T>(items: &mut Vec<T>, limit: usize) {
    items.drain(..items.len().saturating_sub(limit));
}

/// When not everything fits, mistakes come first, and the newest of each sort.
fn by_importance(units: &[SharedUnit]) -> impl Iterator<Item = usize> {
    let newest = |mistakes| (0..units.len()).rev().filter(move |&i| units[i].mistake.is_some() == mistakes);
    newest(true).chain(newest(false))
}

/// A replaced definition is left out. A mistake that came back is told each time, and stands as its latest does.
fn learning_units(units: &[Unit]) -> Vec<SharedUnit> {
    let mut inherited = FxHashMap::default();
    let mut shared = Vec::new();
    for unit in units.iter().rev().filter(|unit| unit.kind.is_learning()) {
        let mistake = unit.mistake.as_ref().map(|mistake| {
            let state: MistakeState = inherited.remove(&unit.id).unwrap_or(mistake.state);
            inherited.extend(unit.replaces.as_ref().map(|earlier| (earlier, state)));
            let [question, correction] =
                [&mistake.question, &mistake.correction].map(|it| clip(it, QUOTE_CHARS));
            SharedMistake { question, correction, state }
        });
        if mistake.is_some() || unit.status != Status::Superseded {
            shared.push(SharedUnit {
                id: unit.id.to_string(),
                kind: unit.kind,
                summary: clip(unit.mistake.as_ref().map_or(&unit.summary, |it| &it.claim), QUOTE_CHARS),
                author: unit.author,
                subject: clip(&unit.subject, SUBJECT_CHARS),
                turn: unit.turn.clone(),
                session: unit.session.clone(),
                time: unit.time,
                mistake,
                stuck: false,
            });
        }
    }
    shared.reverse();
    shared
}

fn preference(unit: &Unit) -> Option<SharedPreference> {
    (unit.kind == UnitKind::UserPreference && unit.status == Status::Active).then(|| SharedPreference {
        id: unit.id.to_string(),
        text: clip(&unit.summary, QUOTE_CHARS),
        source: unit.origin.unwrap_or(Origin::Discovered),
        time: unit.time,
    })
}
