//! What a load balancer or a monitor asks.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;

use crate::quota::storage;
use crate::state::Relay;

/// `GET /healthz`. A relay that only takes no more sync is still worth sending students to.
pub async fn health(State(relay): State<Arc<Relay>>) -> (StatusCode, &'static str) {
    match storage::state(&relay).await {
        Err(_) => (StatusCode::SERVICE_UNAVAILABLE, "the store does not answer"),
        Ok(storage) if storage.free == Some(0) => {
            (StatusCode::SERVICE_UNAVAILABLE, "the store has no room left")
        }
        Ok(storage) if storage.full => (StatusCode::OK, "the store is full: sync and backup are paused"),
        Ok(_) => (StatusCode::OK, "ok"),
    }
}
