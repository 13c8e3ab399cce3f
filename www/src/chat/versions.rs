//! Stepping between the versions of a question that was edited, or of a reply that was made again.

use wasm_bindgen::JsCast;
use wengu::{Action, Id};
use wengu_course::views::chat::Shown;

use crate::prelude::*;
use crate::talk::Talk;

pub fn stepper(course: Course, shown: Memo<Option<Shown>>) -> AnyView {
    let place = Memo::new(move |_| {
        let Shown { turn, versions, .. } = shown.get()?;
        Some((versions.iter().position(|version| *version == turn.id)?, versions))
    });
    ui::live(move || {
        let Some((at, versions)) = place.get() else { return ui::nothing() };
        let count = versions.len();
        let step = |icon, label, by: usize| {
            let turn = versions[(at + by) % count].clone();
            ui::tool(icon, label, move || spawn_local(choose(course, turn.clone())))
        };
        let parts = vec![
            step(Icon::Previous, t!("Previous version", "上一个版本"), count - 1),
            ui::span("muted small", &format!("{} / {count}", at + 1)),
            step(Icon::Next, t!("Next version", "下一个版本"), 1),
        ];
        ui::group("versions", parts)
    })
}

async fn choose(course: Course, turn: Id) {
    let anchor = format!("turn-{turn}");
    Talk::of(course).failure.set(None);
    ui::or_alert(course.run(calls::act(Action::Choose { turn })).await);
    // The button that was pressed went with the version that it was under.
    request_animation_frame(move || {
        if let Some(turn) = document().get_element_by_id(&anchor) {
            _ = turn.unchecked_ref::<web_sys::HtmlElement>().focus();
        }
    });
}
