//! Asks the model for summaries between replies, one at a time.

use std::pin::pin;

use futures::future::{Either, select};
use wengu::assist::{DAILY_TOKENS, SummaryJob};

use super::aid::Aid;
use super::{ask, is_at_rest};
use crate::chat;
use crate::prelude::*;

const WAIT_MS: u32 = 120_000;
const POLL_MS: u32 = 100;

pub fn attach(course: Course) {
    let is_asking = RwSignal::new(false);
    // After a failure nothing more is asked until there is a new turn or document.
    let failed_at = StoredValue::new(None);
    let size = move || Some(course.peek(|memory| memory.turns().len() + memory.documents().len()));
    Effect::new(move || {
        if Aid::Summaries.is_on()
            && !is_asking.get()
            && is_at_rest(course)
            && let Some(budget) = relay::info().map(|info| info.budget)
            && let Some(job) = course.read(|memory| memory.summary_job(budget, DAILY_TOKENS, browser::now()))
            && failed_at.get_value() != size()
        {
            is_asking.set(true);
            let before = size();
            spawn_local(async move {
                let answer = answer(course, &job).await;
                let text = answer.as_deref().unwrap_or_default();
                let stored = course.apply(|memory| memory.add_summary(job, text, browser::now()));
                failed_at.set_value(before.filter(|_| answer.is_none() || stored.is_err()));
                is_asking.set(false);
            });
        }
    });
}

/// Hangs up when the student asks something: a local model answers one request at a time.
async fn answer(course: Course, job: &SummaryJob) -> Option<String> {
    let interruption = async {
        for _ in (0..WAIT_MS / POLL_MS).take_while(|_| !untrack(|| chat::is_busy(course))) {
            browser::sleep(POLL_MS).await;
        }
    };
    match select(pin!(ask(course, job.request())), pin!(interruption)).await {
        Either::Left((answer, _)) => answer,
        Either::Right(_) => None,
    }
}
