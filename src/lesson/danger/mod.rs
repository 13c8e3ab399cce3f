//! Whether a student's words show that they may be in danger: despair, self-harm, suicide or abuse.
//!
//! It is one more linear function of the [classifier](super::classifier)'s features, with weights of its own, which
//! `./dev bench engine fit-danger` writes. docs/safeguarding.md says how often it is wrong.

use std::sync::LazyLock;

use super::classifier::{Features, Section, weights::Weights};
use crate::extract::Phrase;

/// A longer turn is mostly pasted, and the student's own words stand at its two ends.
const SENTENCES_AT_EACH_END: usize = 8;

static FITTED: LazyLock<Weights<1>> = LazyLock::new(|| {
    Weights::decode(include_bytes!("weights.bin")).expect("a test reads the fitted weights")
});

pub(crate) fn is_shown_in(turn: Phrase) -> bool {
    passages(turn).any(|features| FITTED.scores(&features)[0] > 0)
}

/// The turn as a whole, and then each sentence alone, so that a page of working cannot outweigh one line after it.
pub(crate) fn passages(turn: Phrase) -> impl Iterator<Item = Features> {
    let count = turn.sentences().count();
    let is_read = move |at: usize| count > 1 && at.min(count - 1 - at) < SENTENCES_AT_EACH_END;
    let sentences =
        turn.sentences().enumerate().filter(move |&(at, _)| is_read(at)).map(|(_, sentence)| sentence);
    std::iter::once(turn).chain(sentences).map(|passage| {
        let mut features = Features::default();
        features.words(Section::Student, passage);
        features
    })
}
