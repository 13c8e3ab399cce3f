//! Files from Hugging Face, downloaded once into the user's cache folder.
//!
//! A file gets its real name only when it is whole and [what it should be](verify). A broken download resumes,
//! and processes that want the same file take turns.

mod verify;

use std::collections::HashMap;
use std::fs::TryLockError;
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use reqwest::header::{self, HeaderMap};
use reqwest::{Client, Response, StatusCode, Url, redirect};
use tokio::fs;
use tokio::io::AsyncWriteExt;
use wengu_protocol::info::Progress;

use self::verify::Version;
use crate::config::Config;
use crate::net::{self, client_for};

/// The pauses after attempts that brought nothing. Once they are used up, the download fails.
const PAUSES: [Duration; 4] =
    [Duration::from_millis(250), Duration::from_secs(1), Duration::from_secs(3), Duration::from_secs(10)];
/// A hub that has never answered gets only this many of them: it is more likely blocked than busy.
const PAUSES_BEFORE_ANY_BYTE: usize = 1;
const MOST_REDIRECTS: usize = 10;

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

    /// From `OWNER/REPOSITORY/FILE`.
    pub fn named(name: &str) -> Option<Self> {
        let (second_slash, _) = name.match_indices('/').nth(1)?;
        Some(Self::new(&name[..second_slash], &name[second_slash + 1..]))
    }

    /// Another file of the same repository.
    pub fn beside(&self, file: &str) -> Self {
        Self::new(&self.repository, file)
    }

    pub fn name(&self) -> String {
        format!("{}/{}", self.repository, self.file)
    }
}

impl Hub {
    pub fn new(config: &Config) -> anyhow::Result<Self> {
        Ok(Self {
            client: client_for(&config.hub)
                .redirect(redirect::Policy::none())
                .read_timeout(Duration::from_secs(60))
                .build()?,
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
        // A cache may hold a web page from before downloads were checked.
        if verify::is_of_its_kind(&path, &file.file).await.is_ok_and(|is_right| !is_right) {
            fs::remove_file(&path).await.with_context(|| format!("cannot replace {}", path.display()))?;
        }
        if let Some(_turn) = claim(&path).await? {
            let outcome = self.download(file, &path).await;
            self.downloads().remove(&file.name());
            outcome.with_context(|| format!("cannot download {}", file.name()))?;
        }
        Ok(path)
    }

    async fn download(&self, file: &HubFile, path: &Path) -> anyhow::Result<()> {
        let (partial, label) = (path.with_added_extension("part"), path.with_added_extension("version"));
        let (mut furthest, mut failures) = (length(&partial).await, 0);
        let version = loop {
            let error = match self.attempt(file, &partial, &label).await {
                Ok(version) => break version,
                Err(error) if error.is::<reqwest::Error>() => error,
                Err(error) => return Err(error),
            };
            let done = length(&partial).await;
            if done > furthest {
                (furthest, failures) = (done, 0);
            }
            let pauses = if furthest == 0 { &PAUSES[..PAUSES_BEFORE_ANY_BYTE] } else { &PAUSES };
            tokio::time::sleep(*pauses.get(failures).ok_or(error)?).await;
            failures += 1;
        };
        let verdict = verify::whole(&partial, &file.file, version).await;
        match verdict {
            Ok(()) => fs::rename(&partial, path).await?,
            Err(_) => fs::remove_file(&partial).await?,
        }
        fs::remove_file(&label).await?;
        verdict
    }

    /// Goes on from what `partial` holds, if `label` says that it is of the version that the hub has now.
    /// Only a failure of the network or a busy hub is a [`reqwest::Error`].
    async fn attempt(&self, file: &HubFile, partial: &Path, label: &Path) -> anyhow::Result<Version> {
        let begun: Option<Version> =
            fs::read(label).await.ok().and_then(|json| serde_json::from_slice(&json).ok());
        // One byte is asked for again, so that the range is valid even if nothing is missing.
        let mut done = if begun.is_some() { length(partial).await.saturating_sub(1) } else { 0 };
        let mut range = HeaderMap::new();
        if let (1.., Some(Version { etag, .. })) = (done, &begun) {
            range.insert(header::RANGE, format!("bytes={done}-").try_into()?);
            range.extend(
                etag.as_deref().and_then(|etag| etag.try_into().ok()).map(|etag| (header::IF_RANGE, etag)),
            );
        }
        let (mut response, mut version) = self.get(file, range).await?;
        if response.status() != StatusCode::PARTIAL_CONTENT {
            done = 0;
        } else if begun.as_ref() != Some(&version) {
            (response, version) = self.get(file, HeaderMap::new()).await?;
            done = 0;
        }
        let mut output = fs::File::options().create(true).append(true).open(partial).await?;
        // Windows does not let a file be shortened through a handle that only appends.
        fs::File::options().write(true).open(partial).await?.set_len(done).await?;
        fs::write(label, serde_json::to_vec(&version)?).await?;

        let total = response.content_length().map(|rest| done + rest);
        let mut meter = Meter { name: file.name(), shown: None };
        while let Some(chunk) = response.chunk().await? {
            output.write_all(&chunk).await?;
            output.flush().await?;
            done += chunk.len() as u64;
            self.downloads().insert(file.name(), Progress { done, total });
            meter.show(Progress { done, total });
        }
        output.sync_all().await?;
        Ok(version)
    }

    /// Follows redirects by hand, because it is the hub's redirect that gives the file's hash.
    async fn get(&self, file: &HubFile, headers: HeaderMap) -> anyhow::Result<(Response, Version)> {
        let endpoint = self.endpoint.as_str().trim_end_matches('/');
        let mut url: Url = format!("{endpoint}/{}/resolve/main/{}", file.repository, file.file).parse()?;
        let mut version = Version::default();
        for _ in 0..MOST_REDIRECTS {
            let mut response = self.client.get(url.clone()).headers(headers.clone()).send().await?;
            version.read_link(response.headers());
            let status = response.status();
            if let Some(next) =
                net::header(response.headers(), "location").filter(|_| status.is_redirection())
            {
                url = url.join(next)?;
                continue;
            }
            if status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS {
                response = response.error_for_status()?;
            }
            ensure!(status.is_success(), "the hub answered {status}");
            let is_page =
                net::header(response.headers(), "content-type").is_some_and(|it| it.starts_with("text/html"));
            ensure!(!is_page, "a web page came instead: a filter or a login page may be in the way");
            version.read_file(&response);
            return Ok((response, version));
        }
        bail!("the hub redirects without end")
    }

    fn downloads(&self) -> std::sync::MutexGuard<'_, HashMap<String, Progress>> {
        self.downloads.lock().expect("nothing panics while holding this lock")
    }
}

async fn length(path: &Path) -> u64 {
    fs::metadata(path).await.map_or(0, |metadata| metadata.len())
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
