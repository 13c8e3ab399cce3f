//! Offering a backup: on joining a class, or else as soon as there is something to lose.

use super::{enclosure, is_on, lacks_credential, turn_on};
use crate::prelude::*;

/// The learner's local value, once they have said no: whether they were in a class then. Joining one asks again.
const DECLINED: &str = "backup-declined";

/// Tracked.
pub fn is_offered(course: Course) -> bool {
    let is_in_class = seat::token(course).is_some();
    let has_something_to_lose = is_in_class || course.overview(|it| it.turns >= 2) == Some(true);
    let is_a_bad_time = course.overview(|it| it.alarm.is_some()) == Some(true);
    let is_declined = local::get::<bool>(DECLINED).is_some_and(|was_in_class| was_in_class || !is_in_class);
    let is_possible = relay::info().is_some() && !relay::is_unreachable() && !lacks_credential();
    has_something_to_lose && is_possible && !is_on() && !is_declined && !is_a_bad_time
}

pub fn offer(course: Course) -> AnyView {
    ui::when(
        move || is_offered(course),
        move || {
            let words = enclosure::risk()
                .unwrap_or(t!("Your term is only in this browser.", "学习记录只存在这个浏览器里。"));
            let decline = move || {
                local::set(DECLINED, Some(&untrack(|| seat::token(course)).is_some()));
                ui::toast(t!("You can turn it on in Settings.", "以后可以在“设置”里开启。"));
            };
            let parts = vec![
                ui::span("grow", words),
                ui::button(t!("Back up", "开启备份"), "small", move || spawn_local(turn_on(course))),
                ui::tool(Icon::Close, t!("Not now", "暂不备份"), decline),
            ];
            ui::group("banner backup-offer no-print", parts)
        },
    )
}
