//! The conversation so far. Only a window of it is on the page, so a term of turns costs what a day's does.

use std::ops::Range;

use wengu::{Id, Role};

use super::scroll::Follower;
use super::{Failure, Talk, composer, exchange, message};
use crate::prelude::*;

const STEP: usize = 20;
const MOST: usize = 100;

/// Which turns are shown. An open end follows the conversation.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Window {
    start: Option<usize>,
    end: Option<usize>,
}

impl Window {
    fn range(self, turns: usize) -> Range<usize> {
        let end = self.end.unwrap_or(turns).min(turns);
        self.start.unwrap_or(end.saturating_sub(STEP)).clamp(end.saturating_sub(MOST), end)..end
    }

    fn over(range: Range<usize>, turns: usize) -> Window {
        Window { start: Some(range.start), end: Some(range.end).filter(|end| *end < turns) }
    }
}

fn count(course: Course) -> usize {
    course.peek(|memory| memory.turns().len())
}

/// Opens the chat at a turn.
pub fn show_turn(course: Course, id: &Id) {
    let Some(at) = course.peek(|memory| memory.position(id)) else { return };
    Talk::of(course).window.set(Window::over(at.saturating_sub(2)..at + STEP, count(course)));
    Talk::of(course).follows.set_value(false);
    ui::close_dialog();
    super::side::uncover();
    route::go("");
    let anchor = format!("turn-{id}");
    request_animation_frame(move || {
        if let Some(turn) = document().get_element_by_id(&anchor) {
            _ = wasm_bindgen::JsCast::unchecked_ref::<web_sys::HtmlElement>(&turn).focus();
            turn.scroll_into_view();
            _ = turn.set_attribute("data-found", "");
        }
    });
}

pub(super) fn show_latest(course: Course) {
    Talk::of(course).window.update(|window| {
        if window.end.is_some() {
            *window = Window::default();
        }
    });
    Talk::of(course).follows.set_value(true);
    browser::find(".history").inspect(|history| history.set_scroll_top(history.scroll_height()));
}

/// Leaves the turns so far above the top of the page.
pub(super) fn clear_view(course: Course) {
    Talk::of(course).window.set(Window { start: Some(count(course)), end: None });
}

pub(super) fn history(course: Course) -> AnyView {
    let talk = Talk::of(course);
    let turns = Memo::new(move |_| course.read(|memory| memory.turns().len()));
    let range = Memo::new(move |_| talk.window.get().range(turns.get()));
    let is_behind = move || range.get().end < turns.get() && talk.window.get().end.is_some();
    let keys = move || {
        let (range, arriving) = (range.get(), talk.reply.get().filter(|_| !is_behind()));
        let mut ids: Vec<Id> =
            course.read(|memory| memory.turns_in(range)).into_iter().map(|it| it.id).collect();
        // A reply has its place before its first word is stored.
        ids.extend(arriving.filter(|id| !ids.contains(id)));
        ids.iter().map(Id::to_string).collect()
    };
    let draw = move |id: &str| message::message(course, id.into());
    let show = move |range| {
        talk.follows.set_value(false);
        talk.window.set(Window::over(range, count(course)));
    };
    let earlier = move || {
        let Range { start, end } = range.get_untracked();
        // Turns are added above, so the view has to be held where it was.
        let first = browser::find(".history article");
        request_animation_frame(move || _ = first.inspect(|turn| turn.scroll_into_view()));
        let start = start.saturating_sub(STEP);
        show(start..end.min(start + MOST));
    };
    let later = move || show(range.with_untracked(|range| range.start..range.end + STEP));
    let onward = move || {
        let later = ui::button(t!("Show later turns", "显示之后的对话"), "quiet small", later);
        let latest =
            ui::button(t!("Back to the latest", "回到最新"), "small", move || show_latest(course));
        ui::group("row more", vec![later, latest])
    };
    let backward =
        move || ui::button(t!("Show earlier turns", "显示更早的对话"), "quiet small more", earlier);
    let trouble = move || view! { <div role="alert">{ui::live(move || unanswered(course))}</div> }.into_any();
    let parts = vec![
        ui::when(move || range.get().start > 0, backward),
        ui::when(move || range.get().is_empty(), welcome),
        ui::keyed(keys, draw),
        ui::when(is_behind, onward),
        ui::when(move || !is_behind() && !talk.is_busy(), trouble),
    ];
    let (scroller, follower) = (NodeRef::<leptos::html::Div>::new(), StoredValue::new_local(None));
    scroller.on_load(move |scroller| follower.set_value(Follower::new(&scroller, talk.follows)));
    on_cleanup(move || talk.follows.set_value(true));
    let last_reply = move || {
        let turn = talk.last_reply.get().and_then(|id| course.read(|memory| memory.turn(&id)));
        turn.map(|turn| turn.content).unwrap_or_default()
    };
    let announcement = ui::switch(last_reply, |words| ui::span("", words));
    view! {
        <div class="history" node_ref=scroller tabindex="0" role="region" aria-label=t!("Conversation", "对话")>
            {ui::group("turns", parts)}
        </div>
        <div class="sr-only" aria-live="polite">{announcement}</div>
    }
    .into_any()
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

/// Says why the last question has no whole reply, and offers another try.
fn unanswered(course: Course) -> AnyView {
    let failure = Talk::of(course).failure.get();
    let last = course.read(|memory| memory.turns().next_back());
    let words = match (&failure, &last) {
        (_, None) => return ui::nothing(),
        (Some(failure), _) => failure.sentence(),
        (None, Some(turn)) if turn.partial => t!("This reply is not complete.", "这条回答不完整。").into(),
        (None, Some(turn)) if turn.role == Role::User => {
            t!("This question has no reply yet.", "这个问题还没有得到回答。").into()
        }
        (None, Some(_)) => return ui::nothing(),
    };
    let mut parts = vec![ui::span("grow", &words)];
    if matches!(&failure, Some(Failure::Relay(error)) if error.status == 401) {
        parts.push(ui::link("button small", "join", t!("Join a class", "加入班级")));
        parts.push(ui::button(t!("Enter a key", "输入密钥"), "small", move || {
            spawn_local(async move {
                _ = crate::settings::enter_access_key().await.then(|| exchange::retry(course))
            });
        }));
    }
    if let Some(replaced) = Talk::of(course).replaced.get()
        && last.is_some_and(|turn| turn.id == replaced.by)
    {
        let restore = move || exchange::restore(course, replaced.clone());
        parts.push(ui::button(t!("Bring back the earlier reply", "恢复之前的回答"), "quiet small", restore));
    }
    parts.push(ui::button(t!("Retry", "重试"), "small", move || exchange::retry(course)));
    ui::group(if matches!(failure, None | Some(Failure::Stopped)) { "banner" } else { "banner warn" }, parts)
}

impl Failure {
    fn sentence(&self) -> String {
        match self {
            Failure::Relay(error) => error.sentence(),
            Failure::Engine(error) => ui::explain(error),
            Failure::Empty => t!("The model sent an empty reply.", "模型返回了空的回答。").into(),
            Failure::TooLong => t!("The reply reached the length limit.", "回答达到了长度上限。").into(),
            Failure::Refused => t!("The model declined to answer.", "模型拒绝回答这个问题。").into(),
            Failure::Stopped => t!("You stopped the reply.", "你停止了回答。").into(),
        }
    }
}
