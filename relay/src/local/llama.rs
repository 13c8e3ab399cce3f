//! A `llama-server` process on loopback, which does not outlive the relay.

use std::collections::VecDeque;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::sync::Arc;
use std::time::Duration;

use anyhow::bail;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, ChildStderr, Command};
use wengu_protocol::info::Template;

use super::weights::Weights;
use crate::config::Config;
use crate::provider::{Content, Message, Prompt, Role};
use crate::provider::{Model, Protocol, Tuning, Upstream};
use crate::secret;

/// Room for two conversations at the default budget, or for one and a summary in the background.
const WINDOW: u32 = 8192;
/// About a megapixel. Qwen would otherwise give one photo half the window, and a laptop minutes of work.
const QWEN_PICTURE_TOKENS: &str = "1024";

pub struct Llama {
    process: Child,
    pub upstream: Arc<Upstream>,
}

pub async fn is_installed(program: &Path) -> bool {
    let version = Command::new(program).arg("--version").stdout(Stdio::null()).stderr(Stdio::null()).status();
    version.await.is_ok()
}

impl Llama {
    /// Returns once the model is loaded.
    pub async fn start(config: &Config, weights: &Weights) -> anyhow::Result<Self> {
        let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port();
        // llama-server answers any web page that finds its port, unless it has a key.
        let key = secret::fresh_secret();
        let mut command = Command::new(&config.llama_server);
        command.arg("--model").arg(&weights.gguf).args(["--alias", &weights.name]);
        command.args(["--host", "127.0.0.1", "--port", &port.to_string()]).env("LLAMA_API_KEY", &key);
        command.args(["--ctx-size", &config.window.unwrap_or(WINDOW).to_string(), "--cache-ram", "1024"]);
        if let Some(projector) = &weights.projector {
            command.arg("--mmproj").arg(projector);
            if weights.name.to_lowercase().contains("qwen") {
                command.args(["--image-max-tokens", QWEN_PICTURE_TOKENS]);
            }
        }
        // Thinking would keep a student waiting for minutes on a laptop; small models repeat themselves.
        command.args([
            "--reasoning",
            "off",
            "--temp",
            "0.6",
            "--repeat-penalty",
            "1.1",
            "--no-webui",
            "--no-slots",
        ]);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).kill_on_drop(true);
        tie_to_this_process(&mut command);
        let mut process = command.spawn()?;
        let last_words = tokio::spawn(last_lines(process.stderr.take().expect("it was piped")));

        let url = format!("http://127.0.0.1:{port}").parse()?;
        let upstream = Arc::new(Upstream::new(Protocol::Anthropic, &url, Some(key), Tuning::default())?);
        while !matches!(upstream.get("../health").await, Ok(Ok(_))) {
            if let Ok(status) = tokio::time::timeout(Duration::from_millis(100), process.wait()).await {
                bail!("it ended with {}, saying:\n{}", status?, last_words.await?);
            }
        }
        Ok(Self { process, upstream })
    }

    pub async fn stopped(&mut self) -> std::io::Result<ExitStatus> {
        self.process.wait().await
    }

    /// Finds what the chat template adds, by having prompts of one-token messages counted.
    pub async fn measure_template(&self, model: &Model) -> Option<Template> {
        use Role::{Assistant, User};
        let added = async |roles: &[Role]| {
            let messages = roles.iter().map(|&role| Message { role, content: Content::text("a") }).collect();
            let tokens = self.upstream.count(model, &Prompt::new("a", messages)).await.ok()??;
            tokens.checked_sub(roles.len() as u32 + 1)
        };
        let question = added(&[User]).await?;
        let exchange = added(&[User, Assistant, User]).await?.checked_sub(question)?;
        // Strict templates refuse two user messages in a row. Roles alternate in real prompts, so any
        // split of an exchange between them gives the same totals.
        let user = (exchange / 2).min(question);
        Some(Template { base: question - user, user, assistant: exchange - user })
    }
}

/// Reads the log to its end, so that the pipe never fills, and keeps what may explain a failure.
async fn last_lines(log: ChildStderr) -> String {
    let (mut lines, mut last) = (BufReader::new(log).split(b'\n'), VecDeque::new());
    while let Ok(Some(line)) = lines.next_segment().await {
        last.push_back(format!("  {}", String::from_utf8_lossy(&line)));
        if last.len() > 8 {
            last.pop_front();
        }
    }
    Vec::from(last).join("\n")
}

/// Has the kernel end the child even if the relay is killed outright.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "the standard library has no safe way to ask for this")]
fn tie_to_this_process(command: &mut Command) {
    // SAFETY: the closure makes one system call and allocates nothing, as is required between fork and exec.
    unsafe {
        command.pre_exec(|| {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        });
    }
}

#[cfg(not(target_os = "linux"))]
fn tie_to_this_process(_: &mut Command) {}
