//! The ranker's insides, for fitting and measuring it. Not covered by the promise of a stable API.

pub use crate::recall::{
    model::{Model, SUMS},
    signals::{SIGNALS, Signals},
};
use crate::{Memory, Moment, Place, extract::Reading, recall::Query};

/// The passages that the ranker would weigh for a question, each with its estimated size and its signals.
pub fn candidates(memory: &Memory, question: &str, now: Moment) -> Vec<(Place, usize, Signals)> {
    let index = &memory.state.index;
    let query = Query::new(Reading::new(question).whole(), index, now.day());
    let describe = |(passage, signals): (usize, Signals)| {
        let passage = &index.passages[passage];
        (passage.record.place(passage.span), passage.tokens as usize, signals)
    };
    index.candidates(&query, std::iter::empty()).into_iter().map(describe).collect()
}
