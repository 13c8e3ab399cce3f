//! Every route, in one table.

mod admission;
mod app;
mod assignments;
mod chat;
mod class;
mod documents;
mod extract;
mod guard;
mod health;
mod info;
mod join;
mod messages;
mod roster;
mod school;
mod spending;
mod sync;

use std::sync::Arc;

use axum::Router;
use axum::middleware::from_fn_with_state;
use axum::routing::{any, delete, get, post, put};

#[cfg(fuzzing)]
pub use self::extract::fuzz_request;
use self::sync::pictures;
use crate::error::not_found;
use crate::state::Relay;

pub fn router(relay: Arc<Relay>) -> Router {
    Router::new()
        .route("/v1/messages", post(chat::messages))
        .route("/v1/messages/count_tokens", post(chat::count_tokens))
        .route("/api/transcribe", post(chat::transcribe))
        .route("/api/info", get(info::info))
        .route("/api/me", get(info::me))
        .route("/api/sync", get(sync::pull).post(sync::push).delete(sync::erase))
        .route("/api/sync/recovery", get(sync::recovery::show))
        .route("/api/sync/pictures", get(pictures::list))
        .route("/api/sync/pictures/{name}", get(pictures::show).put(pictures::put).delete(pictures::remove))
        .route("/api/classes", post(class::create))
        .route("/api/join", post(join::join))
        .route("/api/join/preview", post(join::preview))
        .route("/api/class", get(class::show).put(class::update).delete(class::erase))
        .route("/api/class/code", post(class::change_code))
        .route(
            "/api/class/documents/{id}",
            get(documents::show).put(documents::put).delete(documents::remove),
        )
        .route("/api/class/share", get(roster::held).put(roster::share).delete(roster::unshare))
        .route("/api/class/me", delete(roster::leave))
        .route("/api/class/students/{id}", delete(roster::remove))
        .route("/api/class/students/{id}/pass", post(join::make_pass))
        .route("/api/class/joining", put(join::open_or_close))
        .route("/api/class/messages/{id}", put(messages::send).delete(messages::take_back))
        .route(
            "/api/class/assignments/{id}",
            get(assignments::show).put(assignments::put).delete(assignments::remove),
        )
        .route("/api/class/assignments/{id}/work", put(assignments::report))
        .route("/api/class/groups", put(roster::put_groups))
        .route("/api/class/roster", get(roster::changes))
        .route("/api/class/spending", get(spending::show))
        .route("/api/school", get(school::show))
        .route("/api/school/prices", put(school::set_prices))
        .route("/api/school/classes/{id}", delete(school::erase_class))
        .route("/api/school/classes/{id}/quotas", put(school::set_quotas))
        .route("/api/school/classes/{id}/synced", delete(school::erase_synced))
        .route("/api/school/classes/{id}/teacher", post(school::replace_teacher))
        // The routes below read no body, and hold no large answer of their own in memory.
        .route_layer(from_fn_with_state(relay.clone(), admission::admit))
        .route("/healthz", get(health::health))
        .route("/models/{*name}", get(info::model_file))
        .route("/api/{*unknown}", any(async || not_found()))
        .route("/v1/{*unknown}", any(async || not_found()))
        .route("/", get(app::index))
        .route("/{*path}", get(app::file))
        .layer(from_fn_with_state(relay.clone(), guard::guard))
        .with_state(relay)
}
