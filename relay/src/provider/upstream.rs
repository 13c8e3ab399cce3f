//! The connection to a model server: its address, its key, and the retrying.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Context;
use axum::body::Bytes;
use axum::http::{HeaderMap, HeaderValue};
use futures_util::StreamExt;
use reqwest::{Client, Response, StatusCode, Url, redirect};
use serde_json::{Map, Value};

use super::Prompt;
use super::failure::{self, Failure};
use super::thinking::Habit;
use super::{Model, Reply, anthropic, openai};
use crate::error::{Code, Result};
use crate::net::client_for;
use crate::net::header;

/// The pauses before the second and third attempts, unless the provider names its own.
const PAUSES: [Duration; 2] = [Duration::from_millis(300), Duration::from_millis(1200)];
/// Asked to wait longer than this, the relay tells the student instead.
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
const LONGEST_MESSAGE: usize = 600;
/// OpenAI's reasoning models, wherever they are served, refuse `max_tokens` and name this. Others may not know it.
const NEW_LIMIT_FIELD: &str = "max_completion_tokens";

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

/// What the operator has said about how to ask the model.
#[derive(Default)]
pub struct Tuning {
    pub effort: Option<String>,
    /// Fields to add to each request. A null takes one away.
    pub extra_body: Map<String, Value>,
    pub begins_in_thought: Option<bool>,
}

pub struct Upstream {
    protocol: Protocol,
    client: Client,
    /// The address that `/messages` or `/chat/completions` is added to.
    api: Url,
    key: Option<String>,
    tuning: Tuning,
    habit: Arc<Habit>,
    wants_new_limit_field: AtomicBool,
}

impl Upstream {
    pub fn new(protocol: Protocol, url: &Url, key: Option<String>, tuning: Tuning) -> anyhow::Result<Self> {
        let mut headers = HeaderMap::new();
        if protocol == Protocol::Anthropic {
            // The version that compatible servers also speak.
            headers.insert("anthropic-version", HeaderValue::from_static("2023-06-01"));
        }
        if let Some(key) = &key {
            let value = |text: &str| {
                let value = HeaderValue::try_from(text).ok().filter(|_| key.is_ascii());
                value.context("the API key holds characters that no key has: copy it again")
            };
            match protocol {
                Protocol::Anthropic => headers.insert("x-api-key", value(key)?),
                Protocol::Openai => headers.insert("authorization", value(&format!("Bearer {key}"))?),
            };
            if is_azure(url) {
                headers.insert("api-key", value(key)?);
            }
        }
        // A redirect would carry the key and the prompt to a server that the operator did not name.
        let client = client_for(url).default_headers(headers).redirect(redirect::Policy::none()).build()?;
        let habit = Arc::new(Habit::new(tuning.begins_in_thought));
        let wants_new_limit_field = AtomicBool::new(url.origin() == protocol.official().0.origin());
        Ok(Self { protocol, client, api: api_url(protocol, url), key, tuning, habit, wants_new_limit_field })
    }

    pub fn habit(&self) -> &Habit {
        &self.habit
    }

    pub fn has_key(&self) -> bool {
        self.key.is_some()
    }

    /// The server's address without any password, for messages.
    pub fn address(&self) -> String {
        self.api.origin().ascii_serialization()
    }

    pub(super) async fn ask(&self, model: &Model, prompt: &Prompt) -> Result<Reply> {
        if self.wants_new_limit_field.load(Ordering::Relaxed) {
            return self.ask_with(model, prompt, NEW_LIMIT_FIELD).await;
        }
        match self.ask_with(model, prompt, "max_tokens").await {
            Err(error) if error.code == Code::ProviderError && error.message.contains(NEW_LIMIT_FIELD) => {}
            outcome => return outcome,
        }
        let reply = self.ask_with(model, prompt, NEW_LIMIT_FIELD).await?;
        self.wants_new_limit_field.store(true, Ordering::Relaxed);
        Ok(reply)
    }

    async fn ask_with(&self, model: &Model, prompt: &Prompt, limit_field: &str) -> Result<Reply> {
        let limit = model.reply_limit(prompt);
        // In Ollama's small window, thinking would take the whole reply.
        let is_ollama = model.is_ollama && self.protocol == Protocol::Openai;
        let effort = self.tuning.effort.as_deref().or(is_ollama.then_some("none"));
        let official = self.api.origin() == self.protocol.official().0.origin();
        // Other servers may refuse a request that has a schema, and the prompt asks for JSON anyway.
        let schema = prompt.schema().filter(|_| official || model.is_llama_server);
        let wanted = Wanted { model: &model.name, max_tokens: limit, effort, schema };
        // llama-server speaks both protocols, and heeds a schema only in OpenAI's.
        let protocol =
            if schema.is_some() && model.is_llama_server { Protocol::Openai } else { self.protocol };
        let (path, mut body) = match protocol {
            Protocol::Anthropic => ("messages", anthropic::request(prompt, wanted)),
            Protocol::Openai => ("chat/completions", openai::request(prompt, wanted, limit_field)),
        };
        if is_ollama {
            // Left out, both would be 1, whatever the model's own settings say.
            (body["temperature"], body["top_p"]) = (0.6.into(), 0.95.into());
        }
        let fields = body.as_object_mut().expect("a request is an object");
        fields.extend(self.tuning.extra_body.clone());
        fields.retain(|_, value| !value.is_null());
        let body = encode(body);
        let attempt = || async {
            let response = self.post(path, &body).await?;
            if header(response.headers(), "content-type")
                .is_some_and(|it| !it.starts_with("text/event-stream"))
            {
                // LM Studio reports errors under HTTP 200.
                return Err(failure::of_response(response).await);
            }
            Ok(Reply::begin(protocol, response.bytes_stream().boxed(), self.habit.clone()).await?)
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

    /// The JSON at `path`, which is relative to the API's address, or else the status. It fails if nobody answers.
    pub async fn get(&self, path: &str) -> reqwest::Result<Result<Value, StatusCode>> {
        let response = self.client.get(self.url(path)).timeout(Duration::from_secs(5)).send().await?;
        let status = response.status();
        Ok(if status.is_success() { response.json().await.map_err(|_| status) } else { Err(status) })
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
        let mut url = self.api.join(path).expect("our paths are valid");
        url.set_query(self.api.query());
        url
    }
}

fn is_azure(url: &Url) -> bool {
    let is_its_host =
        |host: &str| [".azure.com", ".azure.cn", ".azure.us"].iter().any(|end| host.ends_with(end));
    url.host_str().is_some_and(is_its_host) || url.query_pairs().any(|(name, _)| name == "api-version")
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
    let path = if path.is_empty() && is_azure(given) { "/openai/v1" } else { path };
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
            (Openai, ".openai.azure.com", "/openai/v1/"),
            (Openai, "/api/paas/v4/chat/completions", "/api/paas/v4/"),
        ] {
            let url = format!("http://localhost{given}").parse().unwrap();
            assert_eq!(super::api_url(protocol, &url).path(), expected);
        }
    }
}
