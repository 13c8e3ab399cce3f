//! What models add to the memory.

use std::rc::Rc;

use crate::chat::Finished;
use crate::prelude::*;

pub fn attach(_course: Course) {}

pub fn panel(_course: Course) -> AnyView {
    ui::nothing()
}

pub fn counter(_course: Course) -> Rc<dyn wengu::Counter> {
    Rc::new(wengu::Estimate)
}

pub fn header(base: String) -> String {
    base
}

pub async fn hints(_course: Course, _question: &str) -> wengu::Hints {
    wengu::Hints::default()
}

/// A smaller budget to assemble to, if the prompt turns out to be over this one.
pub async fn tighter_budget(_course: Course, _context: &wengu::Context, _budget: usize) -> Option<usize> {
    None
}

/// The part of a reply so far that may be shown and stored.
pub fn visible(raw: &str, _ended: bool) -> String {
    raw.into()
}

pub fn after_reply(_course: Course, _finished: &Finished) {}
