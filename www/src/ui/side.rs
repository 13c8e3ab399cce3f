//! Whether the panel beside the chat is open.

use crate::prelude::*;

/// Narrower than this, the panel covers the chat.
const ROOM_FOR_BOTH: &str = "(min-width: 75rem)";

static IS_OPEN: Global<bool> = Global::new(|| {
    ArcRwSignal::new(browser::matches(ROOM_FOR_BOTH) && untrack(|| local::device_get("side")) != Some(false))
});

/// Tracked.
pub fn is_open() -> bool {
    IS_OPEN.get()
}

pub fn toggle() -> AnyView {
    let flip = || {
        IS_OPEN.update(|is_open| *is_open = !*is_open);
        local::device_set("side", Some(&IS_OPEN.get_untracked()));
    };
    ui::toggle(Some(Icon::Memory), t!("Side panel", "侧边面板"), "tool", is_open, flip)
}

/// Gets the panel out of the way where it covers the chat.
pub fn uncover() {
    if !browser::matches(ROOM_FOR_BOTH) {
        IS_OPEN.set(false);
    }
}
