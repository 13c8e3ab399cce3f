//! Moving about in the conversation.

use wengu::Id;
use wengu_course::views::chat::{STEP, Window};
use wengu_course::views::overview::Source;

use super::Talk;
use crate::prelude::*;

#[derive(Clone)]
pub struct Sought {
    pub turn: Id,
    /// Whether the student asked for it, so that it is marked and takes the focus.
    pub is_asked_for: bool,
}

pub fn count(course: Course) -> usize {
    untrack(|| course.overview(|it| it.turns)).unwrap_or(0)
}

/// Goes to the turn or the document that something came from.
pub fn show_source(course: Course, id: &Id) {
    let (id, source) = (id.clone(), course.look(calls::source(id.clone())));
    spawn_local(async move {
        match source.await {
            Source::Turn(position) => show_turn(course, id, position),
            Source::Document => route::go(&format!("documents/1/{id}")),
            Source::Notebook => route::go("mistakes"),
            Source::Elsewhere => {
                ui::toast(t!("You gave this when you set up the course.", "这是你在开始这门课时填写的。"));
            }
        }
    });
}

fn show_turn(course: Course, turn: Id, position: usize) {
    let talk = Talk::of(course);
    talk.window.set(Window::over(position.saturating_sub(2)..position + STEP, count(course)));
    talk.follows.set_value(false);
    talk.sought.set(Some(Sought { turn, is_asked_for: true }));
    ui::close_dialog();
    ui::side::uncover();
    route::go("");
}

pub fn show_latest(course: Course) {
    let talk = Talk::of(course);
    if talk.window.get_untracked().end.is_some() {
        talk.window.set(Window::default());
    }
    // While it follows, the view keeps to the end by itself. Measuring it here would lay out the whole page.
    if !talk.follows.get_value() {
        talk.follows.set_value(true);
        browser::find(".history").inspect(|history| history.set_scroll_top(history.scroll_height()));
    }
}

/// Leaves the turns so far above the top of the page.
pub fn clear_view(course: Course) {
    Talk::of(course).window.set(Window { start: Some(count(course)), end: None });
}
