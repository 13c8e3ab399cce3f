//! Attempts: what was asked, what the student answered, and on which concept.

use crate::{
    Moment, Place, Role, UnitKind,
    compress::{quote, statement},
    extract::Reading,
    fold::{State, exchange::Exchange},
    lesson::{
        Attempt, Reader, Verdict, parts,
        topic::{self, Mentions, Sources},
    },
    rules::Cue,
    snapshot::pack_fields,
    text,
};

const LONGEST_QUIZ: usize = 6;

pub(crate) struct AttemptState {
    pub verdict: Verdict,
    /// In the student's turn.
    pub answer: Place,
    /// The position of that turn.
    pub turn: usize,
    pub at: Moment,
    /// The unit of its problem.
    pub problem: Option<usize>,
    pub concept: Option<usize>,
    /// For a wrong answer: its unit, and the question that was put just before it.
    pub mistake: Option<usize>,
    pub asked: String,
}

pack_fields!(AttemptState { verdict, answer, turn, at, problem, concept, mistake, asked });

impl State {
    /// Returns the mistake that a wrong attempt opens.
    pub(in crate::fold) fn take_attempt(
        &mut self,
        exchange: Exchange,
        attempt: &Attempt,
        reader: Reader,
        problem: Option<usize>,
    ) -> Option<usize> {
        let practised = problem.and_then(|task| self.source_of(task)?.concept);
        let concept = match attempt.verdict {
            // A wrong answer in practice may be a slip on something else, and a model can say so.
            verdict if practised.is_some() && (verdict != Verdict::Wrong || attempt.concept.is_empty()) => {
                practised
            }
            _ if !attempt.concept.is_empty() => self.lesson.concepts.named(&attempt.concept, true),
            Verdict::Right => self.concept_got_right(exchange, problem),
            Verdict::Wrong | Verdict::Stuck => self.concept_in_trouble(exchange, problem),
        };
        let mut state = AttemptState {
            verdict: attempt.verdict,
            answer: exchange.student.record.place(attempt.answer),
            turn: exchange.position,
            at: exchange.student.record.at,
            problem,
            concept,
            mistake: None,
            asked: String::new(),
        };
        match attempt.verdict {
            Verdict::Wrong => {
                state.asked = match attempt.asked.as_str() {
                    "" => self.question_answered(exchange, problem),
                    asked => asked.to_owned(),
                };
                state.mistake = Some(self.open_mistake(exchange, attempt, &state, reader)?);
            }
            Verdict::Right => self.make_good(&state, &exchange.reply.record.id),
            Verdict::Stuck => {}
        }
        self.link_attempt(&state, &exchange.reply.record.id);
        let mistake = state.mistake;
        self.lesson.push(state);
        mistake
    }

    /// What the tutor had just asked, unless the student came up with something of their own.
    fn question_answered(&self, exchange: Exchange, problem: Option<usize>) -> String {
        let turns = problem.and_then(|task| self.units[task].problem.as_ref()).map(|it| &it.turns);
        // A problem that was stated in this turn, or set just before it, is the question.
        let is_stated_here = turns.is_some_and(|turns| {
            turns.start == exchange.position
                || turns.start + 1 == exchange.position
                    && self.timeline.turns[turns.start].role == Role::Assistant
        });
        let is_of_use = |_: &_| !is_stated_here && !self.is_confided(exchange.position - 1);
        let Some(before) = self.reply_before(exchange.position).filter(is_of_use) else {
            return String::new();
        };
        let reading = self.reading_of(before);
        if problem.is_none()
            && let Some((quiz, replies_since)) = self.quiz_in_hand(exchange.position)
        {
            // The last reply's last words say which of them is next.
            let lead = reading.whole().statements().pop().filter(|_| replies_since > 0);
            return lead.into_iter().fold(quiz, |quiz, lead| quiz + "\n\n" + &quote(lead, self.caps.task));
        }
        let Some(question) = parts::question(reading.whole()) else { return String::new() };
        let said = exchange.words.student;
        let is_related = text::keys(question.tokens()).shared(&text::keys(said.tokens())) > 0;
        let is_answer =
            problem.is_some() || question.has(Cue::Question) && (is_related || !said.has(Cue::Check));
        if is_answer { quote(question, self.caps.task) } else { String::new() }
    }

    /// Numbered questions that are being answered one at a time, and how many replies have come since they were set.
    fn quiz_in_hand(&self, position: usize) -> Option<(String, usize)> {
        let mut answer = position;
        for replies_since in 0..LONGEST_QUIZ {
            let reading = self.reading_of(self.reply_before(answer)?);
            if let Some((quiz, count)) = parts::quiz(reading.whole()) {
                return (replies_since < count).then(|| (statement(quiz, self.caps.task), replies_since));
            }
            answer = *self.timeline.before(answer).positions.iter().nth_back(1)?;
            // Any turn but an answer ends the quiz.
            self.lesson.by_turn.get(&self.timeline.turns[answer].record.id)?;
        }
        None
    }

    /// With no name from a model: a concept that is known, a term that was defined, or else the term that stands out.
    fn concept_in_trouble(&mut self, exchange: Exchange, problem: Option<usize>) -> Option<usize> {
        let statement = problem.map(|task| self.units[task].summary.clone()).unwrap_or_default();
        let stated = Reading::new(&statement);
        let words = exchange.words;
        let sources = Sources {
            problem: stated.whole(),
            before: words.before,
            answer: words.student,
            reply: words.reply,
        };
        let known = self.concept_of_claim(words.student.text());
        if let Some(known) = known.or_else(|| self.lesson.concepts.mentioned_in(sources)) {
            return Some(known);
        }
        let name = self.term_at_issue(exchange).or_else(|| topic::key_term(sources).map(str::to_owned));
        if let Some(named) = name.and_then(|name| self.lesson.concepts.named(&name, false)) {
            return Some(named);
        }
        let earlier =
            self.lesson.attempts.iter().rev().take_while(|it| problem.is_some() && it.problem == problem);
        let mut concepts = earlier.filter_map(|earlier| earlier.concept);
        let unnamed = concepts.find(|&concept| !self.lesson.concepts.all[concept].is_named());
        let about = [&*statement, words.student.text()].into_iter().find(|about| !about.is_empty())?;
        Some(unnamed.unwrap_or_else(|| self.lesson.concepts.unnamed(about)))
    }

    /// The term of a definition that both the answer and the reply use.
    fn term_at_issue(&self, exchange: Exchange) -> Option<String> {
        let by_tutor = self.mentioned(exchange.words.reply);
        let mut by_both =
            self.mentioned(exchange.words.student).into_iter().filter(|unit| by_tutor.contains(unit));
        let is_term = |&unit: &usize| {
            let unit = &self.units[unit];
            unit.kind == UnitKind::ConceptDefinition && unit.stipulated && !unit.subject.words.is_empty()
        };
        by_both.find(is_term).map(|unit| self.units[unit].subject.label.clone())
    }

    /// A right answer is about the trouble that it directly follows, or about a concept that it plainly restates.
    fn concept_got_right(&self, exchange: Exchange, problem: Option<usize>) -> Option<usize> {
        let (said, reply) = (exchange.words.student, exchange.words.reply);
        let spoken = text::keys(said.tokens()).with(&text::keys(reply.tokens()));
        let echoes = |attempt: &AttemptState, least: usize| {
            let words = |unit: usize| text::keys(&text::tokenize(&self.units[unit].summary));
            attempt.mistake.is_some_and(|unit| words(unit).shared(&spoken) >= least)
        };
        if let Some(last) = self.lesson.attempts.last().filter(|last| last.verdict != Verdict::Right) {
            let answers_the_hint =
                exchange.words.before.has(Cue::Question) && !said.has_any(&[Cue::Check, Cue::Question]);
            let is_second_try = match problem {
                Some(_) => last.problem == problem,
                None => last.turn + 2 == exchange.position && (answers_the_hint || echoes(last, 2)),
            };
            let session = self.timeline.get(&last.answer.record).map(|turn| turn.session);
            if is_second_try && session == Some(exchange.student.session) {
                return last.concept;
            }
        }
        let mentions = [said, reply].map(|phrase| Mentions::new(phrase.tokens()));
        let concepts = &self.lesson.concepts;
        concepts.named_in(&mentions).into_iter().find(|&concept| {
            let least = text::keys(&text::tokenize(&concepts.all[concept].label)).len() + 2;
            let mut latest = concepts.all[concept].attempts.iter().rev().take(4);
            latest.any(|&attempt| echoes(&self.lesson.attempts[attempt], least))
        })
    }
}
