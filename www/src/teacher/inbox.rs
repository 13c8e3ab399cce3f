//! Students' messages, and the teacher's replies.

use wengu_protocol::messages::{self, Draft, Kind, MESSAGE_CHARS, Message};

use super::board::{self, BOARD, Board, call, request};
use super::drafts;
use super::overview::Shown;
use crate::evidence;
use crate::prelude::*;

/// Of what one student has written, the dashboard shows this much, and their own page the rest.
const LATEST: usize = 3;

/// Each student who has had no answer, with what they wrote. Whoever has waited longest comes first.
pub fn waiting(board: &Board) -> Vec<(usize, &[Message])> {
    let students = board.class.students.iter().enumerate();
    let threads = students.filter_map(|(at, it)| Some((at, unsettled(board.threads.get(&it.id)?))));
    let mut waiting: Vec<_> = threads.filter(|(_, messages)| !messages.is_empty()).collect();
    waiting.sort_unstable_by_key(|(at, messages)| (messages[0].time, *at));
    waiting
}

/// A reply settles a question but not an alert, which may have come while the teacher wrote of something else.
fn unsettled(thread: &[Message]) -> &[Message] {
    let open = thread.rsplit(|it| it.kind == Kind::Handled).next().unwrap_or_default();
    let from_alert = open.iter().skip_while(|it| it.kind != Kind::Alert).count();
    &open[open.len() - messages::waiting(open).len().max(from_alert)..]
}

pub fn has_alert(board: &Board) -> bool {
    waiting(board).iter().any(is_alerted)
}

fn is_alerted((_, messages): &(usize, &[Message])) -> bool {
    messages.iter().any(|it| it.kind == Kind::Alert)
}

/// Nothing, while nobody waits.
pub fn card(board: &Board, shown: Shown) -> AnyView {
    let (alerted, asking): (Vec<_>, Vec<_>) = waiting(board).into_iter().partition(is_alerted);
    vec![alerts(board, &alerted), questions(board, &asking, shown)].into_any()
}

/// All of them, and above everything else.
fn alerts(board: &Board, waiting: &[(usize, &[Message])]) -> AnyView {
    if waiting.is_empty() {
        return ui::nothing();
    }
    let advice = t!(
        "Speak to each of them in private today, and follow your school's procedure. A program raised this from their words, and it may be wrong. It stays here until you press Dealt with.",
        "请今天就找他们单独聊聊，并按学校的流程处理。提醒由程序根据文字判断，可能有误。点“已处理”后才会消失。"
    );
    let draw = |&(student, messages): &(usize, &[Message])| {
        let thread = messages.iter().map(|it| written(it, board.student_link(student)));
        thread.chain([actions(board, student, true)]).collect::<Vec<_>>().into_any()
    };
    let parts = [ui::paragraph("", advice)].into_iter().chain(waiting.iter().map(draw)).collect();
    let card = ui::card(t!("Students who may be in danger", "可能有危险的学生"), parts);
    ui::element("div", &[("class", "alerts no-print"), ("role", "alert")], vec![card])
}

fn questions(board: &Board, waiting: &[(usize, &[Message])], shown: Shown) -> AnyView {
    if waiting.is_empty() {
        return ui::nothing();
    }
    let draw = |&(student, messages): &(usize, &[Message])| {
        let latest = messages.iter().enumerate().skip(messages.len().saturating_sub(LATEST));
        let draw = |(at, message)| {
            let tools = if at + 1 == messages.len() { actions(board, student, true) } else { ui::nothing() };
            evidence::message(message, board.student_link(student), tools)
        };
        latest.map(draw).collect::<Vec<_>>().into_any()
    };
    let mut parts: Vec<_> = waiting.iter().take(shown.count()).map(draw).collect();
    parts.push(shown.more(waiting.len()));
    ui::group("no-print", vec![ui::card(t!("Questions for you", "学生的提问"), parts)])
}

/// All that one student and the teacher have written to each other.
pub fn thread(board: &Board, student: usize) -> AnyView {
    let messages = board.threads.get(&board.class.students[student].id).map_or(&[][..], Vec::as_slice);
    let draw = |message| written(message, ui::span("writer", &board.class.students[student].name));
    let mut parts: Vec<_> = messages.iter().map(draw).collect();
    parts.push(actions(board, student, !unsettled(messages).is_empty()));
    ui::card(t!("Messages", "消息"), parts)
}

fn written(message: &Message, student: AnyView) -> AnyView {
    let writer = if message.kind.is_the_teachers() { ui::span("writer", t!("You", "我")) } else { student };
    evidence::message(message, writer, ui::nothing())
}

fn actions(board: &Board, student: usize, is_waiting: bool) -> AnyView {
    let student = &board.class.students[student];
    let (id, name) = (student.id.clone(), student.name.clone());
    let label = if is_waiting { t!("Reply", "回复") } else { t!("Write a message", "写消息") };
    let mut buttons = vec![ui::button(label, "small", move || reply(id.clone(), &name))];
    let id = student.id.clone();
    let settle = move || {
        let id = id.clone();
        spawn_local(async move { _ = send(&id, &browser::fresh_name(), Kind::Handled, String::new()).await });
    };
    buttons.extend(is_waiting.then(|| ui::button(t!("Dealt with", "已处理"), "quiet small", settle)));
    ui::group("row no-print", buttons)
}

fn reply(student: String, name: &str) {
    let (draft, id) = (format!("reply/{student}"), browser::fresh_name());
    ui::show_dialog(&tf!("To {name}", "写给 {name}"), move || {
        let mut parts: Vec<_> = BOARD.with_untracked(|board| {
            let asked = board.threads.get(&student).map_or(&[][..], |it| messages::waiting(it));
            let latest = asked.iter().skip(asked.len().saturating_sub(LATEST));
            latest.map(|message| evidence::message(message, ui::nothing(), ui::nothing())).collect()
        });
        let (typed, name) = (drafts::get::<String>(&draft).unwrap_or_default(), draft.clone());
        let keep = move |text: String| drafts::set(&name, Some(&text));
        parts.push(ui::input(t!("Your message", "消息内容"), "area", &typed, MESSAGE_CHARS, keep));
        let (student, draft, id) = (student.clone(), draft.clone(), id.clone());
        let submit = move || {
            let (student, draft, id) = (student.clone(), draft.clone(), id.clone());
            Box::pin(async move {
                let text = untrack(|| drafts::get::<String>(&draft)).unwrap_or_default();
                if !text.trim().is_empty() && send(&student, &id, Kind::Reply, text.trim().into()).await {
                    drafts::discard(&draft);
                    ui::close_dialog();
                }
            }) as _
        };
        browser::focus("dialog textarea");
        ui::form(parts, t!("Send", "发送"), Box::new(submit))
    });
}

async fn send(student: &str, id: &str, kind: Kind, text: String) -> bool {
    let draft = Draft { kind, text: text.clone(), about: String::new(), to: Some(student.into()) };
    let is_stored = BOARD.with_untracked(|board| board.token().is_some());
    let is_sent = !is_stored || call(request("PUT", &format!("/messages/{id}")).json(&draft)).await;
    if is_sent {
        board::change(|board| {
            let thread = board.threads.entry(student.into()).or_default();
            if thread.iter().all(|message| message.id != id) {
                thread.push(Message {
                    id: id.into(),
                    kind,
                    text,
                    about: String::new(),
                    time: browser::now().ms,
                });
            }
        });
    }
    is_sent
}
