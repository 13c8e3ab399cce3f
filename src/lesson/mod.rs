//! What one exchange shows of the lesson: a problem brought or finished, an answer right or wrong.
//!
//! Four [`Reader`]s can say, and each gives an [`Assessment`]. A model's comes as a [`note`], and the
//! [`classifier`] needs no model. Like extraction, this sees no history: which problem an attempt belongs
//! to, and whether a mistake is an old one, is for the [fold](crate::fold) to decide.

pub(crate) mod classifier;
#[cfg(feature = "study")]
pub(crate) mod danger;
pub(crate) mod glossary;
pub(crate) mod note;
pub(crate) mod parts;
pub(crate) mod topic;

use crate::{Day, Place, Span, extract::Phrase, snapshot::pack_variants};

/// A student's turn and its reply, with the end of the reply that came before.
#[derive(Clone, Copy)]
pub(crate) struct Dialogue<'a> {
    /// Empty at the start of a session.
    pub before: Phrase<'a>,
    pub student: Phrase<'a>,
    pub reply: Phrase<'a>,
}

/// Who read an exchange. A later one here overrules an earlier one wholly, even if it finds nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reader {
    #[default]
    Classifier,
    /// A model that was asked after the reply.
    Call,
    /// The tutor, in a note on its own reply.
    Note,
    Student,
}

#[derive(Debug, Default)]
pub(crate) struct Assessment {
    pub reader: Reader,
    /// The student's turn states a new problem.
    pub brought: Option<Wording>,
    /// The reply sets one.
    pub set: Option<Wording>,
    /// What became of the problem in hand.
    pub ending: Option<Ending>,
    /// The exchange has nothing to do with the problem in hand.
    pub is_aside: bool,
    pub attempts: Vec<Attempt>,
    pub disclosures: Vec<Disclosure>,
}

/// Where a problem's statement is to be found.
#[derive(Debug)]
pub(crate) enum Wording {
    /// In the turn itself.
    Quoted,
    /// At this place in a model's note.
    Noted { place: Place, statement: String, concept: String },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Solved,
    Left,
}

/// How an answer was taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Verdict {
    /// It was accepted.
    Right,
    /// It was corrected, however gently.
    Wrong,
    /// The student could not answer.
    Stuck,
}

pack_variants!(Verdict { Right, Wrong, Stuck });

/// One answer of the student's. What a reader leaves empty is quoted from the exchange.
#[derive(Debug)]
pub(crate) struct Attempt {
    pub verdict: Verdict,
    /// In the student's turn.
    pub answer: Span,
    pub concept: String,
    pub asked: String,
    pub correction: String,
    /// The words that say it was wrong, which name the mistake.
    pub source: Option<Place>,
}

impl Attempt {
    pub fn new(verdict: Verdict, answer: Span) -> Self {
        let unsaid = String::new;
        Self { verdict, answer, concept: unsaid(), asked: unsaid(), correction: unsaid(), source: None }
    }
}

/// Something that the student told the tutor, at a span of their turn.
#[derive(Debug)]
pub(crate) enum Disclosure {
    Wish(Span),
    Exam(Span, Day),
    /// It replaces the fact that has these words.
    Change(Span, String),
}

impl Assessment {
    /// Whether the student's turn is a problem or an answer, whose values are no facts to keep.
    pub fn is_working(&self) -> bool {
        self.brought.is_some() || !self.attempts.is_empty()
    }
}
