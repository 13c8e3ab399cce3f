//! The model that answers. The rest of the relay sees one [`Provider`], whichever protocol it speaks and
//! whether it runs here or far away.

mod anthropic;
mod failure;
mod model;
mod openai;
pub mod probe;
mod prompt;
mod reply;
mod upstream;

use std::sync::{Arc, RwLock};
use std::time::Duration;

use anyhow::{Context, bail};

pub use self::model::{Facts, Model, Status, Template, Tokenizer};
pub use self::prompt::{Message, Prompt, Role, estimate};
#[cfg(fuzzing)]
pub use self::reply::fuzz_reply;
pub use self::reply::{Event, Reply, Usage};
pub use self::upstream::{Protocol, Upstream};
use crate::config::{self, Config, ProviderKind};
use crate::error::{Code, Result};
use crate::hub::Hub;
use crate::local;

/// A shared handle on the model as it is now: a local one changes as it downloads, starts and restarts.
#[derive(Clone)]
pub struct Provider(Arc<RwLock<Model>>);

impl Provider {
    pub async fn start(config: &Arc<Config>, hub: &Arc<Hub>) -> anyhow::Result<Self> {
        match config.provider {
            ProviderKind::Local => local::start(config, hub).await,
            ProviderKind::Anthropic => Self::connect(config, Protocol::Anthropic).await,
            ProviderKind::Openai => Self::connect(config, Protocol::Openai).await,
        }
    }

    pub fn new(model: Model) -> Self {
        Self(Arc::new(RwLock::new(model)))
    }

    pub fn model(&self) -> Model {
        self.0.read().expect("nothing panics while holding this lock").clone()
    }

    pub fn update(&self, change: impl FnOnce(&mut Model)) {
        change(&mut self.0.write().expect("nothing panics while holding this lock"));
    }

    /// Returns once the reply has begun.
    pub async fn ask(&self, prompt: &Prompt) -> Result<Reply> {
        let model = self.model();
        let reply = ready(&model)?.ask(&model, prompt).await;
        reply.inspect_err(|error| log!("The model did not answer: {:?}.", error.code))
    }

    /// The provider's own count, if it offers one.
    pub async fn count(&self, prompt: &Prompt) -> Result<Option<u32>> {
        let model = self.model();
        ready(&model)?.count(&model, prompt).await
    }

    async fn connect(config: &Arc<Config>, protocol: Protocol) -> anyhow::Result<Self> {
        let (official_url, usual_variable) = protocol.official();
        let url = config.base_url.clone().unwrap_or_else(|| official_url.clone());
        let official = url.origin() == official_url.origin();
        // A key that merely lies in the environment is never sent anywhere but to its own issuer.
        let key = config::variable("WENGU_API_KEY")
            .or_else(|| config::variable(usual_variable).filter(|_| official));
        if official && key.is_none() {
            bail!("{} needs a key: set WENGU_API_KEY. For another server, pass --base-url", url.authority());
        }
        let upstream = Arc::new(Upstream::new(protocol, &url, key, config.effort.clone())?);
        let named = config.model.as_deref().or(protocol.default_model().filter(|_| official));
        let found = probe::ask_about(&upstream, named).await;
        let reached = found.is_some();
        let mut facts = found.unwrap_or_else(|| Facts::named(named.unwrap_or_default()));
        if facts.name.is_empty() {
            let needed = || format!("name one of the models at {} with --model", upstream.address());
            facts.name = protocol.default_model().with_context(needed)?.to_owned();
        }
        let model = Model::new(config, &facts, Status::Ready(upstream.clone()));
        model.announce();
        let provider = Self::new(model);
        if !reached {
            log!("{} does not answer yet. Questions will fail until it does.", upstream.address());
            tokio::spawn(provider.clone().learn_later(config.clone(), upstream, facts.name));
        }
        Ok(provider)
    }

    /// A server that is started after the relay still gets its real window respected.
    async fn learn_later(self, config: Arc<Config>, upstream: Arc<Upstream>, name: String) {
        loop {
            tokio::time::sleep(Duration::from_secs(5)).await;
            if let Some(facts) = probe::ask_about(&upstream, Some(&name)).await {
                return self.update(|model| *model = Model::new(&config, &facts, Status::Ready(upstream)));
            }
        }
    }
}

fn ready(model: &Model) -> Result<&Upstream> {
    match &model.status {
        Status::Ready(upstream) => Ok(upstream),
        Status::Failed { message } => Err(Code::ModelUnavailable.because(message)),
        Status::Downloading(_) | Status::Starting => {
            let error = Code::ModelLoading.because("The model is not ready yet. Try again in a moment.");
            Err(error.retry_after(Duration::from_secs(2)))
        }
    }
}
