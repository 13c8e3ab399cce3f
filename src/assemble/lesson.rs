//! What a prompt says of the lesson so far: the weakest concepts always, and problems with their mistakes
//! when the question looks back at them or is like one of them. [`digest`](super::digest) writes the lines.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Entry, Layer, Reason, recalled::Recall, select::Selection};
use crate::{
    Day, Mastery, Outcome, Role,
    extract::{self, Phrase},
    fold::AttemptState,
    lesson::{
        classifier::{self, Retrospect},
        topic::Mentions,
    },
    rules::Cue,
    sort::Sort,
};

/// The digest has this many concepts when it is short, and when it is long.
const FEW_CONCEPTS: usize = 3;
const MANY_CONCEPTS: usize = 12;
/// Only the latest attempts and problems are weighed, besides those that the question recalls.
const LATEST_ATTEMPTS: usize = 300;
const LATEST_PROBLEMS: usize = 60;
/// A question about one problem gets this many in full, since it may be describing any of them.
const LIKELIEST: usize = 3;
/// An old problem is like the question if recall gives its turns at least this chance.
const ALIKE: f32 = 0.1;

/// In lessons about one turn in four is an attempt. With fewer than one in this many, it is some other chat.
const TURNS_TO_AN_ATTEMPT: usize = 8;

/// A statement this long is never cut in the digest, so recall need not send it again.
const WHOLE_BYTES: usize = 240;

/// A problem and its mistakes, or a mistake that belongs to no problem.
struct Episode<'a> {
    problem: Option<usize>,
    mistakes: Vec<&'a AttemptState>,
    turns: Range<usize>,
    day: Day,
    /// How likely the question is to need its turns.
    chance: f32,
}

impl<'a> Selection<'a> {
    /// Any long chat has a few exchanges that the classifier takes for mistakes. Such guesses get no room unasked.
    pub(super) fn is_a_lesson(&self) -> bool {
        let state = self.renderer.state;
        state.lesson.attempts.len() * TURNS_TO_AN_ATTEMPT >= state.timeline.turns.len()
            || state.lesson.concepts.all.iter().any(|concept| concept.is_chosen)
    }

    /// L1: the weak concepts that the question mentions, and then the weakest.
    pub(super) fn short_digest(&mut self, question: Phrase) {
        let floor = self.room.saturating_sub(self.request.budget / 12);
        let concepts = &self.renderer.state.lesson.concepts;
        let mut weak = self.unmastered(|&concept| concepts.all[concept].is_named());
        if weak.len() > FEW_CONCEPTS {
            let mentioned = concepts.named_in(&[Mentions::new(question.tokens())]);
            weak.sort_on(|concept| !mentioned.contains(concept));
        }
        for concept in weak.into_iter().take(FEW_CONCEPTS) {
            self.offer_concept(concept, Layer::L1, floor);
        }
    }

    /// L1: what the question asks to practise.
    pub(super) fn offer_practice(&mut self, source: &crate::Place) {
        let tokens = self.request.counter.count(&self.renderer.practice(source));
        let entry = Entry { id: source.clone(), layer: Layer::L1, tokens, reason: Reason::Practice };
        self.offer(entry, Some("practice"), usize::MAX);
    }

    /// L1: the names that the tutor's notes are to use, those that the question mentions first.
    pub(super) fn concept_names(&mut self, question: Phrase) -> Vec<usize> {
        let concepts = &self.renderer.state.lesson.concepts;
        let used = self
            .renderer
            .state
            .lesson
            .attempts
            .iter()
            .rev()
            .take(LATEST_ATTEMPTS)
            .filter_map(|it| it.concept);
        let mentioned = concepts.named_in(&[Mentions::new(question.tokens())]);
        let (mut chosen, mut limit) = (Vec::new(), self.request.budget / 12);
        for concept in mentioned.into_iter().chain(used).chain(0..concepts.listed) {
            if concepts.all[concept].is_chosen && !chosen.contains(&concept) {
                let tokens = self.request.counter.count(&concepts.all[concept].label) + 1;
                let Some(paid) = self.pay(tokens, Some("concepts"), limit) else { break };
                limit -= paid;
                chosen.push(concept);
            }
        }
        chosen.sort_unstable();
        chosen
    }

    /// What the question wants of the lesson so far, if it looks back at all.
    pub(super) fn retrospect(&self, question: Phrase, idle: bool) -> Option<Retrospect> {
        let has_lessons = !self.renderer.state.lesson.attempts.is_empty();
        let by_cue = || question.has(Cue::AsksMistakes).then_some(Retrospect::Weak);
        // Looking back is likelier as a session opens, and costs no cached prefix then, so less evidence will do.
        let doubt = match (self.is_a_lesson(), idle) {
            (true, true) => -2,
            (true, false) => 0,
            (false, _) => 3,
        };
        has_lessons.then(|| classifier::retrospect(question, doubt).or_else(by_cue))?
    }

    /// L2: the long digest, in the order that suits what was asked, within `allowance` tokens.
    pub(super) fn look_back(
        &mut self,
        wanted: Retrospect,
        question: Phrase,
        recall: &Recall,
        allowance: usize,
    ) {
        let floor = self.room.saturating_sub(allowance);
        let dates = extract::dates(question, self.request.now.day());
        let days_off = |episode: &Episode| {
            let past = dates.iter().filter(|days| days.first <= self.request.now.day());
            past.map(|days| days.distance(episode.day, episode.day)).min().unwrap_or(0)
        };
        let lesson = &self.renderer.state.lesson;
        let latest_problems = &lesson.problems[lesson.problems.len().saturating_sub(LATEST_PROBLEMS)..];
        let latest_attempts = &lesson.attempts[lesson.attempts.len().saturating_sub(LATEST_ATTEMPTS)..];
        let chances = self.chances(recall, 0.0);
        let mut episodes = self.episodes(&chances, latest_problems.to_vec(), latest_attempts.iter());
        episodes.sort_on(|episode| {
            (days_off(episode), !episode.chance.to_bits(), usize::MAX - episode.turns.start)
        });
        let (likeliest, others) = episodes.split_at(episodes.len().min(LIKELIEST));
        match wanted {
            Retrospect::Weak => self.weak_points(floor),
            Retrospect::Quiz => {
                let mistaken = || episodes.iter().filter(|episode| !episode.mistakes.is_empty());
                mistaken().take(1).for_each(|episode| self.offer_episode(episode, floor));
                mistaken().for_each(|episode| self.offer_statement(episode, floor));
            }
            Retrospect::Recap => episodes.iter().for_each(|episode| self.offer_statement(episode, floor)),
            Retrospect::Revisit => {
                likeliest.iter().for_each(|episode| self.offer_episode(episode, floor));
                others
                    .iter()
                    .filter(|it| !it.mistakes.is_empty())
                    .for_each(|it| self.offer_episode(it, floor));
            }
            Retrospect::Resume => {
                let units = &self.renderer.state.units;
                let is_unsolved =
                    |it: &&Episode| it.problem.is_some_and(|it| units[it].outcome() != Some(Outcome::Solved));
                for episode in episodes.iter().filter(is_unsolved).take(LIKELIEST + 1) {
                    self.offer_statement(episode, floor);
                    self.offer_last_step(episode, floor);
                }
            }
        }
        episodes.iter().for_each(|episode| self.offer_episode(episode, floor));
    }

    /// L2: the old mistakes that a new question is most like.
    pub(super) fn alike_mistakes(&mut self, recall: &Recall, allowance: usize) {
        if self.renderer.state.lesson.attempts.is_empty() {
            return;
        }
        let floor = self.room.saturating_sub(allowance);
        let (state, chances) = (self.renderer.state, self.chances(recall, ALIKE / 5.0));
        let mut questions: Vec<_> =
            chances.keys().filter_map(|&turn| state.timeline.question_before(turn + 1)).collect();
        questions.sort_unstable();
        questions.dedup();
        let attempts = questions
            .iter()
            .flat_map(|&turn| state.lesson.attempts_in(&state.timeline.turns[turn].record.id));
        let mut episodes = self.episodes(&chances, Vec::new(), attempts);
        episodes
            .retain(|it| !it.mistakes.is_empty() && it.chance >= ALIKE && it.turns.start < self.window.start);
        episodes.sort_on(|episode| !episode.chance.to_bits());
        episodes.iter().take(LIKELIEST).for_each(|episode| self.offer_episode(episode, floor));
    }

    /// Each weak concept with its latest mistake, and then with the one before.
    fn weak_points(&mut self, floor: usize) {
        let state = self.renderer.state;
        let concepts = self.unmastered(|_| true);
        let mistakes = |concept: usize| {
            let attempts = state.lesson.concepts.all[concept].attempts.iter().rev();
            attempts
                .map(|&attempt| &state.lesson.attempts[attempt])
                .filter(|it| state.standing_mistake(it).is_some())
        };
        for nth in 0..2 {
            for &concept in concepts.iter().take(MANY_CONCEPTS) {
                let mistake = mistakes(concept).nth(nth);
                if state.lesson.concepts.all[concept].is_named() || mistake.is_none() && nth == 0 {
                    self.offer_concept(concept, Layer::L2, floor);
                }
                mistake.into_iter().for_each(|mistake| self.offer_mistake(mistake, floor));
            }
        }
    }

    fn unmastered(&self, is_wanted: impl Fn(&usize) -> bool) -> Vec<usize> {
        let state = self.renderer.state;
        let latest = state.lesson.attempts.iter().rev().take(LATEST_ATTEMPTS);
        let mut concepts: Vec<_> = latest.filter_map(|attempt| attempt.concept).filter(is_wanted).collect();
        concepts.sort_unstable();
        concepts.dedup();
        let progress = state.progress(concepts.into_iter()).into_iter();
        progress
            .filter(|(_, progress)| progress.state != Mastery::Mastered)
            .map(|(concept, _)| concept)
            .collect()
    }

    /// By turn, the chance that the question needs it, from its passages that have at least `least`.
    fn chances(&self, recall: &Recall, least: f32) -> FxHashMap<usize, f32> {
        let mut chances = FxHashMap::default();
        for (turn, chance) in
            recall.chances(&self.renderer.state.index).filter(|&(_, chance)| chance >= least)
        {
            *chances.entry(turn).or_default() += chance;
        }
        chances
    }

    /// These problems and those of the turns that have a chance, and those of these attempts that stand alone.
    fn episodes(
        &self,
        chances: &FxHashMap<usize, f32>,
        mut tasks: Vec<usize>,
        attempts: impl Iterator<Item = &'a AttemptState>,
    ) -> Vec<Episode<'a>> {
        let state = self.renderer.state;
        tasks.extend(chances.keys().filter_map(|&turn| state.problem_at(turn)));
        tasks.sort_unstable();
        tasks.dedup();

        let episode = |problem, turns: Range<usize>, day, mistakes| Episode {
            problem,
            mistakes,
            day,
            chance: turns.clone().filter_map(|turn| chances.get(&turn)).fold(0.0, |sum, chance| sum + chance),
            turns,
        };
        let stands = |attempt: &&AttemptState| state.standing_mistake(attempt).is_some();
        let of_problems = tasks.into_iter().filter_map(|task| {
            let turns = state.units[task].problem.as_ref()?.turns.clone();
            let mistakes = state.attempts_on(task).filter(stands).collect();
            (turns.start < self.end).then(|| episode(Some(task), turns, state.units[task].at.day(), mistakes))
        });
        let alone = attempts.filter(|attempt| attempt.problem.is_none()).filter(stands);
        of_problems
            .chain(alone.map(|attempt| {
                episode(None, attempt.turn..attempt.turn + 2, attempt.at.day(), vec![attempt])
            }))
            .collect()
    }

    fn offer_episode(&mut self, episode: &Episode, floor: usize) {
        self.offer_statement(episode, floor);
        episode.mistakes.iter().for_each(|mistake| self.offer_mistake(mistake, floor));
    }

    /// A mistake that belongs to no problem is its own statement.
    fn offer_statement(&mut self, episode: &Episode, floor: usize) {
        let Some(task) = episode.problem else {
            return episode.mistakes.iter().for_each(|mistake| self.offer_mistake(mistake, floor));
        };
        let id = self.renderer.state.units[task].id.clone();
        if self
            .offer_line(id.clone(), Layer::L2, Reason::Recap, floor, |renderer| renderer.problem_line(task))
            && id.span.len() <= WHOLE_BYTES
        {
            self.quoted.push(id);
        }
    }

    pub(super) fn offer_mistake(&mut self, attempt: &AttemptState, floor: usize) {
        let units = &self.renderer.state.units;
        if let Some(unit) = attempt.mistake.filter(|&unit| units[unit].is_active()) {
            let line = |renderer: super::Renderer| renderer.mistake_line(attempt, false);
            if self.offer_line(units[unit].id.clone(), Layer::L2, Reason::Mistake, floor, line)
                && attempt.answer.span.len() <= WHOLE_BYTES / 3
            {
                self.quoted.push(attempt.answer.clone());
            }
        }
    }

    /// A concept is named in the report by the answer of its last attempt.
    fn offer_concept(&mut self, concept: usize, layer: Layer, floor: usize) {
        let lesson = &self.renderer.state.lesson;
        if let Some(&last) = lesson.concepts.all[concept].attempts.last() {
            let id = lesson.attempts[last].answer.clone();
            self.offer_line(id, layer, Reason::Progress, floor, |renderer| renderer.concept_line(concept));
        }
    }

    /// The last reply on a problem, and the turn that it answered.
    fn offer_last_step(&mut self, episode: &Episode, floor: usize) {
        let (state, end) = (self.renderer.state, episode.turns.end.min(self.end));
        let thread = state.timeline.history(state.timeline.turns[episode.turns.start].record.thread(), end);
        for &position in thread.within(episode.turns.start + 1..end).iter().rev().take(2) {
            let turn = &state.timeline.turns[position];
            let passages = state.index.at(&turn.record.id, turn.record.whole());
            let passage = if turn.role == Role::Assistant { passages.last() } else { passages.first() };
            if let Some(passage) = passage.filter(|_| !self.is_in_window(position)) {
                self.offer_key_passage(passage, Layer::L2, self.room.saturating_sub(floor));
            }
        }
    }

    fn offer_line(
        &mut self,
        id: crate::Place,
        layer: Layer,
        reason: Reason,
        floor: usize,
        line: impl FnOnce(super::Renderer) -> String,
    ) -> bool {
        let is_known = |entry: &Entry| entry.id == id && entry.reason == reason;
        if self.room <= floor || self.report.included.iter().any(is_known) {
            return false;
        }
        let block = if reason == Reason::Progress { "progress" } else { "lessons" };
        let tokens = self.request.counter.count(&line(self.renderer));
        self.offer(Entry { id, layer, tokens, reason }, Some(block), self.room - floor)
    }
}
