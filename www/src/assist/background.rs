//! Makes the calls that the engine schedules between replies.

use web_sys::AbortSignal;
use wengu_course::commands::assist::{CallEnd, Switches};

use super::aid::Aid;
use super::{ask, is_at_rest};
use crate::browser::{AbortGuard, unless_aborted, within};
use crate::prelude::*;

const WAIT_MS: u32 = 120_000;

pub fn attach(course: Course) {
    let call_ended = Trigger::new();
    // It hangs up when the student asks something: a local model answers one request at a time.
    let line = StoredValue::new_local(AbortGuard::new());
    Effect::new(move || {
        if course.is_answering() {
            line.set_value(AbortGuard::new());
        }
    });
    Effect::new(move || {
        call_ended.track();
        course.revision();
        let Some(switches) = switches(course) else { return };
        // The scheduler hands out nothing while a call is running.
        let (next, signal) = (course.run(calls::next_call(switches)), line.read_value().signal());
        spawn_local(async move {
            if let Some(request) = next.await {
                _ = course.run(calls::end_call(call(course, request, &signal).await)).await;
                call_ended.notify();
            }
        });
    });
}

/// What may be asked now, if anything. Tracked.
fn switches(course: Course) -> Option<Switches> {
    let (reading, summaries) = (Aid::Reading.is_on(), Aid::Summaries.is_on());
    let may_ask = (reading || summaries) && is_at_rest(course) && !relay::is_unreachable();
    may_ask.then_some(Switches { reading, summaries, budget: relay::info()?.budget })
}

async fn call(course: Course, request: String, signal: &AbortSignal) -> CallEnd {
    match unless_aborted(signal, within(WAIT_MS, ask(course, request))).await {
        Some(Some(answer)) => CallEnd::Answered(answer),
        Some(None) => CallEnd::Failed,
        None => CallEnd::Cancelled,
    }
}
