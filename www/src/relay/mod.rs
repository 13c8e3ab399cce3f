//! The client of the relay, the only server that the app talks to.

use serde_json::{Value, json};

use crate::classes;
use crate::prelude::*;

mod background;
mod error;
mod http;
mod info;

pub use background::{listen, sender};
pub use error::Error;
pub use http::{Event, Request, Response};
pub use info::{Info, Status, info};
pub(crate) use info::{is_unreachable, refresh_info, watch_info};

/// A text in one of the relay's answers, or an empty one.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A list in one of the relay's answers, or an empty one.
pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn strings(value: &Value) -> Vec<String> {
    list(value).iter().map(|item| text(item).to_owned()).collect()
}

/// The operator's key, if this browser was given it.
pub fn access_key() -> Option<String> {
    local::device_get("access-key")
}

pub fn set_access_key(key: Option<&str>) {
    local::device_set("access-key", key.as_ref());
}

/// What a course shows the relay: its place in a class, or else the access key.
pub fn credential(course: Course) -> Option<String> {
    classes::credential(course).or_else(access_key)
}

pub fn model_request(course: Course, path: &str) -> Request {
    Request::new("POST", path).bearer(credential(course))
}

pub fn prompt_body(context: &wengu::Context) -> Value {
    json!({ "system": context.system, "messages": context.messages })
}
