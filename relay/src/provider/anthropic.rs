//! Anthropic's Messages API, as the relay's upstream.

use serde_json::{Value, json};

use super::failure;
use super::reply::{Ending, Piece, Usage, number};
use super::upstream::Wanted;
use super::{Picture, Prompt};
use crate::error::Result;

pub fn countable(model: &str, prompt: &Prompt) -> Value {
    let mut body = json!({ "model": model });
    body["messages"] = prompt.messages_json(picture_block).collect();
    if !prompt.system.trim().is_empty() {
        body["system"] = prompt.system.as_str().into();
    }
    body
}

fn picture_block(Picture { media_type, data }: &Picture) -> Value {
    json!({ "type": "image", "source": { "type": "base64", "media_type": media_type, "data": data } })
}

/// There are no sampling fields, because current models refuse them.
pub(super) fn request(prompt: &Prompt, Wanted { model, max_tokens, effort, schema }: Wanted) -> Value {
    let mut body = countable(model, prompt);
    // The last message holds what was recalled for this question alone. Everything before it comes
    // again next turn, so that is where the cached prefix ends.
    let last_stable = match prompt.messages.len().checked_sub(2) {
        Some(index) => body["messages"][index].get_mut("content"),
        None => body.get_mut("system"),
    };
    if let Some(content) = last_stable {
        if content.is_string() {
            *content = json!([{ "type": "text", "text": content.take() }]);
        }
        if let Some(block) = content.as_array_mut().and_then(|blocks| blocks.last_mut()) {
            block["cache_control"] = json!({ "type": "ephemeral" });
        }
    }
    body["max_tokens"] = max_tokens.into();
    body["stream"] = true.into();
    if !prompt.stop_sequences.is_empty() {
        body["stop_sequences"] = json!(prompt.stop_sequences);
    }
    if let Some(effort) = effort {
        body["output_config"]["effort"] = effort.into();
    }
    if let Some(schema) = schema {
        body["output_config"]["format"] = json!({ "type": "json_schema", "schema": schema });
    }
    body
}

pub fn read(event: &Value, ending: &mut Ending) -> Result<Piece> {
    let text = match event["type"].as_str().unwrap_or_default() {
        "content_block_start" if event["content_block"]["type"] == "text" => &event["content_block"]["text"],
        "content_block_delta" if event["delta"]["type"] == "text_delta" => &event["delta"]["text"],
        "content_block_delta" if event["delta"]["type"] == "thinking_delta" => return Ok(Piece::Thought),
        "message_start" => {
            update(&mut ending.usage, &event["message"]["usage"]);
            &Value::Null
        }
        "message_delta" => {
            update(&mut ending.usage, &event["usage"]);
            ending.stop_for(&event["delta"]["stop_reason"])?;
            if let Some(sequence) = event["delta"]["stop_sequence"].as_str() {
                ending.stop_sequence = Some(sequence.to_owned());
            }
            &Value::Null
        }
        "message_stop" => return Ok(Piece::End),
        _ if event["error"].is_null() => &Value::Null,
        _ => return Err(failure::of_event(event)),
    };
    Ok(Piece::Text(text.as_str().unwrap_or_default().to_owned()))
}

/// Usage is a running total, in which any field may be missing or null.
fn update(usage: &mut Usage, reported: &Value) {
    for (name, field) in [
        ("input_tokens", &mut usage.input_tokens),
        ("cache_read_input_tokens", &mut usage.cache_read_input_tokens),
        ("cache_creation_input_tokens", &mut usage.cache_creation_input_tokens),
        ("output_tokens", &mut usage.output_tokens),
    ] {
        *field = number(&reported[name]).unwrap_or(*field);
    }
}
