//! "Ask my teacher". A message waits in an outbox on this device until the relay has it, and replies come with the class.

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

use wengu_protocol::class::View;
use wengu_protocol::messages::{Draft, Kind, MESSAGE_CHARS, Message};

use super::{call, described, request};
use crate::course::seat::OUTBOX;
use crate::evidence;
use crate::prelude::*;
use crate::relay::Error;

/// The local value that holds the time of the last reply that the student has read.
const READ: &str = "class-read";
/// And the question that they have begun to write.
const UNSENT: &str = "class-question";

/// Sends a message to the teacher, as soon as the relay can be reached.
pub fn send(course: Course, kind: Kind, text: &str, about: &str) {
    send_as(course, browser::fresh_name(), kind, text, about);
}

/// The relay keeps one message for each id.
pub(super) fn send_as(course: Course, id: String, kind: Kind, text: &str, about: &str) {
    let mut waiting = untrack(|| outbox(course));
    let (text, about) = (ui::clip(text, MESSAGE_CHARS - 1), ui::clip(about, MESSAGE_CHARS - 1));
    waiting.push(Message { id, kind, text, about, time: browser::now().ms });
    course.set_local(OUTBOX, Some(&waiting));
}

/// Opens the dialog. `about` is a problem that may go with the question, or else the one in hand may.
pub fn ask(course: Course, about: Option<String>) {
    spawn_local(async move {
        let about = match about {
            Some(about) => about,
            None => course.look(calls::problem_in_hand()).await.unwrap_or_default(),
        };
        ui::show_dialog(t!("Ask my teacher", "问老师"), move || form(course, about.clone()));
    });
}

/// The teacher's messages that the student has not read. Tracked.
pub(super) fn unread(course: Course) -> Vec<Message> {
    let read = course.local(READ).unwrap_or(0);
    let mut messages = described(course).unwrap_or_default().messages;
    messages.retain(|message| message.kind == Kind::Reply && message.time > read);
    messages
}

pub(super) fn mark_read(course: Course) {
    if let Some(last) = untrack(|| unread(course)).last() {
        course.set_local(READ, Some(&last.time));
    }
}

/// Tells the student of a reply or an assignment that has just come, whichever page they are on.
pub(super) fn announce(course: Course, class: &View) {
    let Some(before) = untrack(|| described(course)) else { return };
    if class.messages.iter().any(|it| it.kind == Kind::Reply && !before.messages.contains(it)) {
        ui::toast(t!("Your teacher has replied", "老师回复你了"));
    }
    if class.assignments.iter().any(|it| before.assignments.iter().all(|known| known.id != it.id)) {
        ui::toast(t!("Your teacher has set an assignment", "老师布置了新作业"));
    }
}

/// All that the student and the teacher have written to each other.
pub(super) fn thread(course: Course) -> AnyView {
    ui::live(move || {
        let (held, mut waiting) = (described(course).unwrap_or_default().messages, outbox(course));
        waiting.retain(|message| held.iter().all(|it| it.id != message.id));
        let draw = |message: &Message, is_sent: bool| {
            let id = message.id.clone();
            let take_back = move || spawn_local(take_back(course, id.clone()));
            let mut tools = Vec::new();
            tools.extend((!is_sent).then(|| ui::span("tag warn", t!("Not sent yet", "尚未发出"))));
            if message.kind == Kind::Question {
                tools.push(ui::button(t!("Take back", "撤回"), "quiet small", take_back));
            }
            evidence::message(message, writer(message), tools.into_any())
        };
        // "Dealt with" is for the teacher's list, and would be a cold answer to an alert.
        let is_shown = |&(at, message): &(usize, &Message)| {
            message.kind != Kind::Handled || held[..at].last().is_some_and(|it| it.kind == Kind::Question)
        };
        let held = held.iter().enumerate().filter(is_shown);
        let all = held.map(|(_, it)| draw(it, true)).chain(waiting.iter().map(|it| draw(it, false)));
        all.collect::<Vec<_>>().into_any()
    })
}

pub(super) fn writer(message: &Message) -> AnyView {
    ui::span(
        "writer",
        if message.kind.is_the_teachers() { t!("Your teacher", "老师") } else { t!("You", "我") },
    )
}

pub(super) fn attach(course: Course) {
    let told = Rc::<RefCell<_>>::default();
    let deliver = relay::sender(Box::new(move || Box::pin(deliver(course, Rc::clone(&told)))));
    Effect::new(move || {
        if !outbox(course).is_empty() {
            deliver();
        }
    });
}

fn form(course: Course, about: String) -> AnyView {
    let is_included = RwSignal::new(!about.is_empty());
    let unsent = move || untrack(|| course.local::<String>(UNSENT)).unwrap_or_default();
    let keep = move |text: String| course.set_local(UNSENT, Some(&text).filter(|it| !it.is_empty()));
    let mut parts = vec![ui::input(t!("Your question", "你的问题"), "area", &unsent(), MESSAGE_CHARS, keep)];
    if !about.is_empty() {
        let label = ui::span("", t!("Send this problem with it", "附上这道题"));
        parts.push(ui::checkbox(label, move || is_included.get(), move |is_on| is_included.set(is_on)));
        parts.push(ui::group("note small", vec![ui::quotation(&about)]));
    }
    let promise = t!(
        "Only what you see here goes to your teacher, under your nickname. They may not see it at once. The reply appears under Today and Class.",
        "只有这里显示的内容会以你的昵称发给老师。老师不一定马上看到，回复会出现在“今天”和“班级”页。"
    );
    parts.push(ui::paragraph("muted small", promise));
    let submit = move || {
        let (text, about) = (unsent(), if is_included.get_untracked() { about.as_str() } else { "" });
        // A student who cannot say what is wrong can still raise a hand.
        let text =
            Some(text.trim()).filter(|it| !it.is_empty()).unwrap_or(t!("I need help.", "我需要帮助。"));
        send(course, Kind::Question, text, about);
        keep(String::new());
        mark_read(course);
        ui::close_dialog();
    };
    parts.push(ui::group(
        "row end",
        vec![ui::button(t!("Send to my teacher", "发给老师"), "primary", submit)],
    ));
    browser::focus("dialog textarea");
    ui::group("stack", parts)
}

fn outbox(course: Course) -> Vec<Message> {
    course.local(OUTBOX).unwrap_or_default()
}

fn take_out(course: Course, id: &str) {
    let mut waiting = untrack(|| outbox(course));
    waiting.retain(|message| message.id != id);
    course.set_local(OUTBOX, Some(&waiting).filter(|it| !it.is_empty()));
}

/// One message that is refused for now does not hold up the others.
/// `told` has those of which the student knows that they are waiting.
async fn deliver(course: Course, told: Rc<RefCell<HashSet<String>>>) -> Result<(), Error> {
    let mut outcome = Ok(());
    for Message { id, kind, text, about, .. } in untrack(|| outbox(course)) {
        let request =
            request(course, "PUT", &format!("/messages/{id}")).json(&Draft { kind, text, about, to: None });
        match call(course, request).await {
            Ok(_) => {
                take_out(course, &id);
                if kind == Kind::Question {
                    ui::toast(t!("Sent to your teacher", "已发给老师"));
                }
            }
            Err(error) => {
                if kind == Kind::Question && told.borrow_mut().insert(id) {
                    let why = error.sentence();
                    ui::toast(&tf!(
                        "Your question will be sent when it can be. {why}",
                        "问题会在能发送时自动发出。{why}"
                    ));
                }
                outcome = Err(error);
            }
        }
    }
    outcome
}

async fn take_back(course: Course, id: String) {
    take_out(course, &id);
    if let Err(error) = call(course, request(course, "DELETE", &format!("/messages/{id}"))).await {
        ui::alert(&error.sentence());
    }
}
