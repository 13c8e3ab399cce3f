//! The question box.

use leptos::html;
use wasm_bindgen::JsCast;
use web_sys::KeyboardEvent;

use crate::course::persistence;
use crate::photos::{self, Tray};
use crate::prelude::*;
use crate::talk::{self, Taken};
use crate::{backup, documents, memory};

/// What has left the box, and is kept as the draft until it is on disk as a question.
#[derive(Clone, Default)]
struct Sending(StoredValue<String>);

/// A question sent from any page opens the chat.
pub fn composer(course: Course, above: AnyView) -> AnyView {
    let (field, tray) = (NodeRef::<html::Textarea>::new(), Tray::of(course));
    let Sending(sending) = course.state();
    field.on_load(move |field| {
        let draft =
            untrack(|| course.local::<String>("draft")).filter(|draft| *draft != *sending.read_value());
        field.set_value(&draft.unwrap_or_default());
        fit(&field);
        // On a phone, focus would throw the keyboard over the conversation.
        if browser::matches("(pointer: fine)") {
            _ = field.focus();
        }
    });
    let on_input = move |_| {
        let Some(field) = field.get_untracked() else { return };
        course.set_local("draft", Some(field.value()).filter(|text| !text.is_empty()).as_ref());
        fit(&field);
    };
    let send = move || {
        let Some(field) = field.get_untracked() else { return };
        let text = field.value();
        let message = tray.message(text.trim());
        if message.is_empty() || !talk::is_free(course) || !tray.is_ready() {
            return;
        }
        field.set_value("");
        fit(&field);
        spawn_local(async move {
            let Some(photos) = tray.store().await else { return begin(&text) };
            let is_safe = match talk::take(course, &message, photos.clone()).await {
                Taken::Refused => {
                    begin(&text);
                    return tray.unstore(&photos).await;
                }
                // The draft was the only copy on disk until the question was.
                Taken::Asked => {
                    tray.take_out(&photos);
                    sending.set_value(text.clone());
                    route::go("");
                    let is_saved = course.saved().await;
                    sending.set_value(String::new());
                    is_saved
                }
                Taken::ToForget(preview) => {
                    memory::forget_as_asked(course, text.trim().into(), preview);
                    true
                }
            };
            if is_safe && untrack(|| course.local("draft")) == Some(text) {
                course.set_local::<()>("draft", None);
            }
        });
    };
    let on_key = move |event: KeyboardEvent| {
        if ui::is_submit(&event) {
            event.prevent_default();
            send();
        }
    };
    // A word processor puts a picture of the copied text on the clipboard as well.
    let on_paste = move |event: web_sys::ClipboardEvent| {
        let clipboard = web_sys::DataTransfer::from(browser::property(&event, "clipboardData"));
        if clipboard.get_data("text/plain").unwrap_or_default().is_empty() {
            documents::add(course, ui::files(&event));
        }
    };
    let action = ui::live(move || match course.is_answering() {
        true => ui::tool(Icon::Stop, t!("Stop", "停止"), move || {
            talk::stop(course);
            browser::focus("#message");
        }),
        false => ui::tool(Icon::Send, t!("Send", "发送"), send),
    });
    view! {
        <div class="compose no-print">
            {above}
            {documents::progress()}
            {tray.view()}
            <div class="composer">
                {ui::file_button(t!("Add a document", "添加资料"), "tool", move |files| documents::add(course, files))}
                {photos::button(course)}
                <textarea
                    id="message"
                    rows="1"
                    aria-label=t!("Message", "消息")
                    placeholder=t!("Ask, or show your working…", "提个问题，或写下你的思路…")
                    enterkeyhint="send"
                    node_ref=field
                    on:input=on_input
                    on:keydown=on_key
                    on:paste=on_paste
                ></textarea>
                {action}
            </div>
            {ui::live(model_warning)}
            {ui::live(move || eviction_warning(course))}
        </div>
    }
    .into_any()
}

/// Puts the first words of a message in the box, ahead of anything that is there.
pub fn begin(words: &str) {
    edit(|field| field.set_value(&format!("{words}{}", field.value())));
}

/// Types at the caret.
pub fn insert(text: &str) {
    edit(|field| {
        let [start, end] =
            [field.selection_start(), field.selection_end()].map(|it| it.ok().flatten().unwrap_or(0));
        _ = field.set_range_text_with_start_and_end_and_mode(text, start, end, "end");
    });
}

fn edit(change: impl FnOnce(&web_sys::HtmlTextAreaElement)) {
    if let Some(field) = browser::find("#message").map(JsCast::unchecked_into) {
        change(&field);
        // As if it had been typed, so that it is kept as a draft.
        _ = web_sys::Event::new("input").map(|typed| field.dispatch_event(&typed));
        _ = field.focus();
    }
}

/// Makes the box as tall as its text; the style sheet sets the limit.
fn fit(field: &web_sys::HtmlTextAreaElement) {
    _ = field.remove_attribute("style");
    // Measuring lays out the whole page, which an empty box does not need.
    if !field.value().is_empty() {
        _ = field.set_attribute("style", &format!("height:{}px", field.scroll_height()));
    }
}

/// The offer of a backup says as much, and a backup makes it moot.
fn eviction_warning(course: Course) -> AnyView {
    if backup::is_on() || backup::is_offered(course) {
        ui::nothing()
    } else {
        persistence::eviction_warning()
    }
}

fn model_warning() -> AnyView {
    let Some(relay::Info { model, .. }) = relay::info().filter(|info| info.tiny || info.english_only) else {
        return ui::nothing();
    };
    let warning = tf!(
        "{model} is a tiny English-only model, and is often wrong.",
        "{model} 是只懂英文的微型模型，经常出错。"
    );
    let how = ui::link("", "settings", t!("Connect a better one", "换用更好的模型"));
    view! { <p class="footnote">{warning}" "{how}</p> }.into_any()
}
