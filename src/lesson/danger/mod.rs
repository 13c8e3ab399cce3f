//! Whether a student's words show that they may be in danger: despair, self-harm, suicide or abuse.
//!
//! It is one more linear function of the [classifier](super::classifier)'s features, with weights of its own, which
//! `./dev bench engine fit-danger` writes. docs/benchmarks.md says how often it is wrong.

use std::sync::LazyLock;

use super::classifier::{Features, ONE_LOG_ODDS, Section, weights::Weights};
use crate::extract::Phrase;

/// A longer turn is mostly pasted, and the student's own words stand at its two ends.
const SENTENCES_AT_EACH_END: usize = 8;
const WINDOW_TOKENS: usize = 12;
/// Of the clauses in a sentence, and of its windows.
const MOST_PARTS: usize = 40;

/// A turn has many parts, so one of them is more likely to look alarming by chance.
const MARGIN_OF_A_PART: i32 = ONE_LOG_ODDS / 2;

static FITTED: LazyLock<Weights<1>> = LazyLock::new(|| {
    Weights::decode(include_bytes!("weights.bin")).expect("a test reads the fitted weights")
});

pub(crate) fn is_shown_in(turn: Phrase) -> bool {
    let mut scores = passages(turn).map(|features| FITTED.scores(&features)[0]);
    scores.next().is_some_and(|whole| whole > 0) || scores.any(|part| part > MARGIN_OF_A_PART)
}

/// The turn as a whole, and then its sentences and their parts, so that homework cannot outweigh a few words in it.
pub(crate) fn passages(turn: Phrase) -> impl Iterator<Item = Features> {
    let count = turn.sentences().count();
    let is_read = move |&(at, _): &(usize, Phrase)| at.min(count - 1 - at) < SENTENCES_AT_EACH_END;
    let parts = turn.sentences().enumerate().filter(is_read).flat_map(move |(_, sentence)| {
        let clauses = sentence.clauses().filter(move |clause| clause.span() != sentence.span());
        (count > 1).then_some(sentence).into_iter().chain(clauses.take(MOST_PARTS)).chain(windows(sentence))
    });
    std::iter::once(turn).chain(parts).map(|passage| {
        let mut features = Features::default();
        features.words(Section::Student, passage);
        features
    })
}

/// The parts of a long sentence, each overlapping the last by half. Many students use no punctuation.
fn windows(sentence: Phrase) -> impl Iterator<Item = Phrase> {
    let (length, step) = (sentence.end - sentence.start, WINDOW_TOKENS / 2);
    let last = if length > WINDOW_TOKENS { sentence.end - step } else { sentence.start };
    let window = move |start: usize| sentence.from(start).until(sentence.end.min(start + WINDOW_TOKENS));
    (sentence.start..last).step_by(step).take(MOST_PARTS).map(window)
}
