//! Assembling the prompt and getting it accepted.
//!
//! Three refusals are answered here without the student noticing: another device was ahead, the provider
//! counted more tokens than we did, or the local model is starting again.

use serde_json::{Value, json};
use web_sys::AbortSignal;
use wengu::Id;
use wengu_course::commands::exchange::{Header, Prompt};
use wengu_course::pictures::{Picture, Sight, Source};

use super::Failure;
use crate::course::pictures::Pictures;
use crate::prelude::*;
use crate::relay::{Code, Status};
use crate::{assist, classes, sync};

const MOST_SENDS: usize = 6;

/// Sends the prompt for `question`, and returns the stream that answers it.
pub async fn send(course: Course, question: &Id, signal: &AbortSignal) -> Result<relay::Response, Failure> {
    let mut budget = ready_model().await?.budget;
    let mut sends = 0;
    loop {
        let prompt = assemble(course, question, budget).await?;
        let mut body = relay::prompt_body(&prompt);
        attach_pictures(course, &prompt.pictures, &mut body).await;
        body["stream"] = true.into();
        let request = seat::model_request(course, "/v1/messages").json(&body).signal(signal);
        let error = match sync::stamp(course, request).await.send().await {
            Ok(response) => return Ok(response),
            Err(error) => error,
        };
        sends += 1;
        match error.code {
            Some(Code::StaleState) if sends < MOST_SENDS => {
                sync::catch_up(course, &error).await.map_err(Failure::Relay)?
            }
            Some(Code::PromptTooLong) if sends < MOST_SENDS => budget = prompt.tokens * 7 / 10,
            Some(Code::ModelLoading) if sends < MOST_SENDS => {
                _ = relay::refresh_info().await;
                budget = ready_model().await?.budget;
            }
            _ => return Err(Failure::Relay(error)),
        }
    }
}

/// A question asked while the model is still loading waits for it.
async fn ready_model() -> Result<relay::Info, Failure> {
    let mut known =
        untrack(|| relay::info().filter(|it| it.status == Status::Ready && !relay::is_unreachable()));
    loop {
        let info = match known.take() {
            Some(info) => info,
            None => relay::refresh_info().await.map_err(Failure::Relay)?,
        };
        match info.status {
            Status::Ready => return Ok(info),
            Status::Failed { .. } => return Err(Failure::Relay(relay::Error::no_model())),
            Status::Downloading(_) | Status::Starting => browser::sleep(500).await,
        }
    }
}

async fn assemble(course: Course, question: &Id, budget: usize) -> Result<Prompt, Failure> {
    let text = course.run(calls::begin_prompt(question.clone())).await.map_err(|_| Failure::Stopped)?;
    assist::add_hints(course, &text).await;
    let sees = untrack(relay::info).is_some_and(|info| info.sees);
    let sight = sees.then(|| Sight { originals: untrack(|| Pictures(course).originals()) });
    let header = Header { class_rules: classes::rules(course), asks_for_notes: assist::wants_notes(), sight };
    assist::fit(course, question, header, budget).await.map_err(Failure::Engine)
}

/// They go before the words of the last message. One that this device lacks is left to its transcription.
async fn attach_pictures(course: Course, pictures: &[Picture], body: &mut Value) {
    let mut blocks = Vec::new();
    for picture in pictures {
        let source = |jpeg| json!({ "type": "base64", "media_type": "image/jpeg", "data": jpeg });
        blocks.extend(
            jpeg(course, picture).await.map(|jpeg| json!({ "type": "image", "source": source(jpeg) })),
        );
    }
    if let Some(last) =
        body["messages"].as_array_mut().and_then(|it| it.last_mut()).filter(|_| !blocks.is_empty())
    {
        blocks.push(json!({ "type": "text", "text": last["content"] }));
        last["content"] = blocks.into();
    }
}

async fn jpeg(course: Course, Picture { source, pixels }: &Picture) -> Option<String> {
    match source {
        Source::Page(document, number) => Pictures(course).page(document, *number, *pixels).await,
        Source::Photo(id) => {
            let whole = Pictures(course).photo(id).await?;
            browser::lazy("photo", "shrink", &[whole.into(), (*pixels).into()]).await.ok()?.as_string()
        }
    }
}
