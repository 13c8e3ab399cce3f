//! The panel beside the chat: the problem in hand, and the newest of the memory.

use wengu_course::views::units::Filter;

use crate::memory;
use crate::prelude::*;

pub fn panel(course: Course) -> AnyView {
    ui::when(ui::side::is_open, move || {
        view! {
            <section class="side stack no-print" tabindex="0" aria-label=t!("Memory in use", "使用中的记忆")>
                <h2>{t!("Remembered", "记住的内容")}</h2>
                {memory::list(course, 12, Filter::Active)}
            </section>
        }
        .into_any()
    })
}
