//! Modal dialogs, on the browser's own `<dialog>`, which keeps the keyboard inside.

use std::rc::Rc;
use std::sync::Arc;

use futures::StreamExt;
use futures::channel::mpsc::{UnboundedSender, unbounded};
use leptos::html;
use wasm_bindgen::JsCast;

use crate::prelude::*;

type Body = Arc<dyn Fn() -> AnyView + Send + Sync>;

static SHOWN: Global<Option<(String, Body)>> = global();

/// A dialog that is open for as long as it is mounted.
pub fn dialog(title: &str, on_close: impl Fn() + 'static, body: AnyView) -> AnyView {
    erased(title.into(), Rc::new(on_close), body)
}

fn erased(title: String, on_close: Rc<dyn Fn()>, body: AnyView) -> AnyView {
    let element = NodeRef::<html::Dialog>::new();
    element.on_load(|element| _ = element.show_modal());
    // Browsers hand the focus back when a dialog closes, but not when it is removed.
    let opener = StoredValue::new_local(document().active_element());
    on_cleanup(move || {
        if let Some(Some(opener)) = opener.try_get_value() {
            request_animation_frame(move || _ = opener.unchecked_into::<web_sys::HtmlElement>().focus());
        }
    });
    let on_escape = on_close.clone();
    view! {
        <dialog node_ref=element aria-label=title.clone() on:close=move |_| on_escape()>
            <div class="row spread">
                <h2>{title.clone()}</h2>
                {ui::tool(Icon::Close, t!("Close", "关闭"), move || on_close())}
            </div>
            {body}
        </dialog>
    }
    .into_any()
}

/// Opens a dialog from any handler, in place of the one that is open.
pub fn show_dialog(title: &str, body: impl Fn() -> AnyView + Send + Sync + 'static) {
    SHOWN.set(Some((title.into(), Arc::new(body))));
}

pub fn close_dialog() {
    SHOWN.set(None);
}

/// Also one that a part of the app has made for itself.
pub(crate) fn close_any_dialog() {
    close_dialog();
    browser::find("dialog[open]").inspect(|it| it.unchecked_ref::<web_sys::HtmlDialogElement>().close());
}

pub(crate) fn dialog_outlet() -> AnyView {
    ui::live(|| match SHOWN.get() {
        Some((title, body)) => dialog(&title, close_dialog, untrack(&*body)),
        None => ui::nothing(),
    })
}

/// Asks before something that cannot be undone.
pub async fn confirm(title: &str, text: &str, button: &str) -> bool {
    let (text, button) = (text.to_owned(), button.to_owned());
    let body = move |answer: Answer| {
        let agree = ui::button(&button, "danger", move || answer.give(String::new()));
        ui::group("stack", vec![ui::paragraph("", &text), choices(agree)])
    };
    Answer::wait(title, Box::new(body)).await.is_some()
}

/// A dialog that asks for some text.
#[derive(Clone)]
pub struct Question {
    title: String,
    label: &'static str,
    initial: String,
    /// The `type` of the input, or none for a text area.
    input: Option<&'static str>,
    action: &'static str,
}

impl Question {
    pub fn line(title: &str, label: &'static str, initial: &str) -> Question {
        let action = t!("Save", "保存");
        Question { title: title.into(), label, initial: initial.into(), input: Some("text"), action }
    }

    pub fn text(title: &str, label: &'static str, initial: &str) -> Question {
        Question { input: None, ..Question::line(title, label, initial) }
    }

    pub fn secret(title: &str, label: &'static str) -> Question {
        Question { input: Some("password"), ..Question::line(title, label, "") }
    }

    /// Its answer is `YYYY-MM-DD`.
    pub fn day(title: &str, label: &'static str, initial: &str) -> Question {
        Question { input: Some("date"), ..Question::line(title, label, initial) }
    }

    pub fn action(self, action: &'static str) -> Question {
        Question { action, ..self }
    }

    /// The answer, which is never blank, or nothing if the dialog was dismissed.
    pub async fn ask(self) -> Option<String> {
        Answer::wait(&self.title.clone(), Box::new(move |answer| self.form(answer))).await
    }

    fn form(&self, answer: Answer) -> AnyView {
        let text = RwSignal::new(self.initial.clone());
        let submit = move || {
            let text = text.get_untracked();
            if !text.trim().is_empty() {
                answer.give(text);
            }
        };
        let on_enter = submit.clone();
        let on_key = move |event: web_sys::KeyboardEvent| {
            if ui::is_submit(&event) {
                event.prevent_default();
                on_enter();
            }
        };
        let initial = self.initial.clone();
        let field = match self.input {
            Some(kind) => view! { <input type=kind value=initial autofocus /> }.into_any(),
            None => view! { <textarea rows="5" autofocus>{initial}</textarea> }.into_any(),
        };
        view! {
            <label class="field" on:input=move |event| text.set(event_target_value(&event)) on:keydown=on_key>
                {self.label}
                {field}
            </label>
            {choices(ui::button(self.action, "primary", submit))}
        }
        .into_any()
    }
}

fn choices(agree: AnyView) -> AnyView {
    ui::group("row end", vec![ui::button(t!("Cancel", "取消"), "", close_dialog), agree])
}

/// The way back from a dialog to the task that opened it.
#[derive(Clone)]
struct Answer(UnboundedSender<Option<String>>);

impl Answer {
    async fn wait(title: &str, body: Box<dyn Fn(Answer) -> AnyView + Send + Sync>) -> Option<String> {
        let (sender, mut receiver) = unbounded();
        show_dialog(title, move || {
            let dismissed = sender.clone();
            on_cleanup(move || _ = dismissed.unbounded_send(None));
            body(Answer(sender.clone()))
        });
        receiver.next().await.flatten()
    }

    fn give(&self, text: String) {
        close_dialog();
        _ = self.0.unbounded_send(Some(text));
    }
}
