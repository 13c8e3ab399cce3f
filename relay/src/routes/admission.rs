//! Books each request's place in the relay's [traffic](crate::traffic), and holds it until the answer is sent.

use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::body::{Body, BodyDataStream, Bytes, HttpBody, to_bytes};
use axum::extract::{Request, State};
use axum::http::{HeaderMap, Method};
use axum::middleware::Next;
use axum::response::Response;
use futures_util::{Stream, StreamExt};

use crate::access::credential;
use crate::error::Result;
use crate::secret::Hash;
use crate::state::Relay;
use crate::traffic::{Booking, Lane, Pass};

/// Where a route that reads a body books its bytes. They stay booked until the route has answered.
#[derive(Clone)]
pub struct Intake {
    pass: Pass,
    booking: Arc<Mutex<Option<Booking>>>,
}

impl Intake {
    pub async fn book(&self, bytes: usize) -> Result<()> {
        let booking = self.pass.book(Lane::for_body(bytes), bytes).await?;
        *self.booking.lock().expect("nothing panics while holding this lock") = Some(booking);
        Ok(())
    }
}

/// The turn to read something large from the store, which is held until that has become an answer.
pub async fn turn_to_read(relay: &Relay, headers: &HeaderMap) -> Result<Booking> {
    pass(relay, headers).book(Lane::Reading, 1).await
}

/// A school's keys are shared by many. A false credential is refused before it has booked any bytes.
fn pass(relay: &Relay, headers: &HeaderMap) -> Pass {
    let is_shared =
        |hash: &Hash| [&relay.access_key, &relay.teacher_key].iter().any(|key| key.as_ref() == Some(hash));
    relay.traffic.pass(credential(headers).map(Hash::of).filter(|hash| !is_shared(hash)))
}

pub async fn admit(State(relay): State<Arc<Relay>>, request: Request, next: Next) -> Result<Response> {
    let (mut parts, body) = request.into_parts();
    let body = if body.is_end_stream() { body } else { Upload::wrap(body, relay.config.stall) };
    let pass = pass(&relay, &parts.headers);
    let turn = pass.book(Lane::Requests, 1).await?;

    let repeat = (parts.method == Method::GET).then(|| (parts.clone(), next.clone()));
    let intake = Intake { pass: pass.clone(), booking: Arc::default() };
    parts.extensions.insert(intake.clone());
    let response = next.run(Request::from_parts(parts, body)).await;
    drop(intake);

    let Some(bytes) = response.body().size_hint().exact().map(|bytes| bytes as usize) else {
        return Ok(response.map(|body| stream_holding(body, turn)));
    };
    if bytes <= Lane::SMALL {
        return Ok(response);
    }
    match (pass.book_now(Lane::Answers, bytes).await, repeat) {
        (Ok(booking), _) => Ok(holding(response, booking).await),
        // It cannot wait in memory, so it is made again once there is room.
        (Err(_), Some((parts, next))) => {
            drop(response);
            let booking = pass.book(Lane::Answers, bytes).await?;
            Ok(holding(next.run(Request::from_parts(parts, Body::empty())).await, booking).await)
        }
        // What has been done must be reported. Such answers are never much larger than their requests.
        (Err(_), None) if response.status().is_success() => Ok(response),
        (Err(refusal), None) => Err(refusal),
    }
}

/// The booking lasts until the connection has written the last of the answer's bytes.
async fn holding(response: Response, booking: Booking) -> Response {
    struct Held(Bytes, #[expect(dead_code, reason = "it is only held")] Booking);
    impl AsRef<[u8]> for Held {
        fn as_ref(&self) -> &[u8] {
            &self.0
        }
    }
    let (parts, body) = response.into_parts();
    let bytes = to_bytes(body, usize::MAX).await.expect("a body of known size is in memory");
    Response::from_parts(parts, Bytes::from_owner(Held(bytes, booking)).into())
}

fn stream_holding(body: Body, booking: Booking) -> Body {
    Body::from_stream(body.into_data_stream().inspect(move |_| {
        let _held = &booking;
    }))
}

/// A request's body. If it is refused unread, the rest is thrown away as it comes: a browser whose upload is
/// cut short reports a network error instead of showing our answer.
struct Upload {
    rest: Option<BodyDataStream>,
    patience: Duration,
}

impl Upload {
    fn wrap(body: Body, patience: Duration) -> Body {
        Body::from_stream(Self { rest: Some(body.into_data_stream()), patience })
    }
}

impl Stream for Upload {
    type Item = Result<Bytes, axum::Error>;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Option<Self::Item>> {
        let Some(rest) = &mut self.rest else { return Poll::Ready(None) };
        let chunk = ready!(rest.poll_next_unpin(context));
        if !matches!(chunk, Some(Ok(_))) {
            self.rest = None;
        }
        Poll::Ready(chunk)
    }
}

impl Drop for Upload {
    fn drop(&mut self) {
        if let Some(rest) = self.rest.take() {
            tokio::spawn(tokio::time::timeout(self.patience, rest.count()));
        }
    }
}
