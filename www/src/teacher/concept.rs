//! One concept: every mistake on it, whether assignments helped, and what the teacher can do about it.

use wengu::class::Evidence;

use super::board::{self, Board, Source, curate};
use super::overview::{Shown, tally};
use super::{assignments, model, regroup, student};
use crate::evidence;
use crate::prelude::*;

pub fn page(key: &str) -> AnyView {
    let (key, shown) = (key.to_owned(), Shown::new(20));
    board::live(move |board| {
        let Some(at) = board.class.concept(&key) else {
            return ui::paragraph(
                "empty",
                t!("No mistake on this concept is shared any longer.", "这个概念下已经没有分享的错题了。"),
            );
        };
        let finding = board.finding(at);
        let summary = match finding {
            Some(finding) => format!("{} · {}", tally(finding), board.dates.describe()),
            None if board.class.concepts[at].dismissed => {
                t!("Dismissed, and left out of every figure.", "已忽略，不计入任何统计。").into()
            }
            None => {
                t!("No mistakes have been shared for these dates.", "这段时间内还没有学生分享错题。").into()
            }
        };
        let all: Vec<Evidence> =
            finding.iter().flat_map(|it| it.stuck.iter().chain(&it.evidence)).copied().collect();
        let mut parts = vec![
            ui::group("row spread", vec![ui::span("", &summary), actions(board, at, &key)]),
            teaching(board, &key),
            assignments::on_concept(board, at),
        ];
        parts.extend(all.iter().take(shown.count()).map(|&it| mistake(board, &key, it)));
        parts.push(shown.more(all.len()));
        ui::card(board.name(at), parts)
    })
}

/// The buttons that set work on a concept and draft a plan for it.
pub fn teaching(board: &Board, key: &str) -> AnyView {
    let (path, key) = (board.path(&format!("assignments/new/{key}")), key.to_owned());
    let set = (board.source != Source::Files)
        .then(|| ui::link("button primary", &path, t!("Set problems on this", "就此布置作业")));
    let plan = ui::button(t!("Draft a reteaching plan", "起草重讲方案"), "", move || model::plan(&key));
    ui::group("row no-print", set.into_iter().chain([plan]).collect())
}

fn mistake(board: &Board, key: &str, evidence: Evidence) -> AnyView {
    let unit = board.class.unit(evidence);
    let (id, turn) = (board.class.students[evidence.student].id.clone(), unit.turn.clone());
    let open = move || student::show(&id, evidence::Source::Turn(turn.clone()));
    let mut note = vec![board.student_link(evidence.student), ui::span("muted grow", &ui::date(unit.time))];
    if board.class.students[evidence.student].share.exchange(&unit.turn).is_some() {
        note.push(ui::button(t!("Open the exchange", "查看对话"), "quiet small no-print", open));
    }
    let (key, mistake) = (key.to_owned(), regroup::identify(&board.class, evidence));
    let move_it = move || regroup::move_one(key.clone(), mistake.clone());
    note.push(ui::button(t!("Move…", "移到…"), "quiet small no-print", move_it));
    evidence::said(unit, note.into_any())
}

fn actions(board: &Board, at: usize, key: &str) -> AnyView {
    let concept = &board.class.concepts[at];
    let action = |label, act: fn(String)| {
        let key = key.to_owned();
        ui::button(label, "small", move || act(key.clone()))
    };
    let mut actions = match concept.dismissed {
        true => vec![action(t!("Bring it back", "恢复"), |key| {
            curate(&key, &|it, concept, _| it.dismiss(concept, false))
        })],
        false => vec![
            action(t!("Rename", "重命名"), regroup::rename),
            action(t!("Merge into…", "合并到…"), regroup::merge),
            action(t!("Split…", "拆分…"), regroup::split),
            action(t!("Dismiss", "忽略"), |key| curate(&key, &|it, concept, _| it.dismiss(concept, true))),
        ],
    };
    if concept.curated {
        actions.push(action(t!("Undo my changes", "撤销我的修改"), |key| {
            curate(&key, &|it, concept, _| it.reset(concept))
        }));
    }
    ui::group("row no-print", actions)
}
