//! The parts that pages are made of.
//!
//! Each takes its closures boxed and returns an `AnyView`, so that its code is in the download only once.

use std::sync::Arc;

use leptos::either::Either;
use web_sys::{File, KeyboardEvent};

use crate::prelude::*;

mod access;
mod dialog;
mod element;
mod format;
mod icon;
mod input;
mod invitation;
mod list;
mod masthead;
mod prose;
pub mod side;
mod toast;
mod transfer;
mod words;

pub use access::enter_access_key;
pub use dialog::{Question, close_dialog, confirm, show_dialog};
pub(crate) use dialog::{close_any_dialog, dialog_outlet};
pub use element::{element, entered, field, form, text};
pub use format::{date, date_time, days_ahead, number, weekday};
pub use icon::{Icon, icon};
pub use input::{choice, input, select, watched};
pub use invitation::{address, copyable, invitation};
pub use list::{List, Paging, digest, gradually};
pub(crate) use masthead::{brand, follow_theme, switches};
pub use masthead::{lone_page, masthead};
pub use prose::{Citable, inert_quotation, markdown, quotation, title};
pub(crate) use prose::{growing_markdown, highlighted, inert_markdown, load_markdown, typed_text};
pub use toast::{alert, or_alert, toast};
pub(crate) use toast::{clear_alerts, clear_alerts_on_each_action, toast_outlet};
pub use transfer::{copy, download, files, read_file};
pub use wengu_course::views::clip;
pub use words::{author_name, byline, explain, kind_name, mastery, over_limit, tally};

type Handler = Box<dyn Fn()>;

pub fn nothing() -> AnyView {
    ().into_any()
}

/// A part that is drawn afresh whenever something that it read changes.
pub fn live(draw: impl Fn() -> AnyView + Send + 'static) -> AnyView {
    fn erased(draw: Box<dyn Fn() -> AnyView + Send>) -> AnyView {
        // Changing sides stops Leptos from patching the old elements, which may be of an unrelated view.
        let mut side = false;
        (move || {
            side = !side;
            if side { Either::Left(draw()) } else { Either::Right(draw()) }
        })
        .into_any()
    }
    erased(Box::new(draw))
}

/// A part that is drawn afresh only when `key` gives a new value, and so keeps focus and scroll meanwhile.
pub fn switch(
    key: impl Fn() -> String + Send + Sync + 'static,
    draw: impl Fn(&str) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    keyed(move || vec![key()], draw)
}

/// A part that is there only while `holds` says so.
pub fn when(
    holds: impl Fn() -> bool + Send + Sync + 'static,
    draw: impl Fn() -> AnyView + Send + Sync + 'static,
) -> AnyView {
    keyed(move || holds().then(String::new).into_iter().collect(), move |_| draw())
}

/// A list in which an item is drawn once, when its key first appears.
pub fn keyed(
    keys: impl Fn() -> Vec<String> + Send + Sync + 'static,
    draw: impl Fn(&str) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    type Draw = Arc<dyn Fn(&str) -> AnyView + Send + Sync>;
    fn erased(keys: Box<dyn Fn() -> Vec<String> + Send>, draw: Draw) -> AnyView {
        let children = move |key: String| untrack(|| draw(&key));
        view! { <For each=keys key=String::clone children=children /> }.into_any()
    }
    erased(Box::new(keys), Arc::new(draw))
}

pub fn button(label: &str, class: &'static str, on_click: impl Fn() + 'static) -> AnyView {
    fn erased(label: String, class: &'static str, on_click: Handler) -> AnyView {
        view! { <button type="button" class=class on:click=move |_| on_click()>{label}</button> }.into_any()
    }
    erased(label.into(), class, Box::new(on_click))
}

/// A button that shows only an icon.
pub fn tool(picture: Icon, label: &'static str, on_click: impl Fn() + 'static) -> AnyView {
    fn erased(picture: Icon, label: &'static str, on_click: Handler) -> AnyView {
        view! {
            <button type="button" class="tool" aria-label=label title=label on:click=move |_| on_click()>
                {icon(picture)}
            </button>
        }
        .into_any()
    }
    erased(picture, label, Box::new(on_click))
}

/// A button that stays pressed.
pub fn toggle(
    picture: Option<Icon>,
    label: &'static str,
    class: &'static str,
    is_on: impl Fn() -> bool + Send + 'static,
    on_click: impl Fn() + 'static,
) -> AnyView {
    type State = Box<dyn Fn() -> bool + Send>;
    fn erased(
        face: AnyView,
        label: &'static str,
        class: &'static str,
        is_on: State,
        act: Handler,
    ) -> AnyView {
        let pressed = move || if is_on() { "true" } else { "false" };
        view! {
            <button type="button" class=class title=label aria-pressed=pressed on:click=move |_| act()>
                {face}
                <span class="label">{label}</span>
            </button>
        }
        .into_any()
    }
    erased(picture.map_or_else(nothing, icon), label, class, Box::new(is_on), Box::new(on_click))
}

pub fn checkbox(
    label: AnyView,
    is_on: impl Fn() -> bool + Send + 'static,
    set: impl Fn(bool) + 'static,
) -> AnyView {
    fn erased(label: AnyView, is_on: Box<dyn Fn() -> bool + Send>, set: Box<dyn Fn(bool)>) -> AnyView {
        let on_change = move |event| set(event_target_checked(&event));
        view! { <label class="check"><input type="checkbox" prop:checked=is_on on:change=on_change />{label}</label> }
            .into_any()
    }
    erased(label, Box::new(is_on), Box::new(set))
}

/// A button that asks for files. With the class `tool`, only its icon shows.
pub fn file_button(
    label: &'static str,
    class: &'static str,
    on_files: impl Fn(Vec<File>) + 'static,
) -> AnyView {
    picker(Icon::Attach, None, label, class, Box::new(on_files))
}

/// A tool that asks for pictures, which on a phone offers the camera.
pub fn photo_button(label: &'static str, on_files: impl Fn(Vec<File>) + 'static) -> AnyView {
    picker(Icon::Camera, Some("image/*"), label, "tool", Box::new(on_files))
}

fn picker(
    picture: Icon,
    accept: Option<&'static str>,
    label: &'static str,
    class: &'static str,
    on_files: Box<dyn Fn(Vec<File>)>,
) -> AnyView {
    let on_change = move |event| on_files(ui::files(&event));
    view! {
        <label class=format!("button {class}") title=label>
            {icon(picture)}
            <span class="label">{label}</span>
            <input type="file" class="sr-only" accept=accept multiple on:change=on_change />
        </label>
    }
    .into_any()
}

/// One line of text with a button, sent by either that or Enter.
pub fn line_form(
    label: &'static str,
    hint: &'static str,
    action: &'static str,
    on_submit: impl Fn(&str) + 'static,
) -> AnyView {
    fn erased(
        label: &'static str,
        hint: &'static str,
        action: &str,
        on_submit: Box<dyn Fn(&str)>,
    ) -> AnyView {
        let field = NodeRef::<leptos::html::Input>::new();
        let submit =
            std::rc::Rc::new(move || _ = field.get_untracked().map(|it| on_submit(it.value().trim())));
        let on_enter = submit.clone();
        let on_key = move |event: KeyboardEvent| {
            if is_submit(&event) {
                // Otherwise the same Enter would press the first button of a dialog that this opens.
                event.prevent_default();
                on_enter();
            }
        };
        view! {
            <div class="line-form">
                <input type="text" aria-label=label placeholder=hint node_ref=field on:keydown=on_key />
                {button(action, "primary", move || submit())}
            </div>
        }
        .into_any()
    }
    erased(label, hint, action, Box::new(on_submit))
}

/// Whether this is an Enter that sends. The Enter that picks a word in an input method does not, and
/// Safari gives that one away only by its key code.
pub fn is_submit(event: &KeyboardEvent) -> bool {
    event.key() == "Enter" && !event.shift_key() && !event.is_composing() && event.key_code() != 229
}

/// Text in a `<span>`.
pub fn span(class: &'static str, text: &str) -> AnyView {
    view! { <span class=class>{text.to_owned()}</span> }.into_any()
}

/// Text in a `<p>`.
pub fn paragraph(class: &'static str, text: &str) -> AnyView {
    view! { <p class=class>{text.to_owned()}</p> }.into_any()
}

/// Parts in a `<div>`.
pub fn group(class: &'static str, parts: Vec<AnyView>) -> AnyView {
    view! { <div class=class>{parts}</div> }.into_any()
}

pub fn link(class: &'static str, path: &str, text: &str) -> AnyView {
    view! { <a class=class href=format!("#/{path}")>{text.to_owned()}</a> }.into_any()
}

pub fn card(title: &str, parts: Vec<AnyView>) -> AnyView {
    view! { <section class="card stack"><h2>{title.to_owned()}</h2>{parts}</section> }.into_any()
}

/// Parts that stay folded away until asked for.
pub fn folded(summary: &str, parts: Vec<AnyView>) -> AnyView {
    view! { <details><summary>{summary.to_owned()}</summary><div class="stack">{parts}</div></details> }
        .into_any()
}

pub fn progress(label: &str, done: u64, total: Option<u64>) -> AnyView {
    let percent = total.map(|total| (done * 100 / total.max(1)).to_string());
    view! { <progress aria-label=label.to_owned() max="100" value=percent></progress> }.into_any()
}
