//! Assembling the prompt and getting it accepted.
//!
//! Three refusals are answered here without the student noticing: another device was ahead, the provider
//! counted more tokens than we did, or the local model is starting again.

use web_sys::AbortSignal;
use wengu::{Action, Context, Id, NewTurn, Request};

use super::Failure;
use crate::prelude::*;
use crate::relay::Status;
use crate::{assist, classes, sync};

const MOST_SENDS: usize = 6;

/// Sends the prompt for `question`, and returns it with the stream that answers it.
pub async fn send(
    course: Course,
    question: &mut Id,
    signal: &AbortSignal,
) -> Result<(Context, relay::Response), Failure> {
    let mut budget = ready_model().await?.budget;
    let mut sends = 0;
    loop {
        let context = assemble(course, question, budget).await?;
        let mut body = relay::prompt_body(&context);
        body["stream"] = true.into();
        let request = relay::model_request(course, "/v1/messages").json(&body).signal(signal);
        let error = match sync::stamp(course, request).send().await {
            Ok(response) => return Ok((context, response)),
            Err(error) => error,
        };
        sends += 1;
        match error.kind.as_str() {
            "stale_state" if sends < MOST_SENDS => {
                sync::catch_up(course, &error).await.map_err(Failure::Relay)?
            }
            "prompt_too_long" if sends < MOST_SENDS => budget = context.tokens * 7 / 10,
            "model_loading" if sends < MOST_SENDS => {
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
            Status::Failed(message) => {
                return Err(Failure::Relay(relay::Error { message, ..Default::default() }));
            }
            Status::Downloading { .. } | Status::Starting => browser::sleep(500).await,
        }
    }
}

async fn assemble(course: Course, question: &mut Id, budget: usize) -> Result<Context, Failure> {
    let text = course.peek(|memory| memory.turn(question)).ok_or(Failure::Stopped)?.content;
    let hints = assist::hints(course, &text).await;
    let header = assist::header(wengu::tutor_header(classes::rules(course).as_deref()));
    let fitted = assist::fit(course, budget, |counter, budget| {
        keep_last(course, question)?;
        let mut request = Request::new(&header, budget, browser::now());
        (request.counter, request.hints) = (counter, hints.clone());
        course.peek(|memory| memory.context(&request))
    });
    fitted.await.map_err(Failure::Engine)
}

/// Turns from another tab or device may have landed after the question. It moves past them, so that it is
/// the one answered, and stands next to its reply.
fn keep_last(course: Course, question: &mut Id) -> wengu::Result<()> {
    let last = course.peek(|memory| memory.turns().next_back());
    if let Some(turn) = course.peek(|memory| memory.turn(question))
        && last.is_some_and(|last| last.id != turn.id)
    {
        // The copy goes in first, so that a crash between the two cannot lose the question.
        let change = course.apply(|memory| memory.add([NewTurn::user(turn.content, browser::now())]))?;
        change.turns.first().inspect(|id| question.clone_from(id));
        _ = course.apply(|memory| memory.act(Action::Retract { turn: turn.id }, browser::now()))?;
    }
    Ok(())
}
