//! Quiet notices of what the memory took from a turn.

use wengu::{Action, EventKind, Id, UnitKind};
use wengu_course::views::chat::{Notice, Shown};

use crate::prelude::*;

const MOST_LINES: usize = 3;

pub(super) fn under(course: Course, shown: Memo<Option<Shown>>) -> AnyView {
    let own = Memo::new(move |_| shown.read().as_ref().map(|it| (it.turn.id.clone(), it.notices.clone())));
    ui::live(move || {
        let Some((turn, notices)) = own.get() else { return ui::nothing() };
        let mut lines: Vec<AnyView> = notices.iter().filter_map(line).collect();
        if lines.is_empty() {
            return ui::nothing();
        }
        if lines.len() > MOST_LINES + 1 {
            let more = lines.split_off(MOST_LINES).len();
            lines.push(ui::link("", "memory", &tf!("and {more} more", "还有 {more} 条")));
        }
        let parts = vec![
            ui::icon(Icon::Memory),
            ui::group("lines", lines),
            keep_button(course, notices),
            ui::button(t!("Undo", "撤销"), "quiet small", move || spawn_local(undo(course, turn.clone()))),
        ];
        view! { <div class="notice no-print" role="status">{parts}</div> }.into_any()
    })
}

async fn undo(course: Course, turn: Id) {
    if ui::or_alert(course.run(calls::undo_notices(turn)).await).is_some() {
        ui::toast(t!("Undone", "已撤销"));
    }
}

/// One tap confirms the mistake that the classifier suspects.
fn keep_button(course: Course, notices: Vec<Notice>) -> AnyView {
    let suspected = notices.into_iter().find(|it| it.is_suggested && it.kind == UnitKind::ErrorCorrection);
    let Some(Notice { unit, .. }) = suspected else { return ui::nothing() };
    ui::button(t!("Keep", "记下"), "quiet small", move || course.act(Action::Keep { unit: unit.clone() }))
}

fn line(notice: &Notice) -> Option<AnyView> {
    let is_mistake = notice.kind == UnitKind::ErrorCorrection;
    let verb = match notice.event {
        EventKind::Stored if is_mistake && notice.is_suggested => {
            t!("This may be a mistake", "这里可能错了")
        }
        EventKind::Stored | EventKind::Replaced if is_mistake => {
            t!("Added to your mistakes", "已记入错题本")
        }
        EventKind::Stored if notice.kind == UnitKind::TaskState => t!("Working on", "当前任务"),
        EventKind::Stored => t!("Remembered", "已记住"),
        EventKind::Replaced => t!("Updated", "已更新"),
        EventKind::Archived => t!("Set aside", "已归档"),
        EventKind::Pinned => t!("Pinned", "已置顶"),
        EventKind::Restored => t!("Brought back", "已恢复"),
        EventKind::Resolved => t!("Resolved", "已掌握"),
        _ => return None,
    };
    Some(ui::group("line", vec![ui::span("verb", verb), ui::quotation(&notice.words)]))
}
