//! Quiet notices of what the memory took from a turn.
//!
//! They come from the engine's events and wait for the write, so they never claim more than is on disk,
//! whatever the tutor says it has noted.

use wengu::{Action, Author, Change, EventKind, Id, UnitId, UnitKind};

use super::Talk;
use crate::prelude::*;

/// A change with more turns than an exchange has is an import or a sync, and no news.
const MOST_RECORDS: usize = 8;
const MOST_KEPT: usize = 60;
const MOST_LINES: usize = 3;

#[derive(Clone, PartialEq)]
pub struct Notice {
    /// The turn that it is shown under.
    under: Id,
    cause: Id,
    kind: EventKind,
    unit: UnitId,
}

pub fn attach(course: Course) {
    course.on_change(move |change| {
        let news = news(course, change);
        if !news.is_empty() {
            spawn_local(async move {
                if course.saved().await {
                    Talk::of(course).notices.update(|notices| {
                        notices.retain(|old| !news.contains(old));
                        notices.drain(..notices.len().saturating_sub(MOST_KEPT));
                        notices.extend(news);
                    });
                }
            });
        }
    });
}

fn news(course: Course, change: &Change) -> Vec<Notice> {
    if change.records.len() > MOST_RECORDS {
        return Vec::new();
    }
    course.peek(|memory| {
        let notice = |event: &wengu::Event| {
            // The student's own actions need no notice. A model's note belongs with the reply it rode on.
            let under = match memory.position(&event.cause) {
                Some(_) => event.cause.clone(),
                None if memory.unit(&event.unit)?.author == Author::Model => memory.turns().next_back()?.id,
                None => return None,
            };
            Some(Notice { under, cause: event.cause.clone(), kind: event.kind, unit: event.unit.clone() })
        };
        change.events.iter().filter_map(notice).collect()
    })
}

pub(super) fn under(course: Course, turn: Id) -> AnyView {
    let all = Talk::of(course).notices;
    let own =
        Memo::new(move |_| all.read().iter().filter(|it| it.under == turn).cloned().collect::<Vec<_>>());
    ui::live(move || {
        let own = own.get();
        let mut lines: Vec<AnyView> = own.iter().filter_map(|notice| line(course, notice)).collect();
        if lines.is_empty() {
            return ui::nothing();
        }
        if lines.len() > MOST_LINES + 1 {
            let more = lines.split_off(MOST_LINES).len();
            lines.push(ui::link("", "memory", &tf!("and {more} more", "还有 {more} 条")));
        }
        let undo = move || {
            let mut causes: Vec<&Id> = own.iter().map(|notice| &notice.cause).collect();
            causes.dedup();
            for cause in causes {
                course.act(Action::Undo { cause: cause.clone() });
            }
            all.write().retain(|notice| !own.contains(notice));
            ui::toast(t!("Undone", "已撤销"));
        };
        let parts = vec![
            ui::icon(Icon::Memory),
            ui::group("lines", lines),
            ui::button(t!("Undo", "撤销"), "quiet small", undo),
        ];
        view! { <div class="notice no-print" role="status">{parts}</div> }.into_any()
    })
}

fn line(course: Course, notice: &Notice) -> Option<AnyView> {
    let unit = course.read(|memory| memory.unit(&notice.unit))?;
    let verb = match notice.kind {
        EventKind::Stored if unit.mistake.is_some() => t!("Added to your mistakes", "已记入错题本"),
        EventKind::Stored if unit.kind == UnitKind::TaskState => t!("Working on", "当前任务"),
        EventKind::Stored => t!("Remembered", "已记住"),
        EventKind::Replaced => t!("Updated", "已更新"),
        EventKind::Archived => t!("Set aside", "已归档"),
        EventKind::Pinned => t!("Pinned", "已置顶"),
        EventKind::Restored => t!("Brought back", "已恢复"),
        EventKind::Resolved => t!("Resolved", "已掌握"),
        _ => return None,
    };
    let what = unit.mistake.map_or(unit.summary, |mistake| mistake.claim);
    Some(ui::group("line", vec![ui::span("verb", verb), ui::quotation(&ui::clip(&what, 160))]))
}
