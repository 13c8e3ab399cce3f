//! One exchange: the question is stored before it is sent, and the reply as it arrives.

use web_sys::{AbortController, AbortSignal};
use wengu::{Action, Forget, Id, Place};
use wengu_course::album::Photo;
use wengu_course::commands::exchange::Answering;
use wengu_course::views::forgetting::Preview;

use super::{Failure, Talk, care, prompt, reply, window};
use crate::course::persistence;
use crate::prelude::*;

/// A database that hangs may delay the question by this long, and no longer.
const STORE_WAIT_MS: u32 = 5000;

/// A command that adds a question.
type Adding = calls::Command<wengu_course::Result<Id>>;

/// What became of a message.
pub enum Taken {
    Asked,
    /// The student was told why.
    Refused,
    /// It asks to have this forgotten, so it was neither stored nor sent.
    ToForget(Preview),
}

/// Takes what the student typed in the chat.
pub async fn take(course: Course, text: &str, photos: Vec<Photo>) -> Taken {
    let Some(signal) = begin_asking(course, text) else { return Taken::Refused };
    match course.look(calls::forget_preview(Forget::Request(text.into()))).await {
        Ok(preview) if !preview.erased.is_empty() && photos.is_empty() => {
            Talk::of(course).pending.set(None);
            course.set_answering(false);
            Taken::ToForget(preview)
        }
        _ if put(course, calls::add_question(text.into(), photos, None), signal).await => Taken::Asked,
        _ => Taken::Refused,
    }
}

/// Asks from another page, and goes to the chat.
pub fn ask_in_chat(course: Course, text: String) {
    put_in_chat(course, text.clone(), calls::add_question(text, Vec::new(), None));
}

/// The same, for a problem like the one at `source`.
pub fn ask_for_practice(course: Course, text: String, source: Place) {
    put_in_chat(course, text.clone(), calls::add_practice_request(text, source));
}

fn put_in_chat(course: Course, text: String, adding: Adding) {
    spawn_local(async move {
        if let Some(signal) = begin_asking(course, &text)
            && put(course, adding, signal).await
        {
            route::go("");
        }
    });
}

/// Makes the next question start a session, on a clear page. Says whether it could.
pub fn start_afresh(course: Course) -> bool {
    let is_free = is_free(course);
    if is_free {
        course.act(Action::NewSession);
        Talk::of(course).failure.set(None);
        window::clear_view(course);
    }
    is_free
}

/// Asks `text` as a new version of an earlier question. A reply that is still arriving is stopped for it.
pub async fn revise(course: Course, question: Id, text: &str) {
    stop_and_wait(course).await;
    put(course, calls::add_question(text.into(), Vec::new(), Some(question)), begin(course)).await;
}

/// Asks for a reply to a question, or for another.
pub fn retry(course: Course, question: Id) {
    if is_free(course) {
        answer(course, question, begin(course));
    }
}

pub fn stop(course: Course) {
    Talk::of(course).abort.with_value(|abort| abort.as_ref().map(AbortController::abort));
}

/// By the end of this, what had arrived of the reply is in the course.
pub async fn stop_and_wait(course: Course) {
    stop(course);
    while untrack(|| course.is_answering()) {
        browser::sleep(10).await;
    }
}

/// If it is not, the student is told.
pub fn is_free(course: Course) -> bool {
    let is_busy = untrack(|| course.is_answering());
    if is_busy {
        ui::toast(t!("Wait for this reply to end, or stop it.", "请等这条回答结束，或先停止它。"));
    }
    !is_busy
}

/// Shows a new question at once, unless a reply is still arriving.
fn begin_asking(course: Course, text: &str) -> Option<AbortSignal> {
    is_free(course).then(|| {
        Talk::of(course).pending.set(Some(text.to_owned()));
        window::show_latest(course);
        begin(course)
    })
}

/// Returns the signal that the Stop button aborts.
fn begin(course: Course) -> AbortSignal {
    let abort = AbortController::new().expect("every browser that runs wasm can abort a fetch");
    let signal = abort.signal();
    Talk::of(course).abort.set_value(Some(abort));
    course.set_answering(true);
    signal
}

async fn put(course: Course, adding: Adding, signal: AbortSignal) -> bool {
    let added = ui::or_alert(course.run(adding).await);
    Talk::of(course).pending.set(None);
    match added.clone() {
        Some(question) => answer(course, question, signal),
        None => course.set_answering(false),
    }
    added.is_some()
}

fn answer(course: Course, question: Id, signal: AbortSignal) {
    let talk = Talk::of(course);
    let is_latest =
        untrack(|| course.overview(|it| it.last_turns.iter().rev().take(2).any(|id| *id == question)));
    let answering = Answering { question, reply: browser::fresh_name().into() };
    talk.failure.set(None);
    talk.text.set(String::new());
    talk.arriving.set(Some(answering.clone()));
    if is_latest == Some(true) {
        window::show_latest(course);
    }
    persistence::ask_to_persist();

    spawn_local(async move {
        if let Err(failure) = converse(course, &answering, &signal).await {
            let failure = if signal.aborted() { Failure::Stopped } else { failure };
            if matches!(&failure, Failure::Relay(error) if error.status == 0) {
                relay::recheck();
            }
            talk.failure.set(Some((answering.question, failure)));
        }
        talk.last_reply.set(Some(answering.reply));
        talk.arriving.set(None);
        course.set_answering(false);
    });
}

async fn converse(course: Course, answering: &Answering, signal: &AbortSignal) -> Result<(), Failure> {
    let needs_care = care::is_needed(course, answering);
    if needs_care && care::has_no_fit_model() {
        return care::answer(course, answering).await;
    }
    let sending = async {
        browser::within(STORE_WAIT_MS, async { Some(course.saved().await) }).await;
        prompt::send(course, &answering.question, signal).await
    };
    let outcome = match browser::unless_aborted(signal, sending).await.ok_or(Failure::Stopped)? {
        Ok(response) => reply::read(course, answering, response).await,
        Err(failure) => Err(failure),
    };
    // A provider's filter may refuse just such a message.
    let is_unanswered =
        outcome.is_err() && !signal.aborted() && Talk::of(course).text.read_untracked().is_empty();
    if needs_care && is_unanswered { care::answer(course, answering).await } else { outcome }
}
