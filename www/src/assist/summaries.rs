//! Asks the model for summaries between replies, one at a time.

use wengu::assist::DAILY_TOKENS;

use super::aid::Aid;
use super::{ask, is_at_rest};
use crate::browser::{AbortGuard, unless_aborted, within};
use crate::chat;
use crate::prelude::*;

const WAIT_MS: u32 = 120_000;

pub fn attach(course: Course) {
    let is_asking = RwSignal::new(false);
    // After a failure nothing more is asked until there is a new turn or document.
    let failed_at = StoredValue::new(None);
    let size = move || Some(course.peek(|memory| memory.turns().len() + memory.documents().len()));
    // It hangs up when the student asks something: a local model answers one request at a time.
    let call = StoredValue::new_local(None);
    Effect::new(move || {
        if chat::is_busy(course) {
            call.set_value(None);
        }
    });
    Effect::new(move || {
        if Aid::Summaries.is_on()
            && !is_asking.get()
            && is_at_rest(course)
            && let Some(budget) = relay::info().map(|info| info.budget)
            && let Some(job) = course.read(|memory| memory.summary_job(budget, DAILY_TOKENS, browser::now()))
            && failed_at.get_value() != size()
        {
            is_asking.set(true);
            let (before, guard) = (size(), AbortGuard::new());
            let signal = guard.signal();
            call.set_value(Some(guard));
            spawn_local(async move {
                let answer =
                    unless_aborted(&signal, within(WAIT_MS, ask(course, job.request()))).await.flatten();
                let text = answer.as_deref().unwrap_or_default();
                let stored = course.apply(|memory| memory.add_summary(job, text, browser::now()));
                failed_at.set_value(before.filter(|_| answer.is_none() || stored.is_err()));
                is_asking.set(false);
            });
        }
    });
}
