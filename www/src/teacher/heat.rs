//! The heat map of students by concept. Each cell has a sign as well as a colour, for print and for all eyes.

use wengu::class::{Row, Standing};

use super::board::{self, Board};
use super::overview::Shown;
use crate::evidence;
use crate::prelude::*;

const COLUMNS: usize = 10;
/// With more than this, a sheet of paper has no room for the headings side by side.
const ROOMY_COLUMNS: usize = 4;

pub fn card() -> AnyView {
    let (wanted, shown) = (RwSignal::new(String::new()), Shown::new(40));
    let label = t!("Find a student", "查找学生");
    let on_input = move |event| wanted.set(event_target_value(&event).trim().to_lowercase());
    let search = view! { <input type="search" class="no-print" aria-label=label placeholder=label on:input=on_input /> };
    use Standing::*;
    let key = |standing| {
        ui::group("key", vec![cell("span", standing), ui::span("", evidence::standing(standing).0)])
    };
    let legend = ui::group("row small", [Recurred, Open, Stuck, Disputed, Resolved, Studied].map(key).into());
    // The frame outlasts each update of the table, and so stays where it was scrolled to.
    let table = ui::group("heat", vec![board::live(move |board| table(board, &wanted.get(), shown))]);
    let more = board::live(move |board| shown.more(rows(board, &wanted.get()).count()));
    ui::card(
        t!("Students by concept", "学生与概念"),
        vec![ui::group("row spread", vec![legend, search.into_any()]), table, more],
    )
}

fn table(board: &Board, wanted: &str, shown: Shown) -> AnyView {
    let concepts: Vec<usize> = board.report.findings.iter().take(COLUMNS).map(|it| it.concept).collect();
    let has_more = board.report.findings.len() > COLUMNS;
    let mut head = vec![ui::text("th", &[], t!("Student", "学生"))];
    head.extend(concepts.iter().map(|&concept| ui::element("th", &[], vec![board.concept_link(concept)])));
    head.extend(
        has_more
            .then(|| ui::element("th", &[], vec![ui::span("", t!("Other open concepts", "其他未解决概念"))])),
    );
    head.push(ui::text("th", &[], t!("Sessions completed", "完成的学习")));

    let line = |row: &Row| {
        let standings = || concepts.iter().map(|&concept| row.standing(concept));
        let elsewhere = row.held() - standings().flatten().filter(|it| it.is_held()).count();
        let mut cells = vec![ui::element("th", &[("scope", "row")], vec![board.student_link(row.student)])];
        cells.extend(standings().map(|it| it.map_or_else(|| ui::text("td", &[], ""), |it| cell("td", it))));
        cells.extend(has_more.then(|| ui::text("td", &[], &elsewhere.to_string())));
        cells.push(match board.class.students[row.student].share.items().next() {
            Some(_) => ui::text("td", &[], &format!("{} / {}", row.completed, row.sessions)),
            None => ui::text("td", &[("class", "muted")], t!("Not sharing", "未分享")),
        });
        ui::element("tr", &[], cells)
    };
    let parts = vec![
        ui::element("thead", &[], vec![ui::element("tr", &[], head)]),
        ui::element("tbody", &[], rows(board, wanted).take(shown.count()).map(line).collect()),
    ];
    let class = if concepts.len() > ROOMY_COLUMNS { "crowded" } else { "" };
    ui::element("table", &[("class", class), ("style", &format!("--concepts:{}", concepts.len()))], parts)
}

fn rows<'a>(board: &'a Board, wanted: &'a str) -> impl Iterator<Item = &'a Row> {
    board
        .report
        .rows
        .iter()
        .filter(move |row| board.class.students[row.student].name.to_lowercase().contains(wanted))
}

fn cell(tag: &'static str, standing: Standing) -> AnyView {
    let (name, sign, class) = evidence::standing(standing);
    let sign = ui::text("span", &[("role", "img"), ("aria-label", name)], sign);
    ui::element(tag, &[("class", class), ("title", name)], vec![sign])
}
