//! Which call to a chat model to make next between replies. The app and the package only make the calls.

use serde::Serialize;

use super::{ModelRequest, ReadingJob, SummaryJob};
use crate::{Change, Memory, Moment, Result};

/// Hands out one call at a time: first the reading of the last exchange, then summaries.
#[derive(Default)]
pub struct Scheduler {
    running: Option<Job>,
    /// How many turns and documents there were when a call last failed. Nothing is asked until there are more.
    failed_at: Option<usize>,
}

/// The calls that a host can make, and within what.
#[derive(Clone, Copy)]
pub struct Allowance {
    /// Whether it makes reading calls.
    pub reading: bool,
    /// Whether it has summaries written.
    pub summaries: bool,
    /// The budget of its prompts.
    pub budget: usize,
    /// The most that a day's calls may cost.
    pub daily_tokens: usize,
}

/// A call to make.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Call {
    /// Whether it is a reading, and not a summary.
    pub is_reading: bool,
    /// What to ask.
    pub request: ModelRequest,
}

/// How a call ended.
#[derive(Clone, Copy)]
pub enum Outcome<'a> {
    /// The model gave this whole answer.
    Answered(&'a str),
    /// It is charged for, and uses up a try.
    Failed,
    /// It gave way to something more pressing, and will be asked again.
    Cancelled,
}

enum Job {
    Reading(ReadingJob),
    Summary(SummaryJob),
}

fn inputs(memory: &Memory) -> usize {
    memory.state.timeline.turns.len() + memory.state.documents.len()
}

impl Scheduler {
    /// The next call, unless one is still running or none is due.
    pub fn poll(&mut self, memory: &Memory, allowance: Allowance, now: Moment) -> Option<Call> {
        let Allowance { reading, summaries, budget, daily_tokens } = allowance;
        if self.running.is_some() || self.failed_at == Some(inputs(memory)) {
            return None;
        }
        if reading && let Some(job) = memory.reading_job(daily_tokens, now) {
            let request = job.request().clone();
            self.running = Some(Job::Reading(job));
            Some(Call { is_reading: true, request })
        } else if summaries && let Some(job) = memory.summary_job(budget, daily_tokens, now) {
            let request = job.request().clone();
            self.running = Some(Job::Summary(job));
            Some(Call { is_reading: false, request })
        } else {
            None
        }
    }

    /// Records how the running call ended.
    pub fn answer(&mut self, memory: &mut Memory, outcome: Outcome, at: Moment) -> Result<Change> {
        let (job, answer) = match (self.running.take(), outcome) {
            (None, _) | (_, Outcome::Cancelled) => return Ok(Change::default()),
            (Some(job), Outcome::Answered(answer)) => (job, answer),
            (Some(job), Outcome::Failed) => (job, ""),
        };
        let change = match job {
            Job::Reading(job) => memory.add_reading(job, answer, at),
            Job::Summary(job) => memory.add_summary(job, answer, at),
        };
        if matches!(outcome, Outcome::Failed) || change.is_err() {
            self.failed_at = Some(inputs(memory));
        }
        change
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Caps, NewTurn};

    const NOW: Moment = Moment { ms: 1_800_000_000_000, offset: 0 };
    const BOTH: Allowance =
        Allowance { reading: true, summaries: true, budget: 12_000, daily_tokens: 30_000 };

    /// A memory with an exchange to read and a document to summarise.
    fn with_work() -> Memory {
        let mut memory = Memory::new(1, Caps::default());
        _ = memory.add_document("lab.txt", &["The bath runs from -20 to 80 ℃.".into()], NOW).unwrap();
        _ = memory.add([NewTurn::user("Is it 7?", NOW), NewTurn::assistant("Count again.", NOW)]).unwrap();
        memory
    }

    #[test]
    fn the_reading_comes_first_and_one_call_runs_at_a_time() {
        let (mut memory, mut scheduler) = (with_work(), Scheduler::default());
        assert!(scheduler.poll(&memory, BOTH, NOW).unwrap().is_reading);
        assert!(scheduler.poll(&memory, BOTH, NOW).is_none());
        _ = scheduler.answer(&mut memory, Outcome::Answered("{}"), NOW).unwrap();
        assert!(!scheduler.poll(&memory, BOTH, NOW).unwrap().is_reading);
    }

    #[test]
    fn a_cancelled_call_costs_nothing_and_a_failure_rests_until_the_next_turn() {
        let (mut memory, mut scheduler) = (with_work(), Scheduler::default());
        let summaries = Allowance { reading: false, ..BOTH };
        for _ in 0..5 {
            scheduler.poll(&memory, summaries, NOW).unwrap();
            assert_eq!(scheduler.answer(&mut memory, Outcome::Cancelled, NOW).unwrap().records, []);
        }
        scheduler.poll(&memory, summaries, NOW).unwrap();
        _ = scheduler.answer(&mut memory, Outcome::Failed, NOW).unwrap();
        assert!(scheduler.poll(&memory, summaries, NOW).is_none());
        _ = memory.add([NewTurn::user("8?", NOW), NewTurn::assistant("Yes.", NOW)]).unwrap();
        assert!(scheduler.poll(&memory, summaries, NOW).is_some());
    }
}
