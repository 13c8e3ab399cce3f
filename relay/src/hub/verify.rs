//! Whether a download is the file that was asked for. A school's filter or a bad mirror may send anything.

use std::io::{self, BufRead, BufReader};
use std::path::Path;

use anyhow::ensure;
use reqwest::header::HeaderMap;
use reqwest::{Response, StatusCode};
use ring::digest::{Context, SHA256};
use serde::{Deserialize, Serialize};
use tokio::io::AsyncReadExt;

use crate::net::header;
use crate::secret::hex;

/// All that the hub said about a file, by which a broken download knows whether it may go on.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Version {
    pub etag: Option<String>,
    sha256: Option<String>,
    bytes: Option<u64>,
}

impl Version {
    /// For a large file the hub's redirect gives the hash and size. The server behind it may give neither.
    pub fn read_link(&mut self, headers: &HeaderMap) {
        let tag = header(headers, "x-linked-etag").map(|tag| tag.trim_matches('"'));
        // A small file's tag is Git's, which is shorter.
        self.sha256 = self.sha256.take().or(tag.filter(|tag| tag.len() == 64).map(str::to_lowercase));
        self.bytes = self.bytes.or(header(headers, "x-linked-size").and_then(|size| size.parse().ok()));
    }

    pub fn read_file(&mut self, response: &Response) {
        self.etag = header(response.headers(), "etag").map(str::to_owned);
        let whole = match response.status() {
            StatusCode::PARTIAL_CONTENT => header(response.headers(), "content-range")
                .and_then(|range| range.rsplit('/').next()?.parse().ok()),
            _ => response.content_length(),
        };
        self.bytes = self.bytes.or(whole);
    }
}

pub async fn whole(path: &Path, name: &str, version: Version) -> anyhow::Result<()> {
    ensure!(
        is_of_its_kind(path, name).await?,
        "what came is not that kind of file: a filter may be in the way"
    );
    let bytes = tokio::fs::metadata(path).await?.len();
    ensure!(
        version.bytes.is_none_or(|expected| expected == bytes),
        "what came is not of the size that the hub gave"
    );
    if let Some(expected) = version.sha256 {
        let file = std::fs::File::open(path)?;
        let found = tokio::task::spawn_blocking(|| sha256(file)).await??;
        ensure!(found == expected, "what came does not have the hash that the hub gave");
    }
    Ok(())
}

/// Goes by how the file begins.
pub async fn is_of_its_kind(path: &Path, name: &str) -> io::Result<bool> {
    let mut start = Vec::new();
    tokio::fs::File::open(path).await?.take(256).read_to_end(&mut start).await?;
    let first_mark = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&start).trim_ascii_start().first();
    Ok(match name.rsplit('.').next() {
        Some("gguf") => start.starts_with(b"GGUF"),
        Some("safetensors") => start.get(8) == Some(&b'{'),
        Some("json") => first_mark == Some(&b'{'),
        // ONNX has no mark of its own, but is neither a page nor an error in JSON.
        _ => !matches!(first_mark, None | Some(b'<' | b'{')),
    })
}

fn sha256(file: std::fs::File) -> io::Result<String> {
    let (mut reader, mut hash) = (BufReader::with_capacity(1 << 20, file), Context::new(&SHA256));
    while let block @ [_, ..] = reader.fill_buf()? {
        hash.update(block);
        let length = block.len();
        reader.consume(length);
    }
    Ok(hex(hash.finish().as_ref()))
}
