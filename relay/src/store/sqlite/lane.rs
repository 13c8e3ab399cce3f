//! A connection that does one job at a time.

use std::sync::Arc;

use rusqlite::{Connection, Result};
use tokio::sync::Mutex;

#[derive(Clone)]
pub struct Lane(Arc<Mutex<Connection>>);

impl Lane {
    pub fn new(connection: Connection) -> Self {
        Self(Arc::new(Mutex::new(connection)))
    }

    /// For a job of a few rows that syncs nothing, which takes less time than waking another thread would.
    pub async fn quickly<T>(&self, job: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
        job(&mut *self.0.lock().await)
    }

    /// Runs a job off the async threads.
    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let mut connection = self.0.clone().lock_owned().await;
        // The job fails to run only when the relay is stopping.
        tokio::task::spawn_blocking(move || job(&mut connection))
            .await
            .unwrap_or(Err(rusqlite::Error::UnwindingPanic))
    }
}
