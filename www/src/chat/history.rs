//! The conversation so far.

use wasm_bindgen::JsCast;
use wengu::Role;
use wengu_course::commands::exchange::Answering;
use wengu_course::views::chat::{Chat, MOST, STEP, Window};

use super::scroll::Follower;
use super::{composer, message};
use crate::prelude::*;
use crate::talk::Talk;
use crate::talk::window::{Sought, count, show_latest};

pub(super) fn history(course: Course) -> AnyView {
    let talk = Talk::of(course);
    let read = course.watch(move || calls::chat(talk.window.get()));
    let is_opening = untrack(|| course.revision()).is_none();
    let first_sight = move || course.glimpse().filter(|_| is_opening);
    let chat = Memo::new_with_compare(move |_| read.get().or_else(first_sight), |_, _| true);
    let holds = move |test: fn(&Chat) -> bool| move || read.read().as_ref().is_some_and(test);

    let wanted =
        Memo::new(move |_| chat.read().as_ref().map(|it| keys(it, talk.arriving.get())).unwrap_or_default());
    // The latest are in sight, so they are drawn first.
    let drawn = ui::gradually(move || wanted.get().into_iter().rev().collect());
    Effect::new(move || {
        let is_drawn = read.read().as_ref().is_some_and(|it| it.window == talk.window.get())
            && drawn.read().len() == wanted.read().len();
        if let Some(sought) = talk.sought.get().filter(|_| is_drawn) {
            talk.sought.set(None);
            request_animation_frame(move || {
                // While few turns were drawn, the view may have found itself at the end.
                talk.follows.set_value(false);
                bring_into_view(&sought);
            });
        }
    });

    let parts = vec![
        ui::when(holds(|chat| chat.range.start > 0), move || earlier(course, read)),
        ui::when(move || holds(|chat| chat.turns.is_empty())() && talk.pending.read().is_none(), welcome),
        ui::keyed(
            move || drawn.get().into_iter().rev().collect(),
            move |id| message::message(course, id.into(), chat),
        ),
        ui::live(move || talk.pending.get().map_or_else(ui::nothing, |text| message::pending(&text))),
        ui::when(holds(|chat| chat.has_later && chat.window.end.is_some()), move || later(course, read)),
    ];
    let (scroller, follower) = (NodeRef::<leptos::html::Div>::new(), StoredValue::new_local(None));
    scroller.on_load(move |scroller| follower.set_value(Follower::new(&scroller, talk.follows)));
    on_cleanup(move || talk.follows.set_value(true));
    let last_reply = move || {
        let (id, chat) = (talk.last_reply.get()?, read.read());
        Some(chat.as_ref()?.turns.iter().rfind(|it| it.turn.id == id)?.turn.content.clone())
    };
    let announcement = ui::switch(move || last_reply().unwrap_or_default(), ui::inert_markdown);
    view! {
        <div class="history" node_ref=scroller tabindex="0" role="region" aria-label=t!("Conversation", "对话")>
            {ui::group("turns", parts)}
        </div>
        <div class="sr-only" aria-live="polite">{announcement}</div>
    }
    .into_any()
}

/// A reply that is arriving has its place after its question, in place of any other, before a word of it is stored.
fn keys(chat: &Chat, arriving: Option<Answering>) -> Vec<String> {
    let (mut keys, mut reply) = (Vec::new(), None);
    for turn in chat.turns.iter().map(|shown| &shown.turn) {
        if turn.role == Role::User {
            reply = arriving.as_ref().filter(|it| it.question == turn.id).map(|it| &it.reply);
            keys.extend([&turn.id].into_iter().chain(reply).map(ToString::to_string));
        } else if reply.is_none() {
            keys.push(turn.id.to_string());
        }
    }
    keys
}

fn earlier(course: Course, chat: Memo<Option<Chat>>) -> AnyView {
    ui::button(t!("Show earlier turns", "显示更早的对话"), "quiet small more", move || {
        let Some(Chat { range, turns, .. }) = chat.get_untracked() else { return };
        let start = range.start.saturating_sub(STEP);
        show(course, start..range.end.min(start + MOST));
        // Turns are added above, so the view has to be held where it was.
        let first = turns.into_iter().next().map(|it| Sought { turn: it.turn.id, is_asked_for: false });
        Talk::of(course).sought.set(first);
    })
}

fn later(course: Course, chat: Memo<Option<Chat>>) -> AnyView {
    let later = ui::button(t!("Show later turns", "显示之后的对话"), "quiet small", move || {
        if let Some(Chat { range, .. }) = chat.get_untracked() {
            show(course, range.start..range.end + STEP);
        }
    });
    let latest = ui::button(t!("Back to the latest", "回到最新"), "small", move || show_latest(course));
    ui::group("row more", vec![later, latest])
}

fn show(course: Course, range: std::ops::Range<usize>) {
    Talk::of(course).follows.set_value(false);
    Talk::of(course).window.set(Window::over(range, count(course)));
}

fn bring_into_view(Sought { turn, is_asked_for }: &Sought) {
    let Some(turn) = document().get_element_by_id(&format!("turn-{turn}")) else { return };
    if *is_asked_for {
        _ = turn.unchecked_ref::<web_sys::HtmlElement>().focus();
        _ = turn.set_attribute("data-found", "");
    }
    turn.scroll_into_view();
}

fn welcome() -> AnyView {
    let title = ui::paragraph("title", t!("What shall we work on?", "今天想学点什么？"));
    let hint = t!(
        "Ask anything, or drop in your notes. Say “remember…” and I will, for the whole term.",
        "随便问，或把讲义拖进来。说一声“记住……”，我整个学期都会记得。"
    );
    let openings = t!(["Explain ", "Help me solve ", "Remember that "], ["请解释", "帮我解这道题：", "记住"]);
    let opening = |words: &'static str| {
        ui::button(&format!("{}…", words.trim_end_matches([' ', '：'])), "small", move || {
            composer::begin(words)
        })
    };
    let openings = ui::group("row openings", openings.map(opening).into());
    ui::group("welcome", vec![title, ui::paragraph("muted", hint), openings])
}
