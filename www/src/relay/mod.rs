//! The client of the relay, the only server that the app talks to.

use futures::{Stream, StreamExt};
use js_sys::Uint8Array;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, Headers, RequestInit};

use crate::classes;
use crate::prelude::*;

mod background;
mod error;
mod info;

pub use background::{listen, sender};
pub use error::Error;
pub use info::{Info, Status, info};
pub(crate) use info::{is_unreachable, refresh_info, watch_info};

pub struct Request {
    path: String,
    init: RequestInit,
    headers: Headers,
}

impl Request {
    pub fn new(method: &str, path: &str) -> Request {
        let (init, headers) = (RequestInit::new(), Headers::new().expect("empty headers are valid"));
        init.set_method(method);
        init.set_headers(&headers);
        Request { path: path.into(), init, headers }
    }

    pub fn json(self, body: &impl Serialize) -> Request {
        self.init.set_body(&serde_json::to_string(body).expect("the app's own types serialise").into());
        self.header("content-type", "application/json")
    }

    pub fn bearer(self, token: Option<String>) -> Request {
        match token {
            Some(token) => self.header("authorization", &format!("Bearer {token}")),
            None => self,
        }
    }

    /// A value that no header can carry is left out, and the relay then names what is missing.
    pub fn header(self, name: &str, value: &str) -> Request {
        _ = self.headers.set(name, value);
        self
    }

    pub fn signal(self, signal: &AbortSignal) -> Request {
        self.init.set_signal(Some(signal));
        self
    }

    pub async fn send(self) -> Result<Response, Error> {
        let response =
            Response(settle(window().fetch_with_str_and_init(&self.path, &self.init)).await?.into());
        match response.0.status() {
            200..300 => Ok(response),
            status => Err(Error::parse(status, response.text().await?)),
        }
    }
}

pub struct Response(web_sys::Response);

/// A server-sent event.
pub struct Event {
    pub name: String,
    pub data: String,
}

impl Response {
    pub async fn text(self) -> Result<String, Error> {
        let text = settle(self.0.text().map_err(|_| Error::unreachable())?).await?;
        Ok(text.as_string().unwrap_or_default())
    }

    pub async fn json<T: DeserializeOwned>(self) -> Result<T, Error> {
        let status = self.0.status();
        let body = self.text().await?;
        serde_json::from_str(&body).map_err(|_| Error::parse(status, body))
    }

    pub fn events(self) -> impl Stream<Item = Result<Event, Error>> + Unpin {
        let body = self.0.body().map(|body| wasm_streams::ReadableStream::from_raw(body.unchecked_into()));
        let chunks =
            futures::stream::iter(body).flat_map(|body| body.into_stream()).map(|chunk| match chunk {
                Ok(chunk) => Ok(bytes::Bytes::from(Uint8Array::new(&chunk).to_vec())),
                Err(_) => Err(std::fmt::Error),
            });
        sse_stream::SseByteStream::new(chunks).map(|event| match event {
            Ok(it) => Ok(Event { name: it.event.unwrap_or_default(), data: it.data.unwrap_or_default() }),
            Err(_) => Err(Error::interrupted()),
        })
    }
}

async fn settle(promise: js_sys::Promise) -> Result<JsValue, Error> {
    JsFuture::from(promise).await.map_err(|_| Error::unreachable())
}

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
