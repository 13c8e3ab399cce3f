//! The second file of a model that sees, which llama.cpp calls its mmproj.

use std::path::{Path, PathBuf};

use anyhow::Context;

use super::weights::{Fetcher, Source, Weights, on_hub};
use crate::config::Config;
use crate::hub::{Hub, HubFile};
use crate::provider::Provider;

/// That of the default model: 0.5 GB.
const DEFAULT: &str = "Qwen/Qwen3-VL-4B-Instruct-GGUF/mmproj-Qwen3VL-4B-Instruct-Q8_0.gguf";

pub enum Projector {
    Unwanted,
    /// The default model's, if that is the one that runs.
    Default,
    Hub(HubFile),
    File(PathBuf),
}

impl Projector {
    pub fn chosen(config: &Config) -> anyhow::Result<Self> {
        Ok(match config.mmproj.as_deref() {
            _ if config.sees == Some(false) => Self::Unwanted,
            None => Self::Default,
            Some(path) if Path::new(path).is_file() => Self::File(path.into()),
            Some(name) => Self::Hub(on_hub(name).with_context(|| {
                format!("--mmproj {name} is neither a file nor OWNER/REPOSITORY/FILE.gguf on Hugging Face")
            })?),
        })
    }

    pub async fn obtain(
        self,
        weights: &Weights,
        hub: &Hub,
        provider: &Provider,
    ) -> anyhow::Result<Option<PathBuf>> {
        let fetcher = Fetcher { hub, provider };
        Ok(match self {
            Self::Default if weights.name == Source::Default.name() => {
                let path = fetcher.fetch(&on_hub(DEFAULT).expect("the default is on the hub")).await;
                path.inspect_err(|error| log!("The model runs without pictures this time ({error:#}).")).ok()
            }
            Self::Default | Self::Unwanted => None,
            Self::Hub(file) => Some(fetcher.fetch(&file).await?),
            Self::File(path) => Some(path),
        })
    }
}
