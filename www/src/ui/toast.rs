//! Short messages at the edge of the window. Good news fades; bad news stays until it is dismissed.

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
