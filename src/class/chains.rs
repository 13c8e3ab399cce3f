//! Lays a memory graph out as chains that read from left to right: definition, mistake, later work.
//!
//! A free layout of a term's graph is a tangle. One chain for each subject stays readable at any size, and
//! work that builds on two subjects simply appears in both.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Share, Standing};
use crate::{EdgeKind, UnitKind, sort::Sort};

/// One subject's story, as indices into [`Share::units`], oldest first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Chain {
    /// Where the subject was defined.
    pub definitions: Vec<usize>,
    /// The corrections on it.
    pub mistakes: Vec<usize>,
    /// What used or built on either.
    pub later: Vec<usize>,
    /// Later sessions that came back to either, as indices into [`Share::sessions`].
    pub revisits: Vec<usize>,
}

/// Every unit of `share` in at least one chain. Chains with a mistake that is still held come first, then
/// the fuller and the more recent ones. A task that builds on nothing is a chain of its own.
pub fn chains(share: &Share) -> Vec<Chain> {
    let units = &share.units;
    let index: FxHashMap<&str, usize> = units.iter().map(|unit| unit.id.as_str()).zip(0..).collect();
    let edges =
        || (share.edges.iter()).filter_map(|e| Some((e.kind, *index.get(&*e.from)?, *index.get(&*e.to)?)));
    let mut chains: Vec<Chain> = Vec::new();
    let mut homes = vec![None; units.len()];
    let mut by_subject = FxHashMap::<&str, usize>::default();
    let mut corrects = vec![None; units.len()];
    for (_, definition, mistake) in edges().filter(|edge| edge.0 == EdgeKind::CorrectedTo) {
        corrects[mistake] = Some(definition);
    }

    for (at, unit) in units.iter().enumerate().filter(|(_, unit)| unit.kind != UnitKind::TaskState) {
        let subject = if unit.subject.is_empty() { &unit.id } else { &unit.subject };
        let home = corrects[at].and_then(|definition| homes[definition]).unwrap_or_else(|| {
            *by_subject.entry(subject).or_insert_with(|| {
                chains.push(Chain::default());
                chains.len() - 1
            })
        });
        homes[at] = Some(home);
        let chain = &mut chains[home];
        (if unit.mistake.is_some() { &mut chain.mistakes } else { &mut chain.definitions }).push(at);
    }

    let mut builds_on = vec![Vec::new(); units.len()];
    for (kind, from, to) in edges() {
        match kind {
            EdgeKind::ExtendedBy => builds_on[to].extend(homes[from]),
            EdgeKind::DefinedAs => builds_on[from].extend(homes[to]),
            EdgeKind::CorrectedTo | EdgeKind::RefersTo | EdgeKind::HasMemory => {}
        }
    }
    let mut shown_later = FxHashSet::default();
    for (at, earlier) in builds_on.into_iter().enumerate() {
        for chain in earlier.into_iter().filter(|&chain| Some(chain) != homes[at]) {
            if chains[chain].later.last() != Some(&at) {
                chains[chain].later.push(at);
            }
            shown_later.insert(at);
        }
        if homes[at].is_none() && !shown_later.contains(&at) {
            chains.push(Chain { later: vec![at], ..Chain::default() });
        }
    }

    let sessions: FxHashMap<&str, usize> = share.sessions.iter().map(|it| it.id.as_str()).zip(0..).collect();
    for edge in &share.edges {
        if let (Some(&session), Some(&to)) = (sessions.get(&*edge.from), index.get(&*edge.to))
            && let Some(Chain { definitions, mistakes, later, revisits }) =
                homes[to].map(|home| &mut chains[home])
        {
            let held_in = |&at: &usize| units[at].session.as_ref() == Some(&share.sessions[session].id);
            if !revisits.contains(&session)
                && !definitions.iter().chain(&*mistakes).chain(&*later).any(held_in)
            {
                revisits.push(session);
            }
        }
    }

    // A definition that leads nowhere is told once, as the later work of what it builds on.
    chains.retain(|chain| {
        !(chain.mistakes.is_empty()
            && chain.later.is_empty()
            && chain.revisits.is_empty()
            && chain.definitions.iter().all(|at| shown_later.contains(at)))
    });
    chains.sort_on(|chain| {
        let columns = [&chain.definitions, &chain.mistakes, &chain.later];
        let standing = chain.mistakes.iter().map(|&at| Standing::of(&units[at])).max();
        let filled = columns.iter().filter(|column| !column.is_empty()).count();
        std::cmp::Reverse((standing, filled, columns.into_iter().flatten().copied().max()))
    });
    chains
}
