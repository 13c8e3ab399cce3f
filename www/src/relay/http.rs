//! Requests, and their answers as JSON or as a stream of events.

use futures::{Stream, StreamExt};
use js_sys::Uint8Array;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, Headers, RequestInit};

use super::Error;
use crate::prelude::*;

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
        self.json_text(calls::json(body).into())
    }

    /// A body that is JSON already.
    pub fn json_text(self, body: JsValue) -> Request {
        self.init.set_body(&body);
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
