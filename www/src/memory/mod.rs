//! The memory in plain sight: everything that the tutor has kept, for the student to read and correct.

use wengu::{Forget, Unit};
use wengu_course::views::units::Filter;

use crate::prelude::*;

mod forgetting;
mod unit;
mod writing;

pub use forgetting::{forget, forget_as_asked};
pub use writing::{ask_for_exam_day, write_card};

pub fn page(course: Course) -> AnyView {
    let tabs = [
        (t!("All", "全部"), Filter::Active),
        (t!("About you", "关于你"), Filter::AboutYou),
        (t!("Work in hand", "手头的事"), Filter::InHand),
        (t!("Problems", "做过的题"), Filter::Problems),
        (t!("Definitions", "定义"), Filter::Definitions),
        (t!("Pinned", "已置顶"), Filter::Pinned),
        (t!("Set aside", "已归档"), Filter::SetAside),
    ];
    let tab = RwSignal::new(0);
    let button = |index: usize| {
        ui::toggle(None, tabs[index].0, "", move || tab.get() == index, move || tab.set(index))
    };
    let about = t!(
        "What the tutor has kept from your conversations. A pinned note goes with every question.",
        "导师从对话中记下的内容。置顶的内容会随每个问题一起发送。"
    );
    let phrase =
        ui::line_form(t!("Words to forget", "要忘掉的词句"), "", t!("Forget", "忘掉"), move |text| {
            if !text.is_empty() {
                forget(course, Forget::Text(text.into()));
            }
        });
    let how = t!(
        "Every sentence that holds these words is erased, from the history too.",
        "包含这些词句的每个句子都会被抹去，历史记录中的也一样。"
    );
    vec![
        ui::paragraph("muted", about),
        ui::group("tabs", (0..tabs.len()).map(button).collect()),
        ui::live(move || list(course, 30, tabs[tab.get()].1)),
        ui::card(t!("Forget a word or a phrase", "忘掉某个词句"), vec![ui::paragraph("muted", how), phrase]),
    ]
    .into_any()
}

pub fn list(course: Course, step: usize, filter: Filter) -> AnyView {
    course.list(step, move |most| calls::cards(filter, most)).draw(
        t!("Nothing here yet.", "这里还没有内容。"),
        |card| format!("{}{}", key(&card.unit), card.is_being_tried),
        move |card, current| unit::card(course, card, current),
    )
}

/// Names a unit in a list, which draws it again when its words or its standing change.
pub fn key(unit: &Unit) -> String {
    let mistake =
        unit.mistake.as_ref().map(|it| (it.state, it.corrected, &it.question, &it.claim, &it.correction));
    ui::digest(&(&unit.id, &unit.summary, &unit.subject, unit.status, unit.outcome, unit.suggested, mistake))
}
