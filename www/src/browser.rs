//! The browser's services, in the shapes that the app wants. All of them work on plain http.

use std::cell::RefCell;
use std::collections::HashMap;

use js_sys::{Array, Date, Function, Intl, JSON, Promise, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, BlobPropertyBag, DragEvent, Event, File, HtmlElement, HtmlInputElement, Url};
pub use wengu::web::now;

use crate::i18n::Lang;
use crate::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = import)]
    fn import_module(url: &str) -> Promise;
}

pub async fn import(url: &str) -> Result<JsValue, JsValue> {
    JsFuture::from(import_module(url)).await
}

/// Calls a function of a module in `www/lazy`, which is fetched when first needed.
pub async fn lazy(module: &str, function: &str, arguments: &[JsValue]) -> Result<JsValue, JsValue> {
    thread_local!(static LOADED: RefCell<HashMap<String, JsValue>> = RefCell::default());
    // A loaded module answers before the next paint, so a streaming formula does not flicker.
    let exports = match LOADED.with_borrow(|loaded| loaded.get(module).cloned()) {
        Some(exports) => exports,
        None => import(&format!("/lazy/{module}.js")).await?,
    };
    LOADED.with_borrow_mut(|loaded| loaded.insert(module.to_owned(), exports.clone()));
    call(&exports, function, arguments).await
}

/// Calls and awaits a method that some browsers or origins lack. Its absence is an error, not a trap.
pub async fn call(target: &JsValue, method: &str, arguments: &[JsValue]) -> Result<JsValue, JsValue> {
    let method: Function = property(target, method).dyn_into()?;
    JsFuture::from(Promise::resolve(&method.apply(target, &arguments.iter().collect())?)).await
}

pub fn property(target: &JsValue, name: &str) -> JsValue {
    Reflect::get(target, &name.into()).unwrap_or_default()
}

pub fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    let filled = window().crypto().and_then(|crypto| crypto.get_random_values_with_u8_array(&mut bytes));
    filled.expect("every browser that runs wasm has getRandomValues");
    bytes
}

/// A unique name. Later ones sort after earlier ones.
pub(crate) fn fresh_name() -> String {
    format!("{:011x}{:08x}", now().ms, u32::from_le_bytes(random()))
}

pub async fn sleep(ms: u32) {
    gloo::timers::future::TimeoutFuture::new(ms).await;
}

pub fn origin() -> String {
    window().location().origin().unwrap_or_default()
}

pub fn reload() {
    _ = window().location().reload();
}

pub fn matches(media_query: &str) -> bool {
    window().match_media(media_query).ok().flatten().is_some_and(|list| list.matches())
}

pub(crate) fn set_root_attribute(name: &str, value: &str) {
    document().document_element().map(|root| root.set_attribute(name, value));
}

pub fn find(selector: &str) -> Option<HtmlElement> {
    document().query_selector(selector).ok()?.map(JsCast::unchecked_into)
}

/// Focuses an element once the changes now under way are on the page.
pub fn focus(selector: &'static str) {
    request_animation_frame(move || _ = find(selector).map(|element| element.focus()));
}

pub fn date(ms: i64) -> String {
    local_time(ms, "")
}

pub fn date_time(ms: i64) -> String {
    local_time(ms, r#","hour":"numeric","minute":"2-digit""#)
}

/// The year is given only when it is not this one.
fn local_time(ms: i64, more_options: &str) -> String {
    // Making a format takes far longer than using one.
    thread_local!(static FORMATS: RefCell<HashMap<String, Function>> = RefCell::default());
    let (date, language) = (Date::new(&(ms as f64).into()), Lang::current().tag());
    let year =
        if date.get_full_year() == Date::new_0().get_full_year() { "" } else { r#","year":"numeric""# };
    let options = format!(r#"{{"month":"short","day":"numeric"{year}{more_options}}}"#);
    let make = || {
        let options = JSON::parse(&options).unwrap_or_default();
        Intl::DateTimeFormat::new(&Array::of1(&language.into()), options.unchecked_ref()).format()
    };
    let format =
        FORMATS.with_borrow_mut(|all| all.entry(format!("{language}{options}")).or_insert_with(make).clone());
    format.call1(&JsValue::NULL, &date).ok().and_then(|text| text.as_string()).unwrap_or_default()
}

/// Both languages group digits in threes.
pub fn number(value: usize) -> String {
    if value < 1000 { value.to_string() } else { format!("{},{:03}", number(value / 1000), value % 1000) }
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
    match document().unchecked_into::<web_sys::HtmlDocument>().exec_command("copy") {
        Ok(true) => ui::toast(t!("Copied", "已复制")),
        _ => ui::alert(t!("The browser did not allow copying.", "浏览器不允许复制。")),
    }
}

pub fn download(name: &str, mime: &str, bytes: &[u8]) {
    let options = BlobPropertyBag::new();
    options.set_type(mime);
    let url = Blob::new_with_u8_array_sequence_and_options(&Array::of1(&Uint8Array::from(bytes)), &options)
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

/// A file's text as the browser decodes it: UTF-8, or UTF-16 with its mark. Anything else is refused,
/// since a guess could garble it unnoticed.
pub async fn read_text(file: &File) -> Result<String, String> {
    let blob = gloo::file::Blob::from(Blob::from(file.clone()));
    let text = gloo::file::futures::read_as_text(&blob).await.map_err(|_| unreadable())?;
    if text.contains('\0') {
        return Err(t!(
            "It holds NUL characters, as binary files do. If it is a text file, save it again with the encoding UTF-8.",
            "它含有二进制文件才有的空字节。如果是文本文件，请用 UTF-8 编码另存后再试。"
        )
        .into());
    }
    if text.contains('\u{fffd}') && str::from_utf8(&read_file(file).await?).is_err() {
        return Err(t!(
            "It is not UTF-8 text. If it is a text file, save it again with the encoding UTF-8.",
            "它不是 UTF-8 文本。如果是文本文件（例如 GBK 或 ANSI 编码），请用 UTF-8 编码另存后再试。"
        )
        .into());
    }
    Ok(text)
}

fn unreadable() -> String {
    t!("The browser could not read it.", "浏览器无法读取该文件。").into()
}
