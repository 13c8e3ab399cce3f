//! BM25 at every scale of a conversation at once. An answer seldom repeats the question's words,
//! but the turns around it, its session and its day do.

use super::{
    Query,
    index::{Index, LEVELS, Posting},
};
use crate::text::Sym;

const K1: f32 = 0.9;
const B: f32 = 0.5;
/// How much of a term's count reaches the passages around it, from two before to three after.
const SPREAD: [f32; 6] = [0.35, 0.6, 1.0, 0.8, 0.5, 0.25];
const SPREAD_BEFORE: usize = 2;
/// The saturated count that reaches a passage, by which of its six neighbours have the term, a bit each.
const REACHING: [f32; 64] = {
    let (mut table, mut bits) = ([0.0; 64], 0);
    while bits < 64 {
        let (mut count, mut bit) = (0.0, 0);
        while bit < SPREAD.len() {
            count += SPREAD[bit] * (bits >> bit & 1) as f32;
            bit += 1;
        }
        table[bits] = saturate(count, 1.0);
        bits += 1;
    }
    table
};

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

    #[inline(always)]
    fn add(&mut self, at: usize, amount: f32) {
        self.raw[at] += amount;
        if self.raw[at] > self.best {
            self.best = self.raw[at];
        }
    }

    /// Adds a term to the passages that have it, and to those around them.
    fn add_around(&mut self, postings: &[Posting], worth: f32) {
        let (end, mut bits) = (self.raw.len() + SPREAD_BEFORE, 0);
        for (i, posting) in postings.iter().enumerate() {
            let next = postings.get(i + 1).map_or(end, |next| next.passage());
            bits |= 1;
            for reach in posting.passage()..next.min(posting.passage() + SPREAD.len()) {
                if let Some(at) = reach.checked_sub(SPREAD_BEFORE) {
                    self.add(at, worth * REACHING[bits]);
                }
                bits = bits * 2 % REACHING.len();
            }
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

const fn saturate(count: f32, relative_length: f32) -> f32 {
    count * (K1 + 1.0) / (count + K1 * (1.0 - B + B * relative_length))
}

impl Index {
    pub(super) fn matches(&self, query: &Query) -> Matches {
        let size = self.passages.len();
        let mut matches = Matches {
            own: Scores::new(size),
            covered: vec![0.0; size],
            near: Scores::new(size),
            groups: std::array::from_fn(|level| Scores::new(self.group_lengths[level].len())),
            sought: 0.0,
        };
        let (mut kept, mut counts) = (Vec::new(), Vec::new());
        for &(term, weight) in &query.terms {
            let postings = self.postings_for(term, query, &mut kept);
            let worth = weight * idf(size, postings.len().max(1));
            matches.sought += worth;
            self.add_own(&mut matches.own, postings, worth);
            matches.near.add_around(postings, worth);
            for posting in postings {
                matches.covered[posting.passage()] += worth;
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
            self.add_own(&mut scores, self.postings.get(term).map_or(&[], Vec::as_slice), *worth);
        }
        scores
    }

    fn add_own(&self, scores: &mut Scores, postings: &[Posting], worth: f32) {
        let scale = self.lengths.len() as f32 / self.total_length.max(1.0);
        for posting in postings {
            let length = self.lengths[posting.passage()] * scale;
            scores.add(posting.passage(), worth * saturate(posting.count(), length));
        }
    }

    fn postings_for<'a>(&'a self, term: Sym, query: &Query, kept: &'a mut Vec<Posting>) -> &'a [Posting] {
        let postings = self.postings.get(&term).map_or(&[][..], Vec::as_slice);
        if query.skip.is_empty() && query.ruled_out.is_empty() {
            return postings;
        }
        kept.clear();
        kept.extend(postings.iter().filter(|posting| !query.passes_over(posting.passage())));
        kept
    }
}
