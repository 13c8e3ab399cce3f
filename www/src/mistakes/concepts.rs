//! How the student stands on each concept, weakest first.

use wengu::{Mastery, Progress};

use crate::prelude::*;

pub fn overview(course: Course) -> AnyView {
    let concepts = course.list(6, calls::concepts);
    let key =
        |it: &Progress| ui::digest(&(&it.concept, it.state as u8, it.wrong, it.right, it.stuck, it.last));
    let card = move || ui::card(t!("By concept", "按知识点"), vec![concepts.draw("", key, |it, _| row(&it))]);
    ui::when(move || concepts.has_items(), card)
}

fn row(progress: &Progress) -> AnyView {
    let Progress { wrong, right, stuck, .. } = *progress;
    let state = match progress.state {
        Mastery::Recurring => ui::span("tag accent", t!("Keeps coming back", "反复出错")),
        Mastery::Corrected => ui::span("tag", t!("Put right", "已订正")),
        Mastery::Mastered => ui::span("tag good", t!("Mastered", "已学会")),
        _ => ui::span("tag warn", t!("Shaky", "还不熟")),
    };
    let counts = [
        (wrong, tf!("{wrong} wrong", "错 {wrong} 次")),
        (stuck, tf!("stuck {stuck}×", "卡住 {stuck} 次")),
        (right, tf!("{right} right", "对 {right} 次")),
    ];
    let counts: Vec<_> = counts.into_iter().filter(|(count, _)| *count > 0).map(|(_, words)| words).collect();
    let parts =
        vec![ui::span("grow", &progress.concept), ui::span("muted small", &counts.join(" · ")), state];
    ui::group("row concept", parts)
}
