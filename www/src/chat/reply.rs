//! Reading a reply's stream, showing it and storing it as it grows.
//!
//! Until the stream says that it ended well, the turn is stored as partial: if the page dies, what had
//! arrived is there, marked, and nothing has been learnt from it.

use std::pin::pin;

use futures::{StreamExt, stream};
use serde_json::Value;
use wengu::assist::NotesFilter;
use wengu::{Context, Id, Memory, NewTurn};

use super::{Failure, Talk};
use crate::prelude::*;

/// Text is drawn at most this often, however small its pieces.
const DRAW_MS: u32 = 50;
const STORE_MS: i64 = 500;

pub struct Read {
    /// The reply without its notes, which the filter keeps.
    text: String,
    pub filter: NotesFilter,
    pub outcome: Result<(), Failure>,
    pub prompt_tokens: Option<usize>,
}

enum Step {
    Event(Result<relay::Event, relay::Error>),
    Tick,
}

pub async fn read(
    course: Course,
    question: &Id,
    id: &Id,
    context: &Context,
    response: relay::Response,
) -> Read {
    let talk = Talk::of(course);
    let mut read =
        Read { text: String::new(), filter: NotesFilter::default(), outcome: Ok(()), prompt_tokens: None };
    let mut keeper = Keeper { course, question, id, context, stored: 0, stored_at: 0 };

    let events = response.events().chain(stream::iter([Err(relay::Error::interrupted())])).map(Step::Event);
    let ticks = gloo::timers::future::IntervalStream::new(DRAW_MS).map(|()| Step::Tick);
    let mut steps = pin!(stream::select(events, ticks));
    while let Some(step) = steps.next().await {
        let going = match step {
            Step::Event(event) => event.and_then(|event| read.take(event)).map_err(Failure::Relay),
            Step::Tick => {
                if talk.text.with_untracked(String::len) != read.text.len() {
                    talk.text.set(read.text.clone());
                }
                keeper.keep_growing(&read.text).map(|()| true).map_err(Failure::Engine)
            }
        };
        match going {
            Ok(true) => {}
            Ok(false) => break,
            Err(failure) => {
                read.outcome = Err(failure);
                break;
            }
        }
    }

    if read.outcome.is_ok() {
        read.text += &read.filter.finish();
    }
    if !read.text.trim().is_empty()
        && let Err(error) = keeper.keep_final(&read.text, read.outcome.is_err())
    {
        read.outcome = Err(Failure::Engine(error));
    } else if !keeper.has_turn() {
        read.outcome = read.outcome.and(Err(Failure::Empty));
    }
    read
}

impl Read {
    /// Takes in an event, and says whether more are to come.
    fn take(&mut self, event: relay::Event) -> Result<bool, relay::Error> {
        let data: Value = serde_json::from_str(&event.data).unwrap_or_default();
        match event.name.as_str() {
            "content_block_delta" => self.text += &self.filter.push(relay::text(&data["delta"]["text"])),
            "message_delta" => {
                let fields = ["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"];
                let sum: u64 = fields.iter().filter_map(|field| data["usage"][field].as_u64()).sum();
                self.prompt_tokens = (sum > 0).then_some(sum as usize);
                self.outcome = match data["delta"]["stop_reason"].as_str() {
                    Some("max_tokens" | "model_context_window_exceeded") => Err(Failure::TooLong),
                    Some("refusal") => Err(Failure::Refused),
                    _ => Ok(()),
                };
            }
            "message_stop" => return Ok(false),
            "error" => return Err(relay::Error::parse(200, event.data)),
            _ => {}
        }
        Ok(true)
    }
}

/// Writes the reply to the course.
struct Keeper<'a> {
    course: Course,
    question: &'a Id,
    id: &'a Id,
    context: &'a Context,
    /// The bytes stored so far, and when.
    stored: usize,
    stored_at: i64,
}

impl Keeper<'_> {
    fn keep_growing(&mut self, text: &str) -> wengu::Result<()> {
        let now = browser::now().ms;
        if text.len() > self.stored && !text.trim().is_empty() && (now - self.stored_at).abs() >= STORE_MS {
            _ = self.course.apply_unseen(|memory| self.add(memory, text, true))?;
            self.keep_prompt()?;
            (self.stored, self.stored_at) = (text.len(), now);
        }
        Ok(())
    }

    fn keep_final(&self, text: &str, partial: bool) -> wengu::Result<()> {
        _ = self.course.apply(|memory| self.add(memory, text, partial))?;
        self.keep_prompt()
    }

    fn add(&self, memory: &mut Memory, text: &str, partial: bool) -> wengu::Result<wengu::Change> {
        let mut turn = NewTurn::assistant(text, browser::now());
        (turn.id, turn.partial) = (Some(self.id.clone()), partial);
        memory.add([turn])
    }

    /// The engine does not take every text for a turn.
    fn has_turn(&self) -> bool {
        self.course.peek(|memory| memory.position(self.id)).is_some()
    }

    /// The prompt is kept with the reply's first words, so that a reply that is cut off has it too.
    fn keep_prompt(&self) -> wengu::Result<()> {
        if self.stored == 0 && self.has_turn() {
            _ = self
                .course
                .apply(|memory| memory.keep_prompt(self.question, self.id, self.context, browser::now()))?;
        }
        Ok(())
    }
}
