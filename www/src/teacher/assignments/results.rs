//! How one assignment is going, problem by problem.

use wengu_course::teaching::results::{Results, Tally, WrongAnswer};
use wengu_protocol::assignments::{Plan, Problem};

use super::tallies::{self, NAMES};
use crate::evidence;
use crate::prelude::*;
use crate::teacher::board::{self, BOARD, Board};
use crate::teacher::overview::Shown;
use crate::teacher::{concept, export, manage};

const WRONG_ANSWERS: usize = 4;

pub fn page(id: &str) -> AnyView {
    // This page may well be on the projector.
    let (id, shown, shows_answers) = (id.to_owned(), Shown::new(NAMES), RwSignal::new(false));
    board::live(move |board| {
        let Some((plan, results)) = board.assignment(&id) else {
            return ui::paragraph("empty", t!("This assignment has been deleted.", "这份作业已被删除。"));
        };
        let mut parts = vec![heading(board, plan, results, shows_answers)];
        let comparisons = tallies::comparisons(board, plan, results);
        for comparison in comparisons.into_iter().filter(|_| !results.students.is_empty()) {
            let title = ui::element("h3", &[], vec![board.concept_link(comparison.concept)]);
            let figure = tallies::before_and_after(board, title, &comparison, results.students.len());
            let actions = concept::teaching(board, board.class.concepts[comparison.concept].key());
            parts.push(ui::card(t!("Before and after", "前后对比"), vec![figure, actions]));
        }
        for (number, (problem, tally)) in (1..).zip(plan.assignment.problems.iter().zip(&results.problems)) {
            let answer = plan.answers.get(&problem.id).filter(|_| shows_answers.get());
            parts.push(ui::card(
                &tf!("Problem {number}", "第 {number} 题"),
                card(board, problem, answer, tally, shown),
            ));
        }
        let longest = results.problems.iter().flat_map(|it| &it.groups).map(Vec::len).max();
        parts.push(shown.more(longest.unwrap_or(0)));
        let caveat = t!(
            "The tutor marks each answer by itself, and is not given yours. It can be wrong, and cannot see help from elsewhere: this is evidence, never a grade.",
            "每个回答都由导师自行判断，导师拿不到你的答案。它可能判错，也看不到学生在别处得到的帮助：这些是线索，不是成绩。"
        );
        parts.push(ui::paragraph("muted small", caveat));
        parts.into_any()
    })
}

fn heading(board: &Board, plan: &Plan, results: &Results, shows_answers: RwSignal<bool>) -> AnyView {
    let id = StoredValue::new(plan.id.clone());
    let flip = move || shows_answers.update(|shows| *shows = !*shows);
    let answers = (!plan.answers.is_empty()).then(|| {
        ui::toggle(None, t!("Show answers", "显示答案"), "quiet small", move || shows_answers.get(), flip)
    });
    let actions = answers.into_iter().chain([
        ui::link("button small", &board.path(&format!("assignments/{}/edit", plan.id)), t!("Edit", "编辑")),
        ui::button(t!("Results CSV", "结果 CSV"), "small", move || export::assignment(&id.get_value())),
        ui::button(t!("Delete", "删除"), "small danger", move || spawn_local(delete(id.get_value()))),
    ]);
    let facts = vec![
        evidence::due(&plan.assignment.due, true),
        ui::span("grow lead", &super::progress(results)),
        ui::group("row no-print", actions.collect()),
    ];
    let mut parts = vec![ui::group("row", facts)];
    parts.extend(
        (!plan.assignment.note.is_empty()).then(|| ui::paragraph("muted typed", &plan.assignment.note)),
    );
    let guessed = t!(
        "Some answers were not marked by the model, which wrote no note on them. Those marks are guesses.",
        "有些回答没有得到模型的判分（模型没有写笔记），这些结果只是猜测。"
    );
    parts.extend(results.is_guessed.then(|| ui::paragraph("banner warn", guessed)));
    ui::card(&plan.assignment.title, parts)
}

fn card(
    board: &Board,
    problem: &Problem,
    answer: Option<&String>,
    tally: &Tally,
    shown: Shown,
) -> Vec<AnyView> {
    let mut parts = vec![ui::typed_text(&problem.statement)];
    parts.extend(answer.map(|it| {
        ui::group("row key-answer", vec![ui::span("tag good", t!("Answer", "答案")), ui::quotation(it)])
    }));
    let line = |WrongAnswer { words, students }: &WrongAnswer| {
        let words = ui::group("wrong-answer", vec![ui::quotation(words)]);
        let count = ui::span("muted", &format!("×{}", students.len()));
        ui::group("row small", vec![words, count, tallies::names(board, students, shown.count())])
    };
    let mut sides = vec![tallies::groups(board, &tally.groups, shown.count())];
    if !tally.wrong.is_empty() {
        let title = ui::span("caption", t!("Common wrong answers", "常见的错误答案"));
        let lines = tally.wrong.iter().take(WRONG_ANSWERS).map(line);
        sides.push(ui::group("tight wrong-answers", [title].into_iter().chain(lines).collect()));
    }
    parts.push(ui::group("columns", sides));
    parts
}

async fn delete(id: String) {
    let (action, warning) = t!(
        (
            "Delete the assignment",
            "It is taken from the students, and its results are erased. This cannot be undone."
        ),
        ("删除作业", "作业将从学生那里撤回，结果也会删除，无法恢复。")
    );
    let is_done = match BOARD.with_untracked(Board::token) {
        Some(_) => manage::confirmed(action, warning, "DELETE", &format!("/assignments/{id}")).await,
        None => ui::confirm(action, warning, action).await,
    };
    if is_done {
        route::replace(&BOARD.with_untracked(|board| board.path("assignments")));
        board::change(|board| board.plans.retain(|plan| plan.id != id));
    }
}
