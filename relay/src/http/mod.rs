//! Every route, in one table, and what they all share.

mod app;
mod extract;
mod guard;

use std::sync::Arc;

use axum::Router;
use axum::http::HeaderMap;
use axum::middleware::from_fn_with_state;
use axum::routing::{any, delete, get, post, put};

pub use self::extract::{Body, ClientAddress, Path, Query};
use crate::classes::{self, documents, roster};
use crate::error::{Code, Error};
use crate::{Relay, access, chat, info, sync};

pub fn router(relay: Arc<Relay>) -> Router {
    Router::new()
        .route("/healthz", get("ok"))
        .route("/v1/messages", post(chat::messages))
        .route("/v1/messages/count_tokens", post(chat::count_tokens))
        .route("/api/info", get(info::info))
        .route("/api/me", get(access::me))
        .route("/api/sync", get(sync::pull).post(sync::push).delete(sync::erase))
        .route("/api/classes", post(classes::create))
        .route("/api/join", post(roster::join))
        .route("/api/class", get(classes::show).put(classes::update).delete(classes::erase))
        .route("/api/class/code", post(classes::change_code))
        .route(
            "/api/class/documents/{id}",
            get(documents::show).put(documents::put).delete(documents::remove),
        )
        .route("/api/class/share", put(roster::share).delete(roster::unshare))
        .route("/api/class/me", delete(roster::leave))
        .route("/api/class/students/{id}", delete(roster::remove))
        .route("/api/class/groups", put(roster::put_groups))
        .route("/api/class/roster", get(roster::changes))
        .route("/models/{*name}", get(info::model_file))
        .route("/api/{*unknown}", any(async || not_found()))
        .route("/v1/{*unknown}", any(async || not_found()))
        .route("/", get(app::index))
        .route("/{*path}", get(app::file))
        .layer(from_fn_with_state(relay.clone(), guard::guard))
        .with_state(relay)
}

pub fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    // A value that is not text is present, and matches nothing.
    headers.get(name).map(|value| value.to_str().unwrap_or("\u{fffd}"))
}

pub fn not_found() -> Error {
    Code::NotFound.because("There is nothing at this address.")
}
