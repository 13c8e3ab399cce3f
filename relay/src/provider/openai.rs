//! OpenAI's chat completions, which DeepSeek, Ollama, LM Studio and llama.cpp also speak.

use serde_json::{Value, json};

use super::failure;
use super::reply::{Ending, Event, Usage, number};
use super::upstream::Wanted;
use super::{Picture, Prompt};
use crate::error::Result;

pub(super) fn request(
    prompt: &Prompt,
    Wanted { model, max_tokens, effort, schema }: Wanted,
    official: bool,
) -> Value {
    let system =
        (!prompt.system.trim().is_empty()).then(|| json!({ "role": "system", "content": prompt.system }));
    let messages: Vec<_> = system.into_iter().chain(prompt.messages_json(picture_block)).collect();
    let mut body = json!({ "model": model, "messages": messages, "stream": true, "stream_options": { "include_usage": true } });
    // OpenAI's reasoning models refuse the old name; compatible servers may not know the new one.
    body[if official { "max_completion_tokens" } else { "max_tokens" }] = max_tokens.into();
    if !prompt.stop_sequences.is_empty() {
        body["stop"] = json!(prompt.stop_sequences);
    }
    if let Some(effort) = effort {
        body["reasoning_effort"] = effort.into();
    }
    if let Some(schema) = schema {
        let format = json!({ "name": "answer", "strict": true, "schema": schema });
        body["response_format"] = json!({ "type": "json_schema", "json_schema": format });
    }
    body
}

fn picture_block(Picture { media_type, data }: &Picture) -> Value {
    json!({ "type": "image_url", "image_url": { "url": format!("data:{media_type};base64,{data}") } })
}

pub fn read(chunk: &Value, ending: &mut Ending) -> Result<Event> {
    if !chunk["error"].is_null() {
        return Err(failure::of_event(chunk));
    }
    let usage = &chunk["usage"];
    if let Some(prompt) = number(&usage["prompt_tokens"]) {
        // Here cached tokens are part of the prompt's total; in Anthropic's usage they come on top.
        let cached = number(&usage["prompt_tokens_details"]["cached_tokens"]);
        let cached = cached.or(number(&usage["prompt_cache_hit_tokens"])).unwrap_or(0).min(prompt);
        ending.usage = Usage {
            input_tokens: prompt - cached,
            cache_read_input_tokens: cached,
            cache_creation_input_tokens: 0,
            output_tokens: number(&usage["completion_tokens"]).unwrap_or(0),
        };
    }
    let choice = &chunk["choices"][0];
    let stop_reason = match choice["finish_reason"].as_str() {
        None | Some("") => None,
        Some("length") => Some("max_tokens"),
        Some("content_filter") => Some("refusal"),
        Some("insufficient_system_resource" | "error") => return Err(failure::interrupted()),
        Some(_) => Some("end_turn"),
    };
    if let Some(reason) = stop_reason {
        ending.stop_reason = Some(reason.to_owned());
    }
    Ok(Event::with_text(&choice["delta"]["content"]))
}
