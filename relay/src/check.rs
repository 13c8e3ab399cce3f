//! `wengu check`: one small lesson with the model, and what it shows about the relay's settings.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::bail;

use crate::config::{Config, ProviderKind};
use crate::error::{Code, Error, Result};
use crate::hub::Hub;
use crate::provider::{Content, Ending, Event, Message, Model, Prompt, Protocol, Provider, Role, Status};
use crate::provider::{Facts, Upstream, connect, probe, sight};
use crate::{local, log};

/// It asks for a note in the form that the app does, with fewer lines.
const SYSTEM: &str = "You are a tutor. Reply in two sentences, with a hint and not the answer.
End every reply with this block, which the student never sees.
<tutor_notes>
verdict: right, wrong or stuck, if they gave an answer or a claim of their own, or could not
said: that answer, copied exactly
</tutor_notes>";
const QUESTION: &str = "I think that 6 × 7 is 48. Is that right?";
const ABOUT_PICTURE: &str = "Also tell me the number that is written in my picture, in digits.";

/// A student who waits longer than this for the first word thinks that something is wrong.
const SLOW: Duration = Duration::from_secs(15);
const PATIENCE: Duration = Duration::from_secs(300);
/// A smaller window leaves little room for what is remembered.
const AMPLE_WINDOW: u32 = 8192;

/// What came back.
struct Trial {
    text: String,
    ending: Ending,
    pieces: usize,
    first_word: Option<Duration>,
    has_thought: bool,
    had_picture: bool,
}

/// What the report says of one subject, in a line or more.
enum Finding {
    Works(String),
    /// Students can be taught, but something is missing or could be better.
    Advice(String),
    Fails(String),
}

use Finding::{Advice, Fails, Works};

pub async fn run(config: Arc<Config>) -> anyhow::Result<()> {
    let (provider, facts) = tutor(&config).await?;
    let (trial, logged) = lesson(&provider).await;
    let model = once_loaded(provider.model(), &facts, &config).await;
    let mut report = match &trial {
        Err(error) => vec![failure(error, &logged, &model, &facts, &config)],
        Ok(trial) => vec![
            ("Key", Works(if has_key(&model, &config) { "Accepted." } else { "None is needed." }.into())),
            ("Model", answering(trial, &model)),
            ("Streaming", streaming(trial)),
            ("Thinking", thinking(trial, &model, &config)),
            ("Notes", notes(trial, &model, &config)),
        ],
    };
    match (log::aside(connect::transcriber(&config)).await.0, &trial) {
        (Err(error), _) => report.push(("Vision", Fails(format!("{error:#}")))),
        (Ok(Some(second)), _) => report.push(("Vision", second_model(&second).await)),
        (Ok(None), Ok(trial)) => report.push(("Vision", vision(trial, &config))),
        (Ok(None), Err(_)) => {}
    }

    for (subject, finding) in &report {
        let (mark, words) = match finding {
            Works(words) => ("ok", words),
            Advice(words) => ("note", words),
            Fails(words) => ("FAIL", words),
        };
        println!("{mark:<5}{subject:<10}{}", words.replace('\n', &format!("\n{:15}", "")));
    }
    if report.iter().any(|(_, finding)| matches!(finding, Fails(_))) {
        bail!("the check failed: change what is named above, and run it again");
    }
    Ok(())
}

/// The tutor's model once it is ready. It is taken to see unless its server or a flag says otherwise.
async fn tutor(config: &Arc<Config>) -> anyhow::Result<(Provider, Facts)> {
    let protocol = match config.provider {
        ProviderKind::Anthropic => Protocol::Anthropic,
        ProviderKind::Openai => Protocol::Openai,
        ProviderKind::Local => {
            let provider = local::start(config, &Arc::new(Hub::new(config)?)).await?;
            while matches!(provider.model().status, Status::Downloading(_) | Status::Starting) {
                tokio::time::sleep(Duration::from_millis(200)).await;
            }
            return Ok((provider, Facts::default()));
        }
    };
    let connect::Connection { upstream, facts, .. } = log::aside(connect::reach(config, protocol)).await.0?;
    let sees = config.sees.or(facts.sees).unwrap_or(true);
    Ok((Provider::new(Model { sees, ..Model::new(config, &facts, Status::Ready(upstream)) }), facts))
}

/// The lesson has loaded the model, and only now does its server tell the real window.
async fn once_loaded(model: Model, facts: &Facts, config: &Config) -> Model {
    if facts.is_unloaded
        && let Some(upstream) = upstream(&model)
        && let Some(facts) = probe::ask_about(upstream, Some(&model.name)).await
    {
        return Model::new(config, &facts, model.status);
    }
    model
}

fn upstream(model: &Model) -> Option<&Upstream> {
    if let Status::Ready(upstream) = &model.status { Some(upstream) } else { None }
}

fn has_key(model: &Model, config: &Config) -> bool {
    config.provider != ProviderKind::Local && upstream(model).is_some_and(Upstream::has_key)
}

fn begins_in_thought(model: &Model) -> bool {
    upstream(model).is_some_and(|upstream| upstream.habit().begins_in_thought())
}

/// The last trial, with what the relay would have logged of it.
async fn lesson(provider: &Provider) -> (Result<Trial>, Vec<String>) {
    let model = provider.model();
    let (mut with_picture, mut may_learn) = (model.sees, true);
    loop {
        let content = match with_picture {
            true => Content::about(sight::picture(), &format!("{QUESTION} {ABOUT_PICTURE}")),
            false => Content::text(QUESTION),
        };
        let prompt = Prompt::new(SYSTEM, vec![Message { role: Role::User, content }]);
        let habit = begins_in_thought(&model);
        let (trial, logged) = log::aside(ask(provider, &prompt)).await;
        // A reply from which the relay learns how the server thinks is broken off, or held to its end.
        let has_learnt = may_learn && begins_in_thought(&model) != habit;
        match &trial {
            Err(error) if with_picture && matches!(error.code, Code::ProviderError | Code::PromptTooLong) => {
                with_picture = false;
            }
            Err(_) | Ok(Trial { pieces: 1, .. }) if has_learnt => may_learn = false,
            _ => return (trial, logged),
        }
    }
}

async fn ask(provider: &Provider, prompt: &Prompt) -> Result<Trial> {
    let begun = Instant::now();
    let read = async {
        let mut reply = provider.ask(prompt).await?;
        let (mut text, mut pieces, mut first_word) = (String::new(), 0, None);
        loop {
            match reply.next().await? {
                Event::Working => {}
                Event::Text(more) => {
                    first_word.get_or_insert(begun.elapsed());
                    (text, pieces) = (text + &more, pieces + 1);
                }
                Event::End(ending) => {
                    let (has_thought, had_picture) = (reply.has_thought(), prompt.has_picture());
                    return Ok(Trial { text, ending, pieces, first_word, has_thought, had_picture });
                }
            }
        }
    };
    let late = |_| Error::new(Code::ReplyTooLong, "There was no whole reply within five minutes.");
    tokio::time::timeout(PATIENCE, read).await.map_err(late)?
}

fn failure(
    error: &Error,
    logged: &[String],
    model: &Model,
    facts: &Facts,
    config: &Config,
) -> (&'static str, Finding) {
    let is_unlisted = !facts.offered.is_empty() && !facts.offered.contains(&model.name);
    let choose = format!("It does not list {}. For --model it offers {}.", model.name, facts.choices());
    let (subject, remedy) = match error.code {
        Code::ProviderAuth if has_key(model, config) => {
            ("Key", "Check WENGU_API_KEY. It must be a key of this very provider and region.")
        }
        Code::ProviderAuth => ("Key", "Set WENGU_API_KEY: no key was sent."),
        Code::ProviderBilling => ("Key", "Add credit, or raise the account's spending limit."),
        Code::ProviderUnreachable => {
            ("Server", "Start it, or check --base-url, and HTTPS_PROXY if this network needs a proxy.")
        }
        Code::ProviderRateLimited | Code::ProviderOverloaded => {
            ("Model", "If one call is too many, a class will be too: ask the provider for a higher limit.")
        }
        Code::PromptTooLong => ("Model", "Give the model a larger window, and pass its size as --window."),
        Code::StreamInterrupted | Code::ReplyTooLong => {
            ("Streaming", "Run this again. If it recurs, check any proxy or gateway in between.")
        }
        Code::ModelUnavailable => ("Model", "Connect another with --provider."),
        _ if is_unlisted => ("Model", &*choose),
        _ if config.effort.is_some() || config.extra_body.is_some() => {
            ("Model", "Check --model and --base-url, and try without --effort and --extra-body.")
        }
        _ => ("Model", "Check --model, --base-url and --provider, and that the provider serves your region."),
    };
    (subject, Fails(format!("{}\n{remedy}", cause(error, logged))))
}

/// An error's own sentence is for a student. The log's line has the status, or why the connection failed.
fn cause(error: &Error, logged: &[String]) -> String {
    match (error.code, logged.last()) {
        (Code::ProviderAuth | Code::ProviderUnreachable, Some(line)) => line.clone(),
        (_, Some(line)) => format!("{}\n{line}", error.message),
        (_, None) => error.message.clone(),
    }
}

fn answering(trial: &Trial, model: &Model) -> Finding {
    let Model { name, window, budget, max_output_tokens, .. } = model;
    let is_silent = trial.text.trim().is_empty();
    match trial.ending.stop_reason.as_deref() {
        Some("max_tokens") if is_silent => Fails(format!(
            "{name} spent all {max_output_tokens} tokens on thinking. Lower --effort, or raise --max-output-tokens."
        )),
        Some("refusal") => Fails(format!("{name} declined a sum. Check the provider's content filter.")),
        _ if is_silent => {
            Fails(format!("{name} gave an empty reply. Check that --model names a chat model."))
        }
        Some("max_tokens") => {
            Advice(format!("{name} was cut off at {max_output_tokens} tokens. Raise --max-output-tokens."))
        }
        _ if model.tiny || model.english_only => {
            Advice(format!("{name} answered, but is too small to teach with. Choose a larger model."))
        }
        _ => {
            let answered = format!("{name} answered. Prompts get {budget} tokens");
            match window {
                None => Works(format!("{answered}. Pass --window if its window is under 20000.")),
                Some(window @ AMPLE_WINDOW..) => Works(format!("{answered}, of a window of {window}.")),
                Some(window) => Advice(format!(
                    "{answered}, since its window is only {window}.\n\
                     Raise that on its server, so that more is remembered. Ollama takes OLLAMA_CONTEXT_LENGTH."
                )),
            }
        }
    }
}

fn streaming(trial: &Trial) -> Finding {
    let Some(wait) = trial.first_word else { return Advice("There were no words to go by.".into()) };
    let seconds = wait.as_secs_f64();
    if trial.pieces == 1 {
        Advice(format!(
            "The reply came in one piece, after {seconds:.1} s. A proxy or gateway may be holding it back."
        ))
    } else if wait > SLOW {
        Advice(format!("The first word took {seconds:.0} s. Lower --effort, or choose a faster model."))
    } else if trial.ending.usage.total() == 0 {
        Advice(
            "It streams, but reports no usage. Quotas and costs will go by an estimate, which leans high."
                .into(),
        )
    } else {
        Works(format!("The first word came after {seconds:.1} s, and the reply in {} pieces.", trial.pieces))
    }
}

fn thinking(trial: &Trial, model: &Model, config: &Config) -> Finding {
    if begins_in_thought(model) && trial.has_thought && config.begins_in_thought.is_none() {
        Advice("Replies begin in thought. Give the server a reasoning parser, or else pass --begins-in-thought true.".into())
    } else if trial.has_thought {
        Works("It thinks first, which students do not see. --effort or --extra-body can shorten that.".into())
    } else {
        Works("None was seen.".into())
    }
}

fn notes(trial: &Trial, model: &Model, config: &Config) -> Finding {
    let block = trial.text.split_once("<tutor_notes>").map(|(_, block)| block.to_lowercase());
    let verdict =
        block.as_deref().and_then(|block| block.split_once("verdict:")).map(|(_, rest)| rest.trim_start());
    match (verdict.is_some_and(|verdict| verdict.starts_with("wrong")), model.notes) {
        (true, true) => Works("It noted the student's mistake.".into()),
        (_, false) if config.notes.is_some() => Works("They are off, as --notes asks.".into()),
        (true, false) => Advice("It noted the student's mistake, but notes are off. Try --notes true.".into()),
        (false, true) => Advice(
            "It did not note the student's mistake, so teachers will see fewer. Choose a larger model, or pass \
             --notes false and leave --reading on."
                .into(),
        ),
        (false, false) => Advice("They are off, and it wrote none that would do. A larger model finds more mistakes.".into()),
    }
}

fn vision(trial: &Trial, config: &Config) -> Finding {
    let remedy = "For photos of homework, choose a model that sees, or add one with --transcriber-provider.";
    match (trial.had_picture && trial.text.contains(sight::NUMBER), config.sees) {
        (true, _) => Works("It read the number in a picture.".into()),
        (false, Some(true)) => Fails(format!("--sees is true, but it did not read a picture.\n{remedy}")),
        (false, _) if trial.had_picture => {
            Advice(format!("It did not read the number in a picture.\n{remedy}"))
        }
        (false, _) => Advice(format!("It takes no pictures.\n{remedy}")),
    }
}

async fn second_model(provider: &Provider) -> Finding {
    let name = provider.model().name;
    let (trial, logged) = log::aside(ask(provider, &sight::prompt())).await;
    match trial {
        Ok(trial) if trial.text.contains(sight::NUMBER) => {
            Works(format!("{name} read the number in a picture."))
        }
        Ok(_) => {
            Fails(format!("{name} did not read a picture. Name one that sees with --transcriber-model."))
        }
        Err(error) => Fails(format!(
            "{}\nThat was {name}. Check the --transcriber flags and WENGU_TRANSCRIBER_API_KEY.",
            cause(&error, &logged)
        )),
    }
}
