//! Keeping the end of the conversation in sight as it grows, unless the student has scrolled up to read.

use std::cell::Cell;
use std::rc::Rc;

use gloo::events::EventListener;
use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver};

use crate::prelude::*;

/// This close to the end counts as being there.
const NEAR_PX: i32 = 24;

/// Follows the end of `scroller` while `follows` holds. Scrolling up clears that, and reaching the end sets it.
pub struct Follower {
    observer: ResizeObserver,
    _on_resize: Closure<dyn Fn()>,
    _on_scroll: EventListener,
}

impl Follower {
    pub fn new(scroller: &Element, follows: StoredValue<bool>) -> Option<Follower> {
        let last_top = Rc::new(Cell::new(0));
        let (element, top) = (scroller.clone(), last_top.clone());
        let on_resize = Closure::<dyn Fn()>::new(move || {
            mark(&element, follows.get_value());
            if follows.get_value() {
                element.set_scroll_top(element.scroll_height());
                top.set(element.scroll_top());
            }
        });
        let element = scroller.clone();
        let on_scroll = EventListener::new(scroller, "scroll", move |_| {
            let top = element.scroll_top();
            let has_risen = top < last_top.replace(top);
            if element.scroll_height() - element.client_height() - top < NEAR_PX {
                follows.set_value(true);
            } else if has_risen {
                follows.set_value(false);
            }
            mark(&element, follows.get_value());
        });
        let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).ok()?;
        observer.observe(scroller);
        observer.observe(&scroller.first_element_child()?);
        Some(Follower { observer, _on_resize: on_resize, _on_scroll: on_scroll })
    }
}

/// The mark turns the browser's scroll anchoring off. That scrolls up as old turns leave, just as a student would.
fn mark(scroller: &Element, follows: bool) {
    _ = scroller.toggle_attribute_with_force("data-follows", follows);
}

impl Drop for Follower {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}
