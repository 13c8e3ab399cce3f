//! The connection to a model server: its address, its key, and the retrying.

use std::time::Duration;

use anyhow::Context;
use axum::body::Bytes;
use axum::http::{HeaderMap, HeaderValue};
use futures_util::StreamExt;
use reqwest::{Client, Response, Url, redirect};
use serde_json::Value;

use super::Prompt;
use super::failure::{self, Failure};
use super::{Model, Reply, anthropic, openai};
use crate::error::{Code, Result};
use crate::net::client_for;
use crate::net::header;

/// The pauses before the second and third attempts, unless the provider names its own.
const PAUSES: [Duration; 2] = [Duration::from_millis(300), Duration::from_millis(1200)];
/// Asked to wait longer than this, the relay tells the student instead.
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
const LONGEST_MESSAGE: usize = 600;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Protocol {
    Anthropic,
    Openai,
}

impl Protocol {
    /// The official address, and the variable in which its key is usually found.
    pub(super) fn official(self) -> (Url, &'static str) {
        let (url, variable) = match self {
            Self::Anthropic => ("https://api.anthropic.com", "ANTHROPIC_API_KEY"),
            Self::Openai => ("https://api.openai.com", "OPENAI_API_KEY"),
        };
        (url.parse().expect("these are URLs"), variable)
    }

    pub(super) fn default_model(self) -> Option<&'static str> {
        (self == Self::Anthropic).then_some("claude-sonnet-5-6")
    }
}

/// What the relay asks of a reply, besides the prompt.
#[derive(Clone, Copy)]
pub(super) struct Wanted<'a> {
    pub model: &'a str,
    pub max_tokens: u32,
    pub effort: Option<&'a str>,
    pub schema: Option<&'a Value>,
}

pub struct Upstream {
    protocol: Protocol,
    client: Client,
    /// The address that `/messages` or `/chat/completions` is added to.
    api: Url,
    key: Option<String>,
    effort: Option<String>,
}

impl Upstream {
    pub fn new(
        protocol: Protocol,
        url: &Url,
        key: Option<String>,
        effort: Option<String>,
    ) -> anyhow::Result<Self> {
        let mut headers = HeaderMap::new();
        if protocol == Protocol::Anthropic {
            // The version that compatible servers also speak.
            headers.insert("anthropic-version", HeaderValue::from_static("2023-06-01"));
        }
        if let Some(key) = &key {
            let (name, value) = match protocol {
                Protocol::Anthropic => ("x-api-key", key.clone()),
                Protocol::Openai => ("authorization", format!("Bearer {key}")),
            };
            let value = HeaderValue::try_from(value).ok().filter(|_| key.is_ascii());
            headers
                .insert(name, value.context("the API key holds characters that no key has: copy it again")?);
        }
        // A redirect would carry the key and the prompt to a server that the operator did not name.
        let client = client_for(url).default_headers(headers).redirect(redirect::Policy::none()).build()?;
        Ok(Self { protocol, client, api: api_url(protocol, url), key, effort })
    }

    /// The server's address without any password, for messages.
    pub fn address(&self) -> String {
        self.api.origin().ascii_serialization()
    }

    pub(super) async fn ask(&self, model: &Model, prompt: &Prompt) -> Result<Reply> {
        let limit = model.reply_limit(prompt);
        let effort = self.effort.as_deref();
        let official = self.api.origin() == self.protocol.official().0.origin();
        // Other servers may refuse a request that has a schema, and the prompt asks for JSON anyway.
        let schema = prompt.schema().filter(|_| official || model.is_llama_server);
        let wanted = Wanted { model: &model.name, max_tokens: limit, effort, schema };
        // llama-server speaks both protocols, and heeds a schema only in OpenAI's.
        let protocol =
            if schema.is_some() && model.is_llama_server { Protocol::Openai } else { self.protocol };
        let (path, body) = match protocol {
            Protocol::Anthropic => ("messages", anthropic::request(prompt, wanted)),
            Protocol::Openai => ("chat/completions", openai::request(prompt, wanted, official)),
        };
        let body = encode(body);
        let attempt = || async {
            let response = self.post(path, &body).await?;
            if header(response.headers(), "content-type")
                .is_some_and(|it| !it.starts_with("text/event-stream"))
            {
                // LM Studio reports errors under HTTP 200.
                return Err(failure::of_response(response).await);
            }
            Ok(Reply::begin(protocol, response.bytes_stream().boxed()).await?)
        };
        self.retrying(attempt).await
    }

    pub async fn count(&self, model: &Model, prompt: &Prompt) -> Result<Option<u32>> {
        // llama-server leaves pictures out of its count.
        if !model.counts_tokens || (model.is_llama_server && prompt.has_picture()) {
            return Ok(None);
        }
        let body = encode(anthropic::countable(&model.name, prompt));
        let answer = self.retrying(|| self.post("messages/count_tokens", &body)).await;
        match answer {
            Ok(response) => {
                Ok(response.json().await.ok().and_then(|it: Value| super::reply::number(&it["input_tokens"])))
            }
            // Ollama and LM Studio have no such route.
            Err(error) if error.code == Code::ProviderError => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// The JSON at `path`, which is relative to the API's address. `Err` means that nobody answered.
    pub async fn get(&self, path: &str) -> reqwest::Result<Option<Value>> {
        let response = self.client.get(self.url(path)).timeout(Duration::from_secs(5)).send().await?;
        Ok(if response.status().is_success() { response.json().await.ok() } else { None })
    }

    async fn post(&self, path: &str, body: &Bytes) -> Result<Response, Failure> {
        let request = self.client.post(self.url(path)).header("content-type", "application/json");
        let response = request.body(body.clone()).send().await.map_err(failure::of_transport)?;
        if response.status().is_success() { Ok(response) } else { Err(failure::of_response(response).await) }
    }

    async fn retrying<T, F: Future<Output = Result<T, Failure>>>(
        &self,
        attempt: impl Fn() -> F,
    ) -> Result<T> {
        let mut pauses = PAUSES.into_iter();
        loop {
            let Failure { mut error, passing } = match attempt().await {
                Ok(value) => return Ok(value),
                Err(failure) => failure,
            };
            match pauses.next().map(|usual| error.retry_after.unwrap_or(usual)) {
                Some(pause) if passing && pause <= LONGEST_PAUSE => tokio::time::sleep(pause).await,
                _ => {
                    // The provider's words go to a student, and some providers quote the key.
                    if let Some(key) = self.key.as_ref().filter(|key| key.len() >= 8) {
                        error.message = error.message.replace(key, "…");
                    }
                    error.message.truncate(error.message.floor_char_boundary(LONGEST_MESSAGE));
                    return Err(error);
                }
            }
        }
    }

    fn url(&self, path: &str) -> Url {
        self.api.join(path).expect("our paths are valid")
    }
}

/// Once for all attempts, and without keeping the tree while the model is awaited.
fn encode(body: Value) -> Bytes {
    serde_json::to_vec(&body).expect("a JSON value can be written").into()
}

/// People give a base address with or without `/v1`, or paste the whole endpoint.
fn api_url(protocol: Protocol, given: &Url) -> Url {
    let path = given
        .path()
        .trim_end_matches('/')
        .trim_end_matches("/chat/completions")
        .trim_end_matches("/messages");
    let versioned = match protocol {
        Protocol::Anthropic => path.ends_with("/v1"),
        // Compatible servers number their versions as they please.
        Protocol::Openai => !path.is_empty(),
    };
    let mut url = given.clone();
    url.set_path(&format!("{path}{}/", if versioned { "" } else { "/v1" }));
    url
}

#[cfg(test)]
mod tests {
    use super::Protocol::{Anthropic, Openai};

    #[test]
    fn a_base_address_is_understood_however_it_is_written() {
        for (protocol, given, expected) in [
            (Anthropic, "", "/v1/"),
            (Anthropic, "/v1/", "/v1/"),
            (Anthropic, "/anthropic", "/anthropic/v1/"),
            (Anthropic, "/v1/messages", "/v1/"),
            (Openai, "/", "/v1/"),
            (Openai, "/v1", "/v1/"),
            (Openai, "/api/paas/v4/chat/completions", "/api/paas/v4/"),
        ] {
            let url = format!("http://localhost{given}").parse().unwrap();
            assert_eq!(super::api_url(protocol, &url).path(), expected);
        }
    }
}
