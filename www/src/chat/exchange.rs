//! One exchange: the question is stored before it is sent, and the reply as it arrives.

use web_sys::{AbortController, AbortSignal};
use wengu::{Action, Id, NewTurn, Role};

use super::{Failure, Talk, history, prompt, reply};
use crate::prelude::*;
use crate::{assist, settings};

/// A database that hangs may delay the question by this long, and no longer.
const STORE_WAIT_MS: u32 = 5000;

/// How an earlier reply was withdrawn, and for which.
#[derive(Clone)]
pub(super) struct Replaced {
    retraction: Id,
    pub by: Id,
}

/// Asks the tutor. False means that the question was not taken, and the student was told why.
pub fn ask(course: Course, text: &str) -> bool {
    is_free(course) && add_question(course, text).inspect(|id| answer(course, id.clone(), None)).is_some()
}

/// Asks `text` in place of an earlier question, which is withdrawn with its replies.
pub(super) fn revise(course: Course, question: &Id, text: &str) {
    let replaced: Vec<Id> = course.peek(|memory| {
        let later = memory.position(question).into_iter().flat_map(|at| at + 1..);
        let turns = later.map_while(|at| memory.turns_in(at..at + 1).pop());
        turns.take_while(|turn| turn.role == Role::Assistant).map(|turn| turn.id).collect()
    });
    // The new question goes in first: if it is refused, nothing has been withdrawn.
    if is_free(course)
        && let Some(revised) = add_question(course, text)
    {
        for turn in replaced.into_iter().chain([question.clone()]) {
            course.act(Action::Retract { turn });
        }
        answer(course, revised, None);
    }
}

/// Answers the last question again, withdrawing the reply that it had.
pub(super) fn retry(course: Course) {
    let (last, question) = course
        .peek(|memory| (memory.turns().next_back(), memory.turns().rfind(|turn| turn.role == Role::User)));
    if let Some(question) = question.filter(|_| is_free(course)) {
        let old = last.filter(|turn| turn.role == Role::Assistant);
        let retraction = old.and_then(|turn| course.act(Action::Retract { turn: turn.id }));
        answer(course, question.id, retraction.and_then(|change| Some(change.records.first()?.id().clone())));
    }
}

/// Takes the reply that was regenerated in place of the new one, which broke off.
pub(super) fn restore(course: Course, Replaced { retraction, by }: Replaced) {
    course.act(Action::Retract { turn: by });
    course.act(Action::Undo { cause: retraction });
    Talk::of(course).failure.set(None);
}

pub fn stop(course: Course) {
    Talk::of(course).abort.with_value(|abort| abort.as_ref().map(AbortController::abort));
}

fn is_free(course: Course) -> bool {
    let is_busy = untrack(|| Talk::of(course).is_busy());
    if is_busy {
        ui::toast(t!("Wait for this reply to end, or stop it.", "请等这条回答结束，或先停止它。"));
    }
    !is_busy
}

fn add_question(course: Course, text: &str) -> Option<Id> {
    let change = ui::or_alert(course.apply(|memory| memory.add([NewTurn::user(text, browser::now())])))?;
    change.turns.into_iter().next()
}

/// `retraction` withdrew an earlier reply, which comes back if no new one does.
fn answer(course: Course, question: Id, retraction: Option<Id>) {
    let talk = Talk::of(course);
    let abort = AbortController::new().expect("every browser that runs wasm can abort a fetch");
    let (id, signal) = (Id::from(browser::fresh_name()), abort.signal());
    talk.abort.set_value(Some(abort));
    talk.failure.set(None);
    talk.text.set(String::new());
    talk.reply.set(Some(id.clone()));
    history::show_latest(course);
    settings::ask_to_persist();

    spawn_local(async move {
        let failure = converse(course, question, &id, &signal).await.err();
        match (course.peek(|memory| memory.turn(&id)), retraction) {
            (Some(turn), retraction) => {
                talk.replaced.set(retraction.map(|retraction| Replaced { retraction, by: id }));
                talk.last_reply.set(Some(turn.id));
            }
            (None, Some(cause)) => _ = course.act(Action::Undo { cause }),
            (None, None) => {}
        }
        talk.failure.set(failure.map(|failure| if signal.aborted() { Failure::Stopped } else { failure }));
        talk.reply.set(None);
    });
}

async fn converse(course: Course, mut question: Id, id: &Id, signal: &AbortSignal) -> Result<(), Failure> {
    let sending = async {
        browser::within(STORE_WAIT_MS, async { Some(course.saved().await) }).await;
        prompt::send(course, &mut question, signal).await
    };
    let (context, response) = browser::unless_aborted(signal, sending).await.ok_or(Failure::Stopped)??;
    let read = reply::read(course, &question, id, &context, response).await;
    if read.outcome.is_ok() {
        assist::take_notes(course, id, read.filter.notes());
    }
    read.prompt_tokens.inspect(|&reported| assist::calibrate(course, &context, reported));
    read.outcome
}
