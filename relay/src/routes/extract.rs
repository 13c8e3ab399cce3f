//! The parts of a request, refused in the relay's own error shape when they are malformed.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{ConnectInfo, FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use futures_util::StreamExt;
use serde::de::DeserializeOwned;

use crate::error::{Code, Error, Result};
use crate::limits::MIB;
use crate::net::header;
use crate::state::Relay;

/// A JSON body of at most `LIMIT` bytes.
pub struct Body<T, const LIMIT: usize>(pub T);

impl<T: DeserializeOwned, S: Sync, const LIMIT: usize> FromRequest<S> for Body<T, LIMIT> {
    type Rejection = Error;

    async fn from_request(request: Request, _: &S) -> Result<Self> {
        let declared = header(request.headers(), "content-length").and_then(|text| text.parse().ok());
        let mut chunks = request.into_body().into_data_stream();
        let mut bytes = Vec::new();
        while declared.unwrap_or(bytes.len()) <= LIMIT {
            let Some(chunk) = chunks.next().await else {
                let invalid =
                    |error| Error::new(Code::BadRequest, format!("The request is not valid: {error}."));
                return serde_json::from_slice(&bytes).map(Self).map_err(invalid);
            };
            bytes.extend_from_slice(
                &chunk.map_err(|_| Error::new(Code::BadRequest, "The request was cut off."))?,
            );
        }
        // A browser whose upload is cut short reports a network error instead of showing our answer.
        tokio::spawn(tokio::time::timeout(Duration::from_secs(30), chunks.count()));
        let limit = if LIMIT < MIB { format!("{LIMIT} bytes") } else { format!("{} MiB", LIMIT / MIB) };
        Err(Error::new(Code::TooLarge, format!("The request is larger than {limit}.")))
    }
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
