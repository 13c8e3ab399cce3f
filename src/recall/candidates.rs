//! Narrows the index to the few hundred passages that are worth weighing in full.

use super::{
    Index, Query,
    matches::{Matches, Scores, idf},
};
use crate::{
    Day,
    sort::Sort,
    text::{self, Sym, TermKind},
};

/// The best few passages lend their rarest terms to a second search.
const LEADERS: usize = 4;
const LENT_TERMS: usize = 24;
/// Below this, a passage shares no more than a common word with some other part of its day.
const FAINT: f32 = 0.15;

impl Index {
    /// The candidates, best first, and how each passage matches the terms that the leaders lent.
    pub(super) fn shortlist(&self, query: &Query, matches: &Matches) -> (Vec<usize>, Scores) {
        let guesses = self.first_guesses(query, matches);
        let leaders = top(&guesses, LEADERS, |_| 0.0);
        let feedback = self.own_matches(&self.lent_terms(query, &leaders));
        let share = 0.5 * feedback.scale();
        (top(&guesses, query.candidates, |passage| share * feedback.raw[passage]), feedback)
    }

    /// A cheap score for every passage.
    fn first_guesses(&self, query: &Query, matches: &Matches) -> Vec<f32> {
        let [_, sessions, days] = &matches.groups;
        let [own, near, session, day] = [&matches.own, &matches.near, sessions, days].map(Scores::scale);
        let (mut guesses, mut end) = (vec![0.0; self.passages.len()], self.passages.len());
        for &start in self.stretches.iter().rev() {
            let [_, in_session, on_day] = self.groups[start].map(|group| group as usize);
            let wider = 0.5 * session * sessions.raw[in_session] + 0.25 * day * days.raw[on_day];
            let scores = matches.own.raw[start..end].iter().zip(&matches.near.raw[start..end]);
            for (guess, (by_itself, around)) in guesses[start..end].iter_mut().zip(scores) {
                *guess = own * by_itself + near * around + wider;
            }
            end = start;
        }
        if !query.dates.is_empty() {
            let mut said = (Day(i32::MIN), 0.0);
            for (guess, passage) in guesses.iter_mut().zip(&self.passages) {
                if said.0 != passage.day {
                    said = (passage.day, 2.0 / (2.0 + query.days_from(passage.day) as f32));
                }
                *guess += 0.9 * if query.is_about(passage.meant) { 1.0 } else { said.1 } - 0.1;
            }
        }
        if query.speakers != 0 {
            // A question about someone may share no word with its answer, so their news is worth a look.
            for (guess, passage) in
                guesses.iter_mut().zip(&self.passages).filter(|(_, passage)| query.names(passage))
            {
                *guess += 0.3 * (1.0 + passage.traits.news);
            }
        }
        guesses[query.skip.clone()].fill(0.0);
        for (guess, _) in guesses.iter_mut().zip(&query.ruled_out).filter(|(_, is_out)| **is_out) {
            *guess = 0.0;
        }
        guesses
    }

    /// The rare terms of the leading passages that the question did not have.
    fn lent_terms(&self, query: &Query, leaders: &[usize]) -> Vec<(Sym, f32)> {
        let mut terms = rustc_hash::FxHashMap::<Sym, f32>::default();
        for (rank, &leader) in leaders.iter().enumerate() {
            let passage = &self.passages[leader];
            let words = passage.span.of(&passage.record.text);
            text::each_term(
                &self.stemmed(&text::tokenize(words), &|span| span.of(words)),
                |term, kind, _| {
                    let spread = self.postings.get(&term).map_or(0, Vec::len);
                    let is_rare = spread > 1 && spread <= 8 + self.passages.len() / 30;
                    let is_new = query.terms.iter().all(|asked| asked.0 != term);
                    if is_rare && is_new && matches!(kind, TermKind::Word | TermKind::Bigram) {
                        *terms.entry(term).or_default() +=
                            idf(self.passages.len(), spread) / (2.0 + rank as f32);
                    }
                },
            );
        }
        let mut terms = Vec::from_iter(terms);
        terms.sort_on(|&(term, worth)| (!worth.to_bits(), term));
        terms.truncate(LENT_TERMS);
        terms
    }
}

/// The positions of the best `count` that are not faint, each with its bonus, best first. Of equals, the later.
fn top(guesses: &[f32], count: usize, bonus: impl Fn(usize) -> f32) -> Vec<usize> {
    // Positive floats order as their bits do, so one integer holds both the score and the position.
    let (mut kept, mut least) = (Vec::with_capacity(2 * count), FAINT);
    for (position, &guess) in guesses.iter().enumerate().rev() {
        let score = guess + bonus(position);
        if score > least && guess > FAINT {
            kept.push(!(u64::from(score.to_bits()) << 32 | position as u64));
            if kept.len() == 2 * count {
                least = f32::from_bits((!*kept.select_nth_unstable(count - 1).1 >> 32) as u32);
                kept.truncate(count);
            }
        }
    }
    kept.sort_unstable();
    kept.into_iter().take(count).map(|key| !key as u32 as usize).collect()
}
