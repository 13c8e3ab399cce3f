//! How an assignment's progress and a message look, alike to the student and to the teacher.

use wengu::class::Stage;
use wengu_protocol::messages::{Kind, Message};

use crate::prelude::*;

/// A stage's name, and its class in the style sheet.
pub fn stage(stage: Option<Stage>) -> (&'static str, &'static str) {
    match stage {
        None => (t!("Not begun", "未开始"), "unbegun"),
        Some(Stage::Stuck) => (t!("Stuck", "卡住了"), "halted"),
        Some(Stage::Trying) => (t!("Still trying", "还在做"), "trying"),
        Some(Stage::Hinted) => (t!("Right with hints", "提示后做对"), "hinted"),
        Some(Stage::Unaided) => (t!("Right without hints", "独立做对"), "unaided"),
    }
}

pub fn stage_tag(of: Option<Stage>) -> AnyView {
    let (name, class) = stage(of);
    ui::text("span", &[("class", &format!("tag {class}"))], name)
}

/// The day by which an assignment is wanted. `is_done` keeps a past one from being called late.
pub fn due(day: &str, is_done: bool) -> AnyView {
    let noon = js_sys::Date::parse(&format!("{day}T12:00"));
    if !noon.is_finite() {
        return ui::nothing();
    }
    let date = ui::date(noon as i64);
    match day.cmp(&browser::now().day().to_string()) {
        std::cmp::Ordering::Equal => ui::span("tag warn", t!("Due today", "今天截止")),
        std::cmp::Ordering::Less if !is_done => {
            ui::span("tag accent", &tf!("Was due {date}", "已于 {date} 截止"))
        }
        _ => ui::span("tag", &tf!("Due {date}", "{date} 截止")),
    }
}

/// `from` names its writer, and `tools` go beside the time.
pub fn message(message: &Message, from: AnyView, tools: AnyView) -> AnyView {
    let when = ui::span("muted grow", &ui::date_time(message.time));
    let mut parts = vec![ui::group("row small", vec![from, when, tools])];
    if !message.about.is_empty() {
        parts.push(ui::group("about small", vec![ui::quotation(&message.about)]));
    }
    parts.push(match message.kind {
        Kind::Handled if message.text.is_empty() => {
            ui::paragraph("muted", t!("Marked as dealt with.", "已标为处理完毕。"))
        }
        Kind::Alert => ui::paragraph(
            "complaint",
            t!(
                "Alert: something written to the tutor suggested danger. The words were not sent.",
                "安全提醒：对导师说的话显示可能有危险。具体内容没有发送。"
            ),
        ),
        _ => ui::typed_text(&message.text),
    });
    ui::group(if message.kind.is_the_teachers() { "note from-teacher" } else { "note" }, parts)
}
