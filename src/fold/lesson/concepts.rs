//! Concepts: the names that attempts are filed under, and how the student stands on each.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::AttemptState;
use crate::{
    Mastery, Progress,
    compress::title,
    fold::{State, UnitState},
    lesson::{
        Verdict,
        topic::{Mentions, Name, Sources},
    },
    snapshot::pack_fields,
    sort::Sort,
    text::{self, Sym},
};

/// Of the names that begin with one word, only the latest are looked for in a text.
const LATEST_PER_WORD: usize = 32;
/// A concept with no name goes by this much of its problem.
const TITLE_BYTES: usize = 64;

#[derive(Default)]
pub(crate) struct Concepts {
    /// The class's come first.
    pub all: Vec<Concept>,
    /// How many are the class's.
    pub listed: usize,
    by_name: FxHashMap<Name, usize>,
    by_first_word: FxHashMap<Sym, Vec<usize>>,
}

pub(crate) struct Concept {
    pub label: String,
    /// `None` for trouble with a problem that no reader could put a name to.
    name: Option<Name>,
    /// A teacher or a model chose the name, which is otherwise only a term from the exchange.
    pub is_chosen: bool,
    pub attempts: Vec<usize>,
}

pack_fields!(Concepts { all, listed, by_name, by_first_word });
pack_fields!(Concept { label, name, is_chosen, attempts });

impl Concept {
    pub fn is_named(&self) -> bool {
        self.name.is_some()
    }

    fn words(&self) -> usize {
        self.name.as_ref().map_or(0, |name| name.words(&self.label))
    }

    fn is_in(&self, text: &Mentions) -> bool {
        self.name.as_ref().is_some_and(|name| text.has(name))
    }
}

impl Concepts {
    pub fn of_class<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let mut concepts = Self::default();
        for name in names {
            concepts.named(name, true);
        }
        concepts.listed = concepts.all.len();
        concepts
    }

    /// The concept of this name, which is added if it is new.
    pub(super) fn named(&mut self, label: &str, is_chosen: bool) -> Option<usize> {
        let name = Name::new(label)?;
        let next = self.all.len();
        let concept = *self.by_name.entry(name.clone()).or_insert(next);
        if concept == next {
            self.by_first_word.entry(name.first()).or_default().push(next);
            self.all.push(Concept {
                label: label.trim().to_owned(),
                name: Some(name),
                is_chosen,
                attempts: Vec::new(),
            });
        }
        Some(concept)
    }

    pub(super) fn unnamed(&mut self, about: &str) -> usize {
        self.all.push(Concept {
            label: title(about, TITLE_BYTES),
            name: None,
            is_chosen: false,
            attempts: Vec::new(),
        });
        self.all.len() - 1
    }

    pub(super) fn truncate(&mut self, length: usize) {
        for name in self.all.drain(length..).filter_map(|concept| concept.name) {
            self.by_first_word.get_mut(&name.first()).and_then(Vec::pop);
            self.by_name.remove(&name);
        }
    }

    /// The concepts that any of these texts name: the class's first, and then the longer names.
    pub fn named_in(&self, texts: &[Mentions]) -> Vec<usize> {
        let lists = texts.iter().flat_map(Mentions::stems).filter_map(|word| self.by_first_word.get(word));
        let mut found: Vec<_> =
            lists.flat_map(|list| list.iter().rev().take(LATEST_PER_WORD)).copied().collect();
        found.sort_unstable();
        found.dedup();
        found.retain(|&concept| texts.iter().any(|text| self.all[concept].is_in(text)));
        found.sort_on(|&concept| (concept >= self.listed, Reverse(self.all[concept].words())));
        found
    }

    /// The known concept that an exchange is about. A name of one word, or one that was only a term, has
    /// to come up both in the reply and before it.
    pub(super) fn mentioned_in(&self, sources: Sources) -> Option<usize> {
        let texts = [sources.reply, sources.answer, sources.before, sources.problem]
            .map(|it| Mentions::new(it.tokens()));
        let [reply, earlier @ ..] = &texts;
        let named = self.named_in(&texts).into_iter().map(|index| (index, &self.all[index]));
        let (in_reply, elsewhere): (Vec<_>, Vec<_>) = named.partition(|(_, concept)| concept.is_in(reply));
        let is_sure = |(_, concept): &(usize, &Concept)| {
            let is_on_both_sides = concept.is_in(reply) && earlier.iter().any(|text| concept.is_in(text));
            match (concept.is_chosen, concept.words() > 1) {
                (true, true) => true,
                (true, false) | (false, true) => is_on_both_sides,
                (false, false) => false,
            }
        };
        in_reply.into_iter().chain(elsewhere).find(is_sure).map(|(index, _)| index)
    }

    /// The class's name for what a definition or a problem is about.
    pub(in crate::fold) fn listed_name_of(&self, unit: &UnitState) -> Option<&str> {
        if self.listed == 0 {
            return None;
        }
        [&unit.subject.label, &unit.summary].into_iter().find_map(|text| {
            let concept = *self.named_in(&[Mentions::new(&text::tokenize(text))]).first()?;
            (concept < self.listed).then(|| self.all[concept].label.as_str())
        })
    }
}

impl State {
    /// How the student stands on each of these concepts, weakest first.
    pub fn progress(&self, concepts: impl Iterator<Item = usize>) -> Vec<(usize, Progress)> {
        let mut all: Vec<_> =
            concepts.filter_map(|concept| Some((concept, self.progress_on(concept)?))).collect();
        all.sort_on(|(_, it)| (it.state, Reverse(it.wrong), Reverse(it.last)));
        all
    }

    /// `None` while there is too little to go by: no trouble, and right answers on one day at most.
    pub fn progress_on(&self, concept: usize) -> Option<Progress> {
        let concept = &self.lesson.concepts.all[concept];
        let mut attempts: Vec<_> =
            concept.attempts.iter().map(|&attempt| &self.lesson.attempts[attempt]).collect();
        attempts
            .retain(|attempt| attempt.verdict != Verdict::Wrong || self.standing_mistake(attempt).is_some());
        attempts.sort_on(|attempt| attempt.turn);
        let with = |verdict| attempts.iter().copied().filter(move |attempt| attempt.verdict == verdict);
        let last_right = with(Verdict::Right).next_back();
        let is_right_on_a_later_day =
            |it: &AttemptState| last_right.is_some_and(|right| right.at.day() > it.at.day());
        let is_held = |attempt| self.standing_mistake(attempt).is_some_and(crate::Mistake::is_held);

        let state = match attempts.iter().rfind(|attempt| attempt.verdict != Verdict::Right) {
            None => is_right_on_a_later_day(attempts.first()?).then_some(Mastery::Mastered)?,
            Some(trouble) => {
                let is_still_stuck = trouble.verdict == Verdict::Stuck && !is_right_on_a_later_day(trouble);
                let mut wrong_turns: Vec<_> = with(Verdict::Wrong).map(|attempt| attempt.turn).collect();
                wrong_turns.dedup();
                if !is_still_stuck && !with(Verdict::Wrong).any(is_held) {
                    Mastery::Mastered
                } else if wrong_turns.len() > 1 && concept.is_named() {
                    Mastery::Recurring
                } else if last_right.is_some_and(|right| right.turn > trouble.turn) {
                    Mastery::Corrected
                } else {
                    Mastery::Weak
                }
            }
        };
        Some(Progress {
            concept: concept.label.clone(),
            state,
            wrong: with(Verdict::Wrong).count(),
            right: with(Verdict::Right).count(),
            stuck: with(Verdict::Stuck).count(),
            last: attempts.last()?.at.ms,
        })
    }
}
