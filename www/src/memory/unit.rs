//! One memory unit: its words, who wrote them, its earlier versions, and what can be done with it.

use wengu::{Action, Author, Forget, Outcome, Status, Unit, UnitKind};
use wengu_course::views::units::Card;

use crate::prelude::*;
use crate::talk;

pub fn card(
    course: Course,
    Card { unit, earlier, is_being_tried }: Card,
    current: Signal<Option<Card>>,
) -> AnyView {
    let kind = match unit.kind {
        UnitKind::UserContext if unit.subject == "need" => t!("Goal", "目标"),
        UnitKind::UserContext if unit.subject == "exam" => t!("Exam", "考试"),
        kind => ui::kind_name(kind),
    };
    let mut head = vec![ui::span("kind", kind), ui::span("byline", &ui::byline(&unit))];
    if unit.kind.is_learning() && unit.kind != UnitKind::ConceptDefinition && !unit.subject.is_empty() {
        head.insert(1, ui::span("", &unit.subject));
    }
    match unit.outcome {
        Some(Outcome::Solved) => head.push(ui::span("tag good", t!("Finished", "已做完"))),
        Some(Outcome::Left) => head.push(ui::span("tag", t!("Not finished", "没做完"))),
        _ if unit.status == Status::Archived => head.push(ui::span("tag", t!("Set aside", "已归档"))),
        _ => {}
    }
    let versions = if is_being_tried { ui::nothing() } else { versions(course, earlier) };
    let kind = unit.kind.name();
    let parts =
        vec![ui::group("head", head), words(&unit, is_being_tried), versions, actions(course, unit, current)];
    view! { <div class="unit" data-kind=kind>{parts}</div> }.into_any()
}

/// A mistake is shown in its two parts, unless the student has written something else in their place.
fn words(unit: &Unit, is_being_tried: bool) -> AnyView {
    match unit
        .mistake
        .as_ref()
        .filter(|it| unit.author != Author::Student || unit.summary.contains(&it.claim))
    {
        Some(mistake) if is_being_tried => ui::group("quote wrong", vec![ui::quotation(&mistake.claim)]),
        Some(mistake) => ui::group(
            "stack",
            vec![
                ui::group("quote wrong", vec![ui::quotation(&mistake.claim)]),
                ui::group("quote right", vec![ui::quotation(&mistake.correction)]),
            ],
        ),
        None => ui::quotation(&unit.summary),
    }
}

fn actions(course: Course, unit: Unit, current: Signal<Option<Card>>) -> AnyView {
    let unit = StoredValue::new(unit);
    let id = move || unit.read_value().id.clone();
    let is_pinned = move || current.get().is_some_and(|card| card.unit.pinned);
    let pin = move || {
        course.act(if untrack(is_pinned) {
            Action::Unpin { unit: id() }
        } else {
            Action::Pin { unit: id() }
        });
    };
    let edit = move || {
        if unit.read_value().mistake.is_some() {
            return super::write_card(course, Some(unit.get_value()));
        }
        let label = t!("What the tutor should remember", "希望导师记住的内容");
        let question =
            ui::Question::text(t!("Edit this note", "修改这条记忆"), label, &unit.read_value().summary);
        let unit = id();
        spawn_local(async move {
            if let Some(text) = question.ask().await {
                course.act(Action::Edit { unit, text: text.trim().into() });
            }
        });
    };
    let source = move || talk::show_source(course, &unit.get_value().turn);
    let forget = move || super::forget(course, Forget::Unit(id()));
    let parts = vec![
        ui::toggle(Some(Icon::Pin), t!("Pin", "置顶"), "tool", is_pinned, pin),
        ui::tool(Icon::Edit, t!("Edit", "编辑"), edit),
        ui::tool(Icon::Source, t!("Go to the source", "查看出处"), source),
        ui::tool(Icon::Trash, t!("Forget", "忘掉"), forget),
    ];
    ui::group("actions", parts)
}

fn versions(course: Course, earlier: Vec<Unit>) -> AnyView {
    let version = |old: Unit| {
        let date = ui::span("muted small", &ui::date_time(old.time));
        let source = ui::tool(
            Icon::Source,
            t!("Go to this version's source", "查看这个版本的出处"),
            move || {
                talk::show_source(course, &old.turn);
            },
        );
        ui::group("version", vec![ui::quotation(&old.summary), ui::group("row spread", vec![date, source])])
    };
    let earlier: Vec<_> = earlier.into_iter().map(version).collect();
    if earlier.is_empty() {
        ui::nothing()
    } else {
        ui::folded(t!("Earlier versions", "以前的版本"), earlier)
    }
}
