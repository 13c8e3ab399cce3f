//! What a client may ask for. Only these fields go on to the provider, so a request cannot choose the
//! upstream, the model or anything else that costs money.

use std::num::NonZeroU32;

use serde::de::{Error as _, IgnoredAny};
use serde::{Deserialize, Deserializer, Serialize};

use crate::error::{Code, Result};

#[derive(Default, Deserialize)]
pub struct Prompt {
    #[serde(default, deserialize_with = "text")]
    pub system: String,
    pub messages: Vec<Message>,
    /// It can only lower the relay's own limit.
    pub max_tokens: Option<NonZeroU32>,
    #[serde(default)]
    pub stop_sequences: Vec<String>,
    #[serde(default)]
    pub stream: bool,
    #[serde(default)]
    tools: Vec<IgnoredAny>,
}

#[derive(Serialize, Deserialize)]
pub struct Message {
    pub role: Role,
    #[serde(deserialize_with = "text")]
    pub content: String,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    User,
    Assistant,
}

impl Prompt {
    pub fn new(system: &str, messages: Vec<Message>) -> Self {
        Self { system: system.to_owned(), messages, ..Self::default() }
    }

    pub fn check(&self) -> Result<()> {
        let problem = if !self.tools.is_empty() {
            "This relay carries text only, without tools.".to_owned()
        } else if self.messages.is_empty() {
            "messages must not be empty.".to_owned()
        } else if let Some(index) = self.messages.iter().position(|it| it.content.trim().is_empty()) {
            format!("messages[{index}] has no text.")
        } else {
            return Ok(());
        };
        Err(Code::BadRequest.because(problem))
    }

    /// The prompt's size in tokens, for when the provider does not say.
    pub fn estimate(&self) -> u32 {
        let texts = self.messages.iter().map(|message| &message.content).chain([&self.system]);
        texts.map(|text| estimate(text) + 5).sum()
    }
}

/// Leans high: a token for three ASCII characters, and four for three of any other script.
pub fn estimate(text: &str) -> u32 {
    // Going by the first byte of each character spares decoding them.
    let thirds = |byte: u8| u32::from(byte.is_ascii()) + 4 * u32::from(byte >= 0xC0);
    text.bytes().map(thirds).sum::<u32>().div_ceil(3)
}

/// A string, or text blocks joined as paragraphs.
fn text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Content {
        Plain(Option<String>),
        Blocks(Vec<Block>),
    }
    #[derive(Deserialize)]
    #[serde(tag = "type", rename_all = "lowercase")]
    enum Block {
        Text { text: String },
    }
    match Content::deserialize(deserializer) {
        Ok(Content::Plain(text)) => Ok(text.unwrap_or_default()),
        Ok(Content::Blocks(blocks)) => {
            Ok(blocks.into_iter().map(|Block::Text { text }| text).collect::<Vec<_>>().join("\n\n"))
        }
        Err(_) => Err(D::Error::custom("content must be a string or a list of text blocks")),
    }
}
