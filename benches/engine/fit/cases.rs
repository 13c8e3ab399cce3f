//! Each question with its candidate passages, read once so that many weights can be tried on them.

use std::{collections::HashMap, path::Path};

use wengu::{
    Day, Moment,
    lab::{self, Signals},
};

use crate::{
    Outcome,
    data::{self, Conversation, o200k},
};

/// The tokens that recall has in a prompt of 2,000, and in one of 400 for a chat shorter than `SHORT_CHAT`.
const ROOM: (usize, usize) = (1930, 330);
const SHORT_CHAT: usize = 200;
/// This many letters of a long turn count as having recalled it.
const ENOUGH_LETTERS: usize = 300;

pub struct DataSet {
    pub name: String,
    pub cases: Vec<Case>,
}

pub struct Case {
    pub conversation: usize,
    pub candidates: Vec<Candidate>,
    /// How many turns the answer rests on.
    pub evidence: usize,
    room: usize,
}

pub struct Candidate {
    pub signals: Signals,
    /// The evidence that it is part of, and the share of that turn's letters that it has.
    pub part: Option<(usize, f32)>,
    /// What it adds to that turn's credit.
    credit: f32,
    tokens: usize,
    day: Day,
}

fn letters(text: &str) -> usize {
    text.chars().filter(|c| c.is_alphanumeric()).count().max(1)
}

impl DataSet {
    pub fn load(file: &str) -> Outcome<Self> {
        let mut cases = Vec::new();
        for (index, conversation) in data::read_lines::<Conversation>(file)?.iter().enumerate() {
            let memory = conversation.remembered()?;
            let turns: HashMap<_, _> =
                conversation.turns.iter().map(|turn| (turn.id.as_str(), turn)).collect();
            let mut counted = HashMap::new();
            for question in conversation.questions.iter().filter(|question| !question.evidence.is_empty()) {
                let describe = |(place, signals): (wengu::Place, Signals)| {
                    let turn = turns[place.record.as_str()];
                    let text = &turn.text[place.span.start as usize..place.span.end as usize];
                    let evidence = question.evidence.iter().position(|id| *id == turn.id);
                    Candidate {
                        signals,
                        part: evidence
                            .map(|evidence| (evidence, letters(text) as f32 / letters(&turn.text) as f32)),
                        credit: evidence.map_or(0.0, |_| {
                            letters(text) as f32 / letters(&turn.text).min(ENOUGH_LETTERS) as f32
                        }),
                        tokens: *counted.entry(place).or_insert_with(|| o200k(&format!("user: {text}\n"))),
                        day: Moment::utc(turn.time.unwrap_or(0)).day(),
                    }
                };
                let candidates = lab::candidates(&memory, &question.text, conversation.time_of(question));
                cases.push(Case {
                    conversation: index,
                    candidates: candidates.into_iter().map(describe).collect(),
                    evidence: question.evidence.len(),
                    room: if turns.len() < SHORT_CHAT { ROOM.1 } else { ROOM.0 },
                });
            }
        }
        Ok(Self { name: Path::new(file).file_stem().unwrap_or_default().display().to_string(), cases })
    }
}

impl Case {
    /// The share of the evidence in a prompt packed by these weights.
    pub fn recall(&self, weights: &Signals) -> f32 {
        let value = |candidate: &Candidate| {
            lab::chance(&candidate.signals, weights, 0.0) / (candidate.tokens + 8) as f32
        };
        let mut ranked: Vec<_> =
            self.candidates.iter().map(|candidate| (value(candidate), candidate)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (mut room, mut days) = (self.room, Vec::new());
        self.credit(ranked.into_iter().map(|(_, candidate)| candidate).filter(|candidate| {
            let cost = candidate.tokens + if days.contains(&candidate.day) { 0 } else { 7 };
            room.checked_sub(cost).inspect(|_| days.push(candidate.day)).map(|left| room = left).is_some()
        }))
    }

    /// What a perfect ranking would score.
    pub fn reachable(&self) -> f32 {
        self.credit(self.candidates.iter())
    }

    fn credit<'a>(&self, taken: impl Iterator<Item = &'a Candidate>) -> f32 {
        let mut credits = vec![0.0_f32; self.evidence];
        for candidate in taken {
            candidate.part.inspect(|&(evidence, _)| credits[evidence] += candidate.credit);
        }
        credits.iter().map(|credit| credit.min(1.0)).sum::<f32>() / self.evidence as f32
    }
}
