//! A space's encrypted pictures. They lie on a shelf of their own, so that a pull of records never carries
//! one and storing one makes no token stale.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Space;
use crate::access::Caller;
use crate::error::{Code, Error, Result};
use crate::limits::{MIB, SPACE_PICTURES, SPACE_PICTURES_BYTES, SYNCED_PICTURE_BYTES};
use crate::quota::storage::{self, Part};
use crate::routes::admission::turn_to_read;
use crate::routes::extract::{Body, Path};
use crate::secret;
use crate::state::Relay;
use crate::store::{Batch, Capacity, Write, Written};

const CAPACITY: Capacity = Capacity { entries: SPACE_PICTURES, bytes: SPACE_PICTURES_BYTES };
/// The largest picture, and the JSON around it.
const BODY_BYTES: usize = SYNCED_PICTURE_BYTES + 1024;

#[derive(Serialize, Deserialize)]
pub struct Sealed {
    data: String,
}

/// `GET /api/sync/pictures`
pub async fn list(
    State(relay): State<Arc<Relay>>,
    caller: Caller,
    headers: HeaderMap,
) -> Result<Json<Value>> {
    let space = Space::named_in(&headers, &relay, &caller)?;
    let mut names = if space.exists().await? { relay.store.keys(&space.pictures).await? } else { Vec::new() };
    names.sort_unstable();
    Ok(Json(json!({ "names": names })))
}

/// `GET /api/sync/pictures/{name}`
pub async fn show(
    State(relay): State<Arc<Relay>>,
    caller: Caller,
    headers: HeaderMap,
    Path(name): Path,
) -> Result<Json<Sealed>> {
    let space = Space::named_in(&headers, &relay, &caller)?;
    check(&name)?;
    let _turn = turn_to_read(&relay, &headers).await?;
    let stored = if space.exists().await? { relay.store.get(&space.pictures, &name).await? } else { None };
    let (_, data) = stored.ok_or_else(|| Error::new(Code::NotFound, "The space has no such picture."))?;
    Ok(Json(Sealed { data }))
}

/// `PUT /api/sync/pictures/{name}`
pub async fn put(
    State(relay): State<Arc<Relay>>,
    caller: Caller,
    headers: HeaderMap,
    Path(name): Path,
    Body(Sealed { data }): Body<Sealed, BODY_BYTES>,
) -> Result<StatusCode> {
    let (store, space) = (&relay.store, Space::named_in(&headers, &relay, &caller)?);
    check(&name)?;
    if data.is_empty() {
        return Err(Error::new(Code::BadRequest, "The picture has no data."));
    }
    if data.len() > SYNCED_PICTURE_BYTES {
        let message = format!("The picture is larger than {} MiB.", SYNCED_PICTURE_BYTES / MIB);
        return Err(Error::new(Code::PictureTooLarge, message));
    }
    if !space.exists().await? {
        return Err(no_space());
    }
    tokio::try_join!(store.touch(&space.shelf), store.create(&space.pictures))?;
    let written = space.write(Part::Pictures, Batch::of([Write::put(name, data)]).within(CAPACITY)).await?;
    // Another device may have erased the space meanwhile, and nothing of it is to stay.
    if !space.exists().await? {
        storage::erase(&relay, &caller, &space.name).await?;
        return Err(no_space());
    }
    match written {
        Written::After(_) => Ok(StatusCode::NO_CONTENT),
        Written::Conflict | Written::NoShelf => Err(no_space()),
        Written::Full => {
            let limit = format!("{SPACE_PICTURES} pictures or {} MiB", SPACE_PICTURES_BYTES / MIB);
            Err(Error::new(Code::SpaceFull, format!("The synced memory has reached its limit of {limit}.")))
        }
    }
}

/// `DELETE /api/sync/pictures/{name}`
pub async fn remove(
    State(relay): State<Arc<Relay>>,
    caller: Caller,
    headers: HeaderMap,
    Path(name): Path,
) -> Result<StatusCode> {
    let space = Space::named_in(&headers, &relay, &caller)?;
    check(&name)?;
    // A write puts off the pictures' expiry, and the space's has to keep step.
    if space.exists().await? {
        relay.store.touch(&space.shelf).await?;
        space.write(Part::Pictures, Batch::of([Write::delete(name)])).await?;
    }
    Ok(StatusCode::NO_CONTENT)
}

fn check(name: &str) -> Result<()> {
    let invalid =
        || Error::new(Code::BadRequest, "A picture's name must be 1 to 128 letters, digits, - or _.");
    secret::is_id(name).then_some(()).ok_or_else(invalid)
}

fn no_space() -> Error {
    Error::new(Code::NotFound, "There is no such sync space. Pull its records first, which makes it.")
}
