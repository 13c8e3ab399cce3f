//! One turn of the conversation, and what can be done with it.

use wengu::{Forget, Id, Role, Turn};

use super::{Talk, exchange, insight, notices};
use crate::memory;
use crate::prelude::*;

/// A pasted chapter is folded after this many characters, and a very long reply after ten times as many.
const UNFOLDED: usize = 1500;

pub fn message(course: Course, turn: Turn) -> AnyView {
    let is_tutor = turn.role == Role::Assistant;
    let id = StoredValue::new(turn.id.clone());
    let content = StoredValue::new(turn.content);

    let mut tools =
        vec![ui::tool(Icon::Copy, t!("Copy", "复制"), move || browser::copy(&content.read_value()))];
    if is_tutor {
        tools.push(regenerate(course, turn.id.clone()));
    } else {
        tools.push(ui::tool(Icon::Edit, t!("Edit", "编辑"), move || {
            spawn_local(edit(course, id.get_value(), content.get_value()));
        }));
    }
    tools.push(ui::tool(Icon::Trash, t!("Forget", "忘掉"), move || {
        memory::forget(course, Forget::Turn(id.get_value()), &content.read_value());
    }));
    if is_tutor {
        let show = move || insight::show(course, id.get_value());
        tools.push(ui::button(t!("What the tutor saw", "导师看到了什么"), "quiet small", show));
    }
    if turn.partial {
        tools.insert(0, ui::span("tag warn", t!("Incomplete", "不完整")));
    }

    let divider = (turn.session == turn.id).then(|| divider(course, turn.session, turn.time));
    let (class, speaker) =
        if is_tutor { ("turn tutor", t!("Tutor", "导师")) } else { ("turn student", t!("You", "你")) };
    view! {
        {divider}
        <article class=class id=format!("turn-{}", turn.id) aria-label=speaker tabindex="-1">
            {ui::group("said", vec![body(content, is_tutor)])}
            {notices::under(course, turn.id.clone())}
            {ui::group("actions no-print", tools)}
        </article>
    }
    .into_any()
}

pub fn arriving(text: RwSignal<String>) -> AnyView {
    view! {
        <article class="turn tutor arriving" aria-label=t!("Tutor", "导师") aria-busy="true">
            {ui::group("said", vec![ui::growing_markdown(move || text.get())])}
        </article>
    }
    .into_any()
}

fn body(content: StoredValue<String>, is_tutor: bool) -> AnyView {
    let is_unfolded = RwSignal::new(false);
    ui::live(move || {
        let whole = content.read_value();
        let most = if is_tutor { UNFOLDED * 10 } else { UNFOLDED };
        let shown = ui::clip(&whole, if is_unfolded.get() { usize::MAX } else { most });
        let text = match shown.trim() {
            "" => ui::paragraph("muted", t!("Forgotten", "已忘掉")),
            _ if is_tutor => ui::markdown(&shown),
            _ => ui::typed_text(&shown),
        };
        if shown == *whole {
            return text;
        }
        vec![text, ui::button(t!("Show all", "显示全部"), "quiet small", move || is_unfolded.set(true))]
            .into_any()
    })
}

/// Only the last reply can be made again: later turns were answers to the others.
fn regenerate(course: Course, id: Id) -> AnyView {
    let is_last = move || {
        let is_last = course.read(|memory| memory.position(&id) == memory.turns().len().checked_sub(1));
        is_last && !Talk::of(course).is_busy()
    };
    ui::when(is_last, move || {
        ui::tool(Icon::Retry, t!("Regenerate", "重新回答"), move || exchange::retry(course))
    })
}

async fn edit(course: Course, id: Id, text: String) {
    let label = t!("This replaces the question and its reply", "修改后将替换原来的问题和回答");
    let question = ui::Question::text(t!("Edit your question", "修改问题"), label, &text);
    if let Some(text) = question.action(t!("Ask again", "重新提问")).ask().await {
        exchange::revise(course, &id, text.trim());
    }
}

fn divider(course: Course, session: Id, time: i64) -> AnyView {
    ui::group(
        "divider",
        vec![ui::span("", &browser::date_time(time)), super::solve_toggle(course, Some(session))],
    )
}
