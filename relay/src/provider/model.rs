//! What is known about the model, and the limits that follow from it.

use std::path::PathBuf;
use std::sync::Arc;

use wengu_protocol::info::{Progress, Template};

use super::{Prompt, Upstream};
use crate::config::{Config, ProviderKind};

pub const PROVIDERS: &str = "  WENGU_API_KEY=… wengu --provider anthropic
  WENGU_API_KEY=… wengu --provider openai --base-url https://api.deepseek.com --model deepseek-flash
  wengu --provider openai --base-url http://127.0.0.1:11434 --model qwen3:8b    (Ollama)";

/// Room for a full page of writing.
const TRANSCRIPT_TOKENS: u32 = 4096;

#[derive(Clone)]
pub struct Model {
    pub name: String,
    pub status: Status,
    pub max_output_tokens: u32,
    pub window: Option<u32>,
    pub budget: u32,
    pub tiny: bool,
    pub english_only: bool,
    pub notes: bool,
    pub reading: bool,
    pub sees: bool,
    pub is_llama_server: bool,
    pub is_ollama: bool,
    pub counts_tokens: bool,
    pub tokenizer: Option<Tokenizer>,
}

#[derive(Clone)]
pub enum Status {
    Downloading(Progress),
    Starting,
    Ready(Arc<Upstream>),
    Failed { message: String },
}

/// What a server said about its model.
#[derive(Default)]
pub struct Facts {
    pub name: String,
    pub window: Option<u32>,
    pub max_output_tokens: Option<u32>,
    pub parameters: Option<u64>,
    pub sees: Option<bool>,
    /// llama-server counts tokens whichever protocol it is asked in.
    pub is_llama_server: bool,
    pub is_ollama: bool,
    /// Whether its server leaves thinking in the text unless it was started with a parser for it.
    pub may_begin_in_thought: bool,
    /// Whether the window is only what its server gives by default, because the model is not loaded yet.
    pub is_unloaded: bool,
    pub refused_key: bool,
    /// The names of all the server's models.
    pub offered: Vec<String>,
}

/// The model's own `tokenizer.json`, with which the browser counts exactly.
#[derive(Clone)]
pub struct Tokenizer {
    pub name: String,
    pub path: PathBuf,
    pub template: Template,
}

impl Facts {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// The first of the server's models, for a message.
    pub fn choices(&self) -> String {
        const MOST: usize = 20;
        let names = self.offered[..self.offered.len().min(MOST)].join(", ");
        if self.offered.len() > MOST { names + ", …" } else { names }
    }
}

impl Model {
    pub fn new(config: &Config, facts: &Facts, status: Status) -> Self {
        let lowercase = facts.name.to_lowercase();
        let parameters = facts.parameters.or_else(|| size_in_name(&lowercase));
        let under = |limit| parameters.is_some_and(|count| count < limit);
        let tiny = under(500_000_000);
        // A smaller model finds fewer mistakes than the classifier that it would overrule.
        let can_assess = !under(3_000_000_000);
        // A laptop reads a few hundred tokens a second, and a tiny model loses its way in a long prompt.
        let (budget, output) = match (tiny, config.provider) {
            (true, _) => (1500, 400),
            (false, ProviderKind::Local) => (3000, 1024),
            (false, _) => (12_000, 8192),
        };
        let window = config.window.or(facts.window);
        let room = window.unwrap_or(u32::MAX);
        let output = config.max_output_tokens.unwrap_or(output.min(room / 4));
        let max_output_tokens = output.min(room / 2).min(facts.max_output_tokens.unwrap_or(u32::MAX));
        Self {
            name: facts.name.clone(),
            status,
            max_output_tokens,
            window,
            budget: config.budget.unwrap_or(budget).min(room - max_output_tokens),
            tiny,
            english_only: lowercase.contains("smollm2"),
            notes: config.notes.unwrap_or(can_assess),
            reading: config.reading.unwrap_or(can_assess),
            sees: config.sees.or(facts.sees).unwrap_or(false),
            is_llama_server: facts.is_llama_server,
            is_ollama: facts.is_ollama,
            counts_tokens: facts.is_llama_server || config.provider != ProviderKind::Openai,
            tokenizer: None,
        }
    }

    /// A second model, which was chosen because it sees, and which the flags for the tutor's do not limit.
    pub fn transcriber(config: &Config, facts: &Facts, status: Status) -> Self {
        let limits = [facts.max_output_tokens, facts.window.map(|window| window / 2)];
        let max_output_tokens = limits.into_iter().flatten().fold(TRANSCRIPT_TOKENS, u32::min);
        Self { sees: true, window: facts.window, max_output_tokens, ..Self::new(config, facts, status) }
    }

    /// The most tokens that the reply to this prompt may take.
    pub fn reply_limit(&self, prompt: &Prompt) -> u32 {
        prompt.max_tokens.map_or(u32::MAX, u32::from).min(self.max_output_tokens)
    }

    pub fn announce_sight(&self) {
        if self.sees {
            log!("{} sees pictures.", self.name);
        } else {
            log!("{} does not see pictures. If it should, see --sees and --mmproj in --help.", self.name);
        }
    }

    pub fn announce(&self) {
        let window = self.window.map_or("unknown (set it with --window)".to_owned(), |it| it.to_string());
        log!("Model: {}. Prompt budget: {} tokens. Window: {window}.", self.name, self.budget);
        if self.tiny || self.english_only {
            let size = if self.tiny { "tiny" } else { "small" };
            let kind = format!("{size}{}", if self.english_only { " English-only" } else { "" });
            log!("This is a {kind} model: it shows that Wengu works, but its answers are often wrong.");
            log!("To connect a better one, start Wengu in one of these ways:\n{PROVIDERS}");
        }
    }
}

/// The number of parameters in a name such as `qwen3:1.7b` or `smollm2-135m-instruct`.
fn size_in_name(name: &str) -> Option<u64> {
    name.split(['-', '_', ':', '/', ' ']).find_map(|part| {
        let part = part.trim_end_matches(".gguf");
        let size = match part.strip_suffix('b') {
            Some(billions) => billions.parse::<f64>().ok()? * 1e9,
            None => part.strip_suffix('m')?.parse::<f64>().ok()? * 1e6,
        };
        // "1m" in a name is a context window: no chat model is that small.
        (size >= 5e7).then_some(size as u64)
    })
}

#[cfg(test)]
mod tests {
    use super::size_in_name;

    #[test]
    fn a_size_is_read_from_the_name_only_where_there_is_one() {
        assert_eq!(size_in_name("qwen3:1.7b"), Some(1_700_000_000));
        assert_eq!(size_in_name("models/smollm2-135m.gguf"), Some(135_000_000));
        assert_eq!(size_in_name("qwen3-30b-a3b"), Some(30_000_000_000));
        assert_eq!(size_in_name("glm-4-1m"), None);
        assert_eq!(size_in_name("claude-haiku-5-5"), None);
    }
}
