//! The conversation with the tutor.
//!
//! A message goes from [`composer`] to [`exchange`], which stores it, has [`prompt`] assemble and send it,
//! and stores the reply that [`reply`] reads. [`history`] shows what is stored.

use std::cell::RefCell;

use web_sys::AbortController;
use wengu::{Action, Id, Session};

use crate::prelude::*;

mod composer;
mod exchange;
mod history;
mod insight;
mod message;
mod notices;
mod onboarding;
mod prompt;
mod reply;
mod scroll;
mod side;

pub(crate) use exchange::{ask, stop};
pub(crate) use history::show_turn;
pub(crate) use notices::attach;

/// What is going on in a course's chat. It outlasts the view, so a reply goes on while another page shows.
#[derive(Clone, Copy)]
struct Talk {
    /// The id of the reply that is awaited or arriving.
    reply: RwSignal<Option<Id>>,
    /// That reply's text so far.
    text: RwSignal<String>,
    abort: StoredValue<Option<AbortController>, LocalStorage>,
    failure: RwSignal<Option<Failure>>,
    /// The reply that ended last, which screen readers are told.
    last_reply: RwSignal<Option<Id>>,
    replaced: RwSignal<Option<exchange::Replaced>>,
    notices: RwSignal<Vec<notices::Notice>>,
    window: RwSignal<history::Window>,
    /// Whether the view keeps to the end of the conversation.
    follows: StoredValue<bool>,
}

/// Why there is no whole reply.
#[derive(Clone)]
enum Failure {
    Relay(relay::Error),
    Engine(wengu::Error),
    Empty,
    TooLong,
    Refused,
    Stopped,
}

impl Talk {
    fn of(course: Course) -> Talk {
        thread_local!(static TALKS: RefCell<Vec<(Course, Talk)>> = RefCell::default());
        TALKS.with_borrow_mut(|talks| {
            talks.iter().find(|(owner, _)| *owner == course).map(|(_, talk)| *talk).unwrap_or_else(|| {
                let talk = lasting(|| Talk {
                    reply: RwSignal::default(),
                    text: RwSignal::default(),
                    abort: StoredValue::new_local(None),
                    failure: RwSignal::default(),
                    last_reply: RwSignal::default(),
                    replaced: RwSignal::default(),
                    notices: RwSignal::default(),
                    window: RwSignal::default(),
                    follows: StoredValue::new(true),
                });
                talks.push((course, talk));
                talk
            })
        })
    }

    /// Tracked.
    fn is_busy(self) -> bool {
        self.reply.with(Option::is_some)
    }
}

/// Whether a reply is awaited or arriving. Tracked.
pub(crate) fn is_busy(course: Course) -> bool {
    Talk::of(course).is_busy()
}

pub(crate) fn page(course: Course) -> AnyView {
    let step = Memo::new(move |_| onboarding::step(course));
    let conversation = move || {
        ui::load_markdown();
        let talk = ui::group("talk", vec![history::history(course), composer::composer(course)]);
        ui::group("chat", vec![talk, side::panel(course)])
    };
    ui::live(move || match step.get() {
        Some(step) => untrack(|| onboarding::guide(course, step)),
        None => untrack(conversation),
    })
}

/// The buttons in the bar above the chat.
pub(crate) fn tools(course: Course) -> AnyView {
    let has_turns = move || course.read(|memory| memory.turns().len() > 0);
    let start_afresh = move || {
        if !untrack(|| Talk::of(course).is_busy()) && course.act(Action::NewSession).is_some() {
            history::clear_view(course);
            browser::focus("#message");
        }
    };
    let session_tools = move || {
        let new = ui::tool(Icon::Plus, t!("New session", "开始新的学习"), start_afresh);
        vec![solve_toggle(course, None), new].into_any()
    };
    let is_past_guide = move || onboarding::step(course).is_none();
    ui::group("tools", vec![ui::when(has_turns, session_tools), ui::when(is_past_guide, side::toggle)])
}

/// Marks a session solved, or else the latest one.
fn solve_toggle(course: Course, id: Option<Id>) -> AnyView {
    let class = if id.is_some() { "quiet small solve" } else { "quiet small solve shrinks" };
    let session = Memo::new(move |_| {
        let mut sessions = course.read(wengu::Memory::sessions).into_iter();
        sessions.rfind(|it| id.as_ref().is_none_or(|id| it.id == *id)).map(|it| (it.id, it.solved))
    });
    let flip = move || {
        if let Some((session, solved)) = session.get_untracked() {
            course.act(Action::Solve { session, solved: !solved });
        }
    };
    let is_solved = move || session.get().is_some_and(|(_, solved)| solved);
    ui::toggle(Some(Icon::Check), t!("Solved", "已解决"), class, is_solved, flip)
}

pub(crate) fn topic(session: &Session) -> String {
    if session.topic.is_empty() { t!("Conversation", "对话").into() } else { ui::clip(&session.topic, 60) }
}
