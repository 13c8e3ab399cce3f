//! The notebook on paper: the questions with room to work, and their answers on a page apart.

use wengu::{MistakeState, Unit};
use wengu_course::views::notebook::Shelf;

use super::{card, selection};
use crate::photos;
use crate::prelude::*;

/// Some twenty pages.
const MOST_PRINTED: usize = 100;

/// The cards that the notebook is showing. What the student disputes is no exercise, unless they chose just that.
pub async fn chosen(course: Course, most: usize) -> Vec<Unit> {
    let selection = selection(course).get_untracked();
    let wants_disputed = selection.shelf == Shelf::Disputed;
    let units = course.look(calls::notebook(selection, usize::MAX)).await.into_iter().map(|entry| entry.unit);
    units
        .filter(|it| wants_disputed || it.mistake.iter().all(|it| it.state != MistakeState::Disputed))
        .take(most)
        .collect()
}

pub fn worksheet(course: Course) -> AnyView {
    let units = RwSignal::new(None::<Vec<Unit>>);
    spawn_local(async move { _ = units.try_set(Some(chosen(course, MOST_PRINTED).await)) });
    let numbers =
        ui::gradually(move || (0..units.read().iter().flatten().count()).map(|it| it.to_string()).collect());
    let list = move |draw: fn(Course, &Unit) -> AnyView| {
        let item = move |number: &str| {
            let unit = number.parse().ok().and_then(|at: usize| units.read().as_ref()?.get(at).cloned());
            ui::element("li", &[], vec![unit.map_or_else(ui::nothing, |unit| draw(course, &unit))])
        };
        ui::element("ol", &[], vec![ui::keyed(move || numbers.get(), item)])
    };
    let controls = ui::live(move || {
        let Some(count) = units.read().as_ref().map(Vec::len).filter(|&all| numbers.read().len() == all)
        else {
            return ui::span("grow", t!("Laying out the pages…", "正在排版…"));
        };
        let words = match count {
            MOST_PRINTED => tf!(
                "The first {count} questions. Choose a concept in the notebook for others.",
                "只列出前 {count} 道。其余的请在错题本里按知识点筛选后再打印。"
            ),
            _ => tf!("Questions: {count}. The answers start a new page.", "共 {count} 道题，答案另起一页。"),
        };
        vec![
            ui::span("grow", &words),
            ui::button(t!("Print", "打印"), "primary small", || _ = window().print()),
        ]
        .into_any()
    });
    let title = tf!("{}: mistakes to redo", "{}：错题重做", untrack(|| course.title()));
    let sheet = vec![
        ui::group(
            "row spread",
            vec![ui::text("h2", &[], &title), ui::span("muted", &ui::date(browser::now().ms))],
        ),
        ui::group("questions", vec![list(question)]),
        ui::group("answers", vec![ui::text("h2", &[], t!("Answers", "答案")), list(answer)]),
    ];
    vec![ui::group("banner no-print", vec![controls]), ui::group("worksheet", sheet)].into_any()
}

fn question(course: Course, unit: &Unit) -> AnyView {
    let Some(mistake) = &unit.mistake else { return ui::nothing() };
    let mut words = card::question(mistake);
    if words.is_empty() {
        words = vec![card::find_the_fault(), &mistake.claim];
    }
    let words: Vec<_> = words.into_iter().map(ui::quotation).collect();
    vec![words.into_any(), photos::in_hand(course, mistake.claim_turn.clone())].into_any()
}

fn answer(_: Course, unit: &Unit) -> AnyView {
    let claim = unit.mistake.as_ref().map_or("", |mistake| &mistake.claim);
    ui::group(
        "stack",
        vec![ui::text("strong", &[], card::title(&unit.subject)), card::right(unit), card::said(claim)],
    )
}
