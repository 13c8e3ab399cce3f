//! The lesson as it has gone so far: its [`problems`], the student's [`attempts`], and their [`concepts`].

mod assessments;
mod attempts;
mod cards;
mod concepts;
mod confidences;
mod disclosures;
mod mistakes;
mod practice;
mod problems;

use rustc_hash::FxHashMap;

pub(crate) use self::{attempts::AttemptState, concepts::Concepts, disclosures::EXAM, problems::Problem};
use super::{State, exchange::Exchange};
use crate::{
    Id,
    lesson::{Assessment, Attempt, Verdict},
    snapshot::pack_fields,
};

#[derive(Default)]
pub(crate) struct Lesson {
    /// The units of the problems, in the order they were taken up.
    pub problems: Vec<usize>,
    pub attempts: Vec<AttemptState>,
    pub concepts: Concepts,
    /// The attempts in each of the student's turns.
    by_turn: FxHashMap<Id, Vec<usize>>,
    /// The attempts that the student filed under another concept, each with the one that it had.
    refiled: Vec<(usize, Option<usize>)>,
}

pack_fields!(Lesson { problems, attempts, concepts, by_turn, refiled });

#[derive(Clone, Copy)]
pub(super) struct Mark {
    problems: usize,
    attempts: usize,
    concepts: usize,
    refiled: usize,
}

impl Lesson {
    pub fn attempts_in(&self, turn: &Id) -> impl Iterator<Item = &AttemptState> {
        self.by_turn.get(turn).into_iter().flatten().map(|&attempt| &self.attempts[attempt])
    }

    fn refile(&mut self, attempt: usize, concept: usize) {
        self.refiled.push((attempt, self.attempts[attempt].concept));
        self.file_under(attempt, Some(concept));
    }

    fn file_under(&mut self, attempt: usize, concept: Option<usize>) {
        if let Some(old) = std::mem::replace(&mut self.attempts[attempt].concept, concept) {
            self.concepts.all[old].attempts.retain(|&other| other != attempt);
        }
        if let Some(new) = concept {
            let attempts = &mut self.concepts.all[new].attempts;
            attempts.insert(attempts.partition_point(|&other| other < attempt), attempt);
        }
    }

    fn push(&mut self, attempt: AttemptState) {
        let index = self.attempts.len();
        self.by_turn.entry(attempt.answer.record.clone()).or_default().push(index);
        if let Some(concept) = attempt.concept {
            self.concepts.all[concept].attempts.push(index);
        }
        self.attempts.push(attempt);
    }

    pub(super) fn mark(&self) -> Mark {
        Mark {
            problems: self.problems.len(),
            attempts: self.attempts.len(),
            concepts: self.concepts.all.len(),
            refiled: self.refiled.len(),
        }
    }

    pub(super) fn rewind(&mut self, mark: Mark) {
        self.problems.truncate(mark.problems);
        for (attempt, concept) in self.refiled.split_off(mark.refiled).into_iter().rev() {
            self.file_under(attempt, concept);
        }
        for attempt in self.attempts.drain(mark.attempts..) {
            self.by_turn.get_mut(&attempt.answer.record).and_then(Vec::pop);
            if let Some(concept) = attempt.concept {
                self.concepts.all[concept].attempts.pop();
            }
        }
        self.concepts.truncate(mark.concepts);
    }
}

impl State {
    /// Acts on all that an assessment says of the reply. Returns the problem that the exchange was about.
    pub(super) fn follow_lesson(&mut self, exchange: Exchange, assessment: &Assessment) -> Option<usize> {
        if let Some(source) = exchange.student.record.practises() {
            return self.set_practice(exchange, assessment, source);
        }
        let problem = self.problem_in_hand(exchange, assessment);
        if let Some(problem) = problem {
            self.mark_practice(problem, exchange, assessment);
        }
        let went_wrong_on = |concept: &str| {
            assessment.attempts.iter().any(|it| it.verdict == Verdict::Wrong && it.concept == concept)
        };
        // Half of an answer being right makes nothing good.
        let counts = |it: &&Attempt| it.verdict != Verdict::Right || !went_wrong_on(&it.concept);
        for attempt in assessment.attempts.iter().filter(counts) {
            self.take_attempt(exchange, attempt, assessment.reader, problem);
        }
        if let Some(problem) = problem {
            self.advance_problem(problem, exchange, assessment);
        }
        self.take_up_set(exchange, assessment).or(problem)
    }
}
