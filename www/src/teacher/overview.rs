//! The dashboard. Its first screen answers two questions: what to teach again, and who needs the teacher.

use wengu::class::{Finding, Row};

use super::board::{self, BOARD, Board, Source};
use super::{assignments, dates, export, figures, heat, inbox, merges};
use crate::prelude::*;

const QUOTES_TRIED: usize = 30;
const REASONED_BYTES: usize = 24;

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
    let (findings, students, questions) = (Shown::new(4), Shown::new(6), Shown::new(3));
    let unfolded = [false; 2].map(StoredValue::new);
    vec![
        board::live(move |it| inbox::card(it, questions)),
        ui::group("row toolbar no-print", tools),
        board::live(|board| ui::paragraph("print-only", &board.dates.describe())),
        board::live(unread),
        ui::group(
            "columns leading",
            vec![
                board::live(move |it| teach_again(it, findings, unfolded)),
                board::live(move |it| stuck(it, students)),
            ],
        ),
        board::live(assignments::latest),
        ui::when(|| BOARD.with(|board| !board.report.findings.is_empty()), heat::card),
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

/// Without notes the dashboard is thin, and the teacher should not take that for a class with no mistakes.
fn unread(board: &Board) -> AnyView {
    let is_off = matches!(board.source, Source::Relay { .. })
        && relay::info().is_some_and(|it| it.status == relay::Status::Ready && !it.notes && !it.reading);
    let latest = || board.class.students.iter().filter_map(|student| student.share.sessions.last());
    let (unread, all) = (latest().filter(|session| session.unread).count(), latest().count());
    let cause = match unread {
        _ if is_off => {
            t!("This server's model writes no notes on lessons.", "这台服务器的模型不会为学习过程写笔记。")
                .into()
        }
        _ if 2 * unread > all => tf!(
            "The model wrote no notes on the last lesson of {unread} of the {all} students who share.",
            "在 {all} 名分享了学习记录的学生中，有 {unread} 名的最近一次学习没有得到模型的笔记。"
        ),
        _ => return ui::nothing(),
    };
    let words = tf!(
        "{cause} Mistakes and marks are then only guesses, and a mistake is shared only if its student ticks it, so this page shows less than there is. Ask whoever runs the server for a model that writes notes.",
        "{cause}此时错题和判分都只是猜测，错题要学生勾选后才会分享，所以这里显示的比实际的少。请让服务器管理员换用会写笔记的模型。"
    );
    ui::paragraph("banner warn", &words)
}

fn teach_again(board: &Board, shown: Shown, unfolded: [StoredValue<bool>; 2]) -> AnyView {
    let (findings, settled): (Vec<_>, Vec<_>) = board.report.findings.iter().partition(|it| it.holding > 0);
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
            _ if !settled.is_empty() => t!("No shared mistake is still open.", "分享的错题都已经改正了。"),
            _ if board.class.students.iter().all(|it| it.share.items().next().is_none()) => t!(
                "Nobody has shared anything yet. Students are asked when they join, and can change their answer under Class. Assignments show results either way.",
                "还没有学生分享内容。学生加入时会被问到，之后也可以在“班级”页更改。无论是否分享，作业的结果都会显示。"
            ),
            _ => t!("No mistakes have been shared for these dates.", "这段时间内还没有学生分享错题。"),
        };
        parts.push(ui::paragraph("empty", why));
    }
    parts.push(shown.more(findings.len()));
    parts.push(merges::offers(board));
    let settled = settled.iter().map(|it| board.concept_link(it.concept)).collect();
    parts.push(folded(t!("No longer open", "已不再出错"), settled, unfolded[0]));
    let dismissed = (0..board.class.concepts.len()).filter(|&at| board.class.concepts[at].dismissed);
    let dismissed = dismissed.map(|at| board.concept_link(at)).collect();
    parts.push(folded(t!("Dismissed", "已忽略"), dismissed, unfolded[1]));
    ui::card(t!("Teach again", "需要重讲"), parts)
}

/// `is_open` outlasts the list, which each update draws afresh.
fn folded(summary: &'static str, names: Vec<AnyView>, is_open: StoredValue<bool>) -> AnyView {
    if names.is_empty() {
        return ui::nothing();
    }
    let flip = move |_| is_open.update_value(|is_open| *is_open = !*is_open);
    let names = ui::group("stack", vec![ui::group("names", names)]);
    view! { <details open=is_open.get_value()><summary on:click=flip>{summary}</summary>{names}</details> }
        .into_any()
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
    // A bare "15 μF" says little without its problem, so answers with a reason in them are quoted first.
    let (reasoned, bare): (Vec<_>, Vec<_>) = finding
        .evidence
        .iter()
        .take(QUOTES_TRIED)
        .partition(|&&it| board.class.unit(it).summary.len() >= REASONED_BYTES);
    for &evidence in reasoned.into_iter().chain(bare) {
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
        0 if *resolved == 0 => return t!("Only disputed", "仅有异议").into(),
        0 => return tf!("{resolved} resolved", "{resolved} 人已改正"),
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
    // Whoever is stuck on an assignment can be helped today, and may share nothing else.
    let is_stuck = |row: &&Row| board.stuck_on(row.student).next().is_some();
    let (mut flagged, others): (Vec<_>, Vec<_>) = board.report.rows.iter().partition(is_stuck);
    flagged.extend(others.into_iter().filter(|row| !row.flags.is_empty()));
    let student = |row: &&Row| ui::group("stuck", vec![board.student_link(row.student), reasons(board, row)]);
    let mut parts: Vec<_> = flagged.iter().take(shown.count()).map(student).collect();
    if parts.is_empty() {
        parts.push(ui::paragraph(
            "empty",
            t!("Nothing shared suggests that anyone is stuck.", "从已分享的内容看，没有学生卡住。"),
        ));
    }
    parts.push(shown.more(flagged.len()));
    ui::card(t!("Who needs you", "谁需要帮助"), parts)
}

pub fn reasons(board: &Board, row: &Row) -> AnyView {
    let reasons = board.reasons(row).iter().map(|reason| ui::text("li", &[], reason)).collect();
    ui::element("ul", &[("class", "reasons")], reasons)
}
