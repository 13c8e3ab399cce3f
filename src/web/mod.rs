//! The engine's one corner that touches a browser: the IndexedDB [`Store`] that the app and the npm
//! package share, and the exports that the package wraps.
//!
//! ```text
//! let store = Store::new("physics", on_notice);
//! let mut memory = Memory::new(random_seed(), Caps::default());
//! store.restore(&mut memory, store.load().await?)?;
//!
//! let change = memory.add([NewTurn::user("Remember that I am colour-blind.", now())])?;
//! store.save(&change).await?;
//! ```

#[cfg(feature = "bindings")]
mod assist;
#[cfg(feature = "bindings")]
mod bindings;
mod connection;
mod error;
mod idb;
mod schema;
mod store;
mod tabs;

pub use error::StoreError;
pub use schema::Stored;
pub use store::{Notice, Saving, Store};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::Moment;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues)]
    fn fill_random(bytes: &mut [u8]);
}

/// Fresh randomness for [`Memory::new`](crate::Memory::new). It needs no secure origin.
pub fn random_seed() -> u128 {
    let mut bytes = [0; 16];
    fill_random(&mut bytes);
    u128::from_le_bytes(bytes)
}

/// The present, in the host's time zone.
pub fn now() -> Moment {
    let date = js_sys::Date::new_0();
    Moment { ms: date.get_time() as i64, offset: -date.get_timezone_offset() as i16 }
}

fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("the engine's types have only string keys")
}
