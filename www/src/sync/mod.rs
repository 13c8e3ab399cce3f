//! One course on several devices. The engine's replica decides what to send; this carries it.

use std::rc::Rc;

use crate::prelude::*;

mod arrival;
mod link;
mod pairing;
mod photos;

pub use arrival::prepare as prepare_for;
use link::Link;
pub use link::State;
pub use pairing::{adopt, begin, end, pair_page, panel};

/// The local value that holds a paired course's secret.
pub const SECRET: &str = "sync-secret";

/// Tracked.
pub fn is_paired(course: Course) -> bool {
    course.local::<String>(SECRET).is_some()
}

/// Nothing, if the course is not paired. Tracked.
pub fn state(course: Course) -> Option<State> {
    Some(is_paired(course).then(|| Link::of(course))??.state.get())
}

pub fn attach(course: Course) {
    photos::attach(course);
    let send = relay::sender(Box::new(move || Box::pin(exchange(course))));
    Effect::new(move || {
        if course.revision().is_some()
            && is_paired(course)
            && let Some(link) = Link::of(course)
        {
            link.note_change();
            send();
        }
    });
    let standing = course.watch(calls::standing);
    Effect::new(move || {
        if let Some(standing) = standing.get().flatten()
            && let Some(link) = Link::of(course)
        {
            link.follow(standing);
        }
    });
    relay::listen(
        Box::new(move || course.local(SECRET).filter(|_| Course::current() == Some(course))),
        Rc::new(move |signal| {
            Box::pin(async move { Link::of(course).ok_or_else(relay::Error::default)?.listen(&signal).await })
        }),
    );
}

/// Sends what the other devices still lack, before the course leaves this one.
pub async fn detach(course: Course) {
    _ = exchange(course).await;
    photos::hand_over(course).await;
    course.set_local::<String>(SECRET, None);
}

/// Takes in what other devices have written by now.
pub async fn refresh(course: Course) -> Result<(), relay::Error> {
    let Some(link) = Link::of(course) else { return Ok(()) };
    link.refresh().await
}

/// Tells the other devices that this one has joined a class.
pub fn share_seat(course: Course) {
    if Link::of(course).is_some()
        && let Some(token) = untrack(|| seat::token(course))
    {
        course.request(calls::share_seat(token));
    }
}

/// Marks a chat request with the state that this device last saw.
pub async fn stamp(course: Course, request: relay::Request) -> relay::Request {
    match Link::of(course) {
        Some(link) => link.stamp(request).await,
        None => request,
    }
}

/// Takes in the newer records that came with a 409.
pub async fn catch_up(course: Course, conflict: &relay::Error) -> Result<(), relay::Error> {
    let Some(link) = Link::of(course) else { return Ok(()) };
    link.catch_up(conflict).await
}

async fn exchange(course: Course) -> Result<(), relay::Error> {
    let Some(link) = Link::of(course) else { return Ok(()) };
    link.exchange().await
}
