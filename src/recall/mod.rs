//! Finds the passages that a question needs.
//!
//! The [`Index`] scores a [`Query`] by BM25 at several scales ([`matches`]); the best few hundred
//! passages ([`candidates`]) are described by [`signals`]; and fitted logistic [`weights`] turn those into the chance
//! that each is needed. Scores are fused rather than ranks, so that chances can be compared with
//! costs when a prompt is packed.

mod candidates;
mod index;
mod matches;
mod query;
pub(crate) mod signals;
mod stemmer;
mod weights;

use rustc_hash::FxHashMap;

pub use self::stemmer::Stemmer;
pub(crate) use self::{
    index::{Index, Indexed, Mark},
    query::Query,
};
use crate::Place;

/// What models add to the ranking of one question. The default adds nothing.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Hints {
    /// Passages, each with an addition to its log-odds. A place still holds after the memory has changed.
    pub(crate) boosts: Vec<(Place, f32)>,
}

/// A passage, and the chance that the question needs it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ranked {
    pub passage: usize,
    pub chance: f32,
    /// It matches by itself, not only through its surroundings.
    pub direct: bool,
}

impl Ranked {
    /// Puts the highest first, by a measure that is never negative. Equals keep their order.
    pub fn sort(ranked: &mut [Self], measure: impl Fn(&Self) -> f32) {
        let mut keys: Vec<_> = ranked
            .iter()
            .zip(0..)
            .map(|(ranked, i)| u64::from(!measure(ranked).to_bits()) << 32 | i)
            .collect();
        keys.sort_unstable();
        let sorted: Vec<_> = keys.into_iter().map(|key| ranked[key as u32 as usize]).collect();
        ranked.copy_from_slice(&sorted);
    }
}

impl Index {
    /// The candidates for a query, likeliest first.
    pub fn rank(&self, query: &Query, hints: &Hints) -> Vec<Ranked> {
        if query.terms.is_empty() && query.dates.is_empty() {
            return Vec::new();
        }
        let boosts: Vec<_> =
            hints.boosts.iter().filter_map(|(place, boost)| Some((self.find(place)?, *boost))).collect();
        let favoured = boosts.iter().filter(|(_, boost)| *boost > 0.0).map(|&(passage, _)| passage);
        let boosts: FxHashMap<_, _> = boosts.iter().copied().collect();
        let weigh = |passage, signals: &_, is_direct: bool| {
            let boost = boosts.get(&passage).copied().unwrap_or(0.0);
            Ranked {
                passage,
                chance: signals::chance(signals, &weights::FITTED, boost),
                direct: boost > 0.0 || is_direct,
            }
        };
        let mut ranked = self.candidates(query, favoured, weigh);
        Ranked::sort(&mut ranked, |ranked| ranked.chance);
        ranked
    }
}
