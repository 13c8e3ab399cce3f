//! A tab may stay open for days, so what depends on the date must hear that it has changed.

use gloo::events::EventListener;
use gloo::timers::callback::Interval;
use wengu::Day;

use super::now;
use crate::prelude::*;

const CHECK_MS: u32 = 60_000;

static TODAY: Global<Day> = Global::new(|| {
    Interval::new(CHECK_MS, check).forget();
    for event in ["visibilitychange", "click"] {
        EventListener::new(&document(), event, |_| check()).forget();
    }
    EventListener::new(&window(), "hashchange", |_| check()).forget();
    ArcRwSignal::new(now().day())
});

/// Tracked.
pub fn today() -> Day {
    TODAY.get()
}

fn check() {
    if TODAY.get_untracked() != now().day() {
        TODAY.set(now().day());
    }
}
