//! What every route can reach.

use std::sync::Arc;

use crate::config::Config;
use crate::hub::Hub;
use crate::provider::Provider;
use crate::secret::Hash;
use crate::store::Store;
use crate::traffic::Traffic;

pub struct Relay {
    pub config: Arc<Config>,
    pub store: Store,
    pub provider: Provider,
    pub second_model: Option<Provider>,
    pub hub: Arc<Hub>,
    pub access_key: Option<Hash>,
    pub teacher_key: Option<Hash>,
    pub traffic: Traffic,
}

impl Relay {
    /// The model that is asked to transcribe pictures.
    pub fn transcriber(&self) -> &Provider {
        self.second_model.as_ref().unwrap_or(&self.provider)
    }
}
