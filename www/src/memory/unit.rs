//! One memory unit: its words, who wrote them, its earlier versions, and what can be done with it.

use wengu::{Action, Forget, Status, Unit, UnitKind};

use crate::prelude::*;

/// A value that changes with every exercise can have very many versions.
const MOST_VERSIONS: usize = 20;

pub fn card(course: Course, unit: Unit) -> AnyView {
    let kind = match unit.kind {
        UnitKind::UserContext if unit.subject == "need" => t!("Goal", "目标"),
        kind => ui::kind_name(kind),
    };
    let mut head = vec![ui::span("kind", kind), ui::span("byline", &ui::byline(&unit))];
    if unit.status == Status::Archived {
        head.push(ui::span("tag", t!("Set aside", "已归档")));
    }
    let (kind, versions) = (unit.kind.name(), versions(course, &unit));
    let parts = vec![ui::group("head", head), ui::quotation(&unit.summary), versions, actions(course, unit)];
    view! { <div class="unit" data-kind=kind>{parts}</div> }.into_any()
}

fn actions(course: Course, unit: Unit) -> AnyView {
    let unit = StoredValue::new(unit);
    let id = move || unit.read_value().id.clone();
    let is_pinned = move || course.read(|memory| memory.unit(&id())).is_some_and(|unit| unit.pinned);
    let pin = move || {
        course.act(if untrack(is_pinned) {
            Action::Unpin { unit: id() }
        } else {
            Action::Pin { unit: id() }
        });
    };
    let edit = move || {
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
    let source = move || super::open_source(course, &unit.get_value().turn);
    let forget = move || super::forget(course, Forget::Unit(id()), &unit.read_value().summary);
    let parts = vec![
        ui::toggle(Some(Icon::Pin), t!("Pin", "置顶"), "tool", is_pinned, pin),
        ui::tool(Icon::Edit, t!("Edit", "编辑"), edit),
        ui::tool(Icon::Source, t!("Go to the source", "查看出处"), source),
        ui::tool(Icon::Trash, t!("Forget", "忘掉"), forget),
    ];
    ui::group("actions", parts)
}

fn versions(course: Course, unit: &Unit) -> AnyView {
    let before = |unit: &Unit| course.peek(|memory| memory.unit(unit.replaces.as_ref()?));
    let version = |old: Unit| {
        let date = ui::span("muted small", &browser::date_time(old.time));
        let source = ui::tool(
            Icon::Source,
            t!("Go to this version's source", "查看这个版本的出处"),
            move || {
                super::open_source(course, &old.turn);
            },
        );
        ui::group("version", vec![ui::quotation(&old.summary), ui::group("row spread", vec![date, source])])
    };
    let earlier: Vec<_> =
        std::iter::successors(before(unit), before).take(MOST_VERSIONS).map(version).collect();
    if earlier.is_empty() {
        ui::nothing()
    } else {
        ui::folded(t!("Earlier versions", "以前的版本"), earlier)
    }
}
