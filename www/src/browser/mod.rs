//! The browser's services, in the shapes that the app wants. All of them work on plain http.

use std::cell::RefCell;
use std::collections::HashMap;

use js_sys::{Function, Promise, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::HtmlElement;
pub use wengu::web::now;

use crate::prelude::*;

mod clock;
mod waiting;

pub use clock::today;
pub use waiting::{AbortGuard, sleep, unless_aborted, within};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = import)]
    fn import_module(url: &str) -> Promise;
}

pub async fn import(url: &str) -> Result<JsValue, JsValue> {
    JsFuture::from(import_module(url)).await
}

/// The exports of a crate in `modules`, once its wasm has been fetched.
pub async fn wasm_module(name: &str) -> Result<JsValue, JsValue> {
    let module = import(&format!("/modules/{name}.js")).await?;
    let options = js_sys::JSON::parse(&format!(r#"{{"module_or_path":"/modules/{name}_bg.wasm"}}"#))?;
    call(&module, "default", &[options]).await.map(|_| module)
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

/// The browser's own parser, for text that is too long to bring into wasm.
pub async fn parse_json(text: JsValue) -> JsValue {
    call(&property(&window(), "JSON"), "parse", &[text]).await.unwrap_or_default()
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

pub fn origin() -> String {
    window().location().origin().unwrap_or_default()
}

/// Nothing in Rust can be trusted after a panic, so the page itself carries the apology.
pub fn show_crash() {
    if let Some(notice) = document().get_element_by_id("crashed") {
        _ = notice.remove_attribute("hidden");
    }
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
