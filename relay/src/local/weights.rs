//! Which model runs locally, and getting its files onto the disk.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, bail};

use super::gguf;
use crate::hub::{self, Hub, HubFile};
use crate::provider::{Provider, Status};

/// It tutors in Chinese and English, reads both from a photo, and fits a laptop: 2.5 GB, Apache-licensed,
/// from its makers' own repository.
const DEFAULT: &str = "Qwen/Qwen3-VL-4B-Instruct-GGUF/Qwen3VL-4B-Instruct-Q4_K_M.gguf";
/// For where the hub does not serve the default, best first. Their makers publish no such GGUF, so they are
/// converted here.
const FALLBACKS: [&str; 3] = [
    "HuggingFaceTB/SmolLM2-1.7B-Instruct",
    "HuggingFaceTB/SmolLM2-360M-Instruct",
    "HuggingFaceTB/SmolLM2-135M-Instruct",
];
/// With fewer processor threads than this, the first of those keeps a student waiting.
const THREADS_FOR_LARGEST: usize = 8;

pub enum Source {
    Default,
    Fallback(&'static str),
    Hub(HubFile),
    File(PathBuf),
}

pub struct Weights {
    pub name: String,
    pub gguf: PathBuf,
    /// What lets the model see.
    pub projector: Option<PathBuf>,
    /// The name under which its `tokenizer.json` is served, and where that lies.
    pub tokenizer: Option<(String, PathBuf)>,
}

impl Source {
    pub fn named(name: Option<&str>) -> anyhow::Result<Self> {
        if let Some(fallback) = FALLBACKS.into_iter().find(|fallback| name == Some(fallback)) {
            return Ok(Self::Fallback(fallback));
        }
        Ok(match name {
            None => Self::Default,
            Some(path) if std::path::Path::new(path).is_file() => Self::File(path.into()),
            Some(name) => match on_hub(name) {
                Some(file) => Self::Hub(file),
                None => bail!(
                    "--model {name} is neither a file nor OWNER/REPOSITORY/FILE.gguf on Hugging Face. \
                     For a hosted model, also pass --provider"
                ),
            },
        })
    }

    pub fn name(&self) -> String {
        let path = match self {
            Self::Default => DEFAULT,
            Self::Fallback(repository) => repository,
            Self::Hub(file) => &file.file,
            Self::File(path) => path.file_name().and_then(|name| name.to_str()).unwrap_or("model"),
        };
        path.rsplit('/').next().unwrap_or(path).trim_end_matches(".gguf").to_owned()
    }

    pub async fn obtain(self, hub: &Hub, provider: &Provider) -> anyhow::Result<Weights> {
        let name = self.name();
        let fetcher = Fetcher { hub, provider };
        match self {
            Self::File(gguf) => {
                let beside = Some(gguf.with_file_name("tokenizer.json")).filter(|path| path.exists());
                // Browsers cache the file by this name.
                let served = format!("local/{}/tokenizer.json", crate::secret::Hash::of(&name));
                Ok(Weights { name, gguf, projector: None, tokenizer: beside.map(|path| (served, path)) })
            }
            Self::Hub(file) => fetcher.gguf(name, &file).await,
            Self::Fallback(repository) => fetcher.fallback(repository).await,
            Self::Default => {
                let mut weights =
                    fetcher.gguf(name, &on_hub(DEFAULT).expect("the default is on the hub")).await;
                let is_slow =
                    std::thread::available_parallelism().is_ok_and(|it| it.get() < THREADS_FOR_LARGEST);
                for (index, fallback) in FALLBACKS.into_iter().skip(is_slow.into()).enumerate() {
                    let Err(error) = &weights else { break };
                    let which = if index == 0 { "The usual model" } else { "That" };
                    log!("{which} is not available ({error:#}). Trying {fallback} instead.");
                    weights = fetcher.fallback(fallback).await;
                }
                weights
            }
        }
    }
}

pub fn on_hub(name: &str) -> Option<HubFile> {
    HubFile::named(name).filter(|_| crate::config::is_hub_path(name) && name.ends_with(".gguf"))
}

pub struct Fetcher<'a> {
    pub hub: &'a Hub,
    pub provider: &'a Provider,
}

impl Fetcher<'_> {
    async fn gguf(&self, name: String, file: &HubFile) -> anyhow::Result<Weights> {
        let gguf = self.fetch(file).await?;
        // By custom, NAME-GGUF is made from NAME, which has the tokenizer. Without it the app estimates.
        let tokenizer = HubFile::new(file.repository.trim_end_matches("-GGUF"), "tokenizer.json");
        let tokenizer = self.hub.fetch(&tokenizer).await.ok().map(|path| (tokenizer.name(), path));
        Ok(Weights { name, gguf, projector: None, tokenizer })
    }

    async fn fallback(&self, repository: &'static str) -> anyhow::Result<Weights> {
        let name = Source::Fallback(repository).name();
        self.provider.update(|model| model.name = name.clone());
        let file = |name| HubFile::new(repository, name);
        let tokenizer = self.fetch(&file("tokenizer.json")).await?;
        let gguf = self.hub.path(&file("model-q8_0.gguf"));
        if let Some(_turn) = hub::claim(&gguf).await? {
            let checkpoint = gguf::Checkpoint {
                tokenizer: tokenizer.clone(),
                config: self.fetch(&file("config.json")).await?,
                tokenizer_config: self.fetch(&file("tokenizer_config.json")).await?,
                tensors: self.fetch(&file("model.safetensors")).await?,
            };
            log!("Converting {name} for llama.cpp.");
            let (original, output) = (checkpoint.tensors.clone(), gguf.clone());
            let converted = tokio::task::spawn_blocking(move || checkpoint.convert(&output)).await?;
            // It is no longer needed or, if it was damaged, best downloaded again.
            tokio::fs::remove_file(original).await?;
            converted.with_context(|| format!("cannot convert {name}"))?;
        }
        Ok(Weights {
            name,
            gguf,
            projector: None,
            tokenizer: Some((file("tokenizer.json").name(), tokenizer)),
        })
    }

    /// Downloads a file while keeping the app told how far it is.
    pub async fn fetch(&self, file: &HubFile) -> anyhow::Result<PathBuf> {
        let mut download = std::pin::pin!(self.hub.fetch(file));
        loop {
            let outcome = tokio::time::timeout(Duration::from_millis(200), &mut download).await;
            let status = self.hub.progress(file).map_or(Status::Starting, Status::Downloading);
            self.provider.update(|model| model.status = status);
            if let Ok(path) = outcome {
                return path;
            }
        }
    }
}
