//! Search over all that was said and uploaded.

use wasm_bindgen::JsValue;
use wengu::Role;
use wengu_course::views::search::{Hit, Place};

use crate::course::catalog;
use crate::prelude::*;
use crate::talk;

// These outlast the page, so that Back from a hit finds the search as it was. They are kept nowhere else.
static QUERY: Global<String> = global();
static EVERYWHERE: Global<bool> = global();
static OPENED: Global<String> = global();

pub fn page(course: Course) -> AnyView {
    let (query, everywhere) = (RwSignal::from(QUERY.clone()), RwSignal::from(EVERYWHERE.clone()));
    let widen = move || everywhere.update(|everywhere| *everywhere = !*everywhere);
    let results = ui::live(move || match (query.get(), everywhere.get()) {
        (query, _) if query.is_empty() => ui::nothing(),
        (query, false) => results(course, vec![course], query),
        (query, true) => {
            let all = untrack(|| catalog::list().iter().map(|entry| catalog::open(&entry.id)).collect());
            results(course, all, query)
        }
    });
    request_animation_frame(move || {
        if let Some(field) = browser::find(".line-form input") {
            _ = field.set_attribute("value", &QUERY.get_untracked());
            _ = OPENED.read_untracked().is_empty().then(|| field.focus());
        }
    });
    let hint = t!("Your chats and documents", "说过的话、上传的资料都能搜");
    vec![
        ui::line_form(t!("Search for", "搜索内容"), hint, t!("Search", "搜索"), move |text| {
            OPENED.set(String::new());
            query.set(text.into());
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
    let key = ui::digest(&hit);
    let was_opened = *OPENED.read_untracked() == key;
    if was_opened {
        browser::focus(".hit.opened");
    }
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
        OPENED.set(key.clone());
        catalog::enter(course);
        let turn = match place {
            Place::Page(_, page) => {
                route::go(&format!("documents/{page}/{source}"));
                JsValue::NULL
            }
            Place::Turn(_) => {
                talk::show_source(course, &source);
                source.as_str().into()
            }
        };
        spawn_local(async {
            _ = browser::lazy("found", "mark", &[QUERY.get_untracked().into(), turn]).await
        });
    };
    view! {
        <button type="button" class=if was_opened { "hit opened" } else { "hit" } on:click=open>
            {ui::span("muted small", &caption)}
            {ui::highlighted(&excerpt)}
        </button>
    }
    .into_any()
}
