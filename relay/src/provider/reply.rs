//! A streamed reply in either protocol, reduced to its text and how it ended.

use std::future::ready;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use futures_util::StreamExt;
use futures_util::stream::BoxStream;
use serde::Serialize;
use serde_json::Value;
use sse_stream::SseByteStream;

use super::thinking::{Filter, Habit};
use super::{Protocol, anthropic, failure, openai};
use crate::error::{Code, Error, Result};
use crate::limits::REPLY_BYTES;

/// How long a reply may go without text before the browser is told that it has begun. Until then a
/// failure can still be retried unseen.
const PATIENCE: Duration = Duration::from_secs(3);
const WINDOW_EXCEEDED: &str = "model_context_window_exceeded";

#[derive(Debug, PartialEq)]
pub enum Event {
    /// The model is there but has said nothing new: it may be thinking.
    Working,
    Text(String),
    End(Ending),
}

/// What one of a protocol's events holds.
pub enum Piece {
    /// It may be empty, and may have thinking in it.
    Text(String),
    /// Thinking that the server has set apart.
    Thought,
    End,
}

#[derive(Debug, Default, PartialEq)]
pub struct Ending {
    pub stop_reason: Option<String>,
    pub stop_sequence: Option<String>,
    pub usage: Usage,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Serialize)]
pub struct Usage {
    pub input_tokens: u32,
    pub cache_read_input_tokens: u32,
    pub cache_creation_input_tokens: u32,
    pub output_tokens: u32,
}

type Chunks = BoxStream<'static, reqwest::Result<Bytes>>;

pub struct Reply {
    protocol: Protocol,
    events: SseByteStream<Chunks>,
    ending: Ending,
    filter: Filter,
    has_ended: bool,
    read_ahead: Option<Event>,
}

impl Reply {
    /// Reads as far as the first text, so that a failure before it is an error of the whole call.
    pub(super) async fn begin(protocol: Protocol, chunks: Chunks, habit: Arc<Habit>) -> Result<Self> {
        let mut reply = Self::new(protocol, chunks, habit);
        let first = async {
            loop {
                match reply.next().await {
                    Ok(Event::Working) => {}
                    event => return event,
                }
            }
        };
        reply.read_ahead = tokio::time::timeout(PATIENCE, first).await.ok().transpose()?;
        Ok(reply)
    }

    fn new(protocol: Protocol, chunks: Chunks, habit: Arc<Habit>) -> Self {
        let mut received = 0;
        let bounded = chunks.take_while(move |chunk| {
            received += chunk.as_ref().map_or(0, Bytes::len);
            ready(received <= REPLY_BYTES)
        });
        Self {
            protocol,
            events: SseByteStream::new(bounded.boxed()),
            ending: Ending::default(),
            filter: Filter::new(habit),
            has_ended: false,
            read_ahead: None,
        }
    }

    pub fn usage_so_far(&self) -> Usage {
        match &self.read_ahead {
            Some(Event::End(ending)) => ending.usage,
            _ => self.ending.usage,
        }
    }

    pub fn has_thought(&self) -> bool {
        self.filter.has_thought()
    }

    /// Reads on from the reply's end to the response's, so that the next question finds the connection open.
    pub fn close(self) {
        let rest = self.events.take_while(|event| ready(event.is_ok())).count();
        tokio::spawn(tokio::time::timeout(Duration::from_secs(30), rest));
    }

    /// The last event is an [`Event::End`] or an error.
    pub async fn next(&mut self) -> Result<Event> {
        if let Some(event) = self.read_ahead.take() {
            return Ok(event);
        }
        if self.has_ended {
            return self.end();
        }
        let text = match self.next_piece().await? {
            Piece::Text(text) => self.filter.push(&text)?,
            Piece::Thought => {
                self.filter.thought_apart();
                String::new()
            }
            Piece::End => {
                self.has_ended = true;
                let reason = self.ending.stop_reason.get_or_insert_with(|| "end_turn".to_owned());
                self.filter.finish(reason == "end_turn")
            }
        };
        Ok(if text.is_empty() { Event::Working } else { Event::Text(text) })
    }

    fn end(&mut self) -> Result<Event> {
        let had_no_room = self.ending.stop_reason.as_deref() == Some(WINDOW_EXCEEDED);
        if had_no_room && !self.filter.has_spoken() {
            return Err(failure::too_long());
        }
        Ok(Event::End(std::mem::take(&mut self.ending)))
    }

    async fn next_piece(&mut self) -> Result<Piece> {
        let Some(Ok(event)) = self.events.next().await else {
            // After OpenAI's finish reason only the usage is still to come, and the text is whole without it.
            let whole = self.protocol == Protocol::Openai && self.ending.stop_reason.is_some();
            return if whole { Ok(Piece::End) } else { Err(failure::interrupted()) };
        };
        let data = match event.data.as_deref().unwrap_or_default().trim() {
            "" => return Ok(Piece::Text(String::new())),
            "[DONE]" if self.protocol == Protocol::Openai => return Ok(Piece::End),
            // Skipping it could drop words from the middle of an answer.
            data => serde_json::from_str(data).map_err(|_| {
                Error::new(Code::ProviderError, "The model's server sent something that is not JSON.")
            })?,
        };
        match self.protocol {
            Protocol::Anthropic => anthropic::read(&data, &mut self.ending),
            Protocol::Openai => openai::read(&data, &mut self.ending),
        }
    }
}

impl Ending {
    /// Takes a server's word for why a reply ended. Only one that is known to mean so makes a reply whole.
    pub(super) fn stop_for(&mut self, reason: &Value) -> Result<()> {
        let said = reason.as_str().unwrap_or_default().to_lowercase();
        let reason = match said.as_str() {
            "" | "null" => return Ok(()),
            "stop" | "end_turn" | "eos" | "eos_token" | "complete" | "normal" => "end_turn",
            "stop_sequence" => "stop_sequence",
            "length" | "max_tokens" | "model_length" => "max_tokens",
            WINDOW_EXCEEDED => WINDOW_EXCEEDED,
            "refusal" | "content_filter" | "sensitive" | "safety" | "recitation" => "refusal",
            _ => {
                log!("The model's server ended a reply with \"{}\".", failure::label(reason));
                return Err(failure::interrupted());
            }
        };
        self.stop_reason = Some(reason.to_owned());
        Ok(())
    }
}

impl Usage {
    pub fn total(&self) -> i64 {
        let Self { input_tokens, cache_read_input_tokens, cache_creation_input_tokens, output_tokens } =
            *self;
        [input_tokens, cache_read_input_tokens, cache_creation_input_tokens, output_tokens]
            .map(i64::from)
            .iter()
            .sum()
    }
}

pub(super) fn number(value: &Value) -> Option<u32> {
    value.as_u64()?.try_into().ok()
}

/// The fuzzer's entry: reads `bytes` as a reply in each protocol, whole and then a byte at a time.
///
/// # Panics
/// If the way the bytes were split changes what is read.
#[cfg(any(test, fuzzing))]
pub fn fuzz_reply(bytes: &[u8]) {
    for protocol in [Protocol::Anthropic, Protocol::Openai] {
        assert_eq!(read_all(protocol, bytes, bytes.len().max(1)), read_all(protocol, bytes, 1));
    }
}

#[cfg(any(test, fuzzing))]
fn read_all(protocol: Protocol, bytes: &[u8], chunk_size: usize) -> (String, Result<Ending>) {
    use futures_util::{FutureExt, stream};

    let chunks: Vec<_> = bytes.chunks(chunk_size).map(|chunk| Ok(Bytes::copy_from_slice(chunk))).collect();
    let mut reply = Reply::new(protocol, stream::iter(chunks).boxed(), Arc::default());
    let mut text = String::new();
    loop {
        match reply.next().now_or_never().expect("every chunk is already there") {
            Ok(Event::Working) => {}
            Ok(Event::Text(more)) => text += &more,
            Ok(Event::End(ending)) => return (text, Ok(ending)),
            Err(error) => return (text, Err(error)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ANTHROPIC: &str = include_str!("../../../fuzz/inputs/stream/anthropic");
    const OPENAI: &str = include_str!("../../../fuzz/inputs/stream/openai");

    #[test]
    fn both_protocols_give_the_same_reply_however_they_are_split() {
        let usage =
            Usage { input_tokens: 7, cache_read_input_tokens: 90, output_tokens: 3, ..Usage::default() };
        for (protocol, stream) in [(Protocol::Anthropic, ANTHROPIC), (Protocol::Openai, OPENAI)] {
            for stream in [stream.to_owned(), stream.replace('\n', "\r\n")] {
                for size in 1..40 {
                    let ending =
                        Ending { stop_reason: Some("max_tokens".into()), stop_sequence: None, usage };
                    assert_eq!(read_all(protocol, stream.as_bytes(), size), ("电场⚡".into(), Ok(ending)));
                }
            }
        }
    }

    #[test]
    fn a_stream_cut_anywhere_before_its_end_is_interrupted() {
        let cuts = [(Protocol::Anthropic, ANTHROPIC, "message_stop"), (Protocol::Openai, OPENAI, "length")];
        for (protocol, stream, end) in cuts {
            for length in 0..stream.find(end).unwrap() {
                let cut = &stream.as_bytes()[..length];
                assert_eq!(read_all(protocol, cut, 64).1, Err(failure::interrupted()));
                fuzz_reply(cut);
            }
        }
    }

    #[test]
    fn the_fuzzers_inputs_pass_its_check() {
        for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../fuzz/inputs/stream")).unwrap()
        {
            fuzz_reply(&std::fs::read(entry.unwrap().path()).unwrap());
        }
    }
}
