//! Describes each candidate by the signals that the fitted weights apply to.

use super::{Index, Query};
use crate::Role;

/// Each signal's name, and the family that it is reported under. Scores are shares of the best
/// passage's, unless they say otherwise.
pub const SIGNALS: [(&str, &str); 34] = [
    ("constant", "words"),
    ("own words", "words"),
    ("own words, if the question matches well", "words"),
    ("share of the question covered", "words"),
    ("size of the question", "words"),
    ("whole turn", "words"),
    ("rank by the first guess", "first guess"),
    ("surroundings", "neighbours"),
    ("surroundings, as a share of the question", "neighbours"),
    ("passage before, if it asks", "neighbours"),
    ("two before", "neighbours"),
    ("two after", "neighbours"),
    ("session", "session"),
    ("day", "session"),
    ("start of the session", "session"),
    ("said by the speaker named", "speaker"),
    ("said by another", "speaker"),
    ("said by the user", "speaker"),
    ("said by the tutor, who is asked about", "speaker"),
    ("a date is asked for", "dates"),
    ("said near the date", "dates"),
    ("speaks of the date", "dates"),
    ("narrowness of the date, if it fits", "dates"),
    ("dated, for a when", "dates"),
    ("dated", "dates"),
    ("shares terms with the best", "feedback"),
    ("length", "form"),
    ("length of the turn", "form"),
    ("asks", "form"),
    ("numbered, for an amount", "form"),
    ("an amount is asked for", "form"),
    ("novelty", "form"),
    ("news, if the question matches little", "form"),
    ("has a name, for a who or a where", "form"),
];

/// One passage's value for each of the [`SIGNALS`].
pub type Signals = [f32; SIGNALS.len()];

/// The chance that a passage is needed, with `boost` added to its log-odds.
pub fn chance(signals: &Signals, weights: &Signals, boost: f32) -> f32 {
    let odds: f32 = signals.iter().zip(weights).map(|(signal, weight)| signal * weight).sum();
    1.0 / (1.0 + (-odds - boost).exp())
}

impl Index {
    /// Hands each candidate to `weigh`, and says whether it matches by itself: by a word or by its
    /// date. `extra` are candidates whatever their words.
    pub(crate) fn candidates<T>(
        &self,
        query: &Query,
        extra: impl Iterator<Item = usize>,
        weigh: impl Fn(usize, &Signals, bool) -> T,
    ) -> Vec<T> {
        let matches = self.matches(query);
        let (mut chosen, feedback) = self.shortlist(query, &matches);
        for passage in extra.filter(|passage| *passage < self.passages.len() && !query.passes_over(*passage))
        {
            if !chosen.contains(&passage) {
                chosen.push(passage);
            }
        }

        let flag = |holds: bool| f32::from(holds);
        let (sought, size) = (1.0 / matches.sought.max(1e-6), matches.sought.ln_1p() / 4.0);
        let widths = query.dates.iter().map(|days| (days.last.0 - days.first.0 + 1) as f32);
        let narrowness = widths.fold(f32::INFINITY, f32::min).sqrt().recip();
        let clarity = (sought / matches.own.scale()).min(1.0);
        let describe = |(rank, id): (usize, usize)| {
            let (passage, groups) = (&self.passages[id], self.groups[id].map(|group| group as usize));
            let beside = |step: isize| {
                let in_session =
                    |&other: &usize| self.groups.get(other).is_some_and(|g| g[1] as usize == groups[1]);
                id.checked_add_signed(step).filter(in_session).map_or(0.0, |other| matches.own.share(other))
            };
            let (named, said, meant) =
                (query.names(passage), query.days_from(passage.day), query.is_about(passage.meant));
            let (traits, is_tutors) = (passage.traits, passage.role() == Some(Role::Assistant));
            let signals = [
                1.0,
                matches.own.share(id),
                matches.own.share(id) * clarity,
                matches.covered[id] * sought,
                size,
                matches.groups[0].share(groups[0]),
                ((rank + 1) as f32).ln() / 5.0,
                matches.near.share(id),
                matches.near.raw[id] * sought,
                flag(traits.answers) * beside(-1),
                beside(-2),
                beside(2),
                matches.groups[1].share(groups[1]),
                matches.groups[2].share(groups[2]),
                2.0 / (2.0 + traits.into_session as f32),
                flag(named),
                flag(query.speakers != 0 && !named),
                flag(!is_tutors && query.speakers == 0),
                flag(is_tutors && query.asks_tutor),
                flag(!query.dates.is_empty()),
                3.0 / (3.0 + said as f32),
                flag(meant),
                narrowness * flag(said == 0 || meant),
                flag(traits.dated && query.asks_when),
                flag(traits.dated),
                feedback.share(id),
                (passage.tokens as f32 + 1.0).ln() / 5.0,
                (self.group_lengths[0][groups[0]] + 1.0).ln() / 5.0,
                flag(traits.asks),
                flag(traits.numbered && query.asks_amount),
                flag(query.asks_amount),
                traits.novelty,
                traits.news * (1.0 - clarity),
                flag(traits.names && query.asks_name),
            ];
            weigh(id, &signals, matches.own.raw[id] > 0.0 || said == 0 || meant)
        };
        chosen.into_iter().enumerate().map(describe).collect()
    }
}
