//! Practice: the student asks for a problem on something that went wrong, the reply sets one, and their first
//! answer to it is a review of that concept's mistakes.

use super::AttemptState;
use crate::{
    Place, Review,
    fold::{State, UnitState, exchange::Exchange},
    lesson::{Assessment, Reader, Verdict, Wording, parts},
    snapshot::pack_fields,
};

/// What makes a problem practice.
#[derive(Clone, Copy)]
pub(crate) struct Practice {
    /// The attempt that it is modelled on.
    pub source: usize,
    /// The review that the first answer came to, and the position of that answer.
    pub mark: Option<(u8, usize)>,
}

pack_fields!(Practice { source, mark });

impl State {
    /// The attempt that a request for practice names, by its mistake or by its answer.
    pub fn practised(&self, source: &Place) -> Option<usize> {
        let mistake = self.units.find(source).filter(|&unit| self.units[unit].mistake.is_some());
        match mistake {
            Some(unit) => self.attempt_number_of(unit),
            None => self.lesson.by_turn.get(&source.record)?.first().copied(),
        }
    }

    pub fn practice_of(&self, task: usize) -> Option<Practice> {
        self.units[task].problem.as_ref()?.practice
    }

    /// The reply to a request for practice is a problem, whatever else a reader made of the exchange.
    pub(super) fn set_practice(
        &mut self,
        exchange: Exchange,
        assessment: &Assessment,
        source: &Place,
    ) -> Option<usize> {
        if exchange.words.reply.is_empty() {
            return None;
        }
        let (reply, source) = (&exchange.reply.record, self.practised(source));
        let wording = assessment.set.as_ref().unwrap_or(&Wording::Quoted);
        let problem = self.worded(wording, reply, parts::problem_set(exchange.words, false));
        let concept = source.and_then(|source| self.lesson.attempts[source].concept);
        let subject = self.subject_for(concept);
        let task = self.begin_problem(UnitState { subject, ..problem }, reply, false)?;
        self.change_problem(task, |problem| {
            problem.practice = source.map(|source| Practice { source, mark: None })
        });
        Some(task)
    }

    /// Until a practice problem has its mark, hints and working only look like other problems.
    pub(in crate::fold) fn keep_to_practice(&self, exchange: Exchange, assessment: &mut Assessment) {
        let practice =
            self.problem_at(exchange.position.saturating_sub(1)).and_then(|it| self.practice_of(it));
        let awaits_this = |it: Practice| it.mark.is_none_or(|(_, turn)| turn == exchange.position);
        if practice.is_some_and(awaits_this) {
            let is_answered = !assessment.attempts.is_empty();
            assessment.brought.take_if(|_| is_answered);
            assessment.set.take_if(|_| !is_answered && assessment.reader == Reader::Classifier);
        }
    }

    /// Right at once is good, right after a hint is hard, and anything else is a failed review.
    pub(super) fn mark_practice(&mut self, task: usize, exchange: Exchange, assessment: &Assessment) {
        let Some(Practice { source, mark: None }) = self.practice_of(task) else { return };
        let rating = match &assessment.attempts[..] {
            [] => return,
            attempts if attempts.iter().any(|attempt| attempt.verdict != Verdict::Right) => Review::AGAIN,
            _ if self.is_helped(task, exchange.position) => Review::HARD,
            _ => Review::GOOD,
        };
        let mark = Some((rating, exchange.position));
        self.change_problem(task, |problem| problem.practice = Some(Practice { source, mark }));

        let at = exchange.student.record.at;
        let on_concept = self.mistakes_on(self.lesson.attempts[source].concept).into_iter();
        let reviewed =
            on_concept.filter(|(_, mistake)| mistake.comes_back() && mistake.takes_review(rating, at));
        let reviewed: Vec<_> = reviewed.filter_map(|(attempt, _)| attempt.mistake).collect();
        for unit in reviewed {
            if self.units[unit].is_active() {
                self.review(unit, Review { time: at.ms, rating });
            }
        }
    }

    /// Whether this is practice, and the turn at `position` is not the first thing that the student said to it.
    pub(super) fn is_helped(&self, task: usize, position: usize) -> bool {
        self.units[task]
            .problem
            .as_ref()
            .is_some_and(|it| it.practice.is_some() && position > it.turns.start + 1)
    }

    /// The attempt that this problem is practice for.
    pub(super) fn source_of(&self, task: usize) -> Option<&AttemptState> {
        Some(&self.lesson.attempts[self.practice_of(task)?.source])
    }
}
