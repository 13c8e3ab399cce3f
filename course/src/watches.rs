//! The views that a page is showing. Each is sent again when it has changed, and only then.

use crate::OpenCourse;
use crate::calls::{Request, look};

#[derive(Default)]
pub struct Watches(Vec<Watch>);

struct Watch {
    id: u32,
    request: Request,
    /// What the page was last sent.
    answer: Option<String>,
    is_new: bool,
}

impl Watches {
    /// Starts a watch, or has one look at something else.
    pub fn set(&mut self, id: u32, request: Request) {
        let answer = self.0.iter_mut().find(|watch| watch.id == id).and_then(|watch| watch.answer.take());
        self.remove(id);
        self.0.push(Watch { id, request, answer, is_new: true });
    }

    pub fn remove(&mut self, id: u32) {
        self.0.retain(|watch| watch.id != id);
    }

    /// The views that differ from what the page has.
    pub fn changed(&mut self, course: &mut OpenCourse) -> Vec<(u32, String)> {
        let (is_stale, mut changed) = (std::mem::take(&mut course.is_stale), Vec::new());
        for watch in self.0.iter_mut().filter(|watch| is_stale || watch.is_new) {
            let answer = look(course, &watch.request);
            watch.is_new = false;
            if watch.answer.as_ref() != Some(&answer) {
                watch.answer = Some(answer.clone());
                changed.push((watch.id, answer));
            }
        }
        changed
    }
}
