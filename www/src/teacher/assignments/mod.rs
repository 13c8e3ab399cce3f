//! Assignments: the list of them, the [`editor`], and the [`results`] of each.
//!
//! Their addresses are `assignments/ID`, `assignments/ID/edit`, and `assignments/new/CONCEPT`, where the concept's
//! key may be left out.

use wengu_course::teaching::results::Results;
use wengu_protocol::assignments::Plan;

use super::board::{self, Board};
use super::overview::Shown;
use crate::evidence;
use crate::prelude::*;

mod editor;
mod problems;
mod results;
mod tallies;

pub use tallies::on_concept;

pub fn page(path: &str) -> AnyView {
    match route::split(path) {
        ("", _) => list(),
        ("new", concept) => editor::page(None, concept),
        (id, "edit") => editor::page(Some(id), ""),
        (id, _) => results::page(id),
    }
}

/// For the dashboard.
pub fn latest(board: &Board) -> AnyView {
    match board.plans.first().zip(board.results.first()) {
        Some((plan, results)) => {
            ui::card(t!("Latest assignment", "最近的作业"), vec![line(board, plan, results)])
        }
        None => ui::nothing(),
    }
}

/// How one student stands on each problem of their latest assignments.
pub fn of_student(board: &Board, student: usize) -> AnyView {
    const LATEST: usize = 5;
    let id = &board.class.students[student].id;
    let draw = |plan: &Plan| {
        let mut parts = vec![link(board, plan)];
        for (problem, number) in plan.assignment.problems.iter().zip(1..) {
            let effort = board.work[&plan.id].get(id).and_then(|efforts| efforts.get(&problem.id));
            let mut line = vec![
                ui::span("muted", &format!("{number}.")),
                evidence::stage_tag(effort.map(|it| it.stage)),
            ];
            let wrong = effort.iter().flat_map(|effort| &effort.wrong);
            line.extend(wrong.map(|words| ui::group("wrong-answer", vec![ui::quotation(words)])));
            parts.push(ui::group("row small", line));
        }
        ui::group("tight", parts)
    };
    match board.plans.iter().filter(|plan| plan.is_for(id)).take(LATEST).map(draw).collect::<Vec<_>>() {
        none if none.is_empty() => ui::nothing(),
        parts => ui::card(t!("Assignments", "作业"), parts),
    }
}

fn list() -> AnyView {
    let shown = Shown::new(20);
    board::live(move |board| {
        let about = t!(
            "Students work these with the tutor, and you see how each problem goes as it happens.",
            "学生和导师一起完成作业，你可以实时看到每道题的进展。"
        );
        let new =
            ui::link("button primary", &board.path("assignments/new"), t!("New assignment", "布置作业"));
        let mut parts = vec![ui::group("row", vec![ui::span("muted grow lead", about), new])];
        let all = board.plans.iter().zip(&board.results).take(shown.count());
        parts.extend(all.map(|(plan, results)| ui::group("card", vec![line(board, plan, results)])));
        parts.push(shown.more(board.plans.len()));
        parts.into_any()
    })
}

fn line(board: &Board, plan: &Plan, results: &Results) -> AnyView {
    let title = vec![link(board, plan), evidence::due(&plan.assignment.due, true), ui::span("grow", "")];
    let title = title.into_iter().chain([ui::span("small", &progress(results))]).collect();
    let counts = std::array::from_fn(|at| results.problems.iter().map(|it| it.groups[at].len()).sum());
    ui::group("tight", vec![ui::group("row", title), tallies::bar(counts), tallies::legend(counts)])
}

fn link(board: &Board, plan: &Plan) -> AnyView {
    let link = ui::link("", &board.path(&format!("assignments/{}", plan.id)), &plan.assignment.title);
    ui::element("h3", &[], vec![link])
}

fn progress(Results { students, begun, finished, .. }: &Results) -> String {
    if students.is_empty() {
        return t!("No student has it yet", "还没有学生收到").into();
    }
    tf!(
        "{begun} of {} have begun, {finished} finished",
        "{begun}/{} 人已开始，{finished} 人全部做对",
        students.len()
    )
}
