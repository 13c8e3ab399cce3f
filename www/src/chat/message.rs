//! One turn of the conversation, and what can be done with it.

use wengu::{Forget, Id, Role, Turn};

use super::{Talk, exchange, insight, notices};
use crate::memory;
use crate::prelude::*;

/// A pasted chapter is folded after this many characters, and a very long reply after ten times as many.
const UNFOLDED: usize = 1500;

/// A turn keeps its elements for as long as it is shown, so nothing jumps when a reply ends.
pub fn message(course: Course, id: Id) -> AnyView {
    let (talk, anchor) = (Talk::of(course), format!("turn-{id}"));
    let is_tutor = course.peek(|memory| memory.turn(&id)).is_none_or(|turn| turn.role == Role::Assistant);
    let notices = notices::under(course, id.clone());
    // Nothing, while the turn is the reply that is arriving.
    let turn = Memo::new(move |_| {
        course.read(|memory| memory.turn(&id)).filter(|_| talk.reply.read().as_ref() != Some(&id))
    });
    let is_arriving = move || turn.with(Option::is_none);
    let text = move || turn.get().map_or_else(|| talk.text.get(), |turn| turn.content);
    let divider = ui::live(move || match turn.get() {
        Some(turn) if turn.session == turn.id => untrack(|| divider(course, turn.session, turn.time)),
        _ => ui::nothing(),
    });
    let tools = ui::live(move || turn.get().map_or_else(ui::nothing, |turn| untrack(|| tools(course, turn))));
    let (class, speaker) =
        if is_tutor { ("turn tutor", t!("Tutor", "导师")) } else { ("turn student", t!("You", "你")) };
    let class = move || if is_arriving() { "turn tutor arriving" } else { class };
    let parts = vec![ui::group("said", body(text, is_tutor, is_arriving)), notices, tools];
    view! {
        {divider}
        <article class=class id=anchor aria-label=speaker tabindex="-1">{parts}</article>
    }
    .into_any()
}

fn body(
    text: impl Fn() -> String + Copy + Send + Sync + 'static,
    is_tutor: bool,
    is_arriving: impl Fn() -> bool + Copy + Send + Sync + 'static,
) -> Vec<AnyView> {
    let most = RwSignal::new(match is_tutor {
        true if is_arriving() => usize::MAX,
        true => 10 * UNFOLDED,
        false => UNFOLDED,
    });
    let shown = move || ui::clip(&text(), most.get());
    let words =
        if is_tutor { ui::growing_markdown(shown) } else { ui::live(move || ui::typed_text(&shown())) };
    let is_forgotten = move || !is_arriving() && text().trim().is_empty();
    let unfold =
        move || ui::button(t!("Show all", "显示全部"), "quiet small", move || most.set(usize::MAX));
    vec![
        words,
        ui::when(is_forgotten, || ui::paragraph("muted", t!("Forgotten", "已忘掉"))),
        ui::when(move || shown() != text(), unfold),
    ]
}

fn tools(course: Course, turn: Turn) -> AnyView {
    let mut tools = Vec::new();
    if turn.partial {
        tools.push(ui::span("tag warn", t!("Incomplete", "不完整")));
    }
    let is_tutor = turn.role == Role::Assistant;
    let (id, content) = (StoredValue::new(turn.id), StoredValue::new(turn.content));
    let copy = ui::tool(Icon::Copy, t!("Copy", "复制"), move || browser::copy(&content.read_value()));
    let forget = ui::tool(Icon::Trash, t!("Forget", "忘掉"), move || {
        memory::forget(course, Forget::Turn(id.get_value()), &content.read_value());
    });
    if is_tutor {
        let show = move || insight::show(course, id.get_value());
        let insight = ui::button(t!("What the tutor saw", "导师看到了什么"), "quiet small", show);
        tools.extend([copy, regenerate(course, id.get_value()), forget, insight]);
    } else {
        let edit = move || spawn_local(edit(course, id.get_value(), content.get_value()));
        tools.extend([copy, ui::tool(Icon::Edit, t!("Edit", "编辑"), edit), forget]);
    }
    ui::group("actions no-print", tools)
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
