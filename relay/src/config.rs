//! The operator's choices: each is a flag and an environment variable.

use std::net::IpAddr;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use clap::{Parser, ValueEnum, value_parser};
use reqwest::Url;
use serde_json::{Map, Value};
use wengu_protocol::school::Quotas;

/// Serves Wengu, the tutor that remembers.
#[derive(Parser)]
#[command(name = "wengu", version, args_override_self = true, after_help = SECRETS)]
pub struct Config {
    /// What to do instead of serving
    pub(crate) command: Option<Command>,

    /// Address to listen on. Off loopback, users need credentials
    #[arg(long, env = "WENGU_HOST", default_value = "127.0.0.1", value_parser = host)]
    pub(crate) host: IpAddr,
    /// Port to listen on; 0 takes any free one
    #[arg(long, env = "WENGU_PORT", default_value_t = 8787)]
    pub(crate) port: u16,
    /// Where class and sync data are kept [default: ~/.local/share/wengu]
    #[arg(long, env = "WENGU_DATA_DIR", value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// Where downloaded models are kept [default: ~/.cache/wengu]
    #[arg(long, env = "WENGU_CACHE_DIR", value_name = "DIR")]
    cache_dir: Option<PathBuf>,
    /// Serve the app from this folder
    #[arg(long, env = "WENGU_APP_DIR", value_name = "DIR")]
    pub(crate) app_dir: Option<PathBuf>,

    /// Who answers: llama-server on this computer, or a server that speaks either protocol
    #[arg(long, env = "WENGU_PROVIDER", default_value = "local", help_heading = "Model")]
    pub(crate) provider: ProviderKind,
    /// The provider's address [default: the official one]
    #[arg(long, env = "WENGU_BASE_URL", value_name = "URL", value_parser = web_address, help_heading = "Model")]
    pub(crate) base_url: Option<Url>,
    /// The model's name; for the local provider, a .gguf file or OWNER/REPOSITORY/FILE.gguf on the hub
    #[arg(long, env = "WENGU_MODEL", help_heading = "Model")]
    pub(crate) model: Option<String>,
    /// Tokens in a prompt [default: 12000, less for a local or small model]
    #[arg(long, env = "WENGU_BUDGET", value_name = "TOKENS", value_parser = value_parser!(u32).range(1..), help_heading = "Model")]
    pub(crate) budget: Option<u32>,
    /// The model's context window [default: what the provider reports]
    #[arg(long, env = "WENGU_WINDOW", value_name = "TOKENS", value_parser = value_parser!(u32).range(64..), help_heading = "Model")]
    pub(crate) window: Option<u32>,
    /// Tokens in a reply, thinking included [default: 8192, less for a local or small model]
    #[arg(long, env = "WENGU_MAX_OUTPUT_TOKENS", value_name = "TOKENS", value_parser = value_parser!(u32).range(1..), help_heading = "Model")]
    pub(crate) max_output_tokens: Option<u32>,
    /// How hard a reasoning model thinks, in the provider's terms: low, medium, high…
    #[arg(long, env = "WENGU_EFFORT", help_heading = "Model")]
    pub(crate) effort: Option<String>,
    /// A JSON object of fields to add to each request, such as '{"thinking":{"type":"disabled"}}'
    #[arg(long, env = "WENGU_EXTRA_BODY", value_name = "JSON", value_parser = object, help_heading = "Model")]
    pub(crate) extra_body: Option<Map<String, Value>>,
    /// Whether replies begin with thinking that only a closing tag marks [default: what replies show]
    #[arg(long, env = "WENGU_BEGINS_IN_THOUGHT", help_heading = "Model")]
    pub(crate) begins_in_thought: Option<bool>,
    /// Ask the model for hidden notes on the lesson [default: unless it is small]
    #[arg(long, env = "WENGU_NOTES", help_heading = "Model")]
    pub(crate) notes: Option<bool>,
    /// Where a reply has no note, ask the model afterwards what the exchange showed [default: unless it is small]
    #[arg(long, env = "WENGU_READING", help_heading = "Model")]
    pub(crate) reading: Option<bool>,
    /// The hub's repository of the ONNX model for semantic recall, perhaps with its file's path, or "off"
    #[arg(long, env = "WENGU_EMBEDDER", value_name = "NAME", default_value = DEFAULT_EMBEDDER, value_parser = embedder, help_heading = "Model")]
    embedder: String,
    /// Hugging Face, or a mirror of it
    #[arg(long, env = "HF_ENDPOINT", value_name = "URL", default_value = "https://huggingface.co", value_parser = web_address, help_heading = "Model")]
    pub(crate) hub: Url,
    /// The llama-server program
    #[arg(
        long,
        env = "WENGU_LLAMA_SERVER",
        value_name = "PATH",
        default_value = "llama-server",
        help_heading = "Model"
    )]
    pub(crate) llama_server: PathBuf,

    /// Whether the model takes pictures [default: what its server says, or a small test shows]
    #[arg(long, env = "WENGU_SEES", help_heading = "Pictures")]
    pub(crate) sees: Option<bool>,
    /// The projector with which a local --model sees: a .gguf file, or OWNER/REPOSITORY/FILE.gguf on the hub
    #[arg(long, env = "WENGU_MMPROJ", value_name = "GGUF", requires = "model", help_heading = "Pictures")]
    pub(crate) mmproj: Option<String>,
    /// The protocol of a second model, which transcribes pictures [default: the tutor's model does]
    #[arg(long, env = "WENGU_TRANSCRIBER_PROVIDER", value_name = "PROVIDER", help_heading = "Pictures")]
    pub(crate) transcriber_provider: Option<TranscriberKind>,
    /// The second model's address [default: the official one]
    #[arg(long, env = "WENGU_TRANSCRIBER_BASE_URL", value_name = "URL", value_parser = web_address, help_heading = "Pictures")]
    #[arg(requires = "transcriber_provider")]
    pub(crate) transcriber_base_url: Option<Url>,
    /// The second model's name
    #[arg(long, env = "WENGU_TRANSCRIBER_MODEL", value_name = "MODEL", help_heading = "Pictures")]
    #[arg(requires = "transcriber_provider")]
    pub(crate) transcriber_model: Option<String>,

    /// The address that users open. With it, they need credentials
    #[arg(long, env = "WENGU_PUBLIC_URL", value_name = "URL", value_parser = site, help_heading = "School")]
    pub(crate) public_url: Option<Url>,
    /// "sqlite", or a redis:// address that several relays share
    #[arg(
        long,
        env = "WENGU_STORE",
        default_value = "sqlite",
        hide_env_values = true,
        help_heading = "School"
    )]
    pub(crate) store: String,
    /// Take each user's address from the X-Forwarded-For header of the proxy in front. With it, they need credentials
    #[arg(long, env = "WENGU_BEHIND_PROXY", help_heading = "School")]
    pub(crate) behind_proxy: bool,
    /// Replace the access key that the relay made, and print the new one
    #[arg(long, help_heading = "School")]
    pub(crate) new_access_key: bool,
    /// Model calls a minute for each student or teacher
    #[arg(
        long,
        env = "WENGU_RATE_LIMIT",
        value_name = "CALLS",
        default_value_t = 30,
        help_heading = "School"
    )]
    pub(crate) rate_limit: u32,
    /// Tokens a day for each student or teacher
    #[arg(
        long,
        env = "WENGU_DAILY_TOKENS",
        value_name = "TOKENS",
        default_value_t = 1_000_000,
        help_heading = "School"
    )]
    daily_tokens: u32,
    /// Tokens a day for each class as a whole
    #[arg(
        long,
        env = "WENGU_CLASS_DAILY_TOKENS",
        value_name = "TOKENS",
        default_value_t = 100_000_000,
        help_heading = "School"
    )]
    class_daily_tokens: u32,
    /// MiB of sync and backup for each student or teacher
    #[arg(long, env = "WENGU_SEAT_MIB", value_name = "MIB", default_value_t = 512, help_heading = "School")]
    seat_mib: u32,
    /// MiB of sync and backup for each class as a whole
    #[arg(
        long,
        env = "WENGU_CLASS_MIB",
        value_name = "MIB",
        default_value_t = 16_384,
        help_heading = "School"
    )]
    class_mib: u32,
    /// MiB in the whole store, past which sync and backup take no more
    #[arg(
        long,
        env = "WENGU_STORE_MIB",
        value_name = "MIB",
        default_value_t = 65_536,
        help_heading = "School"
    )]
    pub(crate) store_mib: u32,
    /// Seconds for which a browser may stall while it sends or receives
    #[arg(long = "stall-seconds", env = "WENGU_STALL_SECONDS", value_name = "SECONDS", default_value = "30", value_parser = seconds, help_heading = "School")]
    pub(crate) stall: Duration,
    /// Seconds after which a reply is cut off
    #[arg(long = "reply-seconds", env = "WENGU_REPLY_SECONDS", value_name = "SECONDS", default_value = "900", value_parser = seconds, help_heading = "School")]
    pub(crate) longest_reply: Duration,
    /// Days after which an unused class or sync space is erased
    #[arg(long = "keep-days", env = "WENGU_KEEP_DAYS", value_name = "DAYS", default_value = "400", value_parser = days, help_heading = "School")]
    pub(crate) keep: Duration,
}

const SECRETS: &str = "Secrets come from the environment only, where other users cannot list them:
  WENGU_API_KEY              The provider's key
  WENGU_TRANSCRIBER_API_KEY  The second model's key
  WENGU_ACCESS_KEY           The school's key, which also lets teachers in [default: made and printed at the first start]
  WENGU_TEACHER_KEY          A key that lets teachers in, and does not open the school's page";

const DEFAULT_EMBEDDER: &str = "Xenova/all-MiniLM-L6-v2";

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Command {
    /// Make one small call to the model, and say what works and what to change
    Check,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum ProviderKind {
    Local,
    Anthropic,
    Openai,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum TranscriberKind {
    Anthropic,
    Openai,
}

impl Config {
    /// Decided by how the relay was started, never by where a request seems to come from: behind a
    /// local proxy every request comes from loopback.
    pub(crate) fn needs_credential(&self) -> bool {
        self.public_url.is_some() || self.behind_proxy || !self.host.is_loopback()
    }

    /// Those of a class that has none of its own.
    pub(crate) fn quotas(&self) -> Quotas {
        let Self { daily_tokens, class_daily_tokens, seat_mib, class_mib, .. } = *self;
        Quotas { daily_tokens, class_daily_tokens, seat_mib, class_mib }
    }

    pub(crate) fn public_origin(&self) -> Option<String> {
        self.public_url.as_ref().map(|url| url.origin().ascii_serialization())
    }

    pub(crate) fn embedder(&self) -> Option<&str> {
        Some(self.embedder.as_str()).filter(|name| *name != "off")
    }

    pub(crate) fn data_dir(&self) -> anyhow::Result<PathBuf> {
        let default = || user_dir("XDG_DATA_HOME", ".local/share");
        self.data_dir.clone().or_else(default).context("there is no home folder: pass --data-dir")
    }

    pub(crate) fn cache_dir(&self) -> anyhow::Result<PathBuf> {
        let default = || user_dir("XDG_CACHE_HOME", ".cache");
        self.cache_dir.clone().or_else(default).context("there is no home folder: pass --cache-dir")
    }
}

/// An environment variable, without the white space that pasting brings. Empty means unset.
pub(crate) fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

fn user_dir(xdg: &str, under_home: &str) -> Option<PathBuf> {
    let base = variable(xdg).map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(under_home)))?;
    Some(base.join("wengu"))
}

fn host(text: &str) -> Result<IpAddr, &'static str> {
    let text = if text == "localhost" { "127.0.0.1" } else { text };
    text.parse().map_err(|_| "expected an IP address, such as 0.0.0.0; a domain name goes in --public-url")
}

fn web_address(text: &str) -> Result<Url, &'static str> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or("expected an address that begins with http:// or https://")
}

fn site(text: &str) -> Result<Url, &'static str> {
    let url = web_address(text)?;
    if url.path() == "/" { Ok(url) } else { Err("Wengu needs a host name of its own, without a path") }
}

fn embedder(text: &str) -> Result<String, &'static str> {
    let names_a_file = text.split('/').count() > 2 && text.ends_with(".onnx");
    let valid = text == "off" || ((text.split('/').count() == 2 || names_a_file) && is_hub_path(text));
    valid.then(|| text.to_owned()).ok_or("expected OWNER/REPOSITORY, OWNER/REPOSITORY/FILE.onnx or \"off\"")
}

fn object(text: &str) -> Result<Map<String, Value>, String> {
    serde_json::from_str(text).map_err(|error| format!("expected a JSON object: {error}"))
}

fn days(text: &str) -> Result<Duration, &'static str> {
    let days = text.parse().ok().filter(|days: &f64| *days > 0.0 && *days <= 36_500.0);
    days.map(|days| Duration::from_secs_f64(days * 86_400.0)).ok_or("expected a number above 0, up to 36500")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds: &f64| *seconds > 0.0 && *seconds <= 86_400.0);
    seconds.map(Duration::from_secs_f64).ok_or("expected a number above 0, up to 86400")
}

/// Whether `text` can name something on the hub, and stays inside the cache folder as a path.
pub fn is_hub_path(text: &str) -> bool {
    let allowed = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    text.split('/').all(|part| !part.is_empty() && !part.starts_with('.') && part.chars().all(allowed))
}
