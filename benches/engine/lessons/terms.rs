//! Labelled terms, in the format that lessons/README.md describes.

use std::collections::BTreeMap;

use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;
use wengu::{Caps, Memory, Moment, NewTurn, Role, lab::Texts};

use crate::{Outcome, data};

const CORPUS: &str = "lessons/corpus";
/// One term in this many is held out of the fitting.
const HELD_OUT: usize = 7;
/// Monday 2026-03-02, 19:00 in Shanghai.
const FIRST_EVENING: Moment = Moment { ms: 1_772_449_200_000, offset: 480 };

#[derive(Deserialize)]
pub struct Term {
    pub id: String,
    pub lang: String,
    #[serde(default)]
    pub problems: BTreeMap<String, Problem>,
    pub exchanges: Vec<Exchange>,
    #[serde(default)]
    pub asks: Vec<Ask>,
    #[serde(skip)]
    pub is_held_out: bool,
}

#[derive(Deserialize)]
pub struct Problem {
    pub key: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Exchange {
    pub day: i64,
    pub student: String,
    pub tutor: String,
    pub problem: Option<String>,
    pub verdict: Option<Verdict>,
    pub concept: Option<String>,
    pub asked: Option<String>,
    pub fix: Option<String>,
    pub starts: Option<Starter>,
    #[serde(default)]
    pub solved: bool,
    #[serde(default)]
    pub lays_down: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Wrong,
    Right,
    Stuck,
    None,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Starter {
    Student,
    Tutor,
}

#[derive(Deserialize)]
pub struct Ask {
    pub day: i64,
    pub kind: String,
    pub text: String,
    pub needs: Vec<Vec<String>>,
}

/// The project's own terms.
pub fn corpus() -> Outcome<Vec<Term>> {
    let mut files: Vec<_> =
        std::fs::read_dir(CORPUS)?.map(|entry| Ok(entry?.path())).collect::<Outcome<_>>()?;
    files.sort();
    let terms: Vec<_> = files.iter().map(|file| read(&file.to_string_lossy())).collect::<Outcome<_>>()?;
    Ok(terms.into_iter().flatten().collect())
}

/// Terms whose ids are the same before a `/` share a dialogue, and are held out together.
pub fn read(file: &str) -> Outcome<Vec<Term>> {
    let mut terms: Vec<Term> = data::read_lines(file)?;
    let mut dialogues = BTreeMap::new();
    for term in &mut terms {
        let (dialogue, next) = (term.id.split('/').next().unwrap_or_default().to_owned(), dialogues.len());
        term.is_held_out = *dialogues.entry(dialogue).or_insert(next) % HELD_OUT == HELD_OUT / 2;
    }
    Ok(terms)
}

pub fn evening(day: i64) -> Moment {
    Moment { ms: FIRST_EVENING.ms + day * 86_400_000, ..FIRST_EVENING }
}

/// Without case, width or white space.
pub fn folded(text: &str) -> String {
    text.nfkc().flat_map(char::to_lowercase).filter(|c| !c.is_whitespace()).collect()
}

pub fn has(text: &str, part: &str) -> bool {
    folded(text).contains(&folded(part))
}

impl Term {
    pub fn texts(&self, at: usize) -> Texts<'_> {
        let exchange = &self.exchanges[at];
        let before = self.exchanges[..at].last().filter(|before| before.day == exchange.day);
        let opening =
            self.exchanges.iter().find(|other| other.problem.is_some() && other.problem == exchange.problem);
        Texts {
            problem: opening
                .map_or("", |it| if it.starts == Some(Starter::Tutor) { &it.tutor } else { &it.student }),
            before: before.map_or("", |before| &before.tutor),
            student: &exchange.student,
            reply: &exchange.tutor,
        }
    }

    /// The turns of exchange `n` have the ids `sn` and `tn`.
    pub fn remembered(&self) -> Outcome<Memory> {
        let mut turns = Vec::new();
        for (at, exchange) in self.exchanges.iter().enumerate() {
            let time = Moment { ms: evening(exchange.day).ms + 60_000 * at as i64, ..FIRST_EVENING };
            for (role, letter, text) in
                [(Role::User, 's', &exchange.student), (Role::Assistant, 't', &exchange.tutor)]
            {
                let mut turn = NewTurn::new(role, text, time);
                turn.id = Some(format!("{letter}{at}").into());
                turns.extend((!text.is_empty()).then_some(turn));
            }
        }
        let mut memory = Memory::new(1, Caps::default());
        _ = memory.add(turns)?;
        Ok(memory)
    }
}
