//! What the mere form of an exchange settles, whatever its words weigh.

use crate::{
    extract::{self, Phrase},
    lesson::Dialogue,
    rules::Cue,
};

const SIDE_QUESTION_BYTES: usize = 64;

pub(super) struct Form {
    pub correction: Correction,
    /// A statement in words gets a plain yes, and nothing more is asked.
    pub is_approved_remark: bool,
    /// A short question is answered outright, so it must not end the problem in hand.
    pub is_side_question: bool,
}

/// How much an exchange looks like a correction.
#[derive(Clone, Copy)]
pub(super) enum Correction {
    /// Nothing was answered or claimed, or the slip is somebody else's.
    Impossible,
    /// Nothing was asked, and the reply opposes nothing. A topic typed as into a search box looks like this.
    Unlikely,
    Possible,
    /// The reply to a claim opens with a plain no.
    Plain,
}

impl Form {
    pub fn of(Dialogue { before, student, reply }: Dialogue) -> Self {
        let asks = |phrase: Phrase| phrase.sentences().any(Phrase::asks);
        let (was_asked, asks_back, claims) = (asks(before), asks(reply), extract::is_students_claim(student));
        let opening = reply.sentences().next().unwrap_or(reply);
        let opposes = asks_back || reply.has_any(&[Cue::Correction, Cue::Negation, Cue::Contrast]);
        let states_a_result = student.has(Cue::Check) || student.tokens().iter().any(|it| it.is_mark("="));
        let is_about_anothers_slip =
            opening.has(Cue::Apology) || student.has(Cue::Hearsay) && opening.has(Cue::OthersView);
        let correction = if !(was_asked || claims) || is_about_anothers_slip {
            Correction::Impossible
        } else if claims && is_plain_correction(opening) && !opening.has(Cue::Approval) {
            Correction::Plain
        } else if was_asked || opposes || states_a_result {
            Correction::Possible
        } else {
            Correction::Unlikely
        };
        Self {
            correction,
            is_approved_remark: claims
                && opening.has(Cue::Approval)
                && !asks_back
                && !student.has_number()
                && !student.has_any(&[Cue::Task, Cue::Question]),
            is_side_question: student.has(Cue::Question)
                && student.span().len() <= SIDE_QUESTION_BYTES
                && !asks_back,
        }
    }
}

pub(super) fn is_plain_correction(phrase: Phrase) -> bool {
    phrase.has(Cue::Correction) && !phrase.has_any(&[Cue::Apology, Cue::OthersView])
}
