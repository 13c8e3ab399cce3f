//! What the relay says about itself and its model.

use gloo::events::EventListener;

use super::{Error, Info, Request, Status};
use crate::prelude::*;

/// A server that takes longer to describe itself is as good as away.
const PATIENCE_MS: u32 = 8000;

static INFO: Global<Option<Info>> = global();
static UNREACHABLE: Global<bool> = global();

/// The latest description, once one has arrived. Tracked.
pub fn info() -> Option<Info> {
    INFO.get()
}

pub(crate) fn is_unreachable() -> bool {
    UNREACHABLE.get()
}

pub(crate) async fn refresh_info() -> Result<Info, Error> {
    let call = browser::AbortGuard::new();
    let asking =
        async { Request::new("GET", "/api/info").signal(&call.signal()).send().await?.json::<Info>().await };
    let info =
        browser::within(PATIENCE_MS, async { Some(asking.await) }).await.unwrap_or(Err(Error::unreachable()));
    if UNREACHABLE.get_untracked() != info.is_err() {
        UNREACHABLE.set(info.is_err());
    }
    if let Ok(info) = &info
        && INFO.with_untracked(|known| known.as_ref() != Some(info))
    {
        INFO.set(Some(info.clone()));
    }
    info
}

/// For when there is reason to think that the connection has changed.
pub(crate) fn recheck() {
    spawn_local(async { _ = refresh_info().await });
}

/// Asks often while the relay is away or its model is not ready. Otherwise it asks now and then, since the
/// connection may go, or the relay come back with another model.
pub(crate) async fn watch_info() {
    for event in ["online", "offline"] {
        EventListener::new(&window(), event, |_| recheck()).forget();
    }
    for tick in 0_u32.. {
        let is_ready = INFO.with_untracked(|info| info.as_ref().is_some_and(|it| it.status == Status::Ready));
        let is_due = !is_ready || UNREACHABLE.get_untracked() || (tick % 30 == 0 && !document().hidden());
        let is_away = is_due && refresh_info().await.is_err();
        browser::sleep(if is_away { 3000 } else { 1000 }).await;
    }
}
