//! What nearly every view needs.

pub(crate) use leptos::prelude::*;
pub(crate) use wasm_bindgen_futures::spawn_local;
pub(crate) use wengu_course::calls;

pub(crate) use crate::course::{Course, seat};
pub(crate) use crate::i18n::{t, tf};
pub(crate) use crate::ui::Icon;
pub(crate) use crate::{browser, local, relay, route, ui};

/// State that belongs to no view and lasts as long as the page.
pub(crate) type Global<T> = std::sync::LazyLock<ArcRwSignal<T>>;

pub(crate) const fn global<T: Default>() -> Global<T> {
    Global::new(ArcRwSignal::default)
}

/// Makes signals that outlive the view which happens to ask for them first.
pub(crate) fn lasting<T>(make: impl FnOnce() -> T) -> T {
    thread_local!(static PAGE: Owner = Owner::default().child());
    PAGE.with(|page| page.with(|| untrack(make)))
}
