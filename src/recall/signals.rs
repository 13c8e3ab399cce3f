//! Picks the candidates for a query, and describes each by the signals that are weighed.

use super::{
    Index, Query,
    index::{Indexed, LEVELS},
    matches::{Matches, idf},
};
use crate::{
    Role,
    text::{self, Sym, TermKind},
};

/// How many passages are weighed in full.
const CANDIDATES: usize = 256;
/// The best few passages lend this many of their rarest terms to a second search.
const FEEDBACK: (usize, usize) = (4, 24);

/// Each signal's name, and the family that it is reported under.
pub const SIGNALS: [(&str, &str); 41] = [
    ("constant", "words"),
    ("own score, against the best", "words"),
    ("share of the question covered", "words"),
    ("rank by the first guess", "first guess"),
    ("best own score, against the question", "words"),
    ("size of the question", "words"),
    ("surroundings, against the best", "neighbours"),
    ("surroundings, against the question", "neighbours"),
    ("passage before", "neighbours"),
    ("passage before, if it asks", "neighbours"),
    ("passage after", "neighbours"),
    ("two before", "neighbours"),
    ("two after", "neighbours"),
    ("whole turn", "neighbours"),
    ("session", "session"),
    ("day", "session"),
    ("best passage of the session", "session"),
    ("start of the session", "session"),
    ("said by the speaker named", "speaker"),
    ("said by another", "speaker"),
    ("said by the user", "speaker"),
    ("said by the tutor, who is asked about", "speaker"),
    ("said on the date", "dates"),
    ("said near the date", "dates"),
    ("speaks of the date", "dates"),
    ("a date is asked for", "dates"),
    ("narrowness of the date", "dates"),
    ("dated, for a when", "dates"),
    ("dated", "dates"),
    ("shares terms with the best", "feedback"),
    ("neighbours share terms with the best", "feedback"),
    ("length", "form"),
    ("length of the turn", "form"),
    ("not the start of its turn", "form"),
    ("asks", "form"),
    ("answers", "form"),
    ("first person", "form"),
    ("numbered, for an amount", "form"),
    ("novelty", "form"),
    ("acknowledgement", "form"),
    ("an amount is asked for", "form"),
];

/// One passage's value for each of the [`SIGNALS`].
pub type Signals = [f32; SIGNALS.len()];

/// The chance that a passage is needed, with `boost` added to its log-odds.
pub fn chance(signals: &Signals, weights: &Signals, boost: f32) -> f32 {
    let odds: f32 = signals.iter().zip(weights).map(|(signal, weight)| signal * weight).sum();
    1.0 / (1.0 + (-odds - boost).exp())
}

/// Whether the passage has a word of the question, or was said on or speaks of its date.
pub(super) fn is_direct(signals: &Signals) -> bool {
    [1, 22, 24].into_iter().any(|signal| signals[signal] > 0.0)
}

fn best(scores: &[f32]) -> f32 {
    scores.iter().fold(1e-6, |best, &score| if score > best { score } else { best })
}

/// The scores of one query, each scaled so that its best is 1.
struct Scales {
    own: f32,
    near: f32,
    groups: [f32; LEVELS],
}

impl Index {
    /// `extra` are candidates whatever their words.
    pub(crate) fn candidates(
        &self,
        query: &Query,
        extra: impl Iterator<Item = usize>,
    ) -> Vec<(usize, Signals)> {
        let matches = self.matches(&query.terms, &query.skip);
        let scales = Scales {
            own: 1.0 / best(&matches.own),
            near: 1.0 / best(&matches.near),
            groups: std::array::from_fn(|level| 1.0 / best(&matches.groups[level])),
        };
        let mut guesses = self.first_guesses(query, &matches, &scales);
        let leaders = top(&mut guesses.clone(), FEEDBACK.0);
        let feedback = self.own_matches(&self.feedback_terms(query, &leaders));
        let echo = 1.0 / best(&feedback);
        guesses.iter_mut().for_each(|(guess, passage)| *guess += 0.5 * echo * feedback[*passage as usize]);
        let mut chosen = top(&mut guesses, CANDIDATES);
        let extra: Vec<_> = extra
            .filter(|passage| {
                *passage < self.passages.len() && !query.skip.contains(passage) && !chosen.contains(passage)
            })
            .collect();
        chosen.extend(extra);

        let mut session_best = vec![0.0_f32; matches.groups[1].len()];
        for &passage in &chosen {
            let best = &mut session_best[self.groups[passage][1] as usize];
            *best = best.max(matches.own[passage]);
        }
        let flag = |holds: bool| f32::from(holds);
        let sought = 1.0 / matches.sought.max(1e-6);
        let narrowness = query
            .dates
            .iter()
            .map(|days| 1.0 / ((days.last.0 - days.first.0 + 1) as f32).sqrt())
            .fold(0.0, f32::max);
        let (clarity, size) = ((sought / scales.own).min(1.5), matches.sought.ln_1p() / 4.0);
        let describe = |(rank, id): (usize, usize)| {
            let (passage, groups) = (&self.passages[id], self.groups[id].map(|group| group as usize));
            let beside = |step: isize| {
                id.checked_add_signed(step)
                    .filter(|&other| self.groups.get(other).is_some_and(|g| g[1] as usize == groups[1]))
            };
            let own_beside = |step| beside(step).map_or(0.0, |other| matches.own[other] * scales.own);
            let answers = beside(-1).is_some_and(|other| self.passages[other].traits.asks)
                && passage.traits.into_turn == 0;
            let named = passage.speaker.is_some_and(|speaker| query.speakers >> speaker & 1 == 1);
            let (said, meant) = date_distances(query, passage);
            let traits = passage.traits;
            let signals = [
                1.0,
                matches.own[id] * scales.own,
                matches.covered[id] * sought,
                ((rank + 1) as f32).ln() / 5.0,
                clarity,
                size,
                matches.near[id] * scales.near,
                matches.near[id] * sought,
                own_beside(-1),
                flag(answers) * own_beside(-1),
                own_beside(1),
                own_beside(-2),
                own_beside(2),
                matches.groups[0][groups[0]] * scales.groups[0],
                matches.groups[1][groups[1]] * scales.groups[1],
                matches.groups[2][groups[2]] * scales.groups[2],
                session_best[groups[1]] * scales.own,
                2.0 / (2.0 + traits.into_session as f32),
                flag(named),
                flag(query.speakers != 0 && !named),
                flag(passage.role() != Some(Role::Assistant) && query.speakers == 0),
                flag(passage.role() == Some(Role::Assistant) && query.asks_tutor),
                flag(said == 0),
                3.0 / (3.0 + said as f32),
                flag(meant == 0),
                flag(!query.dates.is_empty()),
                narrowness * flag(said.min(meant) == 0),
                flag(traits.dated && query.asks_when),
                flag(traits.dated),
                feedback[id] * echo,
                [-1, 1]
                    .into_iter()
                    .filter_map(beside)
                    .map(|other| feedback[other] * echo)
                    .fold(0.0, f32::max),
                (passage.tokens as f32).ln_1p() / 5.0,
                self.group_lengths[0][groups[0]].ln_1p() / 5.0,
                flag(traits.into_turn > 0),
                flag(traits.asks),
                flag(answers),
                flag(traits.first_person),
                flag(traits.numbered && query.asks_amount),
                traits.novelty,
                flag(traits.acknowledges),
                flag(query.asks_amount),
            ];
            (id, signals)
        };
        chosen.into_iter().enumerate().map(describe).collect()
    }

    /// A cheap score for every passage that has anything to do with the query.
    fn first_guesses(&self, query: &Query, matches: &Matches, scales: &Scales) -> Vec<(f32, u32)> {
        /// Below this, a passage shares no more than a common word with some other part of its day.
        const FAINT: f32 = 0.15;
        let mut guesses = Vec::new();
        for (id, ((own, near), groups)) in matches.own.iter().zip(&matches.near).zip(&self.groups).enumerate()
        {
            let group = |level: usize| matches.groups[level][groups[level] as usize] * scales.groups[level];
            let mut guess = own * scales.own + near * scales.near + 0.5 * group(1) + 0.25 * group(2);
            if !query.dates.is_empty() {
                let (said, meant) = date_distances(query, &self.passages[id]);
                guess += 0.9 * (2.0 / (2.0 + said as f32)).max(f32::from(meant == 0)) - 0.1;
            }
            if guess > FAINT && !query.skip.contains(&id) {
                let named = query.speakers != 0
                    && self.passages[id].speaker.is_some_and(|s| query.speakers >> s & 1 == 1);
                guesses.push((guess + 0.3 * f32::from(named), id as u32));
            }
        }
        guesses
    }

    /// The rare terms of the leading passages that the question did not have.
    fn feedback_terms(&self, query: &Query, leaders: &[usize]) -> Vec<(Sym, f32)> {
        let mut terms: Vec<(Sym, f32)> = Vec::new();
        for (rank, &leader) in leaders.iter().enumerate() {
            let passage = &self.passages[leader];
            text::each_term(&text::tokenize(passage.span.of(&passage.record.text)), |term, kind, _| {
                let spread = self.postings.get(&term).map_or(0, Vec::len);
                let is_rare = spread > 1 && spread <= 8 + self.passages.len() / 30;
                if is_rare
                    && matches!(kind, TermKind::Word | TermKind::Bigram)
                    && query.terms.iter().all(|asked| asked.0 != term)
                {
                    terms.push((term, idf(self.passages.len(), spread) / (2.0 + rank as f32)));
                }
            });
        }
        terms.sort_by_key(|&(term, _)| term);
        terms.dedup_by(|next, kept| {
            kept.1 += if next.0 == kept.0 { next.1 } else { 0.0 };
            next.0 == kept.0
        });
        terms.sort_by(|a, b| b.1.total_cmp(&a.1));
        terms.truncate(FEEDBACK.1);
        terms
    }
}

/// How many days the query's dates are from the day a passage was said, and from the days it speaks of.
fn date_distances(query: &Query, passage: &Indexed) -> (i32, i32) {
    const FAR: i32 = 10_000;
    let distance =
        |first, last| query.dates.iter().map(|days| days.distance(first, last)).min().unwrap_or(FAR);
    let is_specific = |days: &crate::extract::Days| days.last.0 - days.first.0 <= 31;
    (
        distance(passage.day, passage.day),
        passage.meant.filter(is_specific).map_or(FAR, |days| distance(days.first, days.last)),
    )
}

/// The best `count`, best first. Of equals, the later.
fn top(scored: &mut [(f32, u32)], count: usize) -> Vec<usize> {
    let order = |a: &(f32, u32), b: &(f32, u32)| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1));
    let count = count.min(scored.len());
    if count < scored.len() {
        scored.select_nth_unstable_by(count, order);
    }
    scored[..count].sort_unstable_by(order);
    scored[..count].iter().map(|&(_, passage)| passage as usize).collect()
}
