//! Files from Hugging Face, downloaded once into the user's cache folder.
//!
//! A file gets its real name only when it is whole. A broken download resumes, and processes that want
//! the same file take turns.

use std::collections::HashMap;
use std::fs::TryLockError;
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, ensure};
use reqwest::{Client, StatusCode, Url, header};
use tokio::fs;
use tokio::io::AsyncWriteExt;
use wengu_protocol::info::Progress;

use crate::config::Config;
use crate::net::client_for;

pub struct Hub {
    client: Client,
    endpoint: Url,
    folder: PathBuf,
    downloads: Mutex<HashMap<String, Progress>>,
}

#[derive(Clone)]
pub struct HubFile {
    pub repository: String,
    pub file: String,
}

impl HubFile {
    pub fn new(repository: &str, file: &str) -> Self {
        Self { repository: repository.to_owned(), file: file.to_owned() }
    }

    pub fn name(&self) -> String {
        format!("{}/{}", self.repository, self.file)
    }
}

impl Hub {
    pub fn new(config: &Config) -> anyhow::Result<Self> {
        Ok(Self {
            client: client_for(&config.hub).build()?,
            endpoint: config.hub.clone(),
            folder: config.cache_dir()?.join("models"),
            downloads: Mutex::default(),
        })
    }

    /// Where the file is, or will be.
    pub fn path(&self, file: &HubFile) -> PathBuf {
        self.folder.join(file.name())
    }

    /// How far the file has come, while it is being downloaded.
    pub fn progress(&self, file: &HubFile) -> Option<Progress> {
        self.downloads().get(&file.name()).copied()
    }

    pub async fn fetch(&self, file: &HubFile) -> anyhow::Result<PathBuf> {
        let path = self.path(file);
        if let Some(_turn) = claim(&path).await? {
            let outcome = self.download(file, &path).await;
            self.downloads().remove(&file.name());
            outcome.with_context(|| format!("cannot download {}", file.name()))?;
        }
        Ok(path)
    }

    async fn download(&self, file: &HubFile, path: &Path) -> anyhow::Result<()> {
        let (partial, version) = (path.with_added_extension("part"), path.with_added_extension("etag"));
        let endpoint = self.endpoint.as_str().trim_end_matches('/');
        let url = format!("{endpoint}/{}/resolve/main/{}", file.repository, file.file);
        let mut request = self.client.get(url);
        let mut done = fs::metadata(&partial).await.map_or(0, |metadata| metadata.len());
        if let (1.., Ok(etag)) = (done, fs::read_to_string(&version).await) {
            // One byte is asked for again, so that the range is valid even if nothing is missing.
            done -= 1;
            request = request.header(header::RANGE, format!("bytes={done}-")).header(header::IF_RANGE, etag);
        }
        let mut response = request.send().await?;
        ensure!(response.status().is_success(), "the hub answered {}", response.status());
        if response.status() != StatusCode::PARTIAL_CONTENT {
            done = 0;
        }
        let mut output = fs::File::options().create(true).append(true).open(&partial).await?;
        output.set_len(done).await?;
        fs::write(&version, response.headers().get(header::ETAG).map_or(&b"\"\""[..], |tag| tag.as_bytes()))
            .await?;

        let total = response.content_length().map(|rest| done + rest);
        let mut meter = Meter { name: file.name(), shown: None };
        while let Some(chunk) = response.chunk().await? {
            output.write_all(&chunk).await?;
            done += chunk.len() as u64;
            self.downloads().insert(file.name(), Progress { done, total });
            meter.show(Progress { done, total });
        }
        output.flush().await?;
        output.sync_all().await?;
        fs::rename(&partial, path).await?;
        Ok(fs::remove_file(&version).await?)
    }

    fn downloads(&self) -> std::sync::MutexGuard<'_, HashMap<String, Progress>> {
        self.downloads.lock().expect("nothing panics while holding this lock")
    }
}

/// The right to make the file at `path`, held until dropped; or `None` once the file exists.
pub async fn claim(path: &Path) -> anyhow::Result<Option<std::fs::File>> {
    if path.exists() {
        return Ok(None);
    }
    let folder = path.parent().expect("a cached file is in a folder");
    let lock = std::fs::create_dir_all(folder)
        .and_then(|()| std::fs::File::create(path.with_added_extension("lock")))
        .with_context(|| format!("cannot write to {} (choose another with --cache-dir)", folder.display()))?;
    // Polling holds no thread, however many students wait for the same file.
    loop {
        match lock.try_lock() {
            Ok(()) => return Ok((!path.exists()).then_some(lock)),
            Err(TryLockError::WouldBlock) => tokio::time::sleep(Duration::from_millis(100)).await,
            Err(error) => return Err(error).context(format!("cannot lock a file in {}", folder.display())),
        }
    }
}

/// Progress for the operator: one line that counts up on a terminal, a line for each tenth in a log.
struct Meter {
    name: String,
    shown: Option<u64>,
}

impl Meter {
    fn show(&mut self, Progress { done, total }: Progress) {
        let Some(total) = total.filter(|total| *total >= 10_000_000) else { return };
        let terminal = std::io::stderr().is_terminal();
        let step = if terminal { 1 } else { 10 };
        let percent = done * 100 / total / step * step;
        if self.shown.replace(percent) != Some(percent) {
            let end = if terminal && percent < 100 { '\r' } else { '\n' };
            let megabytes = total / 1_000_000;
            let _ = write!(std::io::stderr(), "Downloading {}: {percent}% of {megabytes} MB{end}", self.name);
        }
    }
}
