//! What a message holds: text and pictures, in order.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use super::Picture;

/// No two texts are next to each other.
#[derive(Default)]
pub struct Content(Vec<Part>);

enum Part {
    Text(String),
    Picture(Picture),
}

impl Content {
    pub fn text(text: &str) -> Self {
        Self(vec![Part::Text(text.to_owned())])
    }

    /// Models read a picture best when it comes before the question about it.
    pub fn about(picture: Picture, question: &str) -> Self {
        Self(vec![Part::Picture(picture), Part::Text(question.to_owned())])
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|part| match part {
            Part::Text(text) => Some(text.as_str()),
            Part::Picture(_) => None,
        })
    }

    pub fn pictures(&self) -> impl Iterator<Item = &Picture> {
        self.0.iter().filter_map(|part| match part {
            Part::Text(_) => None,
            Part::Picture(picture) => Some(picture),
        })
    }

    pub fn has_picture(&self) -> bool {
        self.pictures().next().is_some()
    }

    pub fn is_blank(&self) -> bool {
        !self.has_picture() && self.texts().all(|text| text.trim().is_empty())
    }

    /// Text alone is a plain string, which every server takes. The protocols differ only in a picture's block.
    pub(super) fn to_json(&self, picture_block: fn(&Picture) -> Value) -> Value {
        if !self.has_picture() {
            return self.texts().collect::<String>().into();
        }
        let block = |part: &Part| match part {
            // Anthropic refuses a block of white space.
            Part::Text(text) if text.trim().is_empty() => None,
            Part::Text(text) => Some(json!({ "type": "text", "text": text })),
            Part::Picture(picture) => Some(picture_block(picture)),
        };
        self.0.iter().filter_map(block).collect()
    }

    fn push(&mut self, block: Block) {
        match (block, self.0.last_mut()) {
            (Block::Text { text }, Some(Part::Text(earlier))) => earlier.extend(["\n\n", &text]),
            (Block::Text { text }, _) => self.0.push(Part::Text(text)),
            (Block::Image { source: Source::Base64(picture) }, _) => self.0.push(Part::Picture(picture)),
        }
    }
}

/// A string, or Anthropic's blocks. Neighbouring texts are joined as paragraphs.
impl<'de> Deserialize<'de> for Content {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let expected = "content must be a string, or a list of text blocks and base64 image blocks";
        let blocks = match Given::deserialize(deserializer).map_err(|_| D::Error::custom(expected))? {
            Given::Plain(text) => vec![Block::Text { text: text.unwrap_or_default() }],
            Given::Blocks(blocks) => blocks,
        };
        let mut content = Self::default();
        for block in blocks {
            content.push(block);
        }
        Ok(content)
    }
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Given {
    Plain(Option<String>),
    Blocks(Vec<Block>),
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Block {
    Text { text: String },
    Image { source: Source },
}

/// Never a URL, which would let a student have the model's server fetch any address.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Source {
    Base64(Picture),
}
