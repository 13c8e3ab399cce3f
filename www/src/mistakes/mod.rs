//! The notebook of mistakes: its cards by concept, their review, and the ways to take them elsewhere.

use wengu_course::views::notebook::{Entry, Heading, Selection, Shelf};
use wengu_course::views::practice::Aim;
use wengu_course::views::reviews::Reviews;

use crate::prelude::*;
use crate::{map, memory, practice};

mod anki;
mod card;
mod review;
mod worksheet;

pub use review::review;
pub use worksheet::worksheet;

const MOST_CONCEPTS: usize = 200;

pub fn reviews(course: Course) -> Memo<Option<Reviews>> {
    course.watch(|| {
        browser::today();
        calls::reviews()
    })
}

/// The cards that are shown, and that are printed or exported.
fn selection(course: Course) -> RwSignal<Selection> {
    course.state()
}

pub fn page(course: Course) -> AnyView {
    let selection = selection(course);
    let entries = course.list(20, move |most| {
        browser::today();
        calls::notebook(selection.get(), most)
    });
    let key = |it: &Entry| {
        let heading =
            it.heading.as_ref().map(|it| it.progress.as_ref().map(|it| (it.state as u8, ui::tally(it))));
        ui::digest(&(memory::key(&it.unit), heading, it.days_to_review, it.is_being_tried))
    };
    let draw = move |entry: Entry, _| {
        let heading =
            entry.heading.clone().map_or_else(ui::nothing, |it| heading(course, &entry.unit.subject, it));
        vec![heading, card::card(course, entry)].into_any()
    };
    let add =
        ui::button(t!("Add a mistake", "添加错题"), "small", move || memory::write_card(course, None));
    let ways_out = move || {
        let export = ui::button(t!("Export for Anki", "导出到 Anki"), "small", move || {
            spawn_local(anki::export(course))
        });
        vec![ui::link("button small", "mistakes/worksheet", t!("Print", "打印")), export].into_any()
    };
    let tools = vec![concept_choice(course), add, ui::when(move || entries.has_items(), ways_out)];
    let empty = t!(
        "No mistakes here. When the tutor corrects you, it is noted and comes back for review.",
        "这里没有错题。导师纠正过的地方会记下来，并按时提醒你复习。"
    );
    vec![
        due(course),
        shelves(selection),
        ui::group("row notebook-tools", tools),
        entries.draw(empty, key, draw),
    ]
    .into_any()
}

fn due(course: Course) -> AnyView {
    let reviews = reviews(course);
    ui::live(move || {
        let Some(Reviews { due, .. }) = reviews.get().filter(|it| it.open > 0) else { return ui::nothing() };
        let (words, action, aim) = match due {
            0 => (
                t!("Nothing is due today.", "今天没有到期的错题。").into(),
                t!("Mixed quiz", "综合小测"),
                Aim::Mixed,
            ),
            _ => (
                tf!("Due for review: {due}", "有 {due} 道错题该复习了。"),
                t!("Practise with the tutor", "让导师出题"),
                Aim::Due,
            ),
        };
        let actions = vec![
            ui::link("button small", "mistakes/review", t!("Review by myself", "自己复习")),
            practice::button(course, action, "primary small", aim),
        ];
        ui::group("banner", vec![ui::span("grow", &words), ui::group("row", actions)])
    })
}

fn shelves(selection: RwSignal<Selection>) -> AnyView {
    let shelves = [
        (t!("All", "全部"), Shelf::All),
        (t!("Due", "待复习"), Shelf::Due),
        (t!("Still open", "未掌握"), Shelf::Unresolved),
        (t!("Resolved", "已掌握"), Shelf::Resolved),
        (t!("Disputed", "有异议"), Shelf::Disputed),
    ];
    let tab = |(label, shelf)| {
        ui::toggle(
            None,
            label,
            "",
            move || selection.read().shelf == shelf,
            move || selection.write().shelf = shelf,
        )
    };
    ui::group("tabs", shelves.map(tab).into())
}

fn concept_choice(course: Course) -> AnyView {
    let (selection, names) = (selection(course), course.watch(|| calls::notebook_concepts(MOST_CONCEPTS)));
    let options = ui::live(move || {
        let (mut names, chosen) = (names.get().unwrap_or_default(), selection.get_untracked().concept);
        if !chosen.is_empty() && !names.contains(&chosen) {
            names.push(chosen.clone());
        }
        let option = |value: String, label: String| {
            let is_chosen = value == chosen;
            view! { <option value=value selected=is_chosen>{label}</option> }.into_any()
        };
        let all = option(String::new(), t!("All concepts", "全部知识点").into());
        [all]
            .into_iter()
            .chain(names.into_iter().map(|it| option(it.clone(), it)))
            .collect::<Vec<_>>()
            .into_any()
    });
    let choose = move |event| selection.write().concept = event_target_value(&event);
    view! { <select aria-label=t!("Show the concept", "按知识点筛选") on:change=choose>{options}</select> }
        .into_any()
}

fn heading(course: Course, concept: &str, Heading { progress }: Heading) -> AnyView {
    let mut parts = vec![ui::text("h2", &[], card::title(concept))];
    if let Some(progress) = progress {
        let (standing, class) = ui::mastery(Some(progress.state));
        parts.extend([ui::span(class, standing), ui::span("muted small", &ui::tally(&progress))]);
    }
    let practise = match concept {
        "" => ui::nothing(),
        _ => practice::button(course, t!("Practise", "练一练"), "small", Aim::Concepts(vec![concept.into()])),
    };
    map::heading(parts, practise)
}
