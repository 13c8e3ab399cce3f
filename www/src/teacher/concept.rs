//! One concept: every mistake on it, and the teacher's means to rename, merge or dismiss it.

use wengu::class::Evidence;

use super::board::{self, BOARD, Board, curate};
use super::overview::{Shown, tally};
use super::student;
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
        let finding = board.report.findings.iter().find(|it| it.concept == at);
        let summary = match finding {
            Some(finding) => format!("{} · {}", tally(finding), board.dates.describe()),
            None if board.class.concepts[at].dismissed => {
                t!("Dismissed, and left out of every figure.", "已忽略，不计入任何统计。").into()
            }
            None => {
                t!("No mistakes have been shared for these dates.", "这段时间内还没有学生分享错题。").into()
            }
        };
        let all = finding.map_or(&[][..], |it| &it.evidence);
        let mut parts = vec![ui::group("row spread", vec![ui::span("", &summary), actions(board, at, &key)])];
        parts.extend(all.iter().take(shown.count()).map(|&it| mistake(board, it)));
        parts.push(shown.more(all.len()));
        ui::card(board.name(at), parts)
    })
}

fn mistake(board: &Board, evidence: Evidence) -> AnyView {
    let (unit, _) = board.class.mistake(evidence);
    let (id, turn) = (board.class.students[evidence.student].id.clone(), unit.turn.clone());
    let open = move || student::show(&id, evidence::Source::Turn(turn.clone()));
    let mut note = vec![board.student_link(evidence.student), ui::span("muted grow", &ui::date(unit.time))];
    if board.class.students[evidence.student].share.exchange(&unit.turn).is_some() {
        note.push(ui::button(t!("Open the exchange", "查看对话"), "quiet small no-print", open));
    }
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
            action(t!("Rename", "重命名"), |key| spawn_local(rename(key))),
            action(t!("Merge into…", "合并到…"), merge),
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

async fn rename(key: String) {
    let name = BOARD
        .with_untracked(|board| Some(board.name(board.class.concept(&key)?).to_owned()))
        .unwrap_or_default();
    if let Some(name) =
        ui::Question::line(t!("Rename the concept", "重命名概念"), t!("Name", "名称"), &name).ask().await
    {
        curate(&key, &|curation, concept, _| curation.rename(concept, &ui::clip(&name, 200)));
    }
}

fn merge(key: String) {
    ui::show_dialog(t!("Merge into…", "合并到…"), move || {
        BOARD.with_untracked(|Board { class, .. }| {
            let own = class.concept(&key);
            let others =
                (0..class.concepts.len()).filter(|&at| Some(at) != own && !class.concepts[at].dismissed);
            let choice = |at: usize| {
                let (key, into) = (key.clone(), class.concepts[at].key().to_owned());
                ui::button(&class.concepts[at].name, "small", move || {
                    ui::close_dialog();
                    curate(&key, &|curation, concept, class| {
                        class.concept(&into).inspect(|&into| curation.merge(concept, &class.concepts[into]));
                    });
                })
            };
            match others.map(choice).collect::<Vec<_>>() {
                none if none.is_empty() => {
                    ui::paragraph("empty", t!("There is no other concept yet.", "还没有其他概念。"))
                }
                choices => ui::group("row", choices),
            }
        })
    });
}
