//! Says why a question has no whole reply, and offers another try.

use wengu::Id;
use wengu_course::views::chat::{Ending, Lack, Shown};

use crate::prelude::*;
use crate::talk::{self, Failure, Talk};

/// What stands under a turn, which is nothing unless its exchange ends there without a whole reply.
pub fn under(course: Course, shown: Memo<Option<Shown>>) -> AnyView {
    let talk = Talk::of(course);
    let trouble = Memo::new(move |_| {
        let Ending { question, lack, .. } = shown.read().as_ref()?.ending.clone()?;
        if talk.arriving.with(|arriving| arriving.as_ref().is_some_and(|it| it.question == question)) {
            return None;
        }
        if lack.is_some() && talk::is_answered_elsewhere(course, &question) {
            return Some(Trouble::Elsewhere);
        }
        let missing = lack.map(|lack| match lack {
            Lack::Reply => t!("This question has no reply yet.", "这个问题还没有得到回答。"),
            Lack::RestOfReply => t!("This reply is not complete.", "这条回答不完整。"),
        });
        let failure =
            talk.failure.get().filter(|(failed, _)| *failed == question).map(|(_, failure)| failure);
        let words = failure.as_ref().map(Failure::sentence).or(missing.map(String::from))?;
        let is_locked_out = matches!(&failure, Some(Failure::Relay(error)) if error.status == 401);
        let is_fault = !matches!(failure, None | Some(Failure::Stopped));
        Some(Trouble::Unanswered(Unanswered { question, words, is_locked_out, is_fault }))
    });
    ui::live(move || match trouble.get() {
        Some(Trouble::Unanswered(unanswered)) => banner(course, unanswered),
        Some(Trouble::Elsewhere) => ui::paragraph(
            "muted small",
            t!("The tutor is answering in another tab…", "导师正在另一个标签页中回答…"),
        ),
        None => ui::nothing(),
    })
}

#[derive(Clone, PartialEq)]
enum Trouble {
    Elsewhere,
    Unanswered(Unanswered),
}

#[derive(Clone, PartialEq)]
struct Unanswered {
    question: Id,
    words: String,
    is_locked_out: bool,
    is_fault: bool,
}

fn banner(course: Course, trouble: Unanswered) -> AnyView {
    let question = StoredValue::new(trouble.question);
    let retry = move || talk::retry(course, question.get_value());
    let mut parts = vec![ui::span("grow", &trouble.words)];
    if trouble.is_locked_out {
        let question = question.get_value();
        parts.push(ui::link("button small", "join", t!("Join a class", "加入班级")));
        parts.push(ui::button(t!("Enter a key", "输入密钥"), "small", move || {
            let question = question.clone();
            spawn_local(async move {
                if ui::enter_access_key().await {
                    talk::retry(course, question);
                }
            });
        }));
    }
    parts.push(ui::button(t!("Retry", "重试"), "small", retry));
    let class = if trouble.is_fault { "banner warn" } else { "banner" };
    ui::element("div", &[("class", class), ("role", "alert")], parts)
}
