//! With no key it still works: a small model from Hugging Face, run by llama.cpp on this computer.
//!
//! The app is served at once. Meanwhile a task fetches the model, starts `llama-server`, and starts it
//! again if it dies, reporting each step through the [`Provider`].

mod gguf;
mod llama;
mod projector;
mod weights;

use std::sync::Arc;

use anyhow::{Context, bail, ensure};

use self::llama::Llama;
use self::projector::Projector;
use self::weights::{Source, Weights};
use crate::config::{self, Config};
use crate::hub::Hub;
use crate::provider::{Facts, Model, PROVIDERS, Provider, Status, Tokenizer, probe};

const INSTALL: &str = "  brew install llama.cpp                     (macOS, Linux)
  winget install llama.cpp                   (Windows)
  conda install -c conda-forge llama.cpp";

pub async fn start(config: &Arc<Config>, hub: &Arc<Hub>) -> anyhow::Result<Provider> {
    ensure!(config.base_url.is_none(), "--base-url needs --provider openai or --provider anthropic");
    let source = Source::named(config.model.as_deref())?;
    let projector = Projector::chosen(config)?;
    if !llama::is_installed(&config.llama_server).await {
        bail!(
            "there is no model to answer with: no --provider was chosen, and {} was not found.\n\n\
             To run a model on this computer, install llama.cpp and start wengu again:\n{INSTALL}\n\n\
             Or connect one that runs elsewhere:\n{PROVIDERS}",
            config.llama_server.display()
        );
    }
    if config::variable("WENGU_API_KEY").is_some() {
        log!("WENGU_API_KEY is not used: without --provider, the model runs on this computer.");
    }
    let provider = Provider::new(Model::new(config, &Facts::named(&source.name()), Status::Starting));
    let (config, hub, handle) = (config.clone(), hub.clone(), provider.clone());
    tokio::spawn(async move {
        let Err(error) = run(&config, &hub, source, projector, &handle).await;
        log!("The local model cannot run: {error:#}\nYou can connect another instead:\n{PROVIDERS}");
        // Only the outermost cause: the rest may name paths on this computer.
        let message = format!("The local model cannot run: {error}. The relay's terminal says more.");
        handle.update(|model| model.status = Status::Failed { message });
    });
    Ok(provider)
}

async fn run(
    config: &Config,
    hub: &Hub,
    source: Source,
    projector: Projector,
    provider: &Provider,
) -> anyhow::Result<std::convert::Infallible> {
    let weights = source.obtain(hub, provider).await;
    let mut weights = weights.context("its files could not be fetched (HF_ENDPOINT can name a mirror)")?;
    let projector = projector.obtain(&weights, hub, provider).await;
    weights.projector = projector.context("its projector could not be fetched")?;
    let mut announced = false;
    loop {
        let mut llama = Llama::start(config, &weights).await.context("llama-server did not start")?;
        let model = describe(config, &weights, &llama).await;
        if !std::mem::replace(&mut announced, true) {
            model.announce();
            model.announce_sight();
        }
        provider.update(|current| *current = model);
        let status = llama.stopped().await?;
        provider.update(|model| model.status = Status::Starting);
        log!("llama-server stopped ({status}). Starting it again.");
    }
}

async fn describe(config: &Config, weights: &Weights, llama: &Llama) -> Model {
    let facts = probe::ask_about(&llama.upstream, Some(&weights.name)).await;
    let mut model = Model::new(
        config,
        &facts.unwrap_or_else(|| Facts::named(&weights.name)),
        Status::Ready(llama.upstream.clone()),
    );
    if let Some((name, path)) = weights.tokenizer.clone() {
        model.tokenizer =
            llama.measure_template(&model).await.map(|template| Tokenizer { name, path, template });
    }
    model
}
