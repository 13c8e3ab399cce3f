//! Finds out whether a model sees, where its server does not say.
//!
//! Some servers drop a picture without a word and answer anyway, so success shows nothing. The model has
//! to read out a number that only the picture holds.

use std::num::NonZeroU32;
use std::time::Duration;

use super::{Content, Event, Message, Model, Picture, Prompt, Role, Upstream};
use crate::error::{Code, Result};

/// A small PNG of [`NUMBER`], black on white.
const PICTURE: &str = include_str!("sight.png.base64");
pub const NUMBER: &str = "7392";
const QUESTION: &str = "What number is written in this picture? Answer with its digits only.";
/// Room for a reasoning model to think first.
const MOST_TOKENS: u32 = 2000;

pub fn picture() -> Picture {
    Picture { media_type: "image/png".to_owned(), data: PICTURE.trim().to_owned() }
}

/// Asks until the server has given an answer or a refusal, at ever longer intervals.
pub async fn test(upstream: &Upstream, model: &Model) -> bool {
    let mut pause = Duration::from_secs(5);
    loop {
        match read_number(upstream, model).await {
            Ok(reply) => return reply.contains(NUMBER),
            Err(error) if matches!(error.code, Code::ProviderError | Code::PromptTooLong) => return false,
            Err(_) => tokio::time::sleep(pause).await,
        }
        pause = pause.saturating_mul(2);
    }
}

pub fn prompt() -> Prompt {
    let message = Message { role: Role::User, content: Content::about(picture(), QUESTION) };
    let mut prompt = Prompt::new("", vec![message]);
    prompt.max_tokens = NonZeroU32::new(MOST_TOKENS);
    prompt
}

async fn read_number(upstream: &Upstream, model: &Model) -> Result<String> {
    let mut reply = upstream.ask(model, &prompt()).await?;
    let mut digits = String::new();
    loop {
        match reply.next().await? {
            Event::Text(text) => digits.extend(text.chars().filter(char::is_ascii_digit)),
            Event::Working => {}
            Event::End(_) => return Ok(digits),
        }
    }
}
