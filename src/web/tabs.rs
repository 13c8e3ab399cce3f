//! How the tabs and workers that have one database open tell each other what they did to it.

use gloo::events::EventListener;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{BroadcastChannel, MessageEvent};

use super::{Notice, schema};

/// The one message that is not a list of records.
const DELETED: &str = "deleted";

pub struct Tabs {
    channel: BroadcastChannel,
    _on_message: EventListener,
}

impl Tabs {
    pub fn join(database: &str, notify: impl Fn(Notice) + 'static) -> Result<Self, JsValue> {
        // The version keeps tabs that write different formats from hearing each other.
        let channel = BroadcastChannel::new(&format!("{database}:{}", schema::VERSION))?;
        let on_message = EventListener::new(&channel, "message", move |event| {
            match event.unchecked_ref::<MessageEvent>().data().as_string().as_deref() {
                Some(DELETED) => notify(Notice::Deleted),
                Some(lines) => notify(Notice::Records(schema::parse_lines(lines))),
                None => {}
            }
        });
        Ok(Self { channel, _on_message: on_message })
    }

    /// Announces stored records, one on each line.
    pub fn stored(&self, lines: &str) {
        // A tab that misses this still finds the records when it next loads, and cannot overwrite them.
        let _ = self.channel.post_message(&lines.into());
    }

    pub fn deleted(&self) -> Result<(), JsValue> {
        self.channel.post_message(&DELETED.into())
    }
}

impl Drop for Tabs {
    fn drop(&mut self) {
        self.channel.close();
    }
}
