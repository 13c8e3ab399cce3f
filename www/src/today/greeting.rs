//! Opening on Today when the student comes back, and on the chat while they are in the middle of it.

use std::cell::Cell;
use std::rc::Rc;

use gloo::events::EventListener;

use crate::prelude::*;

const AWAY_MS: i64 = 6 * 3_600_000;
/// The local value with the time of the last turn, which is wanted before the course has been read.
const LAST_ACTIVE: &str = "last-active";

#[derive(Clone, Default)]
struct IsGreeted(Rc<Cell<bool>>);

/// For the course that is coming on screen.
pub fn greet(course: Course) {
    let IsGreeted(is_greeted) = course.state();
    if let Some(last_active) = untrack(|| course.local(LAST_ACTIVE))
        && !is_greeted.replace(true)
    {
        open_on_today(course, last_active);
    }
    Effect::new(move || {
        let Some(last_active) = course.overview(|it| it.last_active).filter(|_| course.is_loaded()) else {
            return;
        };
        course.set_local(LAST_ACTIVE, last_active.as_ref());
        if !is_greeted.replace(true)
            && let Some(last_active) = last_active
        {
            open_on_today(course, last_active);
        }
    });
    // A phone keeps a tab for days.
    let hidden_at = Cell::new(browser::now().ms);
    StoredValue::new_local(EventListener::new(&document(), "visibilitychange", move |_| {
        let was_away = browser::now().ms - hidden_at.replace(browser::now().ms) > AWAY_MS;
        if was_away
            && !document().hidden()
            && let Some(last_active) = untrack(|| course.local(LAST_ACTIVE))
        {
            open_on_today(course, last_active);
        }
    }));
}

/// Once a day in a tab, so that reloading the chat does not leave it.
fn open_on_today(course: Course, last_active: i64) {
    let (now, key) = (browser::now(), format!("greeted/{}", course.id()));
    let day = now.day().to_string();
    if now.ms - last_active > AWAY_MS
        && untrack(route::path).is_empty()
        && local::tab_get(&key).as_ref() != Some(&day)
    {
        local::tab_set(&key, &day);
        route::replace("today");
    }
}
