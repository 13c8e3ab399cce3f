//! The page of the conversation with the tutor. It shows what is stored, and what [`crate::talk`] is doing.

use wengu::{Action, Id, Session};

use self::onboarding::Stage;
use crate::prelude::*;
use crate::{practice, talk};

mod composer;
mod history;
mod insight;
mod message;
mod notices;
mod onboarding;
mod scroll;
mod shortcuts;
mod side;
mod unanswered;
mod versions;
mod waiting;

pub(crate) use composer::composer;

pub(crate) fn page(course: Course) -> AnyView {
    let stage = Memo::new(move |_| onboarding::stage(course));
    let conversation = move || {
        course.wake();
        ui::load_markdown();
        let above = vec![practice::bar(course), shortcuts::strip(course)].into_any();
        let talk = ui::group("talk", vec![history::history(course), composer(course, above)]);
        ui::group("chat", vec![talk, side::panel(course)])
    };
    ui::live(move || match stage.get() {
        Stage::Unknown => ui::paragraph("opening", t!("Opening your course…", "正在打开课程…")),
        Stage::Guide(step) => untrack(|| onboarding::guide(course, step)),
        Stage::Chat => untrack(conversation),
    })
}

/// The buttons in the bar above the chat.
pub(crate) fn tools(course: Course) -> AnyView {
    let has_turns = move || course.overview(|it| it.turns > 0) == Some(true);
    let start_afresh = move || {
        if talk::start_afresh(course) {
            browser::focus("#message");
        }
    };
    let session_tools = move || {
        let new = ui::tool(Icon::Plus, t!("New session", "开始新的学习"), start_afresh);
        let latest = Signal::derive(move || course.overview(|it| it.session.clone()).flatten());
        vec![solve_toggle(course, "quiet small solve", latest), new].into_any()
    };
    let is_past_guide = move || onboarding::stage(course) == Stage::Chat;
    ui::group("tools", vec![ui::when(has_turns, session_tools), ui::when(is_past_guide, ui::side::toggle)])
}

/// `session` is a session's id, and whether it is solved.
fn solve_toggle(course: Course, class: &'static str, session: Signal<Option<(Id, bool)>>) -> AnyView {
    let flip = move || {
        if let Some((session, solved)) = session.get_untracked() {
            course.act(Action::Solve { session, solved: !solved });
        }
    };
    let is_solved = move || session.get().is_some_and(|(_, solved)| solved);
    ui::toggle(Some(Icon::Check), t!("Solved", "已解决"), class, is_solved, flip)
}

pub(crate) fn topic(session: &Session) -> String {
    if session.topic.is_empty() { t!("Conversation", "对话").into() } else { session.topic.clone() }
}
