//! The lines that tell the tutor how the lesson has gone. [`lesson`](super::lesson) chooses them.

use std::fmt::Write;

use super::{Entry, Reason, Renderer, render::push_text};
use crate::{
    MistakeState, Outcome, Place,
    compress::{excerpt, title},
    fold::AttemptState,
    lesson::Verdict,
    sort::Sort,
};

// The tokens that each part of a line may take.
const STATEMENT_TOKENS: usize = 120;
const ANSWER_TOKENS: usize = 48;
const CORRECTION_TOKENS: usize = 80;
const QUESTION_TOKENS: usize = 48;
const TITLE_BYTES: usize = 64;

const SETTING_PRACTICE: &str = "The student had trouble with this. Set one new problem in which the same slip is possible, \
with other numbers or another setting. Reply with the problem alone: no hint, rule or answer.\n";

impl Renderer<'_> {
    pub(super) fn progress(self, entries: &[&Entry]) -> String {
        let concept = |entry: &&Entry| {
            let mut attempts = self.state.lesson.attempts_in(&entry.id.record);
            attempts.find(|attempt| attempt.answer == entry.id)?.concept
        };
        entries.iter().filter_map(concept).map(|concept| self.concept_line(concept)).collect()
    }

    /// `- hypotenuse: recurring, wrong 3, last 2026-03-17 Tue, in: A rhombus has sides of…`
    pub(super) fn concept_line(self, concept: usize) -> String {
        let (lesson, mut line) = (&self.state.lesson, String::from("- "));
        let Some(progress) = self.state.progress_on(concept) else { return String::new() };
        push_text(&mut line, &progress.concept);
        _ = write!(line, ": {}", progress.state.name());
        for (what, times) in [("wrong", progress.wrong), ("stuck", progress.stuck)] {
            if times > 0 {
                _ = write!(line, ", {what} {times}×");
            }
        }
        let concept = &lesson.concepts.all[concept];
        let mut attempts = concept.attempts.iter().map(|&attempt| &lesson.attempts[attempt]);
        if let Some(trouble) = attempts.rfind(|attempt| attempt.verdict != Verdict::Right) {
            _ = write!(line, ", last {}", trouble.at.day().with_weekday());
            if let Some(task) = trouble.problem.filter(|_| concept.is_named()) {
                line += ", in: ";
                push_text(&mut line, &title(&self.state.units[task].summary, TITLE_BYTES));
            }
        }
        line + "\n"
    }

    /// The problems and mistakes in the order they came up, each mistake under its problem.
    pub(super) fn lessons(self, entries: &[&Entry]) -> String {
        let (state, units) = (self.state, &self.state.units);
        let of =
            |reason| entries.iter().filter(move |it| it.reason == reason).filter_map(|it| units.find(&it.id));
        let problems: Vec<_> = of(Reason::Recap).collect();
        let start = |task: usize| units[task].problem.as_ref().map_or(0, |problem| problem.turns.start);
        let mut lines: Vec<_> =
            problems.iter().map(|&task| ((start(task), 0), self.problem_line(task))).collect();
        for attempt in of(Reason::Mistake).filter_map(|unit| state.attempt_of(unit)) {
            let under = attempt.problem.filter(|task| problems.contains(task));
            let position = (under.map_or(attempt.turn, start), attempt.turn + 1);
            lines.push((position, self.mistake_line(attempt, under.is_some())));
        }
        lines.sort_on(|&(position, _)| position);
        lines.into_iter().map(|(_, line)| line).collect()
    }

    /// `- 2026-03-04 Wed, solved, wrong 1×: Two sides of a right triangle are 6 and 8…`
    pub(super) fn problem_line(self, task: usize) -> String {
        let (state, unit) = (self.state, &self.state.units[task]);
        let outcome = if unit.outcome() == Some(Outcome::Solved) { "solved" } else { "unfinished" };
        let mut line = format!("- {}, {outcome}", unit.at.day().with_weekday());
        let wrong =
            state.attempts_on(task).filter(|attempt| state.standing_mistake(attempt).is_some()).count();
        let stuck = state.attempts_on(task).filter(|attempt| attempt.verdict == Verdict::Stuck).count();
        for (what, times) in [("wrong", wrong), ("stuck", stuck)] {
            if times > 0 {
                _ = write!(line, ", {what} {times}×");
            }
        }
        line += ": ";
        push_text(&mut line, &excerpt(&unit.summary, STATEMENT_TOKENS));
        line + self.mark_in_statement(unit) + "\n"
    }

    /// `✗ A → "Two sides" need not be the legs.` Away from its problem it has a date, and with none, its question.
    pub(super) fn mistake_line(self, attempt: &AttemptState, is_under_its_problem: bool) -> String {
        let Some((unit, mistake)) = attempt
            .mistake
            .map(|unit| &self.state.units[unit])
            .and_then(|unit| Some((unit, unit.mistake.as_ref()?)))
        else {
            return String::new();
        };
        let mut line = match is_under_its_problem {
            true => String::from(" "),
            false => format!("- {} ", attempt.at.day().with_weekday()),
        };
        if attempt.problem.is_none() && !attempt.asked.is_empty() {
            push_text(&mut line, &excerpt(&attempt.asked, QUESTION_TOKENS));
            line += " ";
        }
        if unit.author == crate::Author::Student {
            push_text(&mut line, &unit.summary);
        } else {
            line += "✗ ";
            push_text(&mut line, &excerpt(&mistake.claim, ANSWER_TOKENS));
            line += " → ";
            push_text(&mut line, &excerpt(&mistake.correction, CORRECTION_TOKENS));
        }
        line + if mistake.state == MistakeState::Resolved { " (since resolved)\n" } else { "\n" }
    }

    /// What a problem for practice is to be modelled on.
    pub(super) fn practice(self, source: &Place) -> String {
        let state = self.state;
        let Some(attempt) = state.practised(source).map(|it| &state.lesson.attempts[it]) else {
            return String::new();
        };
        let concept = attempt.concept.map(|it| &state.lesson.concepts.all[it]).filter(|it| it.is_named());
        let statement = attempt.problem.map_or("", |task| &state.units[task].summary);
        let [question, claim, correction] = match state.standing_mistake(attempt) {
            Some(mistake) => [&*mistake.question, &mistake.claim, &mistake.correction],
            None => [statement, "", ""],
        };
        let mut lines = String::from(SETTING_PRACTICE);
        for (label, text) in [
            ("idea: ", concept.map_or("", |concept| &concept.label)),
            ("problem: ", question),
            ("wrong answer: ", claim),
            ("correction: ", correction),
        ] {
            if !text.is_empty() {
                lines += label;
                push_text(&mut lines, &excerpt(text, 2 * STATEMENT_TOKENS));
                lines += "\n";
            }
        }
        lines
    }

    /// A student may paste a problem together with a wrong answer to it.
    pub(super) fn mark_in_statement(self, problem: &crate::fold::UnitState) -> &'static str {
        let mut attempts = self.state.lesson.attempts_in(&problem.id.record);
        let holds_one = attempts.any(|attempt| {
            attempt.answer.span.overlaps(problem.id.span) && self.state.standing_mistake(attempt).is_some()
        });
        if holds_one { " (with a wrong answer)" } else { "" }
    }
}
