//! A provider's reply, written out in Anthropic's protocol: always one text block, never any thinking.

use std::convert::Infallible;
use std::sync::Arc;

use axum::Json;
use axum::response::sse::{self, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};
use tokio::time::{Instant, timeout_at};

use crate::access::Caller;
use crate::error::{Code, Error, Result};
use crate::limits::REPLY_TEXT_BYTES;
use crate::provider::{Ending, Event, Prompt, Provider, Reply, Usage, estimate};
use crate::quota::Bill;
use crate::secret;
use crate::state::Relay;

pub struct Answer {
    model: String,
    reply: Reply,
    bill: Bill,
    deadline: Instant,
    text_bytes: usize,
}

impl Answer {
    /// Asks the model at the caller's expense. A call that fails before its reply begins costs no tokens.
    pub async fn begin(
        relay: &Arc<Relay>,
        caller: &Caller,
        provider: &Provider,
        prompt: Prompt,
    ) -> Result<Self> {
        let (model, deadline) = (provider.model(), Instant::now() + relay.config.longest_reply);
        let mut bill = Bill::open(relay, caller, prompt.estimate(), model.reply_limit(&prompt)).await?;
        match timeout_at(deadline, provider.ask(&prompt)).await.unwrap_or_else(|_| Err(too_long())) {
            Ok(reply) => Ok(Self { model: model.name, reply, bill, deadline, text_bytes: 0 }),
            Err(error) => {
                log!("The model did not answer: {:?}.", error.code);
                bill.used = Usage::default();
                bill.settle().await;
                Err(error)
            }
        }
    }

    pub async fn read_to_end(&mut self) -> Result<(String, Ending)> {
        let mut text = String::new();
        loop {
            match self.next().await? {
                Event::Text(more) => text += &more,
                Event::End(ending) => return Ok((text, ending)),
                Event::Working => {}
            }
        }
    }

    pub fn close(self) {
        self.reply.close();
    }

    pub async fn whole(mut self) -> Result<Response> {
        let (text, ending) = self.read_to_end().await?;
        let mut message = self.empty_message(ending.usage);
        self.close();
        message["content"] = json!([{ "type": "text", "text": text }]);
        message["stop_reason"] = ending.stop_reason.into();
        message["stop_sequence"] = ending.stop_sequence.into();
        Ok(Json(message).into_response())
    }

    pub fn streamed(self) -> Response {
        let opening = vec![
            json!({ "type": "message_start", "message": self.empty_message(self.reply.usage_so_far()) }),
            json!({ "type": "content_block_start", "index": 0, "content_block": { "type": "text", "text": "" } }),
        ];
        let rest = stream::unfold(Some(self), |answer| async {
            let mut answer = answer?;
            Some(match answer.next().await {
                Ok(Event::Working) => (Vec::new(), Some(answer)),
                Ok(Event::Text(text)) => {
                    let delta = json!({ "type": "text_delta", "text": text });
                    (vec![json!({ "type": "content_block_delta", "index": 0, "delta": delta })], Some(answer))
                }
                Ok(Event::End(ending)) => {
                    answer.close();
                    let delta =
                        json!({ "stop_reason": ending.stop_reason, "stop_sequence": ending.stop_sequence });
                    let closing = vec![
                        json!({ "type": "content_block_stop", "index": 0 }),
                        json!({ "type": "message_delta", "delta": delta, "usage": ending.usage }),
                        json!({ "type": "message_stop" }),
                    ];
                    (closing, None)
                }
                Err(error) => (vec![error.body()], None),
            })
        });
        let events = stream::iter([opening]).chain(rest).flat_map(stream::iter);
        // Pings keep proxies from hanging up on a model that thinks at length; the header stops nginx buffering.
        let pings = KeepAlive::new().event(frame(json!({ "type": "ping" })));
        let sse = Sse::new(events.map(|event| Ok::<_, Infallible>(frame(event)))).keep_alive(pings);
        ([("x-accel-buffering", "no")], sse).into_response()
    }

    /// The next event, with its cost added to the bill.
    async fn next(&mut self) -> Result<Event> {
        let event = match timeout_at(self.deadline, self.reply.next()).await {
            Ok(event) if self.text_bytes <= REPLY_TEXT_BYTES && Instant::now() < self.deadline => event,
            _ => Err(too_long()),
        };
        let event = event.map_err(|error| match error.code {
            // This one quotes the provider, who may be quoting the key.
            Code::ProviderError => {
                Error::new(error.code, "The model's server reported an error during the reply.")
            }
            _ => error,
        });
        match &event {
            // Thinking is paid for too. This stands only if the reply ends before the provider's own count.
            Ok(Event::Working) => self.bill.used.output_tokens += 1,
            Ok(Event::Text(text)) => {
                self.bill.used.output_tokens += estimate(text);
                self.text_bytes += text.len();
            }
            Ok(Event::End(ending)) => {
                if ending.usage.total() > 0 {
                    self.bill.used = ending.usage;
                }
                self.bill.settle().await;
            }
            Err(error) => {
                log!("A reply broke off: {:?}.", error.code);
                self.bill.settle().await;
            }
        }
        event
    }

    fn empty_message(&self, usage: Usage) -> Value {
        json!({
            "id": format!("msg_{}", secret::fresh_id()),
            "type": "message",
            "role": "assistant",
            "model": self.model,
            "content": [],
            "stop_reason": null,
            "stop_sequence": null,
            "usage": usage,
        })
    }
}

fn too_long() -> Error {
    Error::new(Code::ReplyTooLong, "The reply went on for too long, and was cut off.")
}

fn frame(event: Value) -> sse::Event {
    sse::Event::default()
        .event(event["type"].as_str().expect("every event has a type"))
        .data(event.to_string())
}
