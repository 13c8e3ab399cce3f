//! The panel beside the chat: the tokens of the last prompt, and the newest of the memory.

use wengu::{Role, Status};

use super::{Talk, insight};
use crate::prelude::*;
use crate::{assist, memory};

/// Narrower than this, the panel covers the chat.
const ROOM_FOR_BOTH: &str = "(min-width: 75rem)";

static IS_OPEN: Global<bool> = Global::new(|| {
    ArcRwSignal::new(browser::matches(ROOM_FOR_BOTH) && untrack(|| local::device_get("side")) != Some(false))
});

pub fn toggle() -> AnyView {
    let flip = || {
        IS_OPEN.update(|is_open| *is_open = !*is_open);
        local::device_set("side", Some(&IS_OPEN.get_untracked()));
    };
    ui::toggle(Some(Icon::Memory), t!("Side panel", "侧边面板"), "tool", || IS_OPEN.get(), flip)
}

/// Gets the panel out of the way where it covers the chat.
pub fn uncover() {
    if !browser::matches(ROOM_FOR_BOTH) {
        IS_OPEN.set(false);
    }
}

pub fn panel(course: Course) -> AnyView {
    ui::live(move || {
        if !IS_OPEN.get() {
            return ui::nothing();
        }
        let units = memory::list(course, 12, |unit| unit.status == Status::Active);
        view! {
            <section class="side stack no-print" tabindex="0" aria-label=t!("Memory in use", "使用中的记忆")>
                {tokens(course)}
                <h2>{t!("Remembered", "记住的内容")}</h2>
                {units}
            </section>
        }
        .into_any()
    })
}

fn tokens(course: Course) -> AnyView {
    let last_reply = move || {
        let arriving = Talk::of(course).reply.get();
        let is_done =
            |turn: &wengu::Turn| turn.role == Role::Assistant && Some(&turn.id) != arriving.as_ref();
        course
            .read(|memory| memory.turns().rfind(is_done))
            .map(|turn| turn.id.to_string())
            .unwrap_or_default()
    };
    ui::switch(last_reply, move |reply| {
        let counter = assist::counter(course);
        match course.peek(|memory| memory.prompt_of(&reply.into(), &*counter)) {
            Some(context) => {
                view! { <h2>{t!("The last prompt", "上一次的提示词")}</h2>{insight::token_bar(&context)} }
                    .into_any()
            }
            None => ui::nothing(),
        }
    })
}
