//! Reads a lesson with no model. Each question that it answers is a [`Head`]: a linear function of hashed
//! [`features`], with integer [`weights`] so that every device gives the same answer.
//!
//! `./dev bench engine fit-lessons` writes the weights, and docs/benchmarks.md says how well they do.

mod features;
mod form;
pub(super) mod weights;

pub use self::features::Features;
pub(crate) use self::features::Section;
use self::form::{Correction, Form};
#[cfg(feature = "lab")]
pub use self::weights::encode;
use super::{Assessment, Attempt, Dialogue, Ending, Verdict, Wording};
use crate::extract::{self, Phrase};

/// The score that multiplies the odds of a yes by e. Finer steps gain nothing, and compress worse.
pub const ONE_LOG_ODDS: i32 = 12;
const BARE_ASSIGNMENT_BYTES: usize = 32;

/// A question with a yes for an answer when its score is above zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Head {
    /// Does the reply object to something that the student said, or only inform and ask?
    Objects,
    /// Taking the student's turn for an answer, is the reply against it? A wrong answer needs a yes to both.
    Rejects,
    /// Does the reply accept an answer?
    Right,
    /// Could the student not answer?
    Stuck,
    /// Does the student's turn state a new problem?
    Brought,
    /// Does the reply set one?
    Set,
    /// Is the problem finished?
    Solved,
    /// Is the exchange about something other than a problem?
    Aside,
    /// Does the student lay down a fact or a value to be used later?
    LaysDown,
    /// Is this statement the reply's correction?
    Correction,
    /// Does this phrase name the concept?
    Concept,
    /// Is the student asking about their own learning?
    LooksBack,
    /// About what they are weak at?
    Weak,
    /// To be tested on their mistakes?
    Quiz,
    /// About what was done on some day?
    Recap,
    /// For one old problem?
    Revisit,
    /// To go on with an unfinished one?
    Resume,
}

impl Head {
    /// In the order of the table of weights.
    pub const ALL: [Self; 17] = {
        use Head::*;
        [
            Objects, Rejects, Right, Stuck, Brought, Set, Solved, Aside, LaysDown, Correction, Concept,
            LooksBack, Weak, Quiz, Recap, Revisit, Resume,
        ]
    };

    pub(crate) fn score(self, features: &Features) -> i32 {
        weights::scores(features)[self as usize]
    }
}

/// What the classifier makes of an exchange. The weights decide, within what the [form](Form) allows.
pub(crate) fn assess(dialogue: Dialogue) -> Assessment {
    let (scores, form) = (weights::scores(&Features::of_dialogue(dialogue)), Form::of(dialogue));
    let score = |head: Head| scores[head as usize];
    let holds = |head: Head| score(head) > 0;
    let needed = match form.correction {
        Correction::Impossible => i32::MAX,
        Correction::Unlikely => 3 * ONE_LOG_ODDS / 2,
        Correction::Possible => 0,
        Correction::Plain => -2 * ONE_LOG_ODDS,
    };
    let verdict = if score(Head::Objects).min(score(Head::Rejects)) > needed {
        Some(Verdict::Wrong)
    } else if holds(Head::Stuck) && score(Head::Stuck) > score(Head::Right) {
        Some(Verdict::Stuck)
    } else {
        (holds(Head::Right) || form.is_approved_remark).then_some(Verdict::Right)
    };
    let leaves_nothing_to_do = form.is_approved_remark || form.is_side_question && verdict.is_none();
    let is_brought = holds(Head::Brought) && !leaves_nothing_to_do;
    let answer = extract::without_other_business(dialogue.student).span();
    Assessment {
        brought: is_brought.then_some(Wording::Quoted),
        set: (holds(Head::Set) && !is_brought).then_some(Wording::Quoted),
        ending: (holds(Head::Solved) && verdict != Some(Verdict::Wrong)).then_some(Ending::Solved),
        is_aside: holds(Head::Aside) && !is_brought,
        attempts: verdict.map(|verdict| Attempt::new(verdict, answer)).into_iter().collect(),
        ..Assessment::default()
    }
}

/// Whether the values in a student's turn are given to be used later, as opposed to working or chatter.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum LaysDown {
    No,
    Perhaps,
    Likely,
}

pub(crate) fn lays_down(before: Phrase, student: Phrase) -> LaysDown {
    // A bare "b = 12" can be nothing else, unless it was asked for.
    let is_bare_assignment = !before.asks()
        && student.span().len() <= BARE_ASSIGNMENT_BYTES
        && student.tokens().iter().filter(|token| token.is_mark("=")).count() == 1;
    match Head::LaysDown.score(&Features::of_turn(before, student)) {
        score if is_bare_assignment || score > 0 => LaysDown::Likely,
        // A value that is not kept is worse than one that need not have been.
        score if score > -3 * ONE_LOG_ODDS => LaysDown::Perhaps,
        _ => LaysDown::No,
    }
}

/// What a student wants, when they ask about their own learning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Retrospect {
    Weak,
    Quiz,
    Recap,
    Revisit,
    Resume,
}

/// What a question looks back for, if the log odds that it does are above `doubt`.
pub(crate) fn retrospect(question: Phrase, doubt: i32) -> Option<Retrospect> {
    let scores = weights::scores(&Features::of_question(question));
    let kinds = [
        (Head::Weak, Retrospect::Weak),
        (Head::Quiz, Retrospect::Quiz),
        (Head::Recap, Retrospect::Recap),
        (Head::Revisit, Retrospect::Revisit),
        (Head::Resume, Retrospect::Resume),
    ];
    let (_, likeliest) = kinds.into_iter().max_by_key(|&(head, _)| scores[head as usize])?;
    (scores[Head::LooksBack as usize] > doubt * ONE_LOG_ODDS).then_some(likeliest)
}
