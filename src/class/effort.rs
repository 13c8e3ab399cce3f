//! How a student got on with the problems that the teacher set.
//!
//! The turn in which they take one up is noted in a setting, and the rest follows from the lesson. Only attempts
//! at that problem count, and only until it is solved: the student was told that those go to the teacher.

use std::{collections::BTreeMap, ops::Range};

use serde::{Deserialize, Serialize};

use super::{Share, clip, gather::QUOTE_CHARS, screen::Screen};
use crate::{
    Action, Author, Change, Id, Memory, Moment, Result, Role, Span, extract::Reading, fold::AttemptState,
    lesson::Verdict, rules::Cue, sort::Sort,
};

/// It goes on `ASSIGNMENT/PROBLEM/TURN`. The value is the byte at which the turn's answer begins, if it has one.
const PREFIX: &str = "wengu.work/";
// With these an effort stays below the 4 KiB that the relay takes.
const MOST_WRONG: usize = 3;
const ANSWER_CHARS: usize = 160;
const CONCEPT_CHARS: usize = 60;

/// Efforts by the assignment's id, and then by the problem's.
pub type Efforts = BTreeMap<String, BTreeMap<String, Effort>>;

/// All that the teacher learns of one student's work on one problem.
#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct Effort {
    /// How far they have got.
    pub stage: Stage,
    /// Their first few wrong answers.
    pub wrong: Vec<String>,
    /// What the tutor took the problem to be about. It may be empty.
    pub concept: String,
    /// When they last worked on it, in epoch milliseconds.
    pub time: i64,
    /// Whether an answer was marked by something other than a model.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub guessed: bool,
}

/// How far a student has got with a problem that they have begun.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// They said that they could not do it, or their last two answers were wrong.
    Stuck,
    /// They are on their way.
    #[default]
    Trying,
    /// They got it right once the tutor had helped.
    Hinted,
    /// Their first answer was right.
    Unaided,
}

impl Stage {
    /// Whether they got it right.
    pub fn is_right(self) -> bool {
        self >= Self::Hinted
    }
}

/// A turn in which the student took up an assigned problem.
struct Start<'a> {
    assignment: &'a str,
    problem: &'a str,
    /// It may since have been withdrawn.
    position: Option<usize>,
    /// The student's answer in that turn. With none, they asked for a hint.
    answer: Option<Span>,
    is_revised: bool,
    time: i64,
}

impl Memory {
    /// Notes that `turn` takes up an assigned problem, and where in it the student's answer begins.
    pub fn take_up_assigned(
        &mut self,
        [assignment, problem]: [&str; 2],
        turn: &Id,
        answer_at: Option<usize>,
        at: Moment,
    ) -> Result<Change> {
        let value = answer_at.map_or("hint".into(), |byte| byte.to_string());
        self.act(Action::Set { key: format!("{PREFIX}{assignment}/{problem}/{turn}"), value }, at)
    }

    /// The efforts, for the student's own eyes: an answer may quote the profile.
    pub fn efforts(&self) -> Efforts {
        let (starts, mut efforts) = (self.starts(), Efforts::new());
        for (index, start) in starts.iter().enumerate() {
            let problems = efforts.entry(start.assignment.to_owned()).or_default();
            let is_first = !problems.contains_key(start.problem);
            let effort = problems.entry(start.problem.to_owned()).or_default();
            if effort.stage.is_right() {
                continue;
            }
            effort.time = effort.time.max(start.time);
            let end = starts.get(index + 1).and_then(|next| next.position);
            if let Some(position) = start.position {
                self.follow(
                    effort,
                    start,
                    position..end.unwrap_or(self.state.timeline.turns.len()),
                    is_first,
                );
            }
        }
        efforts
    }

    /// Exactly what goes to the teacher.
    pub fn shared_efforts(&self) -> Efforts {
        let mut efforts = self.efforts();
        let all = efforts.values().flat_map(BTreeMap::values);
        let screen = Screen::of_texts(self, all.flat_map(|it| it.wrong.iter().chain([&it.concept])));
        for effort in efforts.values_mut().flat_map(BTreeMap::values_mut) {
            for words in effort.wrong.iter_mut().chain([&mut effort.concept]) {
                *words = screen.pass(words, Role::User, None);
            }
            effort.wrong.retain(|answer| !answer.is_empty());
        }
        efforts
    }

    /// The turn in which the student last took up this problem.
    pub fn start_of_assigned(&self, [assignment, problem]: [&str; 2]) -> Option<&Id> {
        let start =
            self.starts().into_iter().rfind(|it| it.assignment == assignment && it.problem == problem)?;
        Some(&self.state.timeline.turns[start.position?].record.id)
    }

    /// In the order of the conversation, after those that are no longer in it.
    fn starts(&self) -> Vec<Start<'_>> {
        let (timeline, mut starts) = (&self.state.timeline, Vec::new());
        for (key, setting) in &self.state.books.settings {
            let Some(ids) = key.strip_prefix(PREFIX) else { continue };
            let [assignment, problem, turn] = ids.splitn(3, '/').collect::<Vec<_>>()[..] else { continue };
            let turn = Id::from(turn);
            let revision = || {
                let mut shown = self.state.script.versions.iter();
                timeline.position(shown.find(|(_, versions)| versions.contains(&turn))?.0)
            };
            let own = timeline.position(&turn);
            let answer = setting.text.parse::<usize>().ok().zip(self.record(&turn));
            let answer = answer.filter(|(byte, record)| record.text.is_char_boundary(*byte));
            starts.push(Start {
                assignment,
                problem,
                position: own.or_else(revision),
                answer: answer.map(|(byte, record)| Span::new(byte..record.text.len())),
                is_revised: own.is_none(),
                time: setting.at.ms,
            });
        }
        starts.sort_on(|start| (start.position, start.time));
        starts
    }

    /// Adds to `effort` what these turns show, the first of which is the `start`.
    fn follow(&self, effort: &mut Effort, start: &Start, turns: Range<usize>, is_first: bool) {
        let (state, opening) = (&self.state, turns.start);
        let own = state.problem_at(opening);
        let exchanges = self.attempts_at(own, turns);
        let mut was_wrong = !effort.wrong.is_empty();
        for (index, &(position, ref attempts)) in exchanges.iter().enumerate() {
            let with = |verdict| attempts.iter().filter(move |attempt| attempt.verdict == verdict);
            let reply = state.timeline.turns.get(position + 1).map(|turn| &*turn.record);
            effort.time = effort.time.max(attempts[0].at.ms);
            effort.guessed |= reply.is_some_and(|reply| !self.was_read_by_a_model(&reply.id));
            let mut concepts = attempts.iter().filter_map(|it| Some(&state.lesson.concepts.all[it.concept?]));
            if let Some(concept) = concepts.find(|it| it.is_named() && effort.concept.is_empty()) {
                effort.concept = clip(&concept.label, CONCEPT_CHARS);
            }

            if let Some(mistake) = with(Verdict::Wrong).find_map(|attempt| state.standing_mistake(attempt)) {
                // A reader that quotes nothing takes the whole turn for the answer, and that has the problem in it.
                let typed = start.answer.filter(|_| position == opening && !start.is_revised);
                let words = typed.map(|span| state.timeline.turns[opening].record.visible(span));
                let words = clip(words.as_deref().unwrap_or(&mistake.claim).trim(), ANSWER_CHARS);
                if effort.wrong.len() < MOST_WRONG && !words.is_empty() && !effort.wrong.contains(&words) {
                    effort.wrong.push(words);
                }
                effort.stage = if was_wrong { Stage::Stuck } else { Stage::Trying };
                was_wrong = true;
            } else if with(Verdict::Stuck).next().is_some() {
                // To ask for a first hint is not to be stuck.
                if position > opening || start.answer.is_some() {
                    effort.stage = Stage::Stuck;
                }
            } else {
                let is_solved =
                    own.and_then(|task| state.units[task].problem.as_ref()).is_some_and(|it| it.solved);
                let is_last = index + 1 == exchanges.len();
                let asks_no_more = || reply.is_some_and(|reply| !asks_for_more(&reply.content()));
                (effort.stage, was_wrong) = (Stage::Trying, false);
                // A right step is not yet a solution. A reader may also fail to say that the whole is solved.
                if is_last && is_solved || (is_last || own.is_none()) && asks_no_more() {
                    let is_unaided = is_first && position == opening && start.answer.is_some();
                    effort.stage = if is_unaided { Stage::Unaided } else { Stage::Hinted };
                    return;
                }
            }
        }
    }

    /// The attempts at a problem, by the position of their turn. If no reader took it for a problem, they are
    /// those of its session, up to the next thing that was.
    fn attempts_at(&self, problem: Option<usize>, turns: Range<usize>) -> Vec<(usize, Vec<&AttemptState>)> {
        let (state, timeline) = (&self.state, &self.state.timeline);
        let session = timeline.turns[turns.start].session;
        let goes_on = |&position: &usize| match problem.and_then(|task| state.units[task].problem.as_ref()) {
            Some(problem) => position < problem.turns.end,
            None => timeline.turns[position].session == session && state.problem_at(position).is_none(),
        };
        let counts = |attempt: &&AttemptState| {
            attempt.problem == problem
                && (attempt.verdict != Verdict::Wrong || state.standing_mistake(attempt).is_some())
        };
        let attempts = |position: usize| {
            let all = state.lesson.attempts_in(&timeline.turns[position].record.id);
            (position, all.filter(counts).collect::<Vec<_>>())
        };
        turns.take_while(goes_on).map(attempts).filter(|(_, attempts)| !attempts.is_empty()).collect()
    }
}

impl Share {
    /// A reader that quotes nothing takes the whole turn for the mistake, and so the teacher's own problem too.
    pub(super) fn part_answers_from_problems(&mut self, memory: &Memory) {
        let starts = memory.starts();
        let parts = |turn: &Id| {
            let record = memory.turns_of_exchange(turn)?[0]?;
            let position = memory.state.timeline.position(&record.id);
            let span = starts.iter().find(|it| it.position == position && !it.is_revised)?.answer?;
            let (whole, answer) = (record.visible(record.whole()), record.visible(span));
            // The last paragraph only leads in to the answer.
            let (problem, _) = whole.strip_suffix(&*answer)?.rsplit_once("\n\n")?;
            (!answer.is_empty()).then(|| [problem, &*answer].map(|it| clip(it, QUOTE_CHARS)))
        };
        for unit in self.units.iter_mut().filter(|unit| unit.author != Author::Student) {
            if let Some(mistake) = &mut unit.mistake
                && let Some([problem, answer]) = parts(&unit.turn)
                && !answer.contains(&unit.summary)
            {
                (mistake.question, unit.summary) = (problem, answer);
            }
        }
    }
}

fn asks_for_more(reply: &str) -> bool {
    let reading = Reading::new(reply);
    reading.whole().statements().iter().any(|statement| statement.asks() || statement.has(Cue::Task))
}
