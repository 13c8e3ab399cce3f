//! The app's files: inside the binary in a release build, otherwise in a folder.
//!
//! Nothing is compressed while a student waits. If `name.br` or `name.gz` lies beside a file, as the
//! build script arranges, that is sent instead.

use std::path::Path as FilePath;
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};

use super::extract::Path;
use crate::config::Config;
use crate::error::{Code, Error, Result, not_found};
use crate::state::Relay;

/// Path, version and content, sorted by path. Empty in a debug build.
static EMBEDDED: &[(&str, u64, &[u8])] = include!(concat!(env!("OUT_DIR"), "/app.rs"));

/// `GET /`
pub async fn index(State(relay): State<Arc<Relay>>, headers: HeaderMap) -> Result<Response> {
    let unbuilt =
        || Error::new(Code::NotFound, "The app has not been built. Run ./dev app, or pass --app-dir.");
    serve(&relay.config, "index.html", &headers).await.ok_or_else(unbuilt)
}

/// `GET /{*path}`
pub async fn file(relay: State<Arc<Relay>>, Path(path): Path, headers: HeaderMap) -> Result<Response> {
    if path.starts_with('/')
        || path.contains(['\\', ':'])
        || path.split('/').any(|part| part.starts_with('.'))
    {
        return Err(not_found());
    }
    serve(&relay.config, &path, &headers).await.ok_or_else(not_found)
}

async fn serve(config: &Config, path: &str, request: &HeaderMap) -> Option<Response> {
    let accepted = crate::net::header(request, "accept-encoding").unwrap_or_default();
    for (encoding, suffix) in [(Some("br"), ".br"), (Some("gzip"), ".gz"), (None, "")] {
        if encoding.is_some_and(|encoding| !accepts(accepted, encoding)) {
            continue;
        }
        let Some((etag, content)) = read(config, &format!("{path}{suffix}")).await else { continue };
        let unchanged =
            crate::net::header(request, "if-none-match").is_some_and(|known| known.contains(&etag));
        let headers = [
            (header::CONTENT_TYPE, content_type(path)),
            (header::CACHE_CONTROL, "no-cache".to_owned()),
            (header::VARY, "accept-encoding".to_owned()),
            (header::ETAG, etag),
        ];
        if unchanged {
            return Some((StatusCode::NOT_MODIFIED, headers).into_response());
        }
        let encoding = encoding.map(|name| [(header::CONTENT_ENCODING, HeaderValue::from_static(name))]);
        return Some((headers, encoding, content).into_response());
    }
    None
}

/// A file's ETag and content.
async fn read(config: &Config, path: &str) -> Option<(String, Bytes)> {
    let folder = match &config.app_dir {
        Some(folder) => folder,
        None if EMBEDDED.is_empty() => FilePath::new(env!("WENGU_BUILT_APP")),
        None => {
            let (_, version, content) = EMBEDDED[EMBEDDED.binary_search_by_key(&path, |file| file.0).ok()?];
            return Some((format!("\"{version:x}\""), Bytes::from_static(content)));
        }
    };
    let mut file = folder.join(path);
    if path.starts_with("modules/") && !file.exists() {
        // The on-demand modules are built beside the app.
        file = folder.parent()?.join(path);
    }
    let changed = tokio::fs::metadata(&file).await.ok()?.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
    let content = tokio::fs::read(&file).await.ok()?;
    Some((format!("\"{:x}-{:x}\"", changed.as_nanos(), content.len()), content.into()))
}

fn accepts(header: &str, encoding: &str) -> bool {
    header.split(',').any(|choice| {
        let (name, weight) = choice.split_once(';').unwrap_or((choice, ""));
        name.trim() == encoding && weight.trim().strip_prefix("q=").is_none_or(|q| q.parse() != Ok(0.0))
    })
}

fn content_type(path: &str) -> String {
    let mime = mime_guess::from_path(path).first_or_octet_stream();
    match (mime.type_().as_str(), mime.subtype().as_str()) {
        (_, "javascript") => "text/javascript; charset=utf-8".to_owned(),
        ("text", _) => format!("{mime}; charset=utf-8"),
        _ => mime.to_string(),
    }
}
