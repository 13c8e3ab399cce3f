//! A learner's backup is a space with one record: the sealed list of their courses. A new browser has no
//! credential until it has read that, so knowing the space's key is all that reading it takes.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::HeaderMap;
use serde_json::{Value, json};

use super::Space;
use crate::access::Caller;
use crate::error::{Code, Error, Result};
use crate::state::Relay;

const RECORD: &str = "backup";
/// A hundred courses take half of this. Nobody is to publish a large file by this route.
const MOST_BYTES: i64 = 64 << 10;

/// `GET /api/sync/recovery`
pub async fn show(State(relay): State<Arc<Relay>>, headers: HeaderMap) -> Result<Json<Value>> {
    let space = Space::named_in(&headers, &relay, &Caller::Guest)?;
    // Its size comes first, so that a large record is not even read for someone with no credential.
    let is_small = relay.store.size(&space.shelf).await?.bytes <= MOST_BYTES;
    let stored = if is_small { relay.store.get(&space.shelf, RECORD).await? } else { None };
    let (_, data) = stored.ok_or_else(|| Error::new(Code::NotFound, "No backup has this key."))?;
    Ok(Json(json!({ "data": data })))
}
