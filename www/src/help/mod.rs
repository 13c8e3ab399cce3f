//! "Get help". It opens by itself on signs of danger, needs no model or connection, and is always a page away.

use wengu_course::views::overview::Alarm;

use crate::classes::{alerts, asking};
use crate::prelude::*;

mod lines;

/// The local value with the turn whose alarm the student has closed.
const CLOSED: &str = "help-closed";
/// The next person at this computer is not to find it open.
const SHOWN_MS: i64 = 2 * 3_600_000;

/// Tracked.
fn alarm(course: Course) -> Option<Alarm> {
    browser::today();
    let alarm = course.overview(|it| it.alarm.clone())??;
    (browser::now().ms - alarm.time < SHOWN_MS && course.local(CLOSED).as_ref() != Some(&alarm.turn))
        .then_some(alarm)
}

pub fn region(course: Course) -> AnyView {
    let turn = move || alarm(course).filter(|_| route::path() != "help").map(|it| it.turn.to_string());
    ui::keyed(
        move || turn().into_iter().collect(),
        move |turn| {
            let (title, turn) = (t!("Get help", "获取帮助"), turn.to_owned());
            let close =
                ui::tool(Icon::Close, t!("Close", "关闭"), move || course.set_local(CLOSED, Some(&turn)));
            let care = t!(
                "If you are hurting or not safe, the work can wait. You do not have to carry this alone: please tell someone today.",
                "如果你很难受，或者不安全，功课可以先放一放。你不必一个人扛，今天就找个人说说吧。"
            );
            let parts = vec![
                ui::group("row spread", vec![ui::text("h2", &[], title), close]),
                ui::text("p", &[("role", "alert")], care),
                people(course),
                alerts::sent(course),
            ];
            ui::element(
                "section",
                &[("class", "help stack no-print"), ("aria-label", title), ("tabindex", "0")],
                parts,
            )
        },
    )
}

pub fn page(course: Course) -> AnyView {
    let about = t!(
        "If you feel hopeless, want to hurt yourself, or someone is hurting you, talk to a person. Wengu is a program, and cannot help as they can.",
        "如果你感到绝望、想伤害自己，或者有人在伤害你，请找真人聊聊。温故只是一个程序，代替不了他们。"
    );
    ui::group("card stack", vec![ui::paragraph("", about), people(course), alerts::terms(course)])
}

/// The school's own contact, and the lines of the student's country.
fn people(course: Course) -> AnyView {
    ui::live(move || {
        let contact = alerts::contact(course).map(|contact| {
            ui::group(
                "line",
                vec![
                    ui::text("strong", &[], t!("At your school", "学校里可以找")),
                    ui::span("typed", &contact),
                ],
            )
        });
        let ask = seat::token(course).map(|_| {
            ui::group(
                "row",
                vec![ui::button(t!("Write to my teacher", "给老师留言"), "small", move || {
                    asking::ask(course, Some(String::new()))
                })],
            )
        });
        let parts = contact.into_iter().chain([lines::list()]).chain(ask);
        ui::group("stack lines", parts.collect())
    })
}
