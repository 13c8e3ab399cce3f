//! The student's answers, one by one.

use super::Verdict;
use crate::{Memory, Moment, Place, UnitId, fold::AttemptState};

/// One answer of the student's, or a card that they wrote.
#[derive(Clone, Debug, PartialEq)]
pub struct Attempt {
    /// How it was taken.
    pub verdict: Verdict,
    /// Its words, in the student's turn.
    pub answer: Place,
    /// When.
    pub at: Moment,
    /// The problem that it was on.
    pub problem: Option<UnitId>,
    /// The concept that it was on, if that has a name.
    pub concept: Option<String>,
    /// For a wrong answer, the latest version of its mistake.
    pub mistake: Option<UnitId>,
}

impl Memory {
    /// Every attempt, oldest first, less the wrong ones that the student disputes.
    pub fn attempts(&self) -> Vec<Attempt> {
        self.state.lesson.attempts.iter().filter_map(|attempt| self.attempt(attempt)).collect()
    }

    pub(super) fn attempt(&self, attempt: &AttemptState) -> Option<Attempt> {
        let (state, units) = (&self.state, &self.state.units);
        if attempt.verdict == Verdict::Wrong {
            state.standing_mistake(attempt)?;
        }
        let concept = attempt.concept.map(|concept| &state.lesson.concepts.all[concept]);
        Some(Attempt {
            verdict: attempt.verdict,
            answer: attempt.answer.clone(),
            at: attempt.at,
            problem: attempt.problem.map(|task| units[task].id.clone()),
            concept: concept.filter(|concept| concept.is_named()).map(|concept| concept.label.clone()),
            mistake: attempt.mistake.map(|unit| units[units.latest_version(unit)].id.clone()),
        })
    }

    /// Whether the student is still working on what this mistake was made in, or on practice of its concept.
    pub fn is_being_tried(&self, mistake: &UnitId) -> bool {
        let state = &self.state;
        let Some(attempt) = state.units.find(mistake).and_then(|unit| state.attempt_of(unit)) else {
            return false;
        };
        let is_open = |task: usize| state.units[task].outcome() == Some(crate::Outcome::Open);
        let is_uncorrected =
            |attempt| state.standing_mistake(attempt).is_some_and(|it| it.is_held() && !it.corrected);
        let is_in_hand = match attempt.problem {
            // The correction of an earlier step may give the answer to the last.
            Some(task) => {
                let last = state.lesson.attempts.last().filter(|last| last.problem == Some(task));
                is_open(task) && [attempt].into_iter().chain(last).any(is_uncorrected)
            }
            None => {
                let turn = self.position(&attempt.answer.record);
                turn.is_some_and(|turn| turn + 2 >= self.turns().len()) && is_uncorrected(attempt)
            }
        };
        let task = self.turns().len().checked_sub(1).and_then(|last| state.problem_at(last));
        let practice = task.filter(|&task| is_open(task)).and_then(|task| state.practice_of(task));
        is_in_hand
            || practice.is_some_and(|it| {
                it.mark.is_none() && state.lesson.attempts[it.source].concept == attempt.concept
            })
    }

    /// The positions of a problem's turns, from its statement to the last exchange about it.
    pub fn turns_of_problem(&self, problem: &UnitId) -> Option<std::ops::Range<usize>> {
        Some(self.state.units[self.state.units.find(problem)?].problem.as_ref()?.turns.clone())
    }
}
