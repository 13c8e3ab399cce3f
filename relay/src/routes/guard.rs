//! Keeps other sites' pages out, and confines our own.
//!
//! Any page can send requests to a relay on loopback. Its `Origin` gives it away; if it has pointed its
//! own name at 127.0.0.1 to look like the same origin, its `Host` does.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use crate::config::Config;
use crate::error::{Code, Error};
use crate::net;
use crate::state::Relay;

/// Style attributes are allowed because KaTeX lays formulas out with them.
const POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; \
    style-src-attr 'unsafe-inline'; img-src 'self' data: blob:; font-src 'self' data:; object-src 'none'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub async fn guard(State(relay): State<Arc<Relay>>, request: Request, next: Next) -> Response {
    let mut response = match objection(&relay.config, &request) {
        Some(reason) => Error::new(Code::ForeignOrigin, reason).into_response(),
        None => next.run(request).await,
    };
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response
}

fn objection(config: &Config, request: &Request) -> Option<&'static str> {
    let header = |name| net::header(request.headers(), name);
    let host = header("host").unwrap_or_default();
    // Load balancers ask for the health check by IP address.
    if !is_our_host(config, host) && request.uri().path() != "/healthz" {
        return Some(
            "This relay does not answer to that host name. Its operator can set one with --public-url.",
        );
    }
    let is_ours = |origin: &str| {
        origin.strip_prefix("http://").is_some_and(|rest| rest.eq_ignore_ascii_case(host))
            || config.public_origin().is_some_and(|public| public == origin)
    };
    // An <img> or a <script> sends no Origin. Following a link from elsewhere is fine.
    let embedded = matches!(header("sec-fetch-site"), Some("cross-site" | "same-site"))
        && header("sec-fetch-mode") != Some("navigate");
    let foreign = embedded || header("origin").is_some_and(|origin| !is_ours(origin));
    foreign.then_some("Pages of other sites may not use this relay. Behind a proxy, set --public-url.")
}

fn is_our_host(config: &Config, host: &str) -> bool {
    let Ok(authority) = host.parse::<Authority>() else { return false };
    let name = authority.host();
    let loopback = net::is_loopback(name);
    match config.public_url.as_ref().and_then(|url| url.host_str()) {
        Some(public) => loopback || name.eq_ignore_ascii_case(public),
        // On a network the relay cannot know all its names, and credentials guard it instead.
        None => loopback || config.needs_credential(),
    }
}
