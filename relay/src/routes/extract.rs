//! The parts of a request, refused in the relay's own error shape when they are malformed.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{ConnectInfo, FromRequest, FromRequestParts, Request};
use axum::http::HeaderMap;
use axum::http::request::Parts;
use futures_util::StreamExt;
use serde::de::DeserializeOwned;
use tokio::time::{Instant, timeout_at};

use super::admission::Intake;
use crate::error::{Code, Error, Result};
use crate::limits::{JSON_VALUES, KIB, MIB};
use crate::net::header;
use crate::state::Relay;
use crate::traffic::Lane;

/// An upload that averages fewer bytes a second is given up, after the time that it may stall.
const SLOWEST_UPLOAD: f64 = (16 * KIB) as f64;

/// A JSON body of at most `LIMIT` bytes.
pub struct Body<T, const LIMIT: usize>(pub T);

impl<T: DeserializeOwned, const LIMIT: usize> FromRequest<Arc<Relay>> for Body<T, LIMIT> {
    type Rejection = Error;

    async fn from_request(request: Request, relay: &Arc<Relay>) -> Result<Self> {
        let bytes = read(request, LIMIT, relay.config.stall).await?;
        if bytes.len() > 2 * JSON_VALUES && separators(&bytes) > JSON_VALUES {
            return Err(Error::new(
                Code::TooLarge,
                format!("The request has more than {JSON_VALUES} values."),
            ));
        }
        let invalid = |error| Error::new(Code::BadRequest, format!("The request is not valid: {error}."));
        serde_json::from_slice(&bytes).map(Self).map_err(invalid)
    }
}

pub fn declared_length(headers: &HeaderMap) -> Option<usize> {
    header(headers, "content-length")?.parse().ok()
}

async fn read(request: Request, limit: usize, stall: Duration) -> Result<Vec<u8>> {
    let too_large = || {
        let limit = if limit < MIB { format!("{limit} bytes") } else { format!("{} MiB", limit / MIB) };
        Error::new(Code::TooLarge, format!("The request is larger than {limit}."))
    };
    let declared = declared_length(request.headers());
    let most = declared.unwrap_or(limit);
    if most > limit {
        return Err(too_large());
    }
    if most > Lane::FREE_BODY {
        request.extensions().get::<Intake>().expect("every request was admitted").book(most).await?;
    }
    let mut chunks = request.into_body().into_data_stream();
    let (mut bytes, begun) = (Vec::with_capacity(declared.unwrap_or(0)), Instant::now());
    loop {
        let earned = Duration::from_secs_f64(bytes.len() as f64 / SLOWEST_UPLOAD);
        match timeout_at((begun + earned).min(Instant::now()) + stall, chunks.next()).await {
            Ok(None) => return Ok(bytes),
            Ok(Some(Ok(chunk))) if bytes.len() + chunk.len() > limit => return Err(too_large()),
            Ok(Some(Ok(chunk))) => bytes.extend_from_slice(&chunk),
            Ok(Some(Err(_))) => return Err(Error::new(Code::BadRequest, "The request was cut off.")),
            Err(_) => return Err(Error::new(Code::RequestTimeout, "The request arrived too slowly.")),
        }
    }
}

/// The commas and opening brackets outside strings, of which there is one for each value.
fn separators(json: &[u8]) -> usize {
    let (mut rest, mut count) = (json, 0);
    while let [byte, after @ ..] = rest {
        rest = if *byte == b'"' { after_string(after) } else { after };
        count += usize::from(matches!(byte, b',' | b'[' | b'{'));
    }
    count
}

fn after_string(mut rest: &[u8]) -> &[u8] {
    while let Some(index) = memchr::memchr2(b'"', b'\\', rest) {
        if rest[index] == b'"' {
            return &rest[index + 1..];
        }
        rest = rest.get(index + 2..).unwrap_or_default();
    }
    &[]
}

pub struct Query<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Query<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let query = axum::extract::Query::try_from_uri(&parts.uri);
        query.map(|query| Self(query.0)).map_err(|error| Error::new(Code::BadRequest, error.body_text()))
    }
}

/// The one variable part of a route's path.
pub struct Path(pub String);

impl<S: Send + Sync> FromRequestParts<S> for Path {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        let path = axum::extract::Path::from_request_parts(parts, state).await;
        path.map(|path| Self(path.0)).map_err(|_| crate::error::not_found())
    }
}

/// Where a request comes from, as finely as one party cannot vary it at will.
pub struct ClientAddress(pub IpAddr);

impl FromRequestParts<Arc<Relay>> for ClientAddress {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, relay: &Arc<Relay>) -> Result<Self> {
        let peer =
            parts.extensions.get::<ConnectInfo<SocketAddr>>().expect("the server records each peer").ip();
        // Only the last entry is the proxy's own word; the client may have written the others.
        let forwarded = parts.headers.get_all("x-forwarded-for").iter().next_back();
        let forwarded =
            forwarded.and_then(|list| list.to_str().ok()?.rsplit(',').next()?.trim().parse().ok());
        Ok(Self(match forwarded.filter(|_| relay.config.behind_proxy).unwrap_or(peer).to_canonical() {
            // One subscriber holds a whole /64.
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        }))
    }
}

/// The fuzzer's entry: reads `text` as a prompt, as any JSON, and as a typed code.
///
/// # Panics
/// If JSON has more values than were counted, or a code does not read back as itself.
#[cfg(any(test, fuzzing))]
pub fn fuzz_request(text: &str) {
    use serde_json::Value;

    use crate::class::JoinCode;
    use crate::provider::Prompt;

    fn values_inside(value: &Value) -> usize {
        match value {
            Value::Array(items) => items.iter().map(|item| 1 + values_inside(item)).sum(),
            Value::Object(fields) => fields.values().map(|field| 1 + values_inside(field)).sum(),
            _ => 0,
        }
    }
    let counted = separators(text.as_bytes());
    assert!(serde_json::from_str(text).map_or(0, |value| values_inside(&value)) <= counted);
    if let Ok(prompt) = serde_json::from_str::<Prompt>(text) {
        assert!(prompt.check().is_err() || prompt.estimate() > 0, "no prompt is free");
    }
    let (code, _) = JoinCode::typed(text);
    assert!(JoinCode::typed(&code.to_string()).0.hash() == code.hash());
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_fuzzers_inputs_pass_its_check() {
        for entry in
            std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../fuzz/inputs/request")).unwrap()
        {
            super::fuzz_request(&std::fs::read_to_string(entry.unwrap().path()).unwrap());
        }
    }
}
