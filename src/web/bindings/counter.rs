//! The caller's `countTokens`, which may throw or return anything.

use std::cell::OnceCell;

use js_sys::Function;
use wasm_bindgen::JsValue;

use super::{Failure, Reply};
use crate::{Counter, Estimate};

/// Beyond any budget, yet small enough that sums of counts stay within wasm's 32 bits.
const MOST: f64 = (1 << 24) as f64;

/// Counting cannot fail, so after a bad count this estimates, and reports the failure at the end.
pub struct JsCounter {
    count: Function,
    failure: OnceCell<Failure>,
}

impl JsCounter {
    pub fn new(count: Function) -> Self {
        Self { count, failure: OnceCell::new() }
    }

    /// Whether every count was the caller's own.
    pub fn finish(self) -> Reply<()> {
        self.failure.into_inner().map_or(Ok(()), Err)
    }

    fn call(&self, text: &str) -> Reply<usize> {
        let count = self.count.call1(&JsValue::UNDEFINED, &text.into()).map_err(|thrown| {
            let failure = Failure::new("counter_failed", "countTokens threw");
            failure.0.set_cause(&thrown);
            failure
        })?;
        match count.as_f64() {
            Some(count) if (0.0..=MOST).contains(&count) => Ok(count.ceil() as usize),
            _ => Err(Failure::new(
                "counter_failed",
                "countTokens must return a number of tokens, and not a promise",
            )),
        }
    }
}

impl Counter for JsCounter {
    fn count(&self, text: &str) -> usize {
        if self.failure.get().is_none() {
            match self.call(text) {
                Ok(count) => return count,
                Err(failure) => _ = self.failure.set(failure),
            }
        }
        Estimate.count(text)
    }
}
