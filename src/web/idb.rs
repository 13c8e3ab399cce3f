//! IndexedDB's events as futures.
//!
//! The wrapper crates offer neither strict durability nor the cause of an abort, and a full disk is
//! reported only as the cause of an abort.

use std::future::Future;

use gloo::events::EventListener;
use js_sys::{Array, Promise, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{IdbDatabase, IdbFactory, IdbRequest, IdbTransaction};

#[wasm_bindgen]
extern "C" {
    /// An `IDBDatabase`, for the one overload that `web-sys` keeps behind its unstable flag.
    type Durable;

    #[wasm_bindgen(method, catch)]
    fn transaction(
        this: &Durable,
        stores: &Array,
        mode: &str,
        options: &JsValue,
    ) -> Result<IdbTransaction, JsValue>;
}

/// The `indexedDB` of a window or a worker.
pub fn factory() -> Result<IdbFactory, JsValue> {
    let factory = Reflect::get(&js_sys::global(), &"indexedDB".into())?;
    if factory.is_object() {
        Ok(factory.unchecked_into())
    } else {
        Err(js_sys::Error::new("there is no IndexedDB here").into())
    }
}

/// Waits for a request. Its transaction is still active when this returns.
pub async fn result(request: &IdbRequest) -> Result<JsValue, JsValue> {
    either(request, "success", "error").await;
    match request.error()? {
        Some(error) => Err(error.into()),
        None => request.result(),
    }
}

/// Runs `work` in one transaction, and returns once that is on disk or wholly undone.
///
/// `work` may await only its own requests: a transaction with none outstanding commits by itself.
pub async fn write<T>(
    database: &IdbDatabase,
    stores: &[&str],
    work: impl AsyncFnOnce(&IdbTransaction) -> Result<T, JsValue>,
) -> Result<T, JsValue> {
    let stores = stores.iter().copied().map(JsValue::from).collect();
    let options = js_sys::Object::new();
    Reflect::set(&options, &"durability".into(), &"strict".into())?;
    let transaction = database.unchecked_ref::<Durable>().transaction(&stores, "readwrite", &options)?;
    let committed = either(&transaction, "complete", "abort");

    let outcome = work(&transaction).await;
    if outcome.is_err() {
        // This fails only if the transaction is already aborting.
        let _ = transaction.abort();
    }
    if committed.await {
        return outcome;
    }
    let cause = transaction.error().map(JsValue::from).or(outcome.err());
    Err(cause.unwrap_or_else(|| js_sys::Error::new("the transaction was aborted").into()))
}

/// Whether the event `good` comes before `bad`. It listens from the call, not from the first poll.
fn either(
    target: &web_sys::EventTarget,
    good: &'static str,
    bad: &'static str,
) -> impl Future<Output = bool> + use<> {
    let mut listeners = None;
    let first = JsFuture::from(Promise::new(&mut |resolve, reject| {
        listeners = Some([(good, resolve), (bad, reject)].map(|(event, settle)| {
            EventListener::once(target, event, move |_| drop(settle.call0(&JsValue::NULL)))
        }));
    }));
    async move {
        let outcome = first.await;
        drop(listeners);
        outcome.is_ok()
    }
}
