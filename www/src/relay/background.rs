//! The two ways of keeping in step with the relay: listening for its changes, and sending ours after it.

use std::rc::Rc;

use futures::channel::mpsc::unbounded;
use futures::future::LocalBoxFuture;
use futures::{FutureExt, StreamExt};
use gloo::events::EventListener;
use web_sys::AbortSignal;

use super::Error;
use crate::browser::AbortGuard;
use crate::prelude::*;

/// Changes this close together are sent as one.
const GATHER_MS: u32 = 400;

pub type Task = LocalBoxFuture<'static, Result<(), Error>>;

static IS_HIDDEN: Global<bool> = Global::new(|| {
    EventListener::new(&document(), "visibilitychange", |_| IS_HIDDEN.set(document().hidden())).forget();
    ArcRwSignal::new(document().hidden())
});

/// Repeats a long poll while `subject` names something, and starts afresh when that changes.
///
/// It rests while the tab is hidden: on plain http all tabs share six connections, and the chat needs one.
pub fn listen(
    subject: Box<dyn Fn() -> Option<String> + Send + Sync>,
    round: Rc<dyn Fn(AbortSignal) -> Task>,
) {
    let subject = Memo::new(move |_| subject().filter(|_| !IS_HIDDEN.get()));
    Effect::new(move |_: Option<Option<AbortGuard>>| {
        let abort = subject.get().map(|_| AbortGuard::new())?;
        let (signal, round) = (abort.signal(), round.clone());
        spawn_local(async move {
            while !signal.aborted() {
                if let Err(error) = round(signal.clone()).await {
                    back_off(&error).await;
                }
            }
        });
        Some(abort)
    });
}

/// Returns a function that has `send` run soon, one run at a time, and again until it has worked.
pub fn sender(send: Box<dyn Fn() -> Task>) -> Rc<dyn Fn()> {
    let (wake, mut woken) = unbounded();
    spawn_local(async move {
        while woken.next().await.is_some() {
            browser::sleep(GATHER_MS).await;
            while let Some(Some(())) = woken.next().now_or_never() {}
            while let Err(error) = send().await {
                back_off(&error).await;
            }
        }
    });
    Rc::new(move || _ = wake.unbounded_send(()))
}

/// A lost connection soon comes back. A full store or a spent allowance does not.
async fn back_off(error: &Error) {
    browser::sleep(if matches!(error.status, 413 | 429) { 60_000 } else { 3000 }).await;
}
