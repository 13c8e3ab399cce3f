//! Asks a server about its model, above all for the window it really runs with, and whether it sees.
//!
//! No standard says where those are found, so this looks where each well-known server puts it.

use reqwest::StatusCode;
use serde_json::Value;

use super::reply::number;
use super::{Facts, Upstream};

/// What Ollama and LM Studio give a model on ordinary hardware. Past it, Ollama drops the oldest turns without a word.
const USUAL_WINDOW: u32 = 4096;

/// `None` if the server cannot be reached. With no `name`, a server's only model is the one meant.
pub async fn ask_about(upstream: &Upstream, name: Option<&str>) -> Option<Facts> {
    let get = async |path| upstream.get(path).await.ok().and_then(Result::ok).unwrap_or_default();
    let listing = upstream.get("models").await.ok()?;
    let refused_key = listing == Err(StatusCode::UNAUTHORIZED);
    let listing = listing.unwrap_or_default();
    let models = listing["data"].as_array().map_or(&[][..], Vec::as_slice);
    let only = if let [only] = models { Some(only) } else { None };
    let name = name.or(only.and_then(|model| model["id"].as_str())).unwrap_or_default();
    let entry = find(&listing["data"], "id", name).or(only).unwrap_or(&Value::Null);
    let mut facts = Facts {
        // Anthropic, OpenRouter and vLLM, in this order.
        window: ["max_input_tokens", "context_length", "max_model_len"]
            .iter()
            .find_map(|key| size(&entry[key])),
        max_output_tokens: size(&entry["max_tokens"]),
        parameters: entry["meta"]["n_params"].as_u64(),
        // Anthropic, then OpenRouter.
        sees: entry["capabilities"]["image_input"]["supported"].as_bool().or_else(|| {
            Some(entry["architecture"]["input_modalities"].as_array()?.iter().any(|kind| kind == "image"))
        }),
        is_llama_server: entry["owned_by"] == "llamacpp",
        may_begin_in_thought: entry["owned_by"] == "vllm" || entry["owned_by"] == "sglang",
        refused_key,
        offered: models.iter().filter_map(|model| Some(model["id"].as_str()?.to_owned())).collect(),
        ..Facts::named(name)
    };
    if facts.window.is_none() {
        let (llama, ollama, studio) =
            tokio::join!(get("../props"), get("../api/ps"), get("../api/v0/models"));
        let studio = find(&studio["data"], "id", name).unwrap_or(&Value::Null);
        let running = find(&ollama["models"], "name", name).unwrap_or(&Value::Null);
        facts.is_ollama = ollama["models"].is_array();
        let loaded = [
            &llama["default_generation_settings"]["n_ctx"],
            &running["context_length"],
            &studio["loaded_context_length"],
        ];
        facts.window = loaded.into_iter().find_map(size);
        // Ollama's cloud models are never loaded, and have the whole of their window.
        let loads_later = (facts.is_ollama && !name.ends_with("cloud")) || studio.is_object();
        if facts.window.is_none() && loads_later {
            (facts.window, facts.is_unloaded) = (Some(USUAL_WINDOW), true);
        }
        facts.sees = facts
            .sees
            .or(llama["modalities"]["vision"].as_bool())
            .or(studio["type"].as_str().map(|kind| kind == "vlm"));
    }
    Some(facts)
}

fn find<'a>(models: &'a Value, key: &str, name: &str) -> Option<&'a Value> {
    let named = |model: &&Value| {
        model[key].as_str().is_some_and(|id| id == name || id.strip_suffix(":latest") == Some(name))
    };
    models.as_array()?.iter().find(named)
}

/// Servers write 0 for a size that they do not know.
fn size(value: &Value) -> Option<u32> {
    number(value).filter(|size| *size > 0)
}
