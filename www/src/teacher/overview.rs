//! The dashboard. Its first screen answers two questions: what to teach again, and who needs the teacher.

use wengu::class::{Finding, Row};

use super::board::{self, Board};
use super::{dates, export, figures, heat};
use crate::prelude::*;

pub fn page() -> AnyView {
    let tools = vec![
        dates::filter(),
        ui::button(t!("Print", "打印"), "small", || _ = window().print()),
        ui::button(t!("Mistakes CSV", "错题 CSV"), "small", export::mistakes),
        ui::button(t!("Students CSV", "学生 CSV"), "small", export::students),
    ];
    let caveat = t!(
        "This is evidence, never a grade. The tutor can be wrong, students choose what to share, and those who ask more are corrected more.",
        "这些是线索，不是成绩。导师可能出错，分享与否由学生决定，而且问得越多，被纠正的次数也越多。"
    );
    let (findings, students) = (Shown::new(4), Shown::new(6));
    vec![
        ui::group("row toolbar no-print", tools),
        board::live(|board| ui::paragraph("print-only", &board.dates.describe())),
        ui::group(
            "columns leading",
            vec![
                board::live(move |it| teach_again(it, findings)),
                board::live(move |it| stuck(it, students)),
            ],
        ),
        heat::card(),
        ui::group("columns", vec![board::live(figures::trend), board::live(figures::preferences)]),
        ui::paragraph("muted small", caveat),
    ]
    .into_any()
}

/// How much of a long list is shown. It outlasts the list, which each update draws afresh.
#[derive(Clone, Copy)]
pub struct Shown(RwSignal<usize>);

impl Shown {
    pub fn new(first: usize) -> Shown {
        Shown(RwSignal::new(first))
    }

    /// Tracked.
    pub fn count(self) -> usize {
        self.0.get()
    }

    pub fn more(self, total: usize) -> AnyView {
        match total.saturating_sub(self.count()) {
            0 => ui::nothing(),
            left => vec![
                ui::button(
                    &tf!("Show more ({left} left)", "显示更多（还有 {left} 项）"),
                    "quiet small no-print",
                    move || *self.0.write() *= 3,
                ),
                ui::paragraph("print-only muted small", &tf!("And {left} more.", "另有 {left} 项未列出。")),
            ]
            .into_any(),
        }
    }
}

fn teach_again(board: &Board, shown: Shown) -> AnyView {
    let findings = &board.report.findings;
    let most = findings.iter().map(|it| it.holding + it.resolved).max().unwrap_or(0);
    let mut parts: Vec<_> = findings.iter().take(shown.count()).map(|it| finding(board, it, most)).collect();
    if findings.is_empty() {
        let why = match board.dates.period() {
            period if period.from >= period.to => {
                t!("The first date is after the last.", "开始日期晚于结束日期。")
            }
            _ if board.class.students.is_empty() => t!(
                "No students yet. Invite them with the class code.",
                "还没有学生，请用班级码邀请他们加入。"
            ),
            _ => t!("No mistakes have been shared for these dates.", "这段时间内还没有学生分享错题。"),
        };
        parts.push(ui::paragraph("empty", why));
    }
    parts.push(shown.more(findings.len()));
    let dismissed = (0..board.class.concepts.len()).filter(|&at| board.class.concepts[at].dismissed);
    let dismissed: Vec<_> = dismissed.map(|at| board.concept_link(at)).collect();
    if !dismissed.is_empty() {
        parts.push(ui::folded(t!("Dismissed", "已忽略"), vec![ui::group("names", dismissed)]));
    }
    ui::card(t!("Teach again", "需要重讲"), parts)
}

fn finding(board: &Board, finding: &Finding, most: usize) -> AnyView {
    let mut parts = vec![
        ui::group(
            "row spread",
            vec![
                ui::element("h3", &[], vec![board.concept_link(finding.concept)]),
                ui::span("small", &tally(finding)),
            ],
        ),
        figures::bar(finding.holding, finding.resolved, most, ""),
    ];
    let mut quoted: Vec<(usize, &str)> = Vec::new();
    for &evidence in &finding.evidence {
        let words = &*board.class.mistake(evidence).0.summary;
        if quoted.len() < 2 && quoted.iter().all(|it| it.0 != evidence.student && it.1 != words) {
            quoted.push((evidence.student, words));
            parts.push(ui::group(
                "voice",
                vec![ui::quotation(&ui::clip(words, 140)), board.student_link(evidence.student)],
            ));
        }
    }
    ui::group("finding", parts)
}

pub fn tally(Finding { holding, resolved, .. }: &Finding) -> String {
    let holders = match holding {
        1 => t!("1 student", "1 人未解决").into(),
        _ => tf!("{holding} students", "{holding} 人未解决"),
    };
    if *resolved == 0 {
        holders
    } else {
        tf!("{holders}, {resolved} more resolved", "{holders}，{resolved} 人已改正")
    }
}

fn stuck(board: &Board, shown: Shown) -> AnyView {
    let flagged = || board.report.rows.iter().filter(|row| !row.flags.is_empty());
    let student = |row: &Row| ui::group("stuck", vec![board.student_link(row.student), reasons(board, row)]);
    let mut parts: Vec<_> = flagged().take(shown.count()).map(student).collect();
    if parts.is_empty() {
        parts.push(ui::paragraph(
            "empty",
            t!("Nothing shared suggests that anyone is stuck.", "从已分享的内容看，没有学生卡住。"),
        ));
    }
    parts.push(shown.more(flagged().count()));
    ui::card(t!("Who needs you", "谁需要帮助"), parts)
}

pub fn reasons(board: &Board, row: &Row) -> AnyView {
    let reasons = row.flags.iter().map(|flag| ui::text("li", &[], &board.reason(flag))).collect();
    ui::element("ul", &[("class", "reasons")], reasons)
}
