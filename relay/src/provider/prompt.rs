//! What a client may ask for. Only these fields go on to the provider, so a request cannot choose the
//! upstream, the model or anything else that costs money.

use std::num::NonZeroU32;

use serde::de::{Error as _, IgnoredAny};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};

use super::{Content, Picture};
use crate::error::{Code, Error, Result};
use crate::limits::CHAT_PICTURES;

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
    #[serde(default)]
    output_config: Value,
}

#[derive(Deserialize)]
pub struct Message {
    pub role: Role,
    pub content: Content,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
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
            "This relay carries text and pictures only, without tools.".to_owned()
        } else if self.messages.is_empty() {
            "messages must not be empty.".to_owned()
        } else if let Some(index) = self.messages.iter().position(|it| it.content.is_blank()) {
            format!("messages[{index}] has no text.")
        } else if self.messages.iter().any(|it| it.role != Role::User && it.content.has_picture()) {
            "Only a user's message may hold a picture.".to_owned()
        } else if self.pictures().count() > CHAT_PICTURES {
            return Err(Error::new(
                Code::TooManyPictures,
                format!("Send at most {CHAT_PICTURES} pictures at a time."),
            ));
        } else {
            return self.pictures().try_for_each(Picture::check);
        };
        Err(Error::new(Code::BadRequest, problem))
    }

    pub fn has_picture(&self) -> bool {
        self.pictures().next().is_some()
    }

    fn pictures(&self) -> impl Iterator<Item = &Picture> {
        self.messages.iter().flat_map(|message| message.content.pictures())
    }

    /// The messages as both protocols write them, given the block that one has for a picture.
    pub(super) fn messages_json(&self, picture_block: fn(&Picture) -> Value) -> impl Iterator<Item = Value> {
        self.messages.iter().map(move |Message { role, content }| {
            let mut message = json!({ "role": role });
            message["content"] = content.to_json(picture_block);
            message
        })
    }

    /// The JSON Schema that the reply is to follow, if the client gave one.
    pub fn schema(&self) -> Option<&Value> {
        let format = &self.output_config["format"];
        format.get("schema").filter(|_| format["type"] == "json_schema")
    }

    /// The prompt's size in tokens, for when the provider does not say.
    pub fn estimate(&self) -> u32 {
        self.estimate_text() + self.pictures().count() as u32 * Picture::TOKENS
    }

    /// The size of all that goes to the provider as text.
    pub fn estimate_text(&self) -> u32 {
        let schema = self.schema().map(Value::to_string);
        let texts = self.messages.iter().flat_map(|message| message.content.texts()).chain([&*self.system]);
        let extras = self.stop_sequences.iter().chain(&schema).map(String::as_str);
        texts.chain(extras).map(|text| estimate(text) + 5).sum()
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
    match Content::deserialize(deserializer) {
        Ok(content) if !content.has_picture() => Ok(content.texts().collect()),
        _ => Err(D::Error::custom("system must be a string or a list of text blocks")),
    }
}
