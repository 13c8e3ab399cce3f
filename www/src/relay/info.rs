//! What the relay says about itself and its model.

use serde_json::Value;

use super::{Error, Request};
use crate::prelude::*;

#[derive(Clone, PartialEq)]
pub struct Info {
    pub model: String,
    /// The tokens that a prompt may take.
    pub budget: usize,
    pub status: Status,
    pub raw: Value,
}

#[derive(Clone, PartialEq)]
pub enum Status {
    Ready,
    Downloading { done: u64, total: Option<u64> },
    Starting,
    Failed(String),
}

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
    let info =
        async { Request::new("GET", "/api/info").send().await?.json::<Value>().await.map(Info::from) }.await;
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

/// Asks often while the relay is away or its model is not ready. Otherwise it asks now and then, since the
/// connection may go, or the relay come back with another model.
pub(crate) async fn watch_info() {
    for tick in 0_u32.. {
        let is_ready = INFO.with_untracked(|info| info.as_ref().is_some_and(|it| it.status == Status::Ready));
        let is_due = !is_ready || UNREACHABLE.get_untracked() || (tick % 30 == 0 && !document().hidden());
        let is_away = is_due && refresh_info().await.is_err();
        browser::sleep(if is_away { 3000 } else { 1000 }).await;
    }
}

impl From<Value> for Info {
    fn from(raw: Value) -> Info {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let status = &raw["status"];
        let status = match status["state"].as_str() {
            Some("downloading") => Status::Downloading {
                done: status["done"].as_u64().unwrap_or(0),
                total: status["total"].as_u64(),
            },
            Some("starting") => Status::Starting,
            Some("failed") => Status::Failed(text(&status["message"])),
            _ => Status::Ready,
        };
        Info { model: text(&raw["model"]), budget: raw["budget"].as_u64().unwrap_or(0) as usize, status, raw }
    }
}
