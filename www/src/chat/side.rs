//! The panel beside the chat: the tokens of the last prompt, and the newest of the memory.

use wengu_course::views::units::Filter;

use super::insight;
use crate::memory;
use crate::prelude::*;

pub fn panel(course: Course) -> AnyView {
    ui::live(move || {
        if !ui::side::is_open() {
            return ui::nothing();
        }
        let units = memory::list(course, 12, Filter::Active);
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
    let size = RwSignal::new(None);
    // Rendering a prompt again is too much work to do at every change.
    let last_turn = Memo::new(move |_| course.overview(|it| it.last_turns.last().cloned()));
    Effect::new(move || {
        if last_turn.get().is_some() && !course.is_answering() {
            spawn_local(async move { _ = size.try_set(course.look(calls::last_prompt()).await) });
        }
    });
    ui::live(move || match size.get() {
        Some(size) => {
            view! { <h2>{t!("The last prompt", "上一次的提示词")}</h2>{insight::token_bar(&size)} }.into_any()
        }
        None => ui::nothing(),
    })
}
