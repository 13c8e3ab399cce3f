//! Telling the other tabs that a reply is on its way, so that they do not offer to ask for it again.
//!
//! The notice is renewed for as long as that lasts, so a tab that dies leaves none for long.

use gloo::events::EventListener;
use gloo::timers::callback::{Interval, Timeout};
use wengu::Id;

use super::Talk;
use crate::prelude::*;

const RENEW_MS: u32 = 2000;
const LAPSE_MS: i64 = 6000;

fn key(question: &Id) -> String {
    format!("answering/{question}")
}

/// Withdraws the notice when it is dropped.
struct Notice {
    course: Course,
    key: String,
    _renewal: Interval,
    _on_leaving: EventListener,
}

impl Notice {
    fn post(course: Course, question: &Id) -> Self {
        let (key, renewed, left) = (key(question), key(question), key(question));
        let renew = move || course.set_local(&renewed, Some(&browser::now().ms));
        renew();
        Self {
            course,
            key,
            _renewal: Interval::new(RENEW_MS, renew),
            _on_leaving: EventListener::new(&window(), "pagehide", move |_| {
                course.set_local::<()>(&left, None)
            }),
        }
    }
}

impl Drop for Notice {
    fn drop(&mut self) {
        self.course.set_local::<()>(&self.key, None);
    }
}

pub(super) fn attach(course: Course) {
    let arriving = Talk::of(course).arriving;
    Effect::new(move |last: Option<Option<Notice>>| {
        drop(last);
        arriving.get().map(|it| Notice::post(course, &it.question))
    });
}

/// Whether some tab is waiting for a reply to this question. Tracked.
pub fn is_answered_elsewhere(course: Course, question: &Id) -> bool {
    let Some(renewed) = course.local::<i64>(&key(question)) else { return false };
    let left = LAPSE_MS - (browser::now().ms - renewed).abs();
    if left > 0 {
        let lapse = ArcTrigger::new();
        lapse.track();
        Timeout::new(left as u32, move || lapse.notify()).forget();
    }
    left > 0
}
