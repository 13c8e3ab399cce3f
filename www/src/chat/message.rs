//! One turn of the conversation, and what can be done with it.

use wengu::{Action, Forget, Id, Role, Turn};
use wengu_course::views::chat::{Chat, Shown};

use super::{insight, notices, unanswered, versions, waiting};
use crate::prelude::*;
use crate::talk::{self, Talk};
use crate::{memory, photos};

/// A pasted chapter is folded after this many characters, and a very long reply after ten times as many.
const UNFOLDED: usize = 1500;

/// A turn keeps its elements for as long as it is shown, so nothing jumps when a reply ends.
pub fn message(course: Course, id: Id, chat: Memo<Option<Chat>>) -> AnyView {
    let (talk, anchor) = (Talk::of(course), format!("turn-{id}"));
    let is_sought = talk.sought.read_untracked().as_ref().is_some_and(|it| it.turn == id && it.is_asked_for);
    // Nothing, while the turn is the reply that is arriving.
    let shown = Memo::new(move |_| {
        let chat = chat.read();
        chat.as_ref()?.turns.iter().rfind(|it| it.turn.id == id).filter(|_| !talk.is_arriving(&id)).cloned()
    });
    let turn = Memo::new(move |_| shown.read().as_ref().map(|it| it.turn.clone()));
    let is_tutor = turn.read_untracked().as_ref().is_none_or(|turn| turn.role == Role::Assistant);
    let is_arriving = move || turn.with(Option::is_none);
    let text = move || turn.get().map_or_else(|| talk.text.get(), |turn| turn.content);
    let (notices, trouble) = (notices::under(course, shown), unanswered::under(course, shown));
    let is_solved = move || shown.read().as_ref()?.opens_session;
    let divider = ui::when(
        move || is_solved().is_some(),
        move || turn.get().map_or_else(ui::nothing, |turn| divider(course, turn, is_solved)),
    );
    let tools =
        ui::live(move || turn.get().map_or_else(ui::nothing, |turn| untrack(|| tools(course, turn, shown))));
    let (class, speaker) =
        if is_tutor { ("turn tutor", t!("Tutor", "导师")) } else { ("turn student", t!("You", "你")) };
    let class = move || if is_arriving() { "turn tutor arriving" } else { class };
    let mut said = body(text, is_tutor, is_sought, is_arriving);
    if !is_tutor {
        said.insert(0, photos::gallery(course, move || shown.get().map(|it| it.photos).unwrap_or_default()));
    }
    let parts =
        vec![ui::group("said", said), ui::when(is_arriving, move || waiting::notice(course)), notices, tools];
    view! {
        {divider}
        <article class=class id=anchor aria-label=speaker tabindex="-1">{parts}</article>
        {trouble}
    }
    .into_any()
}

/// A question that is on its way to the course.
pub fn pending(text: &str) -> AnyView {
    let said = ui::group("said", vec![ui::paragraph("typed", &ui::clip(text, UNFOLDED))]);
    ui::element("article", &[("class", "turn student"), ("aria-label", t!("You", "你"))], vec![said])
}

fn body(
    text: impl Fn() -> String + Copy + Send + Sync + 'static,
    is_tutor: bool,
    is_sought: bool,
    is_arriving: impl Fn() -> bool + Copy + Send + Sync + 'static,
) -> Vec<AnyView> {
    let most = RwSignal::new(match is_tutor {
        _ if is_sought || is_arriving() => usize::MAX,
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

fn tools(course: Course, turn: Turn, shown: Memo<Option<Shown>>) -> AnyView {
    let mut tools = vec![versions::stepper(course, shown)];
    if turn.partial {
        tools.push(ui::span("tag warn", t!("Incomplete", "不完整")));
    }
    let is_tutor = turn.role == Role::Assistant;
    let (id, content) = (StoredValue::new(turn.id), StoredValue::new(turn.content));
    let copy = ui::tool(Icon::Copy, t!("Copy", "复制"), move || ui::copy(&content.read_value()));
    let forget = ui::tool(Icon::Trash, t!("Forget", "忘掉"), move || {
        memory::forget(course, Forget::Turn(id.get_value()));
    });
    if is_tutor {
        let show = move || spawn_local(insight::show(course, id.get_value()));
        let insight = ui::button(t!("What the tutor saw", "导师看到了什么"), "quiet small", show);
        let mark = move || spawn_local(mark_mistake(course, id.get_value()));
        let mark = match turn.partial {
            true => ui::nothing(),
            false => ui::tool(Icon::Notebook, t!("Add to my mistakes", "记入错题本"), mark),
        };
        tools.extend([copy, regenerate(course, shown), mark, forget, insight]);
    } else {
        let edit = move || spawn_local(edit(course, id.get_value(), content.get_value()));
        tools.extend([copy, ui::tool(Icon::Edit, t!("Edit", "编辑"), edit), forget]);
    }
    ui::group("actions no-print", tools)
}

/// Only the last reply can be made again: later turns were answers to the others.
fn regenerate(course: Course, shown: Memo<Option<Shown>>) -> AnyView {
    let question =
        move || Some(shown.read().as_ref()?.ending.as_ref().filter(|it| it.is_last)?.question.clone());
    let again = move || {
        if let Some(question) = untrack(question) {
            talk::retry(course, question);
        }
    };
    ui::when(
        move || question().is_some() && !course.is_answering(),
        move || ui::tool(Icon::Retry, t!("Regenerate", "重新回答"), again),
    )
}

async fn mark_mistake(course: Course, reply: Id) {
    if ui::or_alert(course.run(calls::act(Action::MarkMistake { reply })).await).is_some() {
        ui::toast(t!("Added to your mistakes", "已记入错题本"));
    }
}

async fn edit(course: Course, id: Id, text: String) {
    let label = t!("The earlier version and its reply are kept", "原来的问题和回答会保留");
    let question = ui::Question::text(t!("Edit your question", "修改问题"), label, &text);
    if let Some(text) = question.action(t!("Ask again", "重新提问")).ask().await {
        talk::revise(course, id, text.trim()).await;
    }
}

fn divider(
    course: Course,
    first: Turn,
    is_solved: impl Fn() -> Option<bool> + Send + Sync + 'static,
) -> AnyView {
    let time = ui::span("", &ui::date_time(first.time));
    let session = Signal::derive(move || Some((first.session.clone(), is_solved()?)));
    ui::group("divider", vec![time, super::solve_toggle(course, "quiet small solve", session)])
}
