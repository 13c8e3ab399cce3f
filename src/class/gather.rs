//! Makes a [`Share`] from a memory.
//!
//! It names what goes in and never takes things out, so whatever a memory gains stays private until someone
//! lists it here. The profile, documents and the transcript are not listed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Choice, Share, SharedEdge, SharedExchange, SharedMistake, SharedPreference, SharedSession, SharedUnit,
    clip,
    share::{MAX_EDGES, MAX_PREFERENCES, MAX_SESSIONS, MAX_UNITS},
};
use crate::{
    EdgeKind, Exchange, Graph, Memory, MistakeState, Origin, Status, Unit, UnitKind,
    text::{self, Bag},
};

// With the limits on its counts, these keep the share of a very busy term below the 4 MiB that the relay takes.
const QUOTE_CHARS: usize = 300;
const SUBJECT_CHARS: usize = 60;
const EXCHANGE_CHARS: usize = 2_000;
const EXCHANGES_BYTES: usize = 1 << 20;

impl Share {
    /// Everything in `memory` that may be shared.
    pub fn of(memory: &Memory) -> Self {
        Self::chosen(memory, &|_| Choice::Shared)
    }

    /// The sessions, learning units and links of a graph, for its owner's eyes: they may quote the profile.
    pub fn of_graph(graph: &Graph) -> Self {
        let mut share = Self::default();
        share.sessions = (graph.sessions.iter())
            .map(|it| SharedSession { id: it.id.clone(), start: it.start, end: it.end, solved: it.solved })
            .collect();
        share.units = learning_units(&graph.units);
        share.edges = (graph.edges.iter().filter(|edge| edge.kind != EdgeKind::HasMemory))
            .map(|edge| SharedEdge { kind: edge.kind, from: edge.from.clone(), to: edge.to.clone() })
            .collect();
        share
    }

    /// The [items](Share::items) that were chosen, with their links and exchanges. An exchange that a private
    /// item also came from is held back, since it would give that item away.
    pub(super) fn chosen(memory: &Memory, choice: &dyn Fn(&str) -> Choice) -> Self {
        let graph = memory.graph();
        let profile = graph.units.iter().filter(|unit| unit.kind == UnitKind::UserProfile);
        let profile = keys(&profile.flat_map(|unit| [&unit.summary, "\n"]).collect::<String>());

        let mut share = Self::of_graph(&graph);
        share.preferences =
            graph.units.iter().filter_map(|unit| preference(memory, unit, &profile)).collect();
        keep_newest(&mut share.preferences, MAX_PREFERENCES);
        keep_newest(&mut share.sessions, MAX_SESSIONS);
        let surplus: FxHashSet<String> =
            by_importance(&share.units).skip(MAX_UNITS).map(|at| share.units[at].id.clone()).collect();
        share.retain(&|id| !surplus.contains(id) && choice(id) == Choice::Shared);
        keep_newest(&mut share.edges, MAX_EDGES);

        let held_back: Vec<Exchange> = (graph.units.iter())
            .filter(|unit| unit.kind.is_learning() || unit.kind == UnitKind::UserPreference)
            .filter(|unit| choice(&unit.id.to_string()) == Choice::Private)
            .flat_map(|unit| unit.mistake.iter().map(|mistake| &mistake.claim_turn).chain([&unit.turn]))
            .filter_map(|turn| memory.exchange(turn))
            .collect();
        let (mut exchanges, mut bytes) = (FxHashMap::default(), 0);
        for at in by_importance(&share.units).collect::<Vec<_>>() {
            let unit = &mut share.units[at];
            let exchange = exchanges.entry(unit.turn.clone()).or_insert_with(|| {
                let exchange = memory.exchange(&unit.turn).unwrap_or_default();
                let [student, tutor] =
                    [&exchange.student, &exchange.tutor].map(|it| clip(it, EXCHANGE_CHARS));
                bytes += student.len() + tutor.len();
                if bytes <= EXCHANGES_BYTES && !held_back.contains(&exchange) {
                    share.exchanges.push(SharedExchange { turn: unit.turn.clone(), student, tutor });
                }
                exchange
            });
            let correction = unit.mistake.as_mut().map(|mistake| &mut mistake.correction);
            for words in [&mut unit.summary, &mut unit.subject].into_iter().chain(correction) {
                *words = without_profile(words, exchange, &profile);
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
            SharedMistake { correction: clip(&mistake.correction, QUOTE_CHARS), state }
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
            });
        }
    }
    shared.reverse();
    shared
}

fn preference(memory: &Memory, unit: &Unit, profile: &Bag) -> Option<SharedPreference> {
    if unit.kind != UnitKind::UserPreference || unit.status != Status::Active {
        return None;
    }
    let (source, text) = (unit.origin.unwrap_or(Origin::Discovered), clip(&unit.summary, QUOTE_CHARS));
    let text = match source {
        Origin::Guided => text,
        Origin::Discovered => {
            without_profile(&text, &memory.exchange(&unit.turn).unwrap_or_default(), profile)
        }
    };
    (!text.is_empty()).then(|| SharedPreference { id: unit.id.to_string(), text, source, time: unit.time })
}

/// A unit may quote, or a model reword, a sentence that was taken out of its exchange. So a sentence stays
/// only if each term that it has in common with the profile is still in the exchange.
fn without_profile(words: &str, exchange: &Exchange, profile: &Bag) -> String {
    if profile.shared(&keys(words)) == 0 {
        return words.to_owned();
    }
    let open = keys(&exchange.student).with(&keys(&exchange.tutor));
    let tokens = text::tokenize(words);
    let sentences = text::sentences(&tokens).into_iter().map(|sentence| &tokens[sentence]);
    let kept = sentences.filter(|it| text::keys(it).iter().all(|key| open.has(key) || !profile.has(key)));
    kept.map(|it| it[0].span.to(it[it.len() - 1].span).of(words)).collect::<Vec<_>>().join(" ")
}

fn keys(words: &str) -> Bag {
    text::keys(&text::tokenize(words))
}
