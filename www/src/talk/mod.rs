//! Talking with the tutor, apart from any page.
//!
//! A message goes to [`exchange`], which stores it, has [`prompt`] assemble and send it, and stores the reply
//! that [`reply`] reads.

use web_sys::AbortController;
use wengu::Id;
use wengu_course::Refusal;
use wengu_course::commands::exchange::Answering;
use wengu_course::views::chat::Window;

use crate::prelude::*;

mod care;
mod elsewhere;
mod exchange;
mod prompt;
mod reply;
pub mod window;

pub use elsewhere::is_answered_elsewhere;
pub use exchange::{
    Taken, ask_for_practice, ask_in_chat, is_free, retry, revise, start_afresh, stop, stop_and_wait, take,
};
pub use window::show_source;

/// What is going on in a course's chat. It outlasts the view, so a reply goes on while another page shows.
#[derive(Clone, Copy)]
pub struct Talk {
    /// A question that the course has not taken in yet.
    pub pending: RwSignal<Option<String>>,
    /// The reply that is awaited or arriving.
    pub arriving: RwSignal<Option<Answering>>,
    /// The text so far of the reply that is arriving.
    pub text: RwSignal<String>,
    abort: StoredValue<Option<AbortController>, LocalStorage>,
    /// The question whose last try failed, and how.
    pub failure: RwSignal<Option<(Id, Failure)>>,
    /// The reply that ended last, which screen readers are told.
    pub last_reply: RwSignal<Option<Id>>,
    pub window: RwSignal<Window>,
    /// The turn to bring into view once the window has been drawn.
    pub sought: RwSignal<Option<window::Sought>>,
    /// Whether the view keeps to the end of the conversation.
    pub follows: StoredValue<bool>,
}

/// Why there is no whole reply.
#[derive(Clone)]
pub enum Failure {
    Relay(relay::Error),
    Engine(Refusal),
    Empty,
    TooLong,
    Refused,
    Stopped,
}

impl Default for Talk {
    fn default() -> Self {
        Self {
            pending: RwSignal::default(),
            arriving: RwSignal::default(),
            sought: RwSignal::default(),
            text: RwSignal::default(),
            abort: StoredValue::new_local(None),
            failure: RwSignal::default(),
            last_reply: RwSignal::default(),
            window: RwSignal::default(),
            follows: StoredValue::new(true),
        }
    }
}

impl Talk {
    pub fn of(course: Course) -> Talk {
        course.state()
    }

    /// Tracked.
    pub fn is_arriving(self, reply: &Id) -> bool {
        self.arriving.with(|arriving| arriving.as_ref().is_some_and(|it| it.reply == *reply))
    }
}

pub fn attach(course: Course) {
    course.on_leaving(move || stop(course));
    elsewhere::attach(course);
}

impl Failure {
    pub fn sentence(&self) -> String {
        match self {
            Failure::Relay(error) => error.sentence(),
            Failure::Engine(error) => ui::explain(error),
            Failure::Empty => t!("The model sent an empty reply.", "模型返回了空的回答。").into(),
            Failure::TooLong => t!("The reply reached the length limit.", "回答达到了长度上限。").into(),
            Failure::Refused => t!("The model declined to answer.", "模型拒绝回答这个问题。").into(),
            Failure::Stopped => t!("You stopped the reply.", "你停止了回答。").into(),
        }
    }
}
