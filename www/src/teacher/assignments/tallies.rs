//! Students by how far they have got: as a bar, by name, and before and after.

use wengu_course::teaching::results::{Comparison, Results, STAGES};
use wengu_protocol::assignments::Plan;

use crate::evidence;
use crate::prelude::*;
use crate::teacher::board::Board;

/// Longer lists end in a count.
pub const NAMES: usize = 30;

/// Those who are furthest on come first.
pub fn bar(counts: [usize; 5]) -> AnyView {
    if counts == [0; 5] {
        return ui::nothing();
    }
    let piece = |(stage, count): (_, usize)| {
        ui::text("span", &[("class", evidence::stage(stage).1), ("style", &format!("flex-grow:{count}"))], "")
    };
    ui::group("stages", STAGES.into_iter().zip(counts).rev().filter(|it| it.1 > 0).map(piece).collect())
}

/// For a bar over several problems, what share of all the work each colour is.
pub fn legend(counts: [usize; 5]) -> AnyView {
    let whole: usize = counts.iter().sum();
    let key = |(stage, count): (_, usize)| {
        let (name, class) = evidence::stage(stage);
        ui::group(
            "key",
            vec![
                ui::span(class, ""),
                ui::span("", &format!("{name} {}%", (100 * count + whole / 2) / whole)),
            ],
        )
    };
    ui::group("row small", STAGES.into_iter().zip(counts).rev().filter(|it| it.1 > 0).map(key).collect())
}

/// A bar, and a line for each stage that anyone is at. Those who are stuck come first.
pub fn groups(board: &Board, groups: &[Vec<usize>; 5], most: usize) -> AnyView {
    let line = |at: usize| {
        let (name, class) = evidence::stage(STAGES[at]);
        let label =
            ui::text("span", &[("class", &format!("tag {class}"))], &format!("{name} {}", groups[at].len()));
        ui::group("staged small", vec![label, names(board, &groups[at], most)])
    };
    let lines = [1, 2, 3, 4, 0].into_iter().filter(|&at| !groups[at].is_empty()).map(line);
    ui::group("tight", [bar(groups.each_ref().map(Vec::len))].into_iter().chain(lines).collect())
}

pub fn names(board: &Board, students: &[usize], most: usize) -> AnyView {
    let mut names: Vec<_> = students.iter().take(most).map(|&at| board.student_link(at)).collect();
    if let Some(more) = students.len().checked_sub(most).filter(|&more| more > 0) {
        names.push(ui::span("muted", &tf!("and {more} more", "等另外 {more} 人")));
    }
    ui::group("who", names)
}

pub fn comparisons(board: &Board, plan: &Plan, results: &Results) -> Vec<Comparison> {
    results.comparisons(plan, &board.class, &board.work[&plan.id])
}

/// `title` says which concept or which assignment it is of.
pub fn before_and_after(board: &Board, title: AnyView, comparison: &Comparison, of: usize) -> AnyView {
    let Comparison { groups: after, newly, .. } = comparison;
    let had: usize = after.iter().map(Vec::len).sum();
    let right = after[3].len() + after[4].len();
    let tried = had - after[0].len();
    let side = |name, words: String, figure| {
        ui::group("tight", vec![ui::span("caption", name), ui::paragraph("", &words), figure])
    };
    let before = side(
        t!("Before", "之前"),
        tf!("{had} of {of} had got it wrong or been stuck on it.", "{of} 人中有 {had} 人出过错或卡住过。"),
        bar([of - had, had, 0, 0, 0]),
    );
    let words = match (had, tried) {
        (0, _) => t!("There is nobody to compare.", "没有可以对比的学生。").into(),
        (_, 0) => t!("None of them has begun yet.", "他们都还没有开始。").into(),
        _ => tf!(
            "{tried} of those have begun, and {right} now get it right.",
            "其中 {tried} 人已开始，{right} 人现在能做对。"
        ),
    };
    let mut figure = vec![if had > 0 { groups(board, after, NAMES) } else { ui::nothing() }];
    if !newly.is_empty() {
        let label = ui::span("tag warn", &tf!("New to it {}", "新出现困难 {}", newly.len()));
        figure.push(ui::group("staged small", vec![label, names(board, newly, NAMES)]));
    }
    let sides = ui::group("columns", vec![before, side(t!("After", "之后"), words, figure.into_any())]);
    ui::group("tight", vec![title, sides])
}

/// Before and after each of the latest assignments on a concept.
pub fn on_concept(board: &Board, concept: usize) -> AnyView {
    const LATEST: usize = 3;
    let is_on_it =
        |(_, results): &(_, &Results)| results.problems.iter().any(|it| it.concept == Some(concept));
    let draw = |(plan, results): (&Plan, &Results)| {
        let comparison = comparisons(board, plan, results).into_iter().find(|it| it.concept == concept)?;
        Some(before_and_after(board, super::link(board, plan), &comparison, results.students.len()))
    };
    let all = board.plans.iter().zip(&board.results).filter(is_on_it);
    all.take(LATEST).filter_map(draw).collect::<Vec<_>>().into_any()
}
