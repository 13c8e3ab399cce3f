//! Any element that needs no handler, through one function: each `view!` of its own would add to the download.

use leptos::attr::any_attribute::IntoAnyAttribute;
use leptos::attr::custom::custom_attribute;

use crate::prelude::*;

pub fn element(tag: &'static str, attributes: &[(&'static str, &str)], parts: Vec<AnyView>) -> AnyView {
    let attribute = |&(name, value): &(_, &str)| custom_attribute(name, value.to_owned()).into_any_attr();
    let attributes: Vec<_> = attributes.iter().map(attribute).collect();
    leptos::html::custom(tag).add_any_attr(attributes).child(parts).into_any()
}

/// An [`element`] that holds only text.
pub fn text(tag: &'static str, attributes: &[(&'static str, &str)], text: &str) -> AnyView {
    element(tag, attributes, vec![text.to_owned().into_any()])
}

/// An input, named by its label, that [`entered`] reads. With a hint, it is a text area.
pub fn field(name: &str, label: &str, hint: Option<&str>, value: &str, most: usize) -> AnyView {
    let most = most.to_string();
    let control = match hint {
        None => element("input", &[("name", name), ("maxlength", &most), ("value", value)], vec![]),
        Some(hint) => text("textarea", &[("name", name), ("rows", "4"), ("placeholder", hint)], value),
    };
    element("label", &[("class", "field")], vec![super::span("", label), control])
}

/// What the control called `name` holds now. A checkbox holds its value only while it is ticked.
pub fn entered(name: &str) -> String {
    let control =
        browser::find(&format!(":is(main, dialog) [name={name}]:not([type=checkbox]:not(:checked))"));
    control.and_then(|it| browser::property(&it, "value").as_string()).unwrap_or_default().trim().to_owned()
}

/// Fields and the button that sends them. Pressing it again does nothing until `send` has ended.
pub fn form(
    mut parts: Vec<AnyView>,
    action: &str,
    send: Box<dyn Fn() -> futures::future::LocalBoxFuture<'static, ()>>,
) -> AnyView {
    let is_busy = ArcRwSignal::new(false);
    let on_submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        if !is_busy.get_untracked() {
            let (is_busy, sending) = (is_busy.clone(), send());
            is_busy.set(true);
            spawn_local(async move {
                sending.await;
                is_busy.set(false);
            });
        }
    };
    // The Enter that picks a word in an input method must not send the form.
    let on_key = |event: web_sys::KeyboardEvent| {
        if event.key() == "Enter" && event.key_code() == 229 {
            event.prevent_default();
        }
    };
    parts.push(super::group("row", vec![text("button", &[("class", "primary")], action)]));
    view! { <form class="stack" on:submit=on_submit on:keydown=on_key>{parts}</form> }.into_any()
}
