//! Reading a reply's stream, showing it and storing it as it grows.
//!
//! Until the stream says that it ended well, the turn is stored as partial: if the page dies, what had
//! arrived is there, marked, and nothing has been learnt from it.

use std::pin::pin;

use futures::{StreamExt, stream};
use wengu::limits::TURN_BYTES;
use wengu_course::Refusal;
use wengu_course::commands::exchange::Answering;
use wengu_course::reply::{Cut, Reply, Stream};

use super::{Failure, Talk};
use crate::assist;
use crate::prelude::*;

/// Text is drawn at most this often, however small its pieces.
const DRAW_MS: u32 = 50;
const STORE_MS: i64 = 500;

enum Step {
    Event(Result<relay::Event, relay::Error>),
    Tick,
}

pub async fn read(course: Course, answering: &Answering, response: relay::Response) -> Result<(), Failure> {
    let mut reply = Reply::default();
    let streamed = follow(course, answering, response, &mut reply).await;
    let cut = reply.cut.map(|cut| if cut == Cut::TooLong { Failure::TooLong } else { Failure::Refused });
    let ended = reply.finish(streamed.is_ok(), assist::wants_notes());
    let is_there = course.run(calls::end_reply(answering.clone(), ended)).await.map_err(Failure::Engine)?;
    streamed?;
    cut.or((!is_there).then_some(Failure::Empty)).map_or(Ok(()), Err)
}

async fn follow(
    course: Course,
    answering: &Answering,
    response: relay::Response,
    reply: &mut Reply,
) -> Result<(), Failure> {
    let events = response.events().chain(stream::iter([Err(relay::Error::interrupted())])).map(Step::Event);
    let ticks = gloo::timers::future::IntervalStream::new(DRAW_MS).map(|()| Step::Tick);
    let mut steps = pin!(stream::select(events, ticks));
    let (shown, mut stored, mut stored_at) = (Talk::of(course).text, 0, 0);
    while let Some(step) = steps.next().await {
        match step {
            Step::Event(event) => {
                let event = event.map_err(Failure::Relay)?;
                match reply.take(&event.name, &event.data) {
                    Stream::GoesOn => {}
                    Stream::Ended => break,
                    Stream::Failed => return Err(Failure::Relay(relay::Error::parse(200, event.data))),
                }
            }
            Step::Tick if reply.text.len() > TURN_BYTES => {
                return Err(Failure::Engine(Refusal::TooLarge(TURN_BYTES)));
            }
            Step::Tick => {
                let (text, now) = (&reply.text, browser::now().ms);
                if shown.with_untracked(String::len) != text.len() {
                    shown.set(text.clone());
                }
                if text.len() > stored && !text.trim().is_empty() && (now - stored_at).abs() >= STORE_MS {
                    course.request(calls::grow_reply(answering.clone(), text.clone()));
                    (stored, stored_at) = (text.len(), now);
                }
            }
        }
    }
    Ok(())
}
