//! What the worker's script and the browser do for a course.

use js_sys::Array;
use wasm_bindgen::prelude::*;
use wengu::Review;
use wengu::sync::Nonce;
use wengu_course::Host;
use wengu_course::calls::json;

#[wasm_bindgen]
extern "C" {
    pub type Browser;

    #[wasm_bindgen(method, js_name = loadTokenizer)]
    fn is_tokenizer_ready(this: &Browser, url: &str) -> bool;
    #[wasm_bindgen(method, js_name = countTokens)]
    fn count_tokens(this: &Browser, text: &str) -> usize;
    #[wasm_bindgen(method, js_name = due)]
    fn due_at(this: &Browser, made: f64, reviews: &str) -> f64;
    #[wasm_bindgen(method, js_name = intervals)]
    fn days_by_rating(this: &Browser, made: f64, reviews: &str, now: f64) -> Vec<u32>;

    #[wasm_bindgen(js_name = postMessage)]
    pub fn post(message: &Array);
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    pub fn log_error(text: &str);
    #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues)]
    fn fill_random(bytes: &mut [u8]);
}

impl Host for Browser {
    fn load_tokenizer(&self, url: &str) -> bool {
        self.is_tokenizer_ready(url)
    }

    fn count(&self, text: &str) -> usize {
        self.count_tokens(text)
    }

    fn due(&self, made: i64, reviews: &[Review]) -> i64 {
        self.due_at(made as f64, &json(&reviews)) as i64
    }

    fn intervals(&self, made: i64, reviews: &[Review], now: i64) -> [u32; 4] {
        self.days_by_rating(made as f64, &json(&reviews), now as f64).try_into().unwrap_or_default()
    }

    fn nonce(&self) -> Nonce {
        let mut nonce = Nonce::default();
        fill_random(&mut nonce);
        nonce
    }
}
