//! The model that answers. The rest of the relay sees one [`Provider`], whichever protocol it speaks and
//! whether it runs here or far away.

mod anthropic;
pub mod connect;
mod content;
mod failure;
mod model;
mod openai;
mod picture;
pub mod probe;
mod prompt;
mod reply;
pub mod sight;
mod thinking;
mod upstream;

use std::sync::{Arc, RwLock};
use std::time::Duration;

pub use self::content::Content;
pub use self::model::{Facts, Model, PROVIDERS, Status, Tokenizer};
pub use self::picture::Picture;
pub use self::prompt::{Message, Prompt, Role, estimate};
#[cfg(fuzzing)]
pub use self::reply::fuzz_reply;
pub use self::reply::{Ending, Event, Reply, Usage};
#[cfg(fuzzing)]
pub use self::thinking::fuzz_thinking;
pub use self::upstream::{Protocol, Tuning, Upstream};
use crate::error::{Code, Error, Result};

/// A shared handle on the model as it is now: a local one changes as it downloads, starts and restarts.
#[derive(Clone)]
pub struct Provider(Arc<RwLock<Model>>);

impl Provider {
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
        ready(&model, prompt)?.ask(&model, prompt).await
    }

    /// The provider's own count, if it offers one.
    pub async fn count(&self, prompt: &Prompt) -> Result<Option<u32>> {
        let model = self.model();
        ready(&model, prompt)?.count(&model, prompt).await
    }
}

/// The way to the model, if it can take this prompt now.
fn ready<'a>(model: &'a Model, prompt: &Prompt) -> Result<&'a Upstream> {
    match &model.status {
        Status::Ready(_) if prompt.has_picture() && !model.sees => {
            let message = "This relay's model cannot see pictures. Its operator can choose one that does, or \
                add one to transcribe them with --transcriber-provider.";
            Err(Error::new(Code::ModelCannotSee, message))
        }
        Status::Ready(upstream) => Ok(upstream),
        Status::Failed { message } => Err(Error::new(Code::ModelUnavailable, message)),
        Status::Downloading(_) | Status::Starting => {
            let error = Error::new(Code::ModelLoading, "The model is not ready yet. Try again in a moment.");
            Err(error.retry_after(Duration::from_secs(2)))
        }
    }
}
