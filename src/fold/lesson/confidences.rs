//! What a student in danger confides is answered with care, and nothing is made of it: no unit, title or share.

use crate::{
    Role,
    fold::{State, exchange::Exchange},
    lesson::{Assessment, Reader},
};

/// The talk about a sign of danger is taken to go on for this many of the student's turns, itself among them.
const TURNS_CONFIDED: usize = 4;

impl State {
    /// Whether the student's turn at `position` shows signs of danger, to the classifier or to the tutor.
    pub fn raises_alarm(&self, position: usize) -> bool {
        let turns = &self.timeline.turns;
        turns[position].shows_danger
            || turns.get(position + 1).is_some_and(|reply| self.notes_distress(&reply.record.id))
    }

    /// Whether a turn is of an exchange that raised the alarm, or of the talk after it, before work began again.
    pub fn is_confided(&self, position: usize) -> bool {
        let turns = &self.timeline.turns;
        let session = self.timeline.sessions[turns[position].session].turns.start..=position;
        for question in session.rev().filter(|&it| turns[it].role == Role::User).take(TURNS_CONFIDED) {
            if self.raises_alarm(question) {
                return true;
            }
            if self.is_work(question) {
                break;
            }
        }
        false
    }

    fn is_work(&self, question: usize) -> bool {
        let turn = &self.timeline.turns[question].record;
        let is_stated_here =
            |task: usize| self.units[task].problem.as_ref().is_some_and(|it| it.turns.start == question);
        turn.practises().is_some()
            || self.lesson.attempts_in(&turn.id).next().is_some()
            || self.problem_at(question).is_some_and(is_stated_here)
    }

    /// The classifier can take a story for a problem or an answer, so it is believed only where there are numbers.
    pub(in crate::fold) fn stays_confided(&self, exchange: Exchange, assessment: &Assessment) -> bool {
        let is_believed = assessment.reader != Reader::Classifier || exchange.words.student.has_number();
        self.raises_alarm(exchange.position)
            || self.is_confided(exchange.position) && !(assessment.is_working() && is_believed)
    }
}
