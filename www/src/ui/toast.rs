//! Short messages at the edge of the window. Good news fades; bad news stays until the reader does something else.

use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;

use crate::prelude::*;

static NEWS: Global<Vec<String>> = global();
static PROBLEMS: Global<Vec<String>> = global();

pub fn toast(text: &str) {
    let text = text.to_owned();
    add(&NEWS, &text);
    spawn_local(async move {
        browser::sleep(4000).await;
        NEWS.write().retain(|other| *other != text);
    });
}

pub fn alert(text: &str) {
    add(&PROBLEMS, text);
}

/// The value, or else an alert that explains the engine's refusal.
pub fn or_alert<T>(result: wengu_course::Result<T>) -> Option<T> {
    result.map_err(|error| alert(&ui::explain(&error))).ok()
}

pub(crate) fn clear_alerts() {
    if !PROBLEMS.read_untracked().is_empty() {
        PROBLEMS.write().clear();
    }
}

/// An alert is about the last thing that the reader did, so it goes as they begin the next.
pub(crate) fn clear_alerts_on_each_action() {
    let begins_an_action = |event: &web_sys::Event| {
        let target = event.target().and_then(|target| target.dyn_into::<web_sys::Element>().ok());
        let is_in = |selector| target.as_ref().is_some_and(|it| matches!(it.closest(selector), Ok(Some(_))));
        match event.type_().as_str() {
            "click" => is_in("button, a") && !is_in(".toast"),
            "keydown" => ui::is_submit(event.unchecked_ref()) && is_in("input, textarea"),
            "change" => is_in("[type=file]"),
            _ => true,
        }
    };
    for name in ["click", "keydown", "change", "drop"] {
        let clear = move |event: &_| _ = begins_an_action(event).then(clear_alerts);
        EventListener::new_with_options(
            &document(),
            name,
            EventListenerOptions::run_in_capture_phase(),
            clear,
        )
        .forget();
    }
}

fn add(list: &Global<Vec<String>>, text: &str) {
    const MOST: usize = 4;
    let mut list = list.write();
    list.retain(|other| other != text);
    list.push(text.into());
    if list.len() > MOST {
        list.remove(0);
    }
}

pub(crate) fn toast_outlet() -> AnyView {
    let problem = |text: &str| {
        let own = text.to_owned();
        let dismiss = move || PROBLEMS.write().retain(|other| *other != own);
        ui::group(
            "toast bad",
            vec![ui::span("grow", text), ui::tool(Icon::Close, t!("Dismiss", "关闭"), dismiss)],
        )
    };
    view! {
        <div class="toasts no-print">
            <div aria-live="assertive">{ui::keyed(|| PROBLEMS.get(), problem)}</div>
            <div aria-live="polite">{ui::keyed(|| NEWS.get(), |text| ui::paragraph("toast", text))}</div>
        </div>
    }
    .into_any()
}
