//! Finds the passages that a question needs.
//!
//! The [`Index`] scores a [`Query`] by BM25 at several scales ([`matches`]); the best few hundred
//! passages are described by [`signals`]; and fitted logistic [`weights`] turn those into the chance
//! that each is needed. Scores are fused rather than ranks, so that chances can be compared with
//! costs when a prompt is packed.

mod index;
mod matches;
mod query;
pub(crate) mod signals;
mod weights;

use serde::{Deserialize, Serialize};

pub(crate) use self::{index::Index, query::Query};

/// What models add to the ranking of one question. The default adds nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hints {
    /// Positions in the index, each with an addition to its log-odds.
    pub(crate) boosts: Vec<(usize, f32)>,
}

/// A passage, and the chance that the question needs it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ranked {
    pub passage: usize,
    pub chance: f32,
    /// It matches by itself, not only through its surroundings.
    pub direct: bool,
}

impl Index {
    /// The candidates for a query, likeliest first.
    pub fn rank(&self, query: &Query, hints: &Hints) -> Vec<Ranked> {
        if query.terms.is_empty() && query.dates.is_empty() {
            return Vec::new();
        }
        let favoured = hints.boosts.iter().filter(|(_, boost)| *boost > 0.0).map(|&(passage, _)| passage);
        let boosts: rustc_hash::FxHashMap<_, _> = hints.boosts.iter().copied().collect();
        let weigh = |(passage, signals)| {
            let boost = boosts.get(&passage).copied().unwrap_or(0.0);

            Ranked {
                passage,
                chance: signals::chance(&signals, &weights::FITTED, boost),
                direct: boost > 0.0 || signals::is_direct(&signals),
            }
        };
        let mut ranked: Vec<_> = self.candidates(query, favoured).into_iter().map(weigh).collect();
        ranked.sort_by(|a, b| b.chance.total_cmp(&a.chance));
        ranked
    }
}
