//! One memory across devices. The relay keeps one ciphertext for each record and never sees the key.
//!
//! A device holds a token, `EPOCH.SEQ`, naming the state it last pulled. Any write moves the sequence
//! number on. A new epoch means that the relay's copy was lost, and that devices must put theirs back.

pub mod pictures;
pub mod recovery;

use std::fmt;
use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::admission::turn_to_read;
use super::extract::{Body, Query};
use crate::access::Caller;
use crate::error::{Code, Error, Result};
use crate::net::header;
use crate::quota::storage::{self, Part};
use crate::quota::{self, Rate};
use crate::state::Relay;
use crate::store::{Batch, Capacity, Head, Write, Written};
use crate::{clock, limits, secret};

/// A refusal stops gathering the records in conflict at this size. The next one brings more.
const CONFLICTS_BYTES: usize = 4 * limits::MIB;
const CAPACITY: Capacity = Capacity { entries: limits::SPACE_RECORDS, bytes: limits::SPACE_BYTES };

#[derive(Serialize, Deserialize)]
struct Record {
    id: String,
    seq: u64,
    data: String,
}

#[derive(Serialize)]
pub struct Pull {
    token: String,
    reset: bool,
    more: bool,
    records: Vec<Record>,
}

#[derive(Deserialize)]
pub struct Since {
    after: Option<String>,
    #[serde(default)]
    wait: bool,
}

#[derive(Deserialize)]
pub struct Push {
    after: String,
    records: Vec<Record>,
}

/// `GET /api/sync`
pub async fn pull(
    State(relay): State<Arc<Relay>>,
    caller: Caller,
    headers: HeaderMap,
    Query(since): Query<Since>,
) -> Result<Response> {
    let space = Space::named_in(&headers, &relay, &caller)?;
    let mut watch = relay.store.watch(&space.shelf);
    loop {
        let turn = turn_to_read(&relay, &headers).await?;
        let pull = space.pull(since.after.as_deref()).await?;
        if !since.wait || Some(&pull.token) != since.after.as_ref() {
            return Ok(crate::json::answer(&pull));
        }
        drop(turn);
        if !watch.changed().await {
            return Ok(crate::json::answer(&pull));
        }
    }
}

/// `POST /api/sync`
pub async fn push(
    State(relay): State<Arc<Relay>>,
    caller: Caller,
    headers: HeaderMap,
    Body(push): Body<Push, { limits::PUSH_BYTES }>,
) -> Result<Response> {
    let space = Space::named_in(&headers, &relay, &caller)?;
    check(&push.records)?;
    let head = relay.store.head(&space.shelf).await?;
    let Some(known) = parse(&push.after).filter(|known| head.is_some_and(|head| head.follows(known))) else {
        return space.refuse(&push.after, &[]).await;
    };
    let expected: Vec<_> = push.records.iter().map(|record| (record.id.clone(), record.seq)).collect();
    let writes =
        push.records.into_iter().map(|record| Write::put(record.id, record.data).expecting(record.seq));
    let batch = Batch { epoch: Some(known.epoch.clone()), capacity: CAPACITY, ..Batch::of(writes) };
    let count = batch.writes.len() as u64;
    match space.write(Part::Records, batch).await? {
        Written::After(before) => {
            relay.store.touch(&space.pictures).await?;
            // A device that was behind keeps its token, so that it still pulls what it missed.
            let token = if known.seq == before { Head { seq: before + count, ..known } } else { known };
            let seqs: Vec<_> = (before + 1..=before + count).collect();
            Ok(Json(json!({ "token": token.to_string(), "seqs": seqs })).into_response())
        }
        Written::Conflict | Written::NoShelf => space.refuse(&push.after, &expected).await,
        Written::Full => Err(Error::new(
            Code::SpaceFull,
            format!("The synced memory has reached its limit of {CAPACITY}."),
        )),
    }
}

/// `DELETE /api/sync`
pub async fn erase(
    State(relay): State<Arc<Relay>>,
    caller: Caller,
    headers: HeaderMap,
) -> Result<StatusCode> {
    let space = Space::named_in(&headers, &relay, &caller)?;
    storage::erase(&relay, &caller, &space.name).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// The refusal for a chat request whose prompt was built without another device's latest records.
pub async fn refuse_if_stale(
    relay: &Relay,
    caller: &Caller,
    headers: &HeaderMap,
) -> Result<Option<Response>> {
    let Some(token) = header(headers, "x-state-token") else { return Ok(None) };
    let space = Space::named_in(headers, relay, caller)?;
    match relay.store.head(&space.shelf).await? {
        Some(head) if head.to_string() == token => Ok(None),
        _ => space.refuse(token, &[]).await.map(Some),
    }
}

/// The records and pictures of one set of paired devices.
struct Space<'a> {
    relay: &'a Relay,
    caller: &'a Caller,
    headers: &'a HeaderMap,
    name: storage::Space,
    shelf: String,
    /// The shelf of its pictures, whose expiry is put off whenever that of the records is.
    pictures: String,
}

impl<'a> Space<'a> {
    fn named_in(headers: &'a HeaderMap, relay: &'a Relay, caller: &'a Caller) -> Result<Self> {
        let key = header(headers, "x-sync-key").filter(|key| key.len() >= 32 && secret::is_id(key));
        let invalid =
            || Error::new(Code::BadRequest, "X-Sync-Key must be 32 to 128 letters, digits, - or _.");
        let name = storage::Space::with_key(key.ok_or_else(invalid)?);
        Ok(Self {
            relay,
            caller,
            headers,
            shelf: name.shelf(Part::Records),
            pictures: name.shelf(Part::Pictures),
            name,
        })
    }

    async fn write(&self, part: Part, batch: Batch) -> Result<Written> {
        storage::write(self.relay, self.caller, &self.name, part, batch).await
    }

    async fn exists(&self) -> Result<bool> {
        Ok(self.relay.store.head(&self.shelf).await?.is_some())
    }

    async fn pull(&self, token: Option<&str>) -> Result<Pull> {
        let (store, mut known) = (&self.relay.store, token.and_then(parse));
        // Each further round follows a repair: of the space, its epoch, or the place to read from.
        loop {
            let after = known.as_ref().map_or(0, |known| known.seq);
            // The page comes last, so that it does not wait in memory for the others.
            let ((), (), page) = tokio::try_join!(
                store.touch(&self.shelf),
                store.touch(&self.pictures),
                store.since(&self.shelf, after)
            )?;
            let Some(page) = page else {
                let rate = Rate(limits::NEW_SPACES_A_DAY, clock::DAY);
                quota::throttle(store, self.caller, "spaces", rate, Code::TooManySpaces).await?;
                // Those of an expired space may have outlasted it by a little.
                store.remove(&self.pictures).await?;
                store.create(&self.shelf).await?;
                continue;
            };
            if let Some(lost) = known.take_if(|known| !page.head.follows(known)) {
                if lost.epoch == page.head.epoch {
                    // The device has seen a future that the store has not: it was restored from a
                    // backup. The other devices must hear of that too.
                    store.renew_epoch(&self.shelf).await?;
                }
                continue;
            }
            let token_now = Head { seq: page.cursor(), epoch: page.head.epoch }.to_string();
            let records = page.entries.into_iter().map(|e| Record { id: e.key, seq: e.seq, data: e.value });
            let reset = token.is_some() && known.is_none();
            return Ok(Pull { token: token_now, reset, more: page.more, records: records.collect() });
        }
    }

    /// A 409 that carries what the device lacks, which saves it a round trip. That includes the records that
    /// were not at the sequence numbers `expected`, since a device does not keep those between visits.
    async fn refuse(&self, token: &str, expected: &[(String, u64)]) -> Result<Response> {
        let _turn = turn_to_read(self.relay, self.headers).await?;
        let mut state = self.pull(Some(token)).await?;
        let mut bytes: usize = state.records.iter().map(|record| record.data.len()).sum();
        for (id, expected) in expected {
            if state.reset || bytes > CONFLICTS_BYTES {
                break;
            }
            if state.records.iter().all(|record| record.id != *id)
                && let Some((seq, data)) = self.relay.store.get(&self.shelf, id).await?
                && seq != *expected
            {
                bytes += data.len();
                state.records.push(Record { id: id.clone(), seq, data });
            }
        }
        let error =
            Error::new(Code::StaleState, "Another device has changed this memory. Merge and try again.");
        let mut body = error.body();
        body["state"] = json!(state);
        drop(state);
        Ok(error.respond_with(body))
    }
}

impl Head {
    fn follows(&self, earlier: &Head) -> bool {
        self.epoch == earlier.epoch && self.seq >= earlier.seq
    }
}

impl fmt::Display for Head {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}.{}", self.epoch, self.seq)
    }
}

fn parse(token: &str) -> Option<Head> {
    let (epoch, seq) = token.split_once('.')?;
    Some(Head { epoch: epoch.to_owned(), seq: seq.parse().ok()? })
}

fn check(records: &[Record]) -> Result<()> {
    if records.len() > limits::PUSH_RECORDS {
        return Err(Error::new(
            Code::TooLarge,
            format!("Send at most {} records at a time.", limits::PUSH_RECORDS),
        ));
    }
    let mut seen = std::collections::HashSet::new();
    for Record { id, data, .. } in records {
        if !secret::is_id(id) {
            return Err(Error::new(
                Code::BadRequest,
                "A record's id must be 1 to 128 letters, digits, - or _.",
            ));
        }
        if data.is_empty() || !seen.insert(id) {
            return Err(Error::new(Code::BadRequest, format!("Record {id} has no data, or is given twice.")));
        }
        if data.len() > limits::RECORD_BYTES {
            let limit = limits::RECORD_BYTES / limits::MIB;
            return Err(Error::new(Code::TooLarge, format!("Record {id} is larger than {limit} MiB.")));
        }
    }
    Ok(())
}
