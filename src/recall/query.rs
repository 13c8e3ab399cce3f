//! What a question is looking for.

use std::ops::Range;

use super::{Index, index::Indexed};
use crate::{
    Day, Label,
    extract::{self, Days, Phrase},
    rules::Cue,
    sort::Sort,
    text::{self, Sym, TermKind},
};

/// A pasted page is searched for by its rarest terms, so that its length does not slow recall.
const MOST_TERMS: usize = 64;
const MOST_CANDIDATES: usize = 256;
const FEWEST_CANDIDATES: usize = 96;

pub(crate) struct Query {
    /// Each with its weight.
    pub(super) terms: Vec<(Sym, f32)>,
    pub(super) dates: Vec<Days>,
    /// One bit for each speaker that it names.
    pub(super) speakers: u64,
    pub(super) asks_when: bool,
    pub(super) asks_amount: bool,
    pub(super) asks_tutor: bool,
    pub(super) asks_name: bool,
    /// Passages to pass over: the question's own, if it has been added.
    pub skip: Range<usize>,
    /// By passage, whether a filter rules it out. Empty if there is no filter.
    pub ruled_out: Vec<bool>,
    /// How many passages are weighed in full.
    pub(super) candidates: usize,
}

pub(super) fn weight(kind: TermKind) -> f32 {
    match kind {
        TermKind::Word | TermKind::Identifier => 1.0,
        TermKind::Bigram => 0.7,
        TermKind::Character | TermKind::Collocation => 0.4,
    }
}

impl Query {
    pub fn new(question: Phrase, index: &Index, today: Day) -> Self {
        let is_chatter = extract::label(question) == Label::Low;
        let mut tokens =
            question.without(|cue| is_chatter || matches!(cue, Cue::Talk | Cue::Date(_) | Cue::Continue));
        // Everything that Ann said is about Ann, so her name tells passages apart only as their speaker.
        let mut speakers = 0;
        for (speaker, name) in index.speakers.iter().enumerate() {
            let named =
                |run: &[text::Token]| run.iter().map(|token| token.lexeme.stem).eq(name.iter().copied());
            if let Some(at) = tokens.windows(name.len()).position(named) {
                speakers |= 1 << speaker;
                tokens.drain(at..at + name.len());
            }
        }
        let mut terms = Vec::new();
        let tokens = index.stemmed(&tokens, &|span| question.text_of(span));
        text::each_term(&tokens, |term, kind, _| terms.push((term, weight(kind))));
        terms.sort_on(|&(term, _)| term);
        terms.dedup_by_key(|&mut (term, _)| term);
        if terms.len() > MOST_TERMS {
            terms.sort_on(|(term, _)| index.postings.get(term).map_or(usize::MAX, Vec::len));
            terms.truncate(MOST_TERMS);
        }
        let mut dates = extract::dates(question, today);
        dates.truncate(4);
        Self {
            terms,
            dates,
            speakers,
            asks_when: question.has(Cue::AsksWhen),
            asks_amount: question.has(Cue::AsksAmount),
            asks_tutor: question.has(Cue::AsksTutor),
            asks_name: question.has(Cue::AsksName),
            skip: 0..0,
            ruled_out: Vec::new(),
            candidates: MOST_CANDIDATES,
        }
    }

    /// The same query, weighing only a few times as many passages as this many tokens could hold.
    pub fn filling(self, tokens: usize) -> Self {
        Self { candidates: (tokens / 7).clamp(FEWEST_CANDIDATES, MOST_CANDIDATES), ..self }
    }

    pub fn passes_over(&self, passage: usize) -> bool {
        self.skip.contains(&passage) || self.ruled_out.get(passage) == Some(&true)
    }

    /// The same query, weighing at least this many passages.
    pub fn finding(self, passages: usize) -> Self {
        Self { candidates: self.candidates.max(passages), ..self }
    }

    pub(super) fn names(&self, passage: &Indexed) -> bool {
        passage.speaker.is_some_and(|speaker| self.speakers >> speaker & 1 == 1)
    }

    /// How many days lie between a day and the nearest of its dates.
    pub(super) fn days_from(&self, day: Day) -> i32 {
        const FAR: i32 = 10_000;
        self.dates.iter().map(|days| days.distance(day, day)).min().unwrap_or(FAR)
    }

    /// Whether one of its dates falls in the days, a month at most, that a passage speaks of.
    pub(super) fn is_about(&self, meant: Option<Days>) -> bool {
        let meant = meant.filter(|meant| meant.last.0 - meant.first.0 <= 31);
        meant.is_some_and(|meant| self.dates.iter().any(|days| days.distance(meant.first, meant.last) == 0))
    }
}
