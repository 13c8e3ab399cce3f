//! Waiting, and giving up.

use std::pin::pin;

use futures::channel::oneshot;
use futures::future::{Either, select};
use gloo::events::EventListener;
use web_sys::{AbortController, AbortSignal};

pub async fn sleep(ms: u32) {
    gloo::timers::future::TimeoutFuture::new(ms).await;
}

/// The outcome of `work`, if it has one in time.
pub async fn within<T>(ms: u32, work: impl Future<Output = Option<T>>) -> Option<T> {
    before(sleep(ms), work).await?
}

/// The outcome of `work`, unless `signal` is aborted first.
pub async fn unless_aborted<T>(signal: &AbortSignal, work: impl Future<Output = T>) -> Option<T> {
    let (abort, aborted) = oneshot::channel();
    let _listener = EventListener::once(signal, "abort", |_| _ = abort.send(()));
    if signal.aborted() { None } else { before(aborted, work).await }
}

async fn before<T>(end: impl Future, work: impl Future<Output = T>) -> Option<T> {
    match select(pin!(work), pin!(end)).await {
        Either::Left((outcome, _)) => Some(outcome),
        Either::Right(_) => None,
    }
}

/// Aborts whatever has its signal, when it is dropped.
pub struct AbortGuard(AbortController);

impl AbortGuard {
    pub fn new() -> Self {
        Self(AbortController::new().expect("every browser that runs wasm can abort a fetch"))
    }

    pub fn signal(&self) -> AbortSignal {
        self.0.signal()
    }
}

impl Drop for AbortGuard {
    fn drop(&mut self) {
        self.0.abort();
    }
}
