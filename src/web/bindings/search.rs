//! The exports for searching, and the caller's stemmer.

use js_sys::Function;
use wasm_bindgen::prelude::*;

use super::{Engine, json, moment};
use crate::{Filter, Id, Role, Stemmer};

/// A [`Filter`], which one search uses up.
#[wasm_bindgen]
pub struct Among(Filter);

#[wasm_bindgen]
impl Among {
    #[wasm_bindgen(constructor)]
    pub fn new(
        since: Option<f64>,
        until: Option<f64>,
        by_user: Option<bool>,
        thread: Option<String>,
        tags: Vec<String>,
        except: Vec<String>,
    ) -> Self {
        Self(Filter {
            since: since.map(|ms| ms as i64),
            until: until.map(|ms| ms as i64),
            role: by_user.map(|by_user| if by_user { Role::User } else { Role::Assistant }),
            thread: thread.map(Id::from),
            tags,
            except: except.into_iter().map(Id::from).collect(),
        })
    }
}

#[wasm_bindgen]
impl Engine {
    pub fn recall(&self, query: &str, ms: f64, offset: i16, limit: usize, among: Among) -> String {
        json(&self.memory.search(query, moment(ms, offset), limit, &self.assist.hints, &among.0))
    }

    /// `stem` must not throw.
    #[wasm_bindgen(js_name = setStemmer)]
    pub fn set_stemmer(
        &mut self,
        name: String,
        #[wasm_bindgen(unchecked_param_type = "(word: string) => string | undefined")] stem: Function,
    ) {
        let stem = move |word: &str| stem.call1(&JsValue::UNDEFINED, &word.into()).ok()?.as_string();
        self.memory.set_stemmer(Stemmer::new(name, stem));
    }
}
