//! `wengu check`: one small lesson with the model, and what it shows about the relay's settings.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::bail;

use crate::config::{Config, ProviderKind};
use crate::error::{Code, Error, Result};
use crate::hub::Hub;
use crate::local;
use crate::provider::{Content, Ending, Event, Message, Model, Prompt, Protocol, Provider, Role, Status};
use crate::provider::{connect, sight};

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

/// What came back.
struct Trial {
    text: String,
    ending: Ending,
    pieces: usize,
    first_word: Option<Duration>,
    has_thought: bool,
}

/// One line of the report.
enum Finding {
    Works(String),
    /// Students can be taught, but something is missing or could be better.
    Advice(String),
    Fails(String),
}

use Finding::{Advice, Fails, Works};

pub async fn run(config: Arc<Config>) -> anyhow::Result<()> {
    let (provider, may_see) = tutor(&config).await?;
    let (trial, picture_refusal) = match try_lesson(&provider, may_see).await {
        Err(error) if may_see && matches!(error.code, Code::ProviderError | Code::PromptTooLong) => {
            (try_lesson(&provider, false).await, Some(error))
        }
        // That may have been a reply that began in thought, which the relay has now learnt of.
        Err(error) if error.code == Code::StreamInterrupted => (try_lesson(&provider, may_see).await, None),
        trial => (trial, None),
    };
    let model = provider.model();
    let mut report = match &trial {
        Err(error) => failure(error, &config),
        Ok(trial) => vec![
            (
                "Key",
                Works(
                    if config.provider == ProviderKind::Local { "None is needed." } else { "Accepted." }
                        .into(),
                ),
            ),
            ("Model", answering(trial, &model)),
            ("Streaming", streaming(trial)),
            ("Thinking", thinking(trial, &model)),
            ("Notes", notes(trial, &model)),
        ],
    };
    match (connect::transcriber(&config).await?, &trial) {
        (Some(second), _) => report.push(("Vision", second_model(&second).await)),
        (None, Ok(trial)) => {
            report.push(("Vision", vision(trial, may_see && picture_refusal.is_none(), &config)))
        }
        (None, Err(_)) => {}
    }

    for (subject, finding) in &report {
        let (mark, words) = match finding {
            Works(words) => ("ok", words),
            Advice(words) => ("note", words),
            Fails(words) => ("FAIL", words),
        };
        println!("{mark:<5}{subject:<10}{words}");
    }
    if report.iter().any(|(_, finding)| matches!(finding, Fails(_))) {
        bail!("the check failed: change what is named above, and run it again");
    }
    Ok(())
}

/// The tutor's model once it is ready, and whether it is worth showing it a picture.
async fn tutor(config: &Arc<Config>) -> anyhow::Result<(Provider, bool)> {
    let protocol = match config.provider {
        ProviderKind::Anthropic => Protocol::Anthropic,
        ProviderKind::Openai => Protocol::Openai,
        ProviderKind::Local => {
            let provider = local::start(config, &Arc::new(Hub::new(config)?)).await?;
            while matches!(provider.model().status, Status::Downloading(_) | Status::Starting) {
                tokio::time::sleep(Duration::from_millis(200)).await;
            }
            let sees = provider.model().sees;
            return Ok((provider, sees));
        }
    };
    let connect::Connection { upstream, facts, .. } = connect::reach(config, protocol).await?;
    let sees = config.sees.or(facts.sees).unwrap_or(true);
    Ok((Provider::new(Model { sees, ..Model::new(config, &facts, Status::Ready(upstream)) }), sees))
}

async fn try_lesson(provider: &Provider, with_picture: bool) -> Result<Trial> {
    let content = match with_picture {
        true => Content::about(sight::picture(), &format!("{QUESTION} {ABOUT_PICTURE}")),
        false => Content::text(QUESTION),
    };
    ask(provider, &Prompt::new(SYSTEM, vec![Message { role: Role::User, content }])).await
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
                    return Ok(Trial { text, ending, pieces, first_word, has_thought: reply.has_thought() });
                }
            }
        }
    };
    let late = |_| Error::new(Code::ReplyTooLong, "There was no whole reply within five minutes.");
    tokio::time::timeout(PATIENCE, read).await.map_err(late)?
}

fn failure(error: &Error, config: &Config) -> Vec<(&'static str, Finding)> {
    let (subject, remedy) = match error.code {
        Code::ProviderAuth => ("Key", "It must be a key of this very provider and region."),
        Code::ProviderBilling => ("Key", "Add credit, or raise the account's spending limit."),
        Code::ProviderUnreachable => {
            ("Server", "Check --base-url, and HTTPS_PROXY if this network needs a proxy.")
        }
        Code::ProviderRateLimited | Code::ProviderOverloaded => {
            ("Model", "If one call is too many, a class will be too: ask the provider for a higher limit.")
        }
        Code::PromptTooLong => ("Model", "Give the model a larger window, and pass its size as --window."),
        Code::StreamInterrupted | Code::ReplyTooLong => {
            ("Streaming", "Run this again. If it recurs, check any proxy or gateway in between.")
        }
        Code::ModelUnavailable => ("Model", "Connect another with --provider."),
        _ if config.effort.is_some() || config.extra_body.is_some() => {
            ("Model", "Check --model and --base-url, and try without --effort and --extra-body.")
        }
        _ => ("Model", "Check --model and --base-url, and that --provider names the server's protocol."),
    };
    vec![(subject, Fails(format!("{} {remedy}", error.message)))]
}

fn answering(trial: &Trial, Model { name, window, budget, max_output_tokens, .. }: &Model) -> Finding {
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
        _ => {
            let window =
                window.map_or("unknown: pass --window if it is under 20,000".into(), |it| it.to_string());
            Works(format!("{name} answered. Prompts get {budget} tokens. Its window is {window}."))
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

fn thinking(trial: &Trial, model: &Model) -> Finding {
    let begins_in_thought =
        matches!(&model.status, Status::Ready(upstream) if upstream.habit().begins_in_thought());
    if begins_in_thought && trial.has_thought {
        Advice("Replies begin in thought. Give the server a reasoning parser, or else pass --begins-in-thought true.".into())
    } else if trial.has_thought {
        Works("It thinks first, which students do not see. --effort or --extra-body can shorten that.".into())
    } else {
        Works("None was seen.".into())
    }
}

fn notes(trial: &Trial, model: &Model) -> Finding {
    let block = trial.text.split_once("<tutor_notes>").map(|(_, block)| block.to_lowercase());
    let verdict =
        block.as_deref().and_then(|block| block.split_once("verdict:")).map(|(_, rest)| rest.trim_start());
    match (verdict.is_some_and(|verdict| verdict.starts_with("wrong")), model.notes) {
        (true, true) => Works("It noted the student's mistake.".into()),
        (true, false) => Advice("It noted the student's mistake, but notes are off. Try --notes true.".into()),
        (false, true) => Advice(
            "It did not note the student's mistake, so teachers will see fewer. Choose a larger model, or pass \
             --notes false and leave --reading on."
                .into(),
        ),
        (false, false) => Advice("They are off, and it wrote none that would do. A larger model finds more mistakes.".into()),
    }
}

fn vision(trial: &Trial, was_shown: bool, config: &Config) -> Finding {
    let remedy = "For photos of homework, choose a model that sees, or add one with --transcriber-provider.";
    match (was_shown && trial.text.contains(sight::NUMBER), config.sees) {
        (true, _) => Works("It read the number in a picture.".into()),
        (false, Some(true)) => Fails(format!("--sees is true, but it did not read a picture. {remedy}")),
        (false, _) if was_shown => Advice(format!("It did not read the number in a picture. {remedy}")),
        (false, _) => Advice(format!("It takes no pictures. {remedy}")),
    }
}

async fn second_model(provider: &Provider) -> Finding {
    let name = provider.model().name;
    match ask(provider, &sight::prompt()).await {
        Ok(trial) if trial.text.contains(sight::NUMBER) => {
            Works(format!("{name} read the number in a picture."))
        }
        Ok(_) => {
            Fails(format!("{name} did not read a picture. Name one that sees with --transcriber-model."))
        }
        Err(error) => {
            let cause = error.message.replace("WENGU_API_KEY", "WENGU_TRANSCRIBER_API_KEY");
            Fails(format!("{name}: {cause} Check the --transcriber flags."))
        }
    }
}
