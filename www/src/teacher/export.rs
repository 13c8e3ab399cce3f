//! The dashboard as spreadsheets, for the dates that are chosen.

use wengu::Moment;
use wengu::class::{Standing, csv};

use super::board::{BOARD, Board};
use crate::evidence;
use crate::prelude::*;

pub fn mistakes() {
    save(t!("mistakes", "错题"), &|board| {
        let head = t!(
            ["Concept", "Student", "Date", "State", "What the student said", "The correction"],
            ["概念", "学生", "日期", "状态", "学生的说法", "导师的纠正"]
        );
        let mut lines = vec![head.map(String::from).into()];
        for finding in &board.report.findings {
            for &evidence in &finding.evidence {
                let (unit, mistake) = board.class.mistake(evidence);
                let east = -js_sys::Date::new(&(unit.time as f64).into()).get_timezone_offset();
                let line = [
                    board.name(finding.concept),
                    &board.class.students[evidence.student].name,
                    &Moment { ms: unit.time, offset: east as i16 }.day().to_string(),
                    evidence::standing(Standing::of(unit)).0,
                    &unit.summary,
                    &mistake.correction,
                ];
                lines.push(line.map(String::from).into());
            }
        }
        lines
    });
}

pub fn students() {
    save(t!("students", "学生"), &|board| {
        let concepts = || board.report.findings.iter().map(|finding| finding.concept);
        let head = t!(
            ["Student", "Sessions", "Completed", "Needs you because"],
            ["学生", "学习次数", "完成次数", "需要帮助的原因"]
        );
        let mut lines =
            vec![head.into_iter().chain(concepts().map(|it| board.name(it))).map(String::from).collect()];
        for row in &board.report.rows {
            let reasons = board.reasons(row);
            let name = board.class.students[row.student].name.clone();
            let mut line =
                vec![name, row.sessions.to_string(), row.completed.to_string(), reasons.join("; ")];
            line.extend(
                concepts().map(|it| row.standing(it).map_or("", |it| evidence::standing(it).0).to_owned()),
            );
            lines.push(line);
        }
        lines
    });
}

/// A line for each student that it is for, with their stage and their wrong answers on each problem.
pub fn assignment(id: &str) {
    save(t!("assignment", "作业"), &|board| {
        let Some((plan, results)) = board.assignment(id) else { return Vec::new() };
        let problems = &plan.assignment.problems;
        let columns =
            |n| [tf!("Problem {n}", "第 {n} 题"), tf!("Wrong answers to {n}", "第 {n} 题的错误答案")];
        let head =
            [t!("Student", "学生").to_owned()].into_iter().chain((1..=problems.len()).flat_map(columns));
        let mut lines = vec![head.collect()];
        for student in results.students.iter().map(|&at| &board.class.students[at]) {
            let line = lines.push_mut(vec![student.name.clone()]);
            for problem in problems {
                let effort = board.work[id].get(&student.id).and_then(|efforts| efforts.get(&problem.id));
                line.push(evidence::stage(effort.map(|it| it.stage)).0.into());
                line.push(effort.map(|it| it.wrong.join(" | ")).unwrap_or_default());
            }
        }
        lines
    });
}

fn save(what: &str, lines: &dyn Fn(&Board) -> Vec<Vec<String>>) {
    BOARD.with_untracked(|board| {
        let name = format!("{}-{what}-{}.csv", board.title(), browser::now().day());
        ui::download(&name, "text/csv;charset=utf-8", &csv(&lines(board)).into());
    });
}
