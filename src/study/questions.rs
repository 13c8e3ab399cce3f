//! Ideas that the student asks about again and again.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::{
    Id, Memory, Role,
    extract::{self, Finding, Phrase, Reading},
    fold::TurnState,
    lesson::topic::{self, Mentions, Name},
    sort::Sort,
    text::Sym,
};

const TURNS_READ: usize = 600;
/// A longer message is material, and not a question.
const QUESTION_BYTES: usize = 400;
const FEWEST_ASKS: usize = 3;
const FEWEST_SESSIONS: usize = 2;

/// An idea that keeps coming up in the student's questions.
#[derive(Clone, Debug, PartialEq)]
pub struct Recurring {
    /// In the student's words.
    pub name: String,
    /// Stands for the name where no words may be kept.
    pub key: String,
    /// The questions, oldest first.
    pub asks: Vec<Id>,
    /// How many sessions they were in.
    pub sessions: usize,
}

impl Memory {
    /// The most asked first. `since` gives, for a key, the time after which questions count.
    pub fn recurring_questions(&self, since: &dyn Fn(&str) -> i64) -> Vec<Recurring> {
        let turns = &self.state.timeline.turns;
        let (mut ideas, mut by_name) = (Vec::<(String, Vec<&TurnState>)>::new(), FxHashMap::default());
        for position in
            (turns.len().saturating_sub(TURNS_READ)..turns.len()).filter(|&it| self.may_be_a_question(it))
        {
            let turn = &turns[position];
            for label in self.asked_about(Reading::new(&turn.record.text).whole()) {
                let Some(name) = Name::new(&label) else { continue };
                let idea = *by_name.entry(name).or_insert(ideas.len());
                if idea == ideas.len() {
                    ideas.push((label, Vec::new()));
                }
                ideas[idea].1.push(turn);
            }
        }
        let describe = |(name, mut asks): (String, Vec<&TurnState>)| {
            let key = Sym::of(&name.to_lowercase()).top_bits(24).to_string();
            let since = since(&key);
            asks.retain(|turn| turn.record.at.ms > since);
            asks.dedup_by_key(|turn| turn.record.id.clone());
            let sessions = asks.chunk_by(|a, b| a.session == b.session).count();
            Recurring { name, key, asks: asks.iter().map(|turn| turn.record.id.clone()).collect(), sessions }
        };
        let mut recurring: Vec<_> = ideas.into_iter().map(describe).collect();
        recurring.retain(|it| it.asks.len() >= FEWEST_ASKS && it.sessions >= FEWEST_SESSIONS);
        recurring.sort_on(|it| Reverse((it.sessions, it.asks.len(), it.name.len())));
        recurring.dedup_by(|next, kept| next.asks == kept.asks);
        recurring
    }

    /// A turn of the student's that is neither a problem, an answer nor a request for practice.
    fn may_be_a_question(&self, position: usize) -> bool {
        let (state, turn) = (&self.state, &self.state.timeline.turns[position]);
        let states_a_problem =
            state.problem_at(position).is_some_and(|task| state.units[task].id.record == turn.record.id);
        turn.role == Role::User
            && turn.record.text.len() <= QUESTION_BYTES
            && turn.record.practises().is_none()
            && !states_a_problem
            && !state.is_confided(position)
            && state.lesson.attempts_in(&turn.record.id).all(|it| it.verdict == super::Verdict::Stuck)
    }

    /// The known concepts that a message names, its school terms, and the term whose meaning it asks.
    fn asked_about(&self, message: Phrase) -> Vec<String> {
        let (concepts, tokens) = (&self.state.lesson.concepts, message.tokens());
        let known =
            concepts.named_in(&[Mentions::new(tokens)]).into_iter().map(|it| concepts.all[it].label.clone());
        let terms = topic::terms(message).into_iter().map(|term| message.at(term).text().to_owned());
        let meant = extract::student_findings(message).into_iter().filter_map(|finding| match finding {
            Finding::Term(term) => Some(term.label),
            _ => None,
        });
        known.chain(terms).chain(meant).collect()
    }
}
