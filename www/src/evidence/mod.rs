//! How learning units, exchanges and sessions look, alike to the student who shares them and to the teacher.

use wengu::Author;
use wengu::class::{SharedSession, SharedUnit, Standing};

use crate::prelude::*;

mod assigned;
mod graph;

pub use assigned::{due, message, stage, stage_tag};
pub use graph::{Source, graph};

/// A standing's name, its sign in the heat map, and its class in the style sheet.
pub fn standing(standing: Standing) -> (&'static str, &'static str, &'static str) {
    match standing {
        Standing::Recurred => (t!("Recurring", "反复出错"), "‼", "recurred"),
        Standing::Open => (t!("Still open", "未解决"), "✕", "open"),
        Standing::Stuck => (t!("Stuck", "卡住了"), "…", "halted"),
        Standing::Disputed => (t!("Disputed", "有异议"), "?", "disputed"),
        Standing::Resolved => (t!("Resolved", "已改正"), "✓", "resolved"),
        Standing::Studied => (t!("Studied", "学过"), "·", "studied"),
    }
}

/// A unit with its subject and date.
pub fn unit(unit: &SharedUnit) -> AnyView {
    let note = format!("{} · {}", unit.subject, ui::date(unit.time));
    said(unit, ui::span("muted", note.trim_start_matches(" · ")))
}

/// A unit's words, under its kind or standing and a `note`.
pub fn said(unit: &SharedUnit, note: AnyView) -> AnyView {
    let (label, words) = match &unit.mistake {
        None if unit.stuck => {
            (ui::span("tag halted", standing(Standing::Stuck).0), vec![ui::quotation(&unit.summary)])
        }
        None => (ui::span("tag", ui::kind_name(unit.kind)), vec![ui::quotation(&unit.summary)]),
        Some(mistake) => {
            let (name, _, class) = standing(Standing::of(unit));
            let is_asked = !mistake.question.is_empty() && !unit.summary.contains(&mistake.question);
            let words = vec![
                if is_asked {
                    ui::group("quote asked", vec![ui::quotation(&mistake.question)])
                } else {
                    ui::nothing()
                },
                ui::group("quote wrong", vec![ui::quotation(&unit.summary)]),
                ui::group("quote right", vec![ui::quotation(&mistake.correction)]),
            ];
            (ui::text("span", &[("class", &format!("tag {class}"))], name), words)
        }
    };
    let author = match unit.author {
        Author::Student => t!("edited by the student", "学生改写"),
        author => ui::author_name(author),
    };
    ui::group(
        "evidence",
        vec![ui::group("row small", vec![label, note, ui::span("muted", author)]), words.into_any()],
    )
}

pub fn exchange(student: &str, tutor: &str) -> AnyView {
    let side = |name, words| ui::group("", vec![ui::span("caption", name), words]);
    let sides = vec![
        side(t!("Student", "学生"), ui::typed_text(student)),
        side(t!("Tutor", "导师"), ui::markdown(tutor)),
    ];
    ui::group("exchange stack", sides)
}

pub fn session(session: &SharedSession) -> AnyView {
    let minutes = ((session.end - session.start) / 60_000).max(1);
    let when = tf!("{}, {minutes} min", "{}，{minutes} 分钟", ui::date_time(session.start));
    let solved = if session.solved { ui::span("tag good", t!("Solved", "已解决")) } else { ui::nothing() };
    let stuck = match session.stuck {
        0 => ui::nothing(),
        times => ui::span("tag halted", &tf!("Stuck ×{times}", "卡住 {times} 次")),
    };
    ui::group("row", vec![ui::span("", &when), solved, stuck])
}
