//! How each request for practice went.

use crate::{Id, Memory, Place, UnitId};

/// A request for practice, and what has come of it so far.
#[derive(Clone, Debug, PartialEq)]
pub struct Practice {
    /// What was asked to be practised.
    pub source: Place,
    /// The position of the request.
    pub turn: usize,
    /// The problem, once the tutor has set it.
    pub problem: Option<UnitId>,
    /// The review that the first answer came to, from 1 to 3, and the reply that marked it.
    pub mark: Option<(u8, Id)>,
}

impl Memory {
    /// The requests among the turns from this position on, oldest first.
    pub fn practice_since(&self, position: usize) -> Vec<Practice> {
        let (state, turns) = (&self.state, &self.state.timeline.turns);
        let describe = |turn: usize| {
            let source = turns[turn].record.practises()?.clone();
            let problem = state.problem_at(turn + 1).filter(|&task| state.problem_at(turn) != Some(task));
            let mark = problem.and_then(|task| state.practice_of(task)?.mark);
            Some(Practice {
                source,
                turn,
                problem: problem.map(|task| state.units[task].id.clone()),
                mark: mark
                    .and_then(|(rating, answer)| Some((rating, turns.get(answer + 1)?.record.id.clone()))),
            })
        };
        (position..turns.len()).filter_map(describe).collect()
    }
}
