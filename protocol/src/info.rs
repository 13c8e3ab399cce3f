//! `GET /api/info`: what the relay says about itself and its model.

use serde::{Deserialize, Serialize};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Info {
    pub version: String,
    pub provider: String,
    pub model: String,
    pub status: Status,
    pub window: Option<u32>,
    /// The tokens that a prompt may take.
    pub budget: usize,
    pub max_output_tokens: u32,
    pub tiny: bool,
    pub english_only: bool,
    /// Whether to ask the model for notes, and to make a reading call where there is none.
    pub notes: bool,
    #[serde(default)]
    pub reading: bool,
    /// Whether the tutor's model takes pictures.
    #[serde(default)]
    pub sees: bool,
    /// Whether the tutor's model, or a second one, can transcribe a picture.
    #[serde(default)]
    pub transcribes: bool,
    pub needs_credential: bool,
    pub public_url: Option<String>,
    pub tokenizer: Option<Tokenizer>,
    pub embedder: Option<Embedder>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "state", rename_all = "lowercase")]
pub enum Status {
    Downloading(Progress),
    Starting,
    Ready,
    Failed { message: String },
}

/// Of a download, in bytes.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub done: u64,
    pub total: Option<u64>,
}

/// The model's own `tokenizer.json`, with which the browser counts exactly.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Tokenizer {
    pub url: String,
    pub template: Template,
}

/// The tokens that the chat template adds to a prompt, and to each message of either role.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Template {
    pub base: u32,
    pub user: u32,
    pub assistant: u32,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Embedder {
    pub name: String,
    pub model_url: String,
    pub tokenizer_url: String,
    pub english_only: bool,
    pub download: Option<Progress>,
}
