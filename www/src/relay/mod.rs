//! The client of the relay, the only server that the app talks to.

use serde_json::{Value, json};

use crate::prelude::*;

mod background;
mod error;
mod http;
mod info;

pub use background::{listen, sender};
pub use error::Error;
pub use http::{Event, Request, Response};
pub use info::info;
pub(crate) use info::{is_unreachable, recheck, refresh_info, watch_info};
pub use wengu_protocol::info::{Info, Status};
pub use wengu_protocol::refusal::Code;

/// The operator's key, if this browser was given it.
pub fn access_key() -> Option<String> {
    local::device_get("access-key")
}

pub fn set_access_key(key: Option<&str>) {
    local::device_set("access-key", key.as_ref());
}

pub fn prompt_body(prompt: &wengu_course::commands::exchange::Prompt) -> Value {
    json!({ "system": prompt.system, "messages": prompt.messages })
}
