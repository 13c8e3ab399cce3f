//! What a returning student opens on: the best thing to do next, and how things stand.

use wengu_course::views::practice::Aim;
use wengu_course::views::today::{Today, Weak};

use crate::prelude::*;
use crate::{chat, classes, map, practice};

mod exam;
mod greeting;
mod suggestions;
mod week;

pub use greeting::greet;

pub fn page(course: Course) -> AnyView {
    let today = course.watch(|| {
        browser::today();
        calls::today()
    });
    // A part is drawn again only when what it shows has changed.
    let part = move |shows: fn(&Today) -> String, draw: fn(Course, Today) -> AnyView| {
        let key = move || today.read().as_ref().map(shows).into_iter().collect();
        ui::keyed(key, move |_| today.get().map_or_else(ui::nothing, |today| draw(course, today)))
    };
    let waiting = |it: &Today| calls::json(&(&it.next, it.due, &it.unfinished, &it.idea, it.week.is_some()));
    let parts = vec![
        classes::today(course),
        part(waiting, suggestions::next),
        part(waiting, suggestions::also),
        part(
            |it| calls::json(&it.exam),
            |course, it| it.exam.map_or_else(ui::nothing, |it| exam::card(course, it)),
        ),
        part(|it| calls::json(&it.weak), |course, it| weakest(course, it.weak)),
        part(
            |it| calls::json(&it.week),
            |course, it| it.week.map_or_else(ui::nothing, |it| week::card(course, it)),
        ),
        part(
            |it| it.exam.is_some().to_string(),
            |course, it| if it.exam.is_some() { ui::nothing() } else { exam::offer(course) },
        ),
    ];
    let page = ui::element(
        "div",
        &[("class", "scroller"), ("tabindex", "0")],
        vec![ui::group("page stack today", parts)],
    );
    ui::group("talk", vec![page, chat::composer(course, ui::nothing())])
}

fn weakest(course: Course, weak: Vec<Weak>) -> AnyView {
    if weak.is_empty() {
        return ui::nothing();
    }
    let concept = |Weak { progress, is_named, evidence }: Weak| {
        let (standing, class) = ui::mastery(Some(progress.state));
        let name =
            if is_named || evidence.is_none() { &progress.concept } else { t!("One problem", "一道题") };
        let head = vec![
            ui::text("h3", &[], name),
            ui::span(class, standing),
            ui::span("muted small", &ui::tally(&progress)),
        ];
        let practise = practice::button(
            course,
            t!("Practise", "练一练"),
            "small",
            Aim::Concepts(vec![progress.concept.clone()]),
        );
        let evidence = evidence.map_or_else(ui::nothing, |it| map::node(course, it, "node"));
        ui::group("weak", vec![map::heading(head, practise), evidence])
    };
    let ways_on = vec![
        practice::button(course, t!("Mixed quiz", "综合小测"), "small", Aim::Mixed),
        ui::link("button quiet small", "map", t!("See all that you know", "查看全部知识点")),
    ];
    let parts = weak.into_iter().map(concept).chain([ui::group("row", ways_on)]);
    ui::card(t!("Your weakest concepts", "最薄弱的知识点"), parts.collect())
}
