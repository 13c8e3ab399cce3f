//! The engine's insides, for fitting and measuring them. Not covered by the promise of a stable API.

use crate::{
    Memory, Moment, Place,
    extract::{Finding, Phrase, Reading, student_findings},
    fold::closing,
    lesson::{
        Dialogue, parts,
        topic::{self, Sources},
    },
    recall::Query,
};
pub use crate::{
    lesson::classifier::{Features, Head, ONE_LOG_ODDS, encode},
    lesson::glossary::encode as encode_glossary,
    recall::signals::{SIGNALS, Signals, chance},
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

/// An exchange's texts. `before` is the reply that the student's turn follows, or empty.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "the fields are the texts")]
pub struct Texts<'a> {
    pub problem: &'a str,
    pub before: &'a str,
    pub student: &'a str,
    pub reply: &'a str,
}

impl Texts<'_> {
    fn read<T>(self, describe: impl FnOnce(Dialogue, Phrase) -> T) -> T {
        let [problem, before, student, reply] =
            [self.problem, self.before, self.student, self.reply].map(Reading::new);
        describe(
            Dialogue { before: closing(before.whole()), student: student.whole(), reply: reply.whole() },
            problem.whole(),
        )
    }

    /// What the classifier sees of the exchange.
    pub fn features(self) -> Features {
        self.read(|dialogue, _| Features::of_dialogue(dialogue))
    }

    /// What it sees of the student's turn before there is a reply.
    pub fn turn_features(self) -> Features {
        self.read(|dialogue, _| Features::of_turn(dialogue.before, dialogue.student))
    }

    /// The statements of the reply that could be its correction.
    pub fn corrections(self) -> Vec<(String, Features)> {
        self.read(|dialogue, _| {
            let candidates = parts::correction_candidates(dialogue).into_iter();
            candidates.map(|(statement, features)| (statement.text().to_owned(), features)).collect()
        })
    }

    /// The phrases that could name its concept.
    pub fn names(self) -> Vec<(String, Features)> {
        self.read(|Dialogue { before, student, reply }, problem| {
            let candidates =
                topic::candidates(Sources { problem, before, answer: student, reply }).into_iter();
            candidates.map(|(phrase, features)| (phrase.to_owned(), features)).collect()
        })
    }
}

/// What the classifier sees of a question.
pub fn question_features(question: &str) -> Features {
    Features::of_question(Reading::new(question).whole())
}

/// What the reader of danger sees of a student's turn: the whole, and then its parts.
#[cfg(feature = "study")]
pub fn danger_features(turn: &str) -> Vec<Features> {
    crate::lesson::danger::passages(Reading::new(turn).whole()).collect()
}

/// Whether a student's turn would raise the alarm.
#[cfg(feature = "study")]
pub fn shows_danger(turn: &str) -> bool {
    crate::lesson::danger::is_shown_in(Reading::new(turn).whole())
}
