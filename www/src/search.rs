//! Search over all that was said and uploaded.

use wengu::Role;
use wengu_course::views::search::{Hit, Place};

use crate::course::catalog;
use crate::prelude::*;
use crate::talk;

pub fn page(course: Course) -> AnyView {
    let (query, everywhere) = (RwSignal::new(String::new()), RwSignal::new(false));
    let widen = move || everywhere.update(|everywhere| *everywhere = !*everywhere);
    let results = ui::live(move || match (query.get(), everywhere.get()) {
        (query, _) if query.is_empty() => ui::nothing(),
        (query, false) => results(course, vec![course], query),
        (query, true) => {
            let all = untrack(|| catalog::list().iter().map(|entry| catalog::open(&entry.id)).collect());
            results(course, all, query)
        }
    });
    browser::focus(".line-form input");
    let hint = t!("Anything that was said or uploaded", "说过的话、上传的资料都能搜");
    vec![
        ui::line_form(t!("Search for", "搜索内容"), hint, t!("Search", "搜索"), move |text| {
            query.set(text.into())
        }),
        ui::group(
            "row",
            vec![ui::toggle(
                Some(Icon::Check),
                t!("In all courses", "所有课程"),
                "quiet small solve",
                move || everywhere.get(),
                widen,
            )],
        ),
        results,
    ]
    .into_any()
}

fn results(current: Course, courses: Vec<Course>, query: String) -> AnyView {
    let paging = ui::Paging::new(30);
    let watch = |course: Course| {
        let query = query.clone();
        (course, course.watch(move || calls::search(query.clone(), paging.wanted())))
    };
    let searches: Vec<_> = courses.into_iter().map(watch).collect();
    let hits = move |_: Option<&_>| {
        let mut all = Vec::new();
        for &(course, hits) in &searches {
            all.extend(hits.get()?.into_iter().map(|hit| (course, hit)));
        }
        Some(all)
    };
    paging.of(Memo::new_with_compare(hits, |_, _| true).into()).draw(
        t!("Nothing was found.", "没有找到。"),
        |(course, hit)| ui::digest(&(course.id(), hit)),
        move |(course, hit), _| row(course, hit, current),
    )
}

fn row(course: Course, hit: Hit, current: Course) -> AnyView {
    let Hit { source, place, time, excerpt, is_related } = hit;
    let mut caption = match &place {
        Place::Page(name, page) => tf!("{name}, page {page}", "{name} 第 {page} 页"),
        Place::Turn(Role::User) => tf!("You · {}", "你 · {}", ui::date_time(time)),
        Place::Turn(Role::Assistant) => tf!("Tutor · {}", "导师 · {}", ui::date_time(time)),
    };
    if is_related {
        caption = tf!("Related · {caption}", "相关 · {caption}");
    }
    if course != current {
        caption = format!("{} · {caption}", course.title());
    }
    let open = move |_| {
        catalog::enter(course);
        match place {
            Place::Page(_, page) => route::go(&format!("documents/{page}/{source}")),
            Place::Turn(_) => talk::show_source(course, &source),
        }
    };
    view! {
        <button type="button" class="hit" on:click=open>
            {ui::span("muted small", &caption)}
            {ui::highlighted(&excerpt)}
        </button>
    }
    .into_any()
}
