//! One student: why they may need the teacher, their memory graph, and the exchanges behind it.

use std::sync::Arc;

use wengu::class::{SharedExchange, Student};

use super::board::{self, BOARD, Board};
use super::{manage, overview};
use crate::evidence::{self, Source};
use crate::prelude::*;

pub fn page(id: &str) -> AnyView {
    let (asked, opened) = (id.to_owned(), id.to_owned());
    let graph = while_unchanged(id, move |student| {
        let id = opened.clone();
        evidence::graph(student.share.clone(), Box::new(move |source| show(&id, source)))
    });
    vec![board::live(move |board| summary(board, &asked)), graph].into_any()
}

/// Opens the exchange that a unit came from, or all those shared from a session.
pub fn show(id: &str, source: Source) {
    let (id, source) = (id.to_owned(), Arc::new(source));
    ui::show_dialog(t!("Source exchange", "原始对话"), move || {
        let source = source.clone();
        while_unchanged(&id, move |Student { share, .. }| {
            let mut exchanges: Vec<&SharedExchange> = Vec::new();
            for unit in &share.units {
                let is_meant = match &*source {
                    Source::Turn(turn) => unit.turn == *turn,
                    Source::Session(session) => unit.session.as_ref() == Some(session),
                };
                let is_new = |it: &&SharedExchange| {
                    exchanges.iter().all(|old| (&old.student, &old.tutor) != (&it.student, &it.tutor))
                };
                exchanges.extend(is_meant.then(|| share.exchange(&unit.turn)).flatten().filter(is_new));
            }
            match exchanges.len() {
                0 => ui::paragraph("empty", t!("No exchange is shared for this.", "这里没有已分享的对话。")),
                _ => exchanges
                    .iter()
                    .map(|it| evidence::exchange(&it.student, &it.tutor))
                    .collect::<Vec<_>>()
                    .into_any(),
            }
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
    let (path, overview) = (format!("/students/{id}"), board.path(""));
    let warning = tf!(
        "All that {} shared is erased from the server. Change the class code too, if they should not join again.",
        "{} 分享的全部内容将从服务器删除。如不希望其再次加入，请同时更换班级码。",
        student.name
    );
    let action = t!("Remove from the class", "移出班级");
    let remove = move || {
        let (warning, path, overview) = (warning.clone(), path.clone(), overview.clone());
        spawn_local(async move {
            _ = manage::confirmed(action, &warning, "DELETE", &path).await.then(|| route::go(&overview))
        });
    };
    facts.extend(board.token().map(|_| ui::button(action, "small danger no-print", remove)));
    ui::group("", vec![ui::group("row", facts), overview::reasons(board, row)])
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
