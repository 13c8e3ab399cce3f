//! The one quiet line that says what the memory took from an exchange.

use wengu::{Action, EventKind, Id, UnitKind};
use wengu_course::views::chat::{Notice, Shown};

use crate::prelude::*;

pub(super) fn under(course: Course, shown: Memo<Option<Shown>>) -> AnyView {
    let own = Memo::new(move |_| {
        shown.read().as_ref().and_then(|it| Some((it.turn.id.clone(), it.notice.clone()?)))
    });
    ui::live(move || {
        let Some((turn, notice)) = own.get() else { return ui::nothing() };
        let others = match notice.others {
            0 => ui::nothing(),
            count => ui::link("others", "memory", &tf!("{count} more", "另有 {count} 条")),
        };
        let parts = vec![
            ui::icon(Icon::Memory),
            ui::group("line", vec![ui::span("verb", verb(&notice)), ui::quotation(&notice.words)]),
            others,
            keep_button(course, notice),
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
fn keep_button(course: Course, Notice { unit, kind, is_suggested, .. }: Notice) -> AnyView {
    if !is_suggested || kind != UnitKind::ErrorCorrection {
        return ui::nothing();
    }
    ui::button(t!("Keep", "记下"), "quiet small", move || course.act(Action::Keep { unit: unit.clone() }))
}

fn verb(notice: &Notice) -> &'static str {
    let is_mistake = notice.kind == UnitKind::ErrorCorrection;
    match notice.event {
        EventKind::Stored if is_mistake && notice.is_suggested => {
            t!("This may be a mistake", "这里可能错了")
        }
        EventKind::Stored | EventKind::Replaced if is_mistake => {
            t!("Added to your mistakes", "已记入错题本")
        }
        EventKind::Replaced => t!("Updated", "已更新"),
        EventKind::Archived => t!("Set aside", "已归档"),
        EventKind::Pinned => t!("Pinned", "已置顶"),
        EventKind::Restored => t!("Brought back", "已恢复"),
        EventKind::Resolved => t!("Resolved", "已掌握"),
        _ => t!("Remembered", "已记住"),
    }
}
