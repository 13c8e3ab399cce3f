//! Photos of homework: the [`tray`] holds those that are about to be sent, and [`shown`] draws those that were.

use crate::prelude::*;

mod choosing;
mod shown;
mod tray;

pub use choosing::{add, button, crop, is_a_picture};
pub use shown::{gallery, in_hand, page, shared};
pub use tray::{Tray, transcription};

/// Whether any model of this server's can read a photo. Tracked.
pub fn can_be_read() -> bool {
    relay::info().is_some_and(|info| info.transcribes)
}

fn image(class: &str, description: &str, jpeg: &str) -> AnyView {
    let source = format!("data:image/jpeg;base64,{jpeg}");
    ui::element("img", &[("class", class), ("alt", description), ("src", &source)], vec![])
}
