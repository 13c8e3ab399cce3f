//! Fields that report each change, for forms that keep their own state.

use super::{element, text};
use crate::prelude::*;

/// An input of this `type`, or a text area if that is `area`. `value` is only what it starts with.
pub fn input(
    label: &str,
    kind: &str,
    value: &str,
    most: usize,
    on_input: impl Fn(String) + 'static,
) -> AnyView {
    fn erased(label: &str, kind: &str, value: &str, most: &str, on_input: Box<dyn Fn(String)>) -> AnyView {
        let control = match kind {
            "area" => text("textarea", &[("rows", "3"), ("maxlength", most)], value),
            _ => element("input", &[("type", kind), ("maxlength", most), ("value", value)], vec![]),
        };
        labelled("field", vec![super::span("", label), control], on_input)
    }
    erased(label, kind, value, &most.to_string(), Box::new(on_input))
}

/// Each option is a value and its words.
pub fn select(label: &str, options: &[(&str, &str)], value: &str, on_input: Box<dyn Fn(String)>) -> AnyView {
    let option = |&(own, words): &(&str, &str)| {
        let attributes = [("value", own), ("selected", "")];
        text("option", &attributes[..1 + usize::from(own == value)], words)
    };
    let control = element("select", &[], options.iter().map(option).collect());
    labelled("field", vec![super::span("", label), control], on_input)
}

/// Radio buttons. With a `value` that is none of the options, none is chosen.
pub fn choice(
    question: &str,
    options: &[(&str, &str)],
    value: &str,
    on_input: impl Fn(String) + 'static,
) -> AnyView {
    fn erased(
        question: &str,
        options: &[(&str, &str)],
        value: &str,
        on_input: Box<dyn Fn(String)>,
    ) -> AnyView {
        let on_input = std::rc::Rc::<dyn Fn(String)>::from(on_input);
        let option = |&(own, words): &(&str, &str)| {
            let attributes = [("type", "radio"), ("name", question), ("value", own), ("checked", "")];
            let radio = element("input", &attributes[..3 + usize::from(own == value)], vec![]);
            let on_input = on_input.clone();
            labelled("check", vec![radio, super::span("", words)], Box::new(move |value| on_input(value)))
        };
        let parts = [text("legend", &[], question)].into_iter().chain(options.iter().map(option));
        element("fieldset", &[("class", "options")], parts.collect())
    }
    erased(question, options, value, Box::new(on_input))
}

/// Calls `on_input` with the value of whichever field among `parts` is changed.
pub fn watched(parts: Vec<AnyView>, on_input: Box<dyn Fn(String)>) -> AnyView {
    view! { <div class="stack" on:input=move |event| on_input(event_target_value(&event))>{parts}</div> }
        .into_any()
}

fn labelled(class: &'static str, parts: Vec<AnyView>, on_input: Box<dyn Fn(String)>) -> AnyView {
    view! { <label class=class on:input=move |event| on_input(event_target_value(&event))>{parts}</label> }
        .into_any()
}
