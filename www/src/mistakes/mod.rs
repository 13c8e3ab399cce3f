//! The notebook of mistakes: what the student said, what is right, and where it stands.

use wengu::{Action, Forget, Mistake, MistakeState, Status, Unit};

use crate::prelude::*;
use crate::{chat, memory};

mod review;
mod schedule;

pub use review::review;
pub use schedule::due;

pub fn page(course: Course) -> AnyView {
    let due = due(course);
    let head = ui::live(move || {
        let (words, action) = match due.with(Vec::len) {
            0 if open(course).is_empty() => {
                let about = t!(
                    "When the tutor corrects you, it is noted here and comes back for review.",
                    "导师纠正过的地方会记在这里，并按时提醒你复习。"
                );
                return ui::paragraph("muted", about);
            }
            0 => {
                (t!("Nothing is due today.", "今天没有到期的错题。").into(), t!("Review anyway", "提前复习"))
            }
            count => (
                tf!("Due for review: {count}", "有 {count} 道错题该复习了。"),
                t!("Start the review", "开始复习"),
            ),
        };
        let graph = ui::link("button small", "graph", t!("See the graph", "查看图谱"));
        let review = ui::link("button primary small", "mistakes/review", action);
        ui::group("banner", vec![ui::span("grow", &words), ui::group("row", vec![graph, review])])
    });
    let keys = move || course.units().iter().rev().filter(|unit| is_listed(unit)).map(memory::key).collect();
    let draw = move |key: &str| {
        memory::find(course, key).and_then(|it| card(course, it)).unwrap_or_else(ui::nothing)
    };
    vec![head, ui::paged(20, keys, t!("No mistakes yet.", "还没有错题。"), draw)].into_any()
}

fn is_listed(unit: &Unit) -> bool {
    unit.mistake.is_some() && unit.status != Status::Superseded
}

/// The mistakes that come back for review. Tracked.
fn open(course: Course) -> Vec<Unit> {
    let is_open = |it: &Mistake| matches!(it.state, MistakeState::Open | MistakeState::Recurred);
    course
        .units()
        .iter()
        .filter(|unit| is_listed(unit) && unit.mistake.as_ref().is_some_and(is_open))
        .cloned()
        .collect()
}

fn card(course: Course, unit: Unit) -> Option<AnyView> {
    let byline = ui::byline(&unit);
    let Unit { id, subject, mistake, .. } = unit;
    let Mistake { claim, correction, claim_turn, state, .. } = mistake?;
    let standing = match state {
        MistakeState::Recurred => ui::span("tag accent", t!("Recurred", "又错了")),
        MistakeState::Resolved => ui::span("tag good", t!("Resolved", "已掌握")),
        MistakeState::Disputed => ui::span("tag", t!("Disputed", "有异议")),
        _ => ui::span("tag warn", t!("Open", "待掌握")),
    };
    let id = StoredValue::new(id);
    let dispute = move || {
        let unit = id.get_value();
        spawn_local(async move {
            let effect = t!(
                "It will be marked as disputed, and left out of your reviews.",
                "这条记录会被标为有异议，不再出现在复习中。"
            );
            if ui::confirm(t!("Not a mistake?", "这不是错误？"), effect, t!("Dispute it", "确认提出异议"))
                .await
            {
                course.act(Action::Dispute { unit });
            }
        });
    };
    let (said, right) = (said(&claim), right(&correction));
    let actions = vec![
        standing,
        ui::span("muted small grow", &byline),
        match state {
            MistakeState::Disputed => ui::nothing(),
            _ => ui::button(t!("Dispute", "提出异议"), "quiet small", dispute),
        },
        ui::tool(Icon::Source, t!("Go to the source", "查看出处"), move || {
            chat::show_turn(course, &claim_turn)
        }),
        ui::tool(Icon::Trash, t!("Forget", "忘掉"), move || {
            memory::forget(course, Forget::Unit(id.get_value()), &claim)
        }),
    ];
    Some(ui::card(title(&subject), vec![said, right, ui::group("row", actions)]))
}

fn title(subject: &str) -> &str {
    if subject.is_empty() { t!("A correction", "一处纠正") } else { subject }
}

fn said(claim: &str) -> AnyView {
    ui::group("quote wrong", vec![ui::span("caption", t!("You said", "你当时说")), ui::typed_text(claim)])
}

fn right(correction: &str) -> AnyView {
    ui::group(
        "quote right",
        vec![ui::span("caption", t!("What is right", "正确的是")), ui::markdown(correction)],
    )
}
