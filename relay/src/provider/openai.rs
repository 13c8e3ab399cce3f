//! OpenAI's chat completions, which DeepSeek, Ollama, LM Studio and llama.cpp also speak.

use serde_json::{Value, json};

use super::failure;
use super::reply::{Ending, Piece, Usage, number};
use super::upstream::Wanted;
use super::{Picture, Prompt};
use crate::error::Result;

pub(super) fn request(
    prompt: &Prompt,
    Wanted { model, max_tokens, effort, schema }: Wanted,
    limit_field: &str,
) -> Value {
    let system =
        (!prompt.system.trim().is_empty()).then(|| json!({ "role": "system", "content": prompt.system }));
    let messages: Vec<_> = system.into_iter().chain(prompt.messages_json(picture_block)).collect();
    let mut body = json!({ "model": model, "messages": messages, "stream": true, "stream_options": { "include_usage": true } });
    body[limit_field] = max_tokens.into();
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

pub fn read(chunk: &Value, ending: &mut Ending) -> Result<Piece> {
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
    ending.stop_for(&choice["finish_reason"])?;
    let delta = &choice["delta"];
    // Mistral sends a list of parts, in which the first words of the answer may follow the last of the thinking.
    let parts = delta["content"].as_array().map_or(&[][..], Vec::as_slice);
    let texts = parts.iter().filter(|part| part["type"] == "text").map(|part| &part["text"]);
    let text: String = texts.chain([&delta["content"]]).filter_map(Value::as_str).collect();
    let is_filled = |field: &str| delta[field].as_str().is_some_and(|thought| !thought.is_empty());
    let thinks = is_filled("reasoning_content")
        || is_filled("reasoning")
        || parts.iter().any(|part| part["type"] == "thinking");
    Ok(if thinks && text.is_empty() { Piece::Thought } else { Piece::Text(text) })
}
