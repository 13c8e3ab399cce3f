//! Connecting to a model that runs elsewhere: the tutor's, or a second one that transcribes pictures.

use std::sync::Arc;
use std::time::Duration;

use anyhow::bail;
use reqwest::Url;
use tokio::sync::oneshot;

use super::{Facts, Model, Protocol, Provider, Status, Tuning, Upstream, probe, sight};
use crate::config::{self, Config, TranscriberKind};

/// How long the start waits for the test of a model's sight. After that the test goes on behind it.
const PATIENCE: Duration = Duration::from_secs(3);

/// A model's server as the operator named it, and the names of the settings that did so.
struct Server<'a> {
    protocol: Protocol,
    url: Option<&'a Url>,
    model: Option<&'a str>,
    tuning: Tuning,
    key_variable: &'static str,
    flag_prefix: &'static str,
}

pub struct Connection {
    pub upstream: Arc<Upstream>,
    pub facts: Facts,
    pub reached: bool,
}

/// Finds out what the tutor's server says of itself, without calling the model.
pub async fn reach(config: &Config, protocol: Protocol) -> anyhow::Result<Connection> {
    let server = Server {
        protocol,
        url: config.base_url.as_ref(),
        model: config.model.as_deref(),
        tuning: Tuning {
            effort: config.effort.clone(),
            extra_body: config.extra_body.clone().unwrap_or_default(),
            begins_in_thought: config.begins_in_thought,
        },
        key_variable: "WENGU_API_KEY",
        flag_prefix: "--",
    };
    server.connect().await
}

pub async fn tutor(config: &Arc<Config>, protocol: Protocol) -> anyhow::Result<Provider> {
    let Connection { upstream, mut facts, reached } = reach(config, protocol).await?;
    let model = Model::new(config, &facts, Status::Ready(upstream.clone()));
    model.announce();
    let provider = Provider::new(model);
    let (config, handle) = (config.clone(), provider.clone());
    let (tested, sight_is_known) = oneshot::channel();
    tokio::spawn(async move {
        let describe = |facts: &Facts| Model::new(&config, facts, Status::Ready(upstream.clone()));
        if !reached {
            facts = ask_again(&upstream, &facts.name).await;
            upstream.habit().learn(facts.may_begin_in_thought);
            handle.update(|model| *model = describe(&facts));
        }
        if config.sees.or(facts.sees).is_none() {
            let sees = sight::test(&upstream, &handle.model()).await;
            handle.update(|model| model.sees = sees);
        }
        handle.model().announce_sight();
        let _ = tested.send(());
        // The first question loads the model, and only then does its server tell the real window.
        while facts.is_unloaded && config.window.is_none() {
            facts = ask_again(&upstream, &facts.name).await;
            handle.update(|model| *model = Model { sees: model.sees, ..describe(&facts) });
        }
    });
    if reached {
        let _ = tokio::time::timeout(PATIENCE, sight_is_known).await;
    }
    Ok(provider)
}

/// The second model, if the operator named one.
pub async fn transcriber(config: &Config) -> anyhow::Result<Option<Provider>> {
    let server = Server {
        protocol: match config.transcriber_provider {
            None => return Ok(None),
            Some(TranscriberKind::Anthropic) => Protocol::Anthropic,
            Some(TranscriberKind::Openai) => Protocol::Openai,
        },
        url: config.transcriber_base_url.as_ref(),
        model: config.transcriber_model.as_deref(),
        tuning: Tuning::default(),
        key_variable: "WENGU_TRANSCRIBER_API_KEY",
        flag_prefix: "--transcriber-",
    };
    let Connection { upstream, facts, .. } = server.connect().await?;
    if facts.sees == Some(false) {
        bail!("{} cannot see, its server says: name another with --transcriber-model", facts.name);
    }
    log!("Pictures are transcribed by {}.", facts.name);
    Ok(Some(Provider::new(Model::transcriber(config, &facts, Status::Ready(upstream)))))
}

impl Server<'_> {
    async fn connect(self) -> anyhow::Result<Connection> {
        let Self { protocol, key_variable, flag_prefix, .. } = self;
        let (official_url, usual_variable) = protocol.official();
        let url = self.url.unwrap_or(&official_url);
        let official = url.origin() == official_url.origin();
        // A key that merely lies in the environment is never sent anywhere but to its own issuer.
        let key =
            config::variable(key_variable).or_else(|| config::variable(usual_variable).filter(|_| official));
        if official && key.is_none() {
            let host = url.authority();
            bail!("{host} needs a key: set {key_variable}. For another server, pass {flag_prefix}base-url");
        }
        let upstream = Arc::new(Upstream::new(protocol, url, key, self.tuning)?);
        let named = self.model.or(protocol.default_model().filter(|_| official));
        let found = probe::ask_about(&upstream, named).await;
        let reached = found.is_some();
        let mut facts = found.unwrap_or_else(|| Facts::named(named.unwrap_or_default()));
        upstream.habit().learn(facts.may_begin_in_thought);
        let address = upstream.address();
        if facts.name.is_empty() {
            facts.name = match protocol.default_model() {
                Some(name) => name.to_owned(),
                None if !reached => {
                    bail!("{address} does not answer: start it, or check {flag_prefix}base-url")
                }
                None if facts.refused_key => bail!("{address} refused the key: check {key_variable}"),
                None if facts.offered.is_empty() => {
                    bail!("name a model of {address} with {flag_prefix}model")
                }
                None => {
                    bail!("name one of the models at {address} with {flag_prefix}model: {}", facts.choices())
                }
            };
        }
        if facts.refused_key {
            log!(
                "{address} refused the key when asked for its models. Check {key_variable}, or run `wengu check`."
            );
        }
        if !reached {
            log!("{address} does not answer yet. Questions will fail until it does.");
        }
        Ok(Connection { upstream, facts, reached })
    }
}

/// Waits a little, and then for as long as the server does not answer.
async fn ask_again(upstream: &Upstream, name: &str) -> Facts {
    loop {
        tokio::time::sleep(Duration::from_secs(5)).await;
        if let Some(facts) = probe::ask_about(upstream, Some(name)).await {
            return facts;
        }
    }
}
