//! One student: why they may need the teacher, their messages and assignments, their memory graph, and the exchanges behind it.

use std::sync::Arc;

use wengu::class::{SharedUnit, Student};
use wengu_course::views::graph::Drawing;

use super::board::{self, BOARD, Board};
use super::{assignments, inbox, members, overview};
use crate::evidence::{self, Source};
use crate::prelude::*;

pub fn page(id: &str) -> AnyView {
    let (asked, opened) = (id.to_owned(), id.to_owned());
    let graph = while_unchanged(id, move |student| {
        let (id, share) = (opened.clone(), student.share.clone());
        let drawing = |extent: Signal<_>| {
            Memo::new_with_compare(move |_| Some(Drawing::of(&share, extent.get())), |_, _| true).into()
        };
        evidence::graph(drawing, move |source| show(&id, source))
    });
    vec![board::live(move |board| summary(board, &asked)), graph].into_any()
}

/// Opens what was shared of the exchange that a unit came from, or of a session.
pub fn show(id: &str, source: Source) {
    let (id, source) = (id.to_owned(), Arc::new(source));
    ui::show_dialog(t!("Source exchange", "原始对话"), move || {
        let source = source.clone();
        while_unchanged(&id, move |Student { share, .. }| {
            let is_meant = |unit: &&SharedUnit| match &*source {
                Source::Turn(turn) => unit.turn == *turn,
                Source::Session(session) => unit.session.as_ref() == Some(session),
            };
            let (mut shown, mut parts) = (Vec::new(), Vec::new());
            for unit in share.units.iter().filter(is_meant) {
                match share.exchange(&unit.turn).map(|it| (&it.student, &it.tutor, &it.photos)) {
                    Some(exchange) if shown.contains(&exchange) => {}
                    Some(exchange) => {
                        parts.extend(exchange.2.iter().map(|jpeg| crate::photos::shared(jpeg)));
                        parts.push(evidence::exchange(exchange.0, exchange.1));
                        shown.push(exchange);
                    }
                    None => parts.push(evidence::unit(unit)),
                }
            }
            if shown.is_empty() {
                let why = t!("The student has not shared the whole exchange.", "学生没有分享完整的对话。");
                parts.push(ui::paragraph("muted", why));
            }
            parts.into_any()
        })
    });
}

fn summary(board: &Board, id: &str) -> AnyView {
    let Some(row) = board.report.rows.iter().find(|row| board.class.students[row.student].id == id) else {
        return ui::paragraph(
            "empty",
            t!("This student is no longer in the class.", "这名学生已不在班级中。"),
        );
    };
    let student = &board.class.students[row.student];
    let mut facts = vec![ui::text("h2", &[], &student.name)];
    facts.extend(student.share.preferences.iter().map(|it| ui::span("tag wish", &it.text)));
    facts.push(ui::span("grow", ""));
    let labels = [t!("Give seat back", "找回位置"), t!("Remove from the class", "移出班级")];
    facts.extend(board.token().map(|_| members::actions(student, labels, "small")));
    let mut parts = vec![ui::group("", vec![ui::group("row", facts), overview::reasons(board, row)])];
    if board.source != board::Source::Files {
        let cards = vec![inbox::thread(board, row.student), assignments::of_student(board, row.student)];
        parts.push(ui::group("columns", cards));
    }
    parts.into_any()
}

/// Draws a student again only when their own share changes, and not at all once they have gone.
fn while_unchanged(id: &str, draw: impl Fn(&Student) -> AnyView + Send + Sync + 'static) -> AnyView {
    let id = id.to_owned();
    let student = Memo::new_with_compare(
        move |_| BOARD.with(|board| board.class.students.iter().find(|it| it.id == id).cloned()),
        |old, new| old.map(|it| it.as_ref().map(Arc::as_ptr)) != new.map(|it| it.as_ref().map(Arc::as_ptr)),
    );
    ui::live(move || student.get().map_or_else(ui::nothing, |student| draw(&student)))
}
