//! BM25 at every scale of a conversation at once. An answer seldom repeats the question's words,
//! but the turns around it, its session and its day do.

use std::ops::Range;

use super::index::{Index, LEVELS, Posting};
use crate::text::Sym;

const K1: f32 = 0.9;
const B: f32 = 0.5;
/// How much of a term's count reaches the passages around it, from two before to three after.
const SPREAD: [f32; 6] = [0.35, 0.6, 1.0, 0.8, 0.5, 0.25];
const SPREAD_BEFORE: usize = 2;

pub(super) struct Matches {
    /// By passage: its own score, the weight of the terms it has, and the score of its surroundings.
    pub own: Scores,
    pub covered: Vec<f32>,
    pub near: Scores,
    /// By group, at each level.
    pub groups: [Scores; LEVELS],
    /// The weight of all the terms, found or not.
    pub sought: f32,
}

/// Scores that only grow, and the best of them.
pub(super) struct Scores {
    pub raw: Vec<f32>,
    best: f32,
}

impl Scores {
    fn new(size: usize) -> Self {
        Self { raw: vec![0.0; size], best: 1e-6 }
    }

    fn add(&mut self, at: usize, amount: f32) {
        self.raw[at] += amount;
        if self.raw[at] > self.best {
            self.best = self.raw[at];
        }
    }

    /// The factor that makes the best score 1.
    pub fn scale(&self) -> f32 {
        1.0 / self.best
    }

    pub fn share(&self, at: usize) -> f32 {
        self.raw[at] / self.best
    }
}

pub(super) fn idf(documents: usize, with_term: usize) -> f32 {
    ((documents as f32 + 1.0) / (with_term as f32 + 0.5)).ln()
}

fn saturate(count: f32, relative_length: f32) -> f32 {
    count * (K1 + 1.0) / (count + K1 * (1.0 - B + B * relative_length))
}

impl Index {
    pub(super) fn matches(&self, terms: &[(Sym, f32)], skip: &Range<usize>) -> Matches {
        let size = self.passages.len();
        let mut matches = Matches {
            own: Scores::new(size),
            covered: vec![0.0; size],
            near: Scores::new(size),
            groups: std::array::from_fn(|level| Scores::new(self.group_lengths[level].len())),
            sought: 0.0,
        };
        let (mut spread, mut kept, mut counts) = (vec![0.0_f32; size + SPREAD.len()], Vec::new(), Vec::new());
        for &(term, weight) in terms {
            let postings = self.postings_without(term, skip, &mut kept);
            let worth = weight * idf(size, postings.len().max(1));
            matches.sought += worth;
            for posting in postings {
                matches.own.add(posting.passage(), worth * self.saturated(*posting));
                matches.covered[posting.passage()] += worth;
                spread[posting.passage()..].iter_mut().zip(SPREAD).for_each(|(count, share)| *count += share);
            }
            let mut done = SPREAD_BEFORE;
            for posting in postings {
                let reached =
                    done.max(posting.passage())..(posting.passage() + SPREAD.len()).min(size + SPREAD_BEFORE);
                done = reached.end;
                for at in reached {
                    matches
                        .near
                        .add(at - SPREAD_BEFORE, worth * saturate(std::mem::take(&mut spread[at]), 1.0));
                }
            }
            for level in 0..LEVELS {
                counts.clear();
                for posting in postings {
                    let group = self.groups[posting.passage()][level] as usize;
                    match counts.last_mut() {
                        Some((last, count)) if *last == group => *count += posting.count(),
                        _ => counts.push((group, posting.count())),
                    }
                }
                let lengths = &self.group_lengths[level];
                let (worth, scale) = (
                    weight * idf(lengths.len(), counts.len()),
                    lengths.len() as f32 / self.total_length.max(1.0),
                );
                for &(group, count) in &counts {
                    matches.groups[level].add(group, worth * saturate(count, lengths[group] * scale));
                }
            }
        }
        matches
    }

    /// Each passage's own score alone.
    pub(super) fn own_matches(&self, terms: &[(Sym, f32)]) -> Scores {
        let mut scores = Scores::new(self.passages.len());
        for (term, worth) in terms {
            for posting in self.postings.get(term).into_iter().flatten() {
                scores.add(posting.passage(), worth * self.saturated(*posting));
            }
        }
        scores
    }

    fn saturated(&self, posting: Posting) -> f32 {
        let scale = self.lengths.len() as f32 / self.total_length.max(1.0);
        saturate(posting.count(), self.lengths[posting.passage()] * scale)
    }

    fn postings_without<'a>(
        &'a self,
        term: Sym,
        skip: &Range<usize>,
        kept: &'a mut Vec<Posting>,
    ) -> &'a [Posting] {
        let postings = self.postings.get(&term).map_or(&[][..], Vec::as_slice);
        if skip.is_empty() {
            return postings;
        }
        kept.clear();
        kept.extend(postings.iter().filter(|posting| !skip.contains(&posting.passage())));
        kept
    }
}
