//! Reading the events of a reply's stream. The page does this itself, since it draws the words as they come.

use serde_json::Value;
use wengu::assist::NotesFilter;

use crate::commands::exchange::Ended;

#[derive(Default)]
pub struct Reply {
    /// So far, without its notes.
    pub text: String,
    filter: NotesFilter,
    prompt_tokens: Option<usize>,
    /// Why the model stopped short, if it did.
    pub cut: Option<Cut>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cut {
    TooLong,
    Refused,
}

/// How the stream stands after an event.
#[derive(Debug, PartialEq)]
pub enum Stream {
    GoesOn,
    Ended,
    /// The event's data is the relay's refusal.
    Failed,
}

impl Reply {
    pub fn take(&mut self, event: &str, data: &str) -> Stream {
        let data: Value = serde_json::from_str(data).unwrap_or_default();
        match event {
            "content_block_delta" => {
                self.text += &self.filter.push(data["delta"]["text"].as_str().unwrap_or_default());
            }
            "message_delta" => {
                let fields = ["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"];
                let sum: u64 = fields.iter().filter_map(|field| data["usage"][field].as_u64()).sum();
                self.prompt_tokens = (sum > 0).then_some(sum as usize);
                self.cut = match data["delta"]["stop_reason"].as_str() {
                    Some("max_tokens" | "model_context_window_exceeded") => Some(Cut::TooLong),
                    Some("refusal") => Some(Cut::Refused),
                    _ => None,
                };
            }
            "message_stop" => return Stream::Ended,
            "error" => return Stream::Failed,
            _ => {}
        }
        Stream::GoesOn
    }

    /// `has_ended` says that the stream did, and was not broken off. The notes count only if they were `asked_for`.
    pub fn finish(mut self, has_ended: bool, asked_for: bool) -> Ended {
        let is_whole = has_ended && self.cut.is_none();
        if is_whole {
            self.text += &self.filter.finish();
        }
        let notes = if asked_for { self.filter.notes().to_owned() } else { String::new() };
        Ended { text: self.text, is_whole, notes, prompt_tokens: self.prompt_tokens }
    }
}
