//! The dashboard as spreadsheets, for the dates that are chosen.

use wengu::Moment;
use wengu::class::{Standing, csv};

use super::board::{BOARD, Board};
use crate::evidence;
use crate::prelude::*;

pub fn mistakes() {
    save(t!("mistakes", "错题"), |board| {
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
    save(t!("students", "学生"), |board| {
        let concepts = || board.report.findings.iter().map(|finding| finding.concept);
        let head = t!(
            ["Student", "Sessions", "Completed", "Needs you because"],
            ["学生", "学习次数", "完成次数", "需要帮助的原因"]
        );
        let mut lines =
            vec![head.into_iter().chain(concepts().map(|it| board.name(it))).map(String::from).collect()];
        for row in &board.report.rows {
            let reasons: Vec<_> = row.flags.iter().map(|flag| board.reason(flag)).collect();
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

fn save(what: &str, lines: fn(&Board) -> Vec<Vec<String>>) {
    BOARD.with_untracked(|board| {
        let name = format!("{}-{what}-{}.csv", board.title(), browser::now().day());
        ui::download(&name, "text/csv;charset=utf-8", &csv(&lines(board)).into());
    });
}
