//! The engine's insides, for fitting and measuring them. Not covered by the promise of a stable API.

pub use crate::recall::signals::{SIGNALS, Signals, chance};
use crate::{
    Memory, Moment, Place,
    extract::{Finding, Reading, student_findings},
    recall::Query,
};

/// The passages that the ranker would weigh for a question, each with its signals.
pub fn candidates(memory: &Memory, question: &str, now: Moment) -> Vec<(Place, Signals)> {
    let index = &memory.state.index;
    let query = Query::new(Reading::new(question).whole(), index, now.day());
    let describe = |passage: usize, signals: &Signals, _| {
        let passage = &index.passages[passage];
        (passage.record.place(passage.span), *signals)
    };
    index.candidates(&query, std::iter::empty(), describe)
}

/// Whether a student who says this is leaving the topic.
pub fn switches_topic(text: &str) -> bool {
    student_findings(Reading::new(text).whole()).iter().any(|finding| matches!(finding, Finding::Switch))
}
