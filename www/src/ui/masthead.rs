//! The seal, and the switches for language and theme that every page has.

use gloo::events::EventListener;

use crate::i18n::Lang;
use crate::prelude::*;

const DARK_SYSTEM: &str = "(prefers-color-scheme: dark)";

/// The top of a page that fills the window by itself.
pub fn masthead(extra: AnyView) -> AnyView {
    view! { <header class="masthead no-print">{brand()}<div class="row grow">{extra}</div>{switches()}</header> }
        .into_any()
}

/// A short page that stands outside any course.
pub fn lone_page(title: &str, parts: Vec<AnyView>) -> AnyView {
    let body = vec![ui::text("h1", &[], title), parts.into_any()];
    vec![masthead(ui::nothing()), ui::element("main", &[("class", "page guide stack")], body)].into_any()
}

pub(crate) fn brand() -> AnyView {
    view! {
        <a class="brand" href="#/">
            <span class="seal" aria-hidden="true" lang="zh">"温"</span>
            {t!("Wengu", "温故")}
        </a>
    }
    .into_any()
}

pub(crate) fn switches() -> AnyView {
    let other = t!(Lang::Zh, Lang::En);
    // Choosing what the system has anyway goes back to following the system.
    let flip = || {
        let dark = !is_dark();
        local::device_set("dark", (dark != browser::matches(DARK_SYSTEM)).then_some(&dark));
    };
    view! {
        <div class="switches">
            <button type="button" class="quiet small" lang=other.tag() on:click=move |_| other.choose()>
                {t!("中文", "English")}
            </button>
            {ui::toggle(Some(Icon::Moon), t!("Dark theme", "深色主题"), "tool", is_dark, flip)}
        </div>
    }
    .into_any()
}

fn is_dark() -> bool {
    local::device_get("dark").unwrap_or_else(|| browser::matches(DARK_SYSTEM))
}

pub(crate) fn follow_theme() {
    let paint = || browser::set_root_attribute("data-theme", if is_dark() { "dark" } else { "light" });
    Effect::new(paint);
    if let Ok(Some(system)) = window().match_media(DARK_SYSTEM) {
        EventListener::new(&system, "change", move |_| untrack(paint)).forget();
    }
}
