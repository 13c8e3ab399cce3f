//! Practice with the tutor. A round is a list of things to practise, which goes on in the chat: the tutor sets a
//! problem on each, and the engine takes its mark on the first answer for a review.

use wengu_course::views::practice::{Aim, Round};

use crate::prelude::*;
use crate::talk;

mod bar;

pub use bar::bar;

/// The local value that holds the round under way.
const ROUND: &str = "practice";

/// Whether there is a model that could set a problem and mark it. Tracked.
pub fn has_tutor(course: Course) -> bool {
    let is_of_use = |info: relay::Info| {
        info.status == relay::Status::Ready
            && !info.tiny
            && (!info.needs_credential || seat::credential(course).is_some())
    };
    !relay::is_unreachable() && relay::info().is_some_and(is_of_use)
}

/// A button that is there while the tutor is.
pub fn button(course: Course, label: &'static str, class: &'static str, aim: Aim) -> AnyView {
    let draw = move || {
        let aim = aim.clone();
        ui::button(label, class, move || start(course, aim.clone()))
    };
    ui::when(move || has_tutor(course), draw)
}

/// With no tutor, the student goes through their cards by themselves.
pub fn start(course: Course, aim: Aim) {
    if !untrack(|| has_tutor(course)) {
        return route::go("mistakes/review");
    }
    spawn_local(async move {
        let round = course.look(calls::practice_round(aim)).await;
        let Some(request) = request(course, &round, 0).await else {
            return ui::toast(t!("There is nothing to practise yet.", "还没有需要练习的内容。"));
        };
        if talk::start_afresh(course) {
            course.set_local(ROUND, Some(&round));
            request();
        }
    });
}

/// What asks for the problem at this place in a round. The student's words give nothing away: the tutor is told
/// the mistake apart from them.
async fn request(course: Course, round: &Round, place: usize) -> Option<impl FnOnce() + use<>> {
    let source = round.sources.get(place)?.clone();
    let text = match course.look(calls::practised_concept(source.clone())).await {
        Some(concept) => tf!("Give me a problem to practise {concept}.", "出一道题，让我练练“{concept}”。"),
        None => {
            t!("Give me a new problem like one that I got wrong.", "照着我的一道错题，出一道新题。").into()
        }
    };
    Some(move || talk::ask_for_practice(course, text, source))
}
