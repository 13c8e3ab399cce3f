//! Reaching other servers, and telling this computer from them.

use axum::http::HeaderMap;
use std::net::IpAddr;
use std::time::Duration;

use reqwest::{Client, ClientBuilder, Url};

pub fn choose_cryptography() {
    // This fails only if the program that embeds us has already chosen.
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds in seconds, not minutes")]
    let _ = rustls::crypto::ring::default_provider().install_default();
}

pub fn client_for(url: &Url) -> ClientBuilder {
    let builder = Client::builder()
        .user_agent(concat!("wengu/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(Duration::from_secs(10))
        // A laptop can take minutes to read a long prompt.
        .read_timeout(Duration::from_secs(300));
    // The system's proxy cannot reach this computer's loopback, and should not see the prompts.
    if url.host_str().is_some_and(is_loopback) { builder.no_proxy() } else { builder }
}

pub fn is_loopback(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost")
        || host.trim_matches(['[', ']']).parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

pub fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    // A value that is not text is present, and matches nothing.
    headers.get(name).map(|value| value.to_str().unwrap_or("\u{fffd}"))
}
