//! The files of conversations with questions, in the format that docs/benchmarks.md describes.

use std::time::UNIX_EPOCH;

use serde::{Deserialize, Deserializer, de};
use wengu::{Caps, Memory, Moment, NewTurn, Role};

use crate::Outcome;

const DAY_MS: i64 = 86_400_000;

#[derive(Deserialize)]
pub struct Conversation {
    pub turns: Vec<Turn>,
    pub questions: Vec<Question>,
}

#[derive(Deserialize)]
pub struct Turn {
    pub id: String,
    pub role: Role,
    pub speaker: Option<String>,
    #[serde(deserialize_with = "time")]
    pub time: Option<i64>,
    pub text: String,
}

#[derive(Deserialize)]
pub struct Question {
    pub text: String,
    pub evidence: Vec<String>,
    #[serde(default, deserialize_with = "time")]
    time: Option<i64>,
}

fn time<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<i64>, D::Error> {
    let parse = |text: String| {
        let time = humantime::parse_rfc3339_weak(&text).map_err(de::Error::custom)?;
        Ok(time.duration_since(UNIX_EPOCH).map_err(de::Error::custom)?.as_millis() as i64)
    };
    Option::deserialize(deserializer)?.map(parse).transpose()
}

pub fn read(file: &str) -> Outcome<String> {
    Ok(std::fs::read_to_string(file).map_err(|error| format!("{file}: {error}"))?)
}

pub fn read_lines<T: de::DeserializeOwned>(file: &str) -> Outcome<Vec<T>> {
    let lines: Result<_, _> = serde_json::Deserializer::from_str(&read(file)?).into_iter().collect();
    Ok(lines.map_err(|error| format!("{file}: {error}"))?)
}

/// The count of OpenAI's o200k tokenizer.
pub fn o200k(text: &str) -> usize {
    tiktoken_rs::o200k_base_singleton().encode_ordinary(text).len()
}

impl Conversation {
    pub fn remembered(&self) -> Outcome<Memory> {
        let is_name = |name: &String| !["user", "assistant", "AI"].contains(&name.as_str());
        let turns = self.turns.iter().filter(|turn| !turn.text.trim().is_empty()).map(|turn| {
            let mut new = NewTurn::new(turn.role, &turn.text, Moment::utc(turn.time.unwrap_or(0)));
            (new.id, new.speaker) = (Some(turn.id.as_str().into()), turn.speaker.clone().filter(is_name));
            new
        });
        let mut memory = Memory::new(1, Caps::default());
        _ = memory.add(turns)?;
        Ok(memory)
    }

    /// A question comes at its own time, or else a day after the last turn.
    pub fn time_of(&self, question: &Question) -> Moment {
        let last = self.turns.iter().rev().find_map(|turn| turn.time).unwrap_or(0);
        Moment::utc(question.time.map_or(last + DAY_MS, |time| time.max(last)))
    }
}
