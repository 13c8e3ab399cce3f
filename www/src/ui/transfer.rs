//! Files and text that the user gives to the page, and takes from it.

use js_sys::{Array, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, BlobPropertyBag, DragEvent, Event, File, HtmlInputElement, Url};

use crate::browser::{property, sleep};
use crate::prelude::*;

pub fn download(name: &str, mime: &str, text: &JsValue) {
    let options = BlobPropertyBag::new();
    options.set_type(mime);
    let url = Blob::new_with_str_sequence_and_options(&Array::of1(text), &options)
        .and_then(|blob| Url::create_object_url_with_blob(&blob));
    let (Ok(url), Ok(link)) = (url, document().create_element("a")) else {
        return ui::alert(t!("The browser could not make the file.", "浏览器无法生成文件。"));
    };
    let link: web_sys::HtmlAnchorElement = link.unchecked_into();
    link.set_href(&url);
    link.set_download(name);
    link.click();
    spawn_local(async move {
        sleep(60_000).await;
        _ = Url::revoke_object_url(&url);
    });
}

/// The files that were chosen, dropped or pasted.
pub fn files(event: &Event) -> Vec<File> {
    let input = event.target().and_then(|target| target.dyn_into::<HtmlInputElement>().ok());
    let list = match event.type_().as_str() {
        "drop" => event.unchecked_ref::<DragEvent>().data_transfer().and_then(|data| data.files()),
        "paste" => property(&property(event, "clipboardData"), "files").dyn_into().ok(),
        _ => input.as_ref().and_then(HtmlInputElement::files),
    };
    let files = list.iter().flat_map(|list| (0..list.length()).filter_map(|index| list.get(index))).collect();
    // Otherwise choosing the same file again would raise no event.
    input.filter(|input| input.type_() == "file").inspect(|input| input.set_value(""));
    files
}

pub async fn read_file(file: &File) -> Result<Vec<u8>, String> {
    let buffer = JsFuture::from(file.array_buffer()).await.map_err(|_| unreadable())?;
    Ok(Uint8Array::new(&buffer).to_vec())
}

fn unreadable() -> String {
    t!("The browser could not read it.", "浏览器无法读取该文件。").into()
}

/// Copies through the `copy` command, because `navigator.clipboard` is missing on plain http.
pub fn copy(text: &str) {
    let text = JsValue::from(text);
    let options = gloo::events::EventListenerOptions::enable_prevent_default();
    let _supply = gloo::events::EventListener::new_with_options(&document(), "copy", options, move |event| {
        let clipboard: web_sys::DataTransfer = property(event, "clipboardData").unchecked_into();
        _ = clipboard.set_data("text/plain", &text.as_string().unwrap_or_default());
        event.prevent_default();
    });
    if run_copy_command() || copy_with_selection() {
        ui::toast(t!("Copied", "已复制"));
    } else {
        ui::alert(t!("The browser did not allow copying.", "浏览器不允许复制。"));
    }
}

fn run_copy_command() -> bool {
    document().unchecked_into::<web_sys::HtmlDocument>().exec_command("copy") == Ok(true)
}

/// Safari before 18.4 runs the command only while something is selected. Behind a dialog nothing can be.
fn copy_with_selection() -> bool {
    let scope = browser::find("dialog[open]").or_else(|| document().body());
    let (Ok(Some(selection)), Some(scope)) = (window().get_selection(), scope) else { return false };
    let is_copied = selection.select_all_children(&scope).is_ok() && run_copy_command();
    _ = selection.remove_all_ranges();
    is_copied
}
