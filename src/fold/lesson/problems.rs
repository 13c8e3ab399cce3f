//! Problems: brought by the student or set by the tutor, worked on, and then solved or left.

use std::ops::Range;

use super::practice::Practice;
use crate::{
    Author, Outcome, Record, UnitKind,
    compress::statement,
    extract::{self, Claim, Phrase, Subject},
    fold::{AttemptState, State, TurnState, UnitState, exchange::Exchange},
    lesson::{Assessment, Ending, Reader, Wording, parts},
    rules::Cue,
    snapshot::pack_fields,
    text,
};

/// A noted problem that shares this much of its wording with the one in hand is that one.
const RESTATED: f32 = 0.5;

#[derive(Clone)]
pub(crate) struct Problem {
    /// From its statement to the last exchange about it.
    pub turns: Range<usize>,
    pub solved: bool,
    /// How many of its numbered parts are still to be finished.
    parts_left: usize,
    pub practice: Option<Practice>,
}

pack_fields!(Problem { turns, solved, parts_left, practice });

impl UnitState {
    pub fn outcome(&self) -> Option<Outcome> {
        Some(match self.problem.as_ref()? {
            Problem { solved: true, .. } => Outcome::Solved,
            _ if self.is_active() => Outcome::Open,
            _ => Outcome::Left,
        })
    }
}

impl State {
    /// A problem in the words of a turn. A statement is kept whole, unless it is very long.
    pub(in crate::fold) fn quoted_problem(&self, record: &Record, phrase: Phrase) -> UnitState {
        let quoted = self.quoting(UnitKind::TaskState, record, &Claim::about(phrase));
        UnitState { summary: statement(phrase, self.caps.task), ..quoted }
    }

    /// A problem in a model's words, or else in those of the `quotation`.
    pub(super) fn worded(&self, wording: &Wording, turn: &Record, quotation: Phrase) -> UnitState {
        let Wording::Noted { place, statement, concept } = wording else {
            return self.quoted_problem(turn, quotation);
        };
        let tokens = text::tokenize(statement);
        UnitState {
            id: place.clone(),
            author: Author::Model,
            subject: Subject::named(concept),
            words: text::words(&tokens),
            numbers: text::numbers(&tokens).collect(),
            ..self.draft(UnitKind::TaskState, turn, place.span, statement.clone())
        }
    }

    fn problem_from(
        &self,
        wording: &Wording,
        turn: &Record,
        quotation: Phrase,
        reader: Reader,
    ) -> Option<UnitState> {
        let problem = self.worded(wording, turn, quotation);
        if matches!(wording, Wording::Quoted) {
            return Some(UnitState { suggested: reader == Reader::Classifier, ..problem });
        }
        // Models restate the problem in hand, and taking that for a new one would end its constraints.
        let restates = |current: usize| {
            let current = &self.units[current];
            current.outcome() != Some(Outcome::Solved)
                && problem.numbers.iter().all(|number| current.numbers.contains(number))
                && problem.words.overlap(&current.words) >= RESTATED
        };
        (!self.current_task().is_some_and(restates)).then_some(problem)
    }

    /// Takes up the problem that an assessment says the student brought.
    pub(in crate::fold) fn take_up_brought(
        &mut self,
        student: &TurnState,
        words: Phrase,
        assessment: &Assessment,
    ) {
        let Some(wording) = &assessment.brought else { return };
        let quotation = without_answers(extract::without_other_business(words), assessment);
        if let Some(problem) = self.problem_from(wording, &student.record, quotation, assessment.reader) {
            let suggested = problem.suggested && !words.has(Cue::Task);
            self.take_up(UnitState { suggested, ..problem }, &student.record, words.has(Cue::BuildOn));
        }
    }

    pub(super) fn take_up_set(&mut self, exchange: Exchange, assessment: &Assessment) -> Option<usize> {
        let (wording, reply) = (assessment.set.as_ref()?, &exchange.reply.record);
        let quotation = parts::problem_set(exchange.words, !assessment.attempts.is_empty());
        let problem = self.problem_from(wording, reply, quotation, assessment.reader)?;
        self.take_up(problem, reply, false);
        self.current_task()
    }

    /// Takes up a problem, unless it is the one in hand.
    pub(in crate::fold) fn take_up(&mut self, task: UnitState, turn: &Record, builds_on_last: bool) {
        let is_same = |&old: &usize| {
            let old = &self.units[old];
            let adds_nothing = task.words.iter().all(|word| old.words.has(word))
                && task.numbers.iter().all(|number| old.numbers.contains(number));
            old.kind == UnitKind::TaskState
                && adds_nothing
                && (!task.words.is_empty() || task.summary == old.summary)
        };
        let same = self.topical().find(is_same);
        if let Some(same) = same {
            return self.units.repeat(same, task.id, self.timeline.round);
        }
        self.begin_problem(task, turn, builds_on_last);
    }

    /// A new problem ends the last one and its constraints. Documents stay.
    pub(super) fn begin_problem(
        &mut self,
        mut task: UnitState,
        turn: &Record,
        builds_on_last: bool,
    ) -> Option<usize> {
        if !builds_on_last && self.current_task().is_some() {
            self.leave(turn, |kind| matches!(kind, UnitKind::TaskState | UnitKind::InstructionContext));
        }
        let position = self.timeline.position(&turn.id).unwrap_or_default();
        let parts_left = parts::numbered(&task.summary);
        task.problem =
            Some(Problem { turns: position..position + 1, solved: false, parts_left, practice: None });
        let session = task.session;
        let stored = self.store(task, None)?;
        self.lesson.problems.push(stored);
        if let Some(session) = session {
            self.timeline.sessions[session].first_task.get_or_insert(stored);
        }
        Some(stored)
    }

    pub(super) fn change_problem(&mut self, task: usize, change: impl FnOnce(&mut Problem)) {
        self.units.change(task, |task| {
            if let Some(problem) = &mut task.problem {
                change(problem);
            }
        });
    }

    pub(in crate::fold) fn current_task(&self) -> Option<usize> {
        self.topical().rfind(|&unit| self.units[unit].kind == UnitKind::TaskState)
    }

    pub(in crate::fold) fn task_of_this_round(&self) -> Option<usize> {
        self.current_task().filter(|&task| self.units[task].round == self.timeline.round)
    }

    /// The problem that an exchange works on. After a break or a solution, only a clear return to it counts.
    pub(super) fn problem_in_hand(&self, exchange: Exchange, assessment: &Assessment) -> Option<usize> {
        let task = self.current_task()?;
        let Problem { turns, solved, practice, .. } = self.units[task].problem.as_ref()?;
        if turns.start == exchange.position {
            return Some(task);
        }
        let follows_on = self.timeline.before(exchange.position).positions.last() == Some(&(turns.end - 1));
        // Practice may be worked on paper for as long as it takes.
        let is_unbroken = self.timeline.turns[turns.end - 1].session == exchange.student.session
            || follows_on && practice.is_some_and(|practice| practice.mark.is_none());
        let returns_to_it = || {
            let stated = text::keys(&text::tokenize(&self.units[task].summary));
            let spoken =
                text::keys(exchange.words.student.tokens()).with(&text::keys(exchange.words.reply.tokens()));
            exchange.words.student.has(Cue::Continue) || stated.shared(&spoken) >= (stated.len() / 4).max(3)
        };
        let goes_on = match (is_unbroken, solved) {
            (true, false) => true,
            // A model is believed when it says that a problem is solved. The classifier may be a step early.
            (true, true) => follows_on && assessment.reader == Reader::Classifier,
            (false, false) => returns_to_it(),
            (false, true) => false,
        };
        // An answer straight after an open problem's hint is about that problem, whatever it looks like.
        let answers_the_hint = follows_on && is_unbroken && !solved && !assessment.attempts.is_empty();
        (goes_on && (!assessment.is_aside || answers_the_hint)).then_some(task)
    }

    pub(super) fn advance_problem(&mut self, task: usize, exchange: Exchange, assessment: &Assessment) {
        let ending = assessment.ending;
        let end = self.timeline.turns.len();
        let went_wrong = self.lesson.attempts_in(&exchange.student.record.id).any(|it| it.mistake.is_some());
        self.change_problem(task, |problem| {
            problem.turns.end = end;
            let is_finished = ending == Some(Ending::Solved);
            problem.parts_left = problem.parts_left.saturating_sub(usize::from(is_finished));
            // The classifier sees one exchange, and cannot tell the end of a part from the end of the whole.
            let is_whole = problem.parts_left == 0 || assessment.reader != Reader::Classifier;
            problem.solved = is_finished && is_whole || (problem.solved && !went_wrong);
        });
        if ending == Some(Ending::Left) && !self.units[task].pinned {
            self.units.archive(task, &exchange.reply.record.id);
        }
    }

    pub fn attempts_on(&self, task: usize) -> impl Iterator<Item = &AttemptState> {
        let turns = self.units[task].problem.as_ref().map_or(0..0, |problem| problem.turns.clone());
        let attempts =
            self.timeline.turns[turns].iter().flat_map(|turn| self.lesson.attempts_in(&turn.record.id));
        attempts.filter(move |attempt| attempt.problem == Some(task))
    }

    /// The problem that the turn at this position belongs to.
    pub fn problem_at(&self, position: usize) -> Option<usize> {
        let turns =
            |task: usize| self.units[task].problem.as_ref().map_or(0..0, |problem| problem.turns.clone());
        let begun = self.lesson.problems.partition_point(|&task| turns(task).start <= position);
        let thread = self.timeline.turns.get(position)?.record.thread();
        let latest =
            self.lesson.problems[..begun].iter().copied().rfind(|&task| self.units[task].bears_on(thread));
        latest.filter(|&task| turns(task).contains(&position))
    }
}

/// A pasted problem without the sentences in which the student goes on to answer it.
fn without_answers<'a>(turn: Phrase<'a>, assessment: &Assessment) -> Phrase<'a> {
    let first_answer = assessment.attempts.iter().map(|attempt| attempt.answer.start).min();
    let answering = turn.sentences().find(|it| first_answer.is_some_and(|start| it.span().end > start));
    // Several answers that begin early stand among their questions, as on a worksheet.
    let earliest = if assessment.attempts.len() > 1 { turn.start.midpoint(turn.end) } else { turn.start };
    match answering {
        Some(sentence) if sentence.start > earliest => turn.until(sentence.start),
        _ => turn,
    }
}
