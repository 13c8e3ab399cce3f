//! The `tokenizers` crate for JavaScript.
//!
//! It is larger than the whole engine, so it is a module of its own that only those who want exact
//! counts or embeddings download.
#![cfg(target_arch = "wasm32")]

use wasm_bindgen::prelude::*;

/// A vocabulary and its rules, read from a `tokenizer.json`.
#[wasm_bindgen]
pub struct Tokenizer(tokenizers::Tokenizer);

#[wasm_bindgen]
impl Tokenizer {
    /// Reads the bytes of a `tokenizer.json`.
    #[wasm_bindgen(constructor)]
    pub fn new(json: &[u8]) -> Result<Tokenizer, JsError> {
        let mut tokenizer = tokenizers::Tokenizer::from_bytes(json).map_err(describe)?;
        // A file may ask for a fixed length, which would make every text count the same.
        tokenizer.with_padding(None).with_truncation(None).map_err(describe)?;
        Ok(Self(tokenizer))
    }

    /// The ids of the text's tokens, inside the model's opening and closing tokens if `framed`.
    pub fn encode(&self, text: &str, framed: bool) -> Result<Vec<u32>, JsError> {
        Ok(self.0.encode_fast(text, framed).map_err(describe)?.get_ids().to_vec())
    }
}

fn describe(error: tokenizers::Error) -> JsError {
    JsError::new(&error.to_string())
}
