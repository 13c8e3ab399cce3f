//! The memory graph, drawn as one chain for each subject: definition, mistake, later work.
//!
//! Sessions are numbered nodes above the chains. A unit names its session by that number, since a line from
//! each session to each of its units would bury the chains.

use wengu::{Id, UnitKind};
use wengu_course::views::graph::{Column, Drawing, Extent, Row, SessionNode, UnitNode};

use crate::prelude::*;

const STEP: usize = 12;

/// What a node opens.
pub enum Source {
    Turn(Id),
    Session(Id),
}

type Open = Callback<Source>;

/// `drawing` is given how much of each part is wanted.
pub fn graph(
    drawing: impl FnOnce(Signal<Extent>) -> Signal<Option<Drawing>>,
    open: impl Fn(Source) + Send + Sync + 'static,
) -> AnyView {
    let [rows, sessions, loose] = [(); 3].map(|()| ui::Paging::new(STEP));
    let extent = move || Extent { rows: rows.wanted(), sessions: sessions.wanted(), loose: loose.wanted() };
    let (drawing, open) = (drawing(Signal::derive(extent)), Callback::new(open));
    let (rows, sessions) = (part(rows, drawing, |it| &it.rows), part(sessions, drawing, |it| &it.sessions));
    let loose = part(loose, drawing, |it| &it.loose);
    let hint = move || match rows.has_items() || loose.has_items() {
        _ if drawing.read().is_none() => "",
        false => t!(
            "Definitions, mistakes and the work that builds on them will appear here.",
            "定义、错题以及由此展开的练习会显示在这里。"
        ),
        true => t!(
            "Each row follows one subject. Every box opens the exchange it came from.",
            "每一行是一个知识点的来龙去脉。点击任意方框可查看原始对话。"
        ),
    };
    vec![
        ui::live(move || ui::paragraph("muted", hint())),
        section(t!("Definition → mistake → later work", "定义 → 错误 → 后续应用"), "chains", rows, open, row),
        section(t!("Sessions", "学习记录"), "nodes", sessions, open, session),
        section(t!("Not linked to anything yet", "尚无关联的内容"), "nodes", loose, open, unit),
    ]
    .into_any()
}

fn part<T>(paging: ui::Paging, drawing: Signal<Option<Drawing>>, pick: fn(&Drawing) -> &Vec<T>) -> ui::List<T>
where
    T: Clone + Send + Sync,
{
    paging.of(Signal::derive(move || drawing.read().as_ref().map(|drawing| pick(drawing).clone())))
}

fn section<T>(
    title: &'static str,
    class: &'static str,
    list: ui::List<T>,
    open: Open,
    draw: fn(T, Open) -> AnyView,
) -> AnyView
where
    T: Clone + std::hash::Hash + Send + Sync,
{
    let nodes = move || list.draw("", ui::digest, move |item, _| draw(item, open));
    ui::when(move || list.has_items(), move || ui::card(title, vec![ui::group(class, vec![nodes()])]))
}

fn row(Row { subject, definitions, mistakes, later, revisits }: Row, open: Open) -> AnyView {
    let onward =
        if later.nodes.is_empty() { t!("used again", "再次用到") } else { t!("built on", "用于") };
    let mut last = column(later, open);
    last.extend(revisits.into_iter().map(|it| session(it, open)));
    let steps = [
        ("defined", "", column(definitions, open)),
        ("corrected", t!("corrected", "纠正"), column(mistakes, open)),
        ("later", onward, last),
    ];

    let title = if subject.is_empty() { t!("No concept named", "未归入知识点") } else { &subject };
    let (mut parts, mut before) = (vec![ui::text("h3", &[], title)], None);
    for (step, (class, edge, nodes)) in steps.into_iter().enumerate().filter(|(_, step)| !step.2.is_empty()) {
        // On the grid, nodes take the odd columns and an arrow all those between two of them.
        if let Some(before) = before.replace(step) {
            let place = format!("--from:{};--to:{}", 2 * before + 2, 2 * step + 1);
            parts.push(ui::text("div", &[("class", "arrow"), ("style", &place)], edge));
        }
        parts.push(ui::group(class, nodes));
    }
    ui::group("chain", parts)
}

fn column(Column { earlier, nodes }: Column, open: Open) -> Vec<AnyView> {
    let count =
        (earlier > 0).then(|| ui::span("muted small", &tf!("{earlier} earlier", "更早还有 {earlier} 条")));
    count.into_iter().chain(nodes.into_iter().map(|it| unit(it, open))).collect()
}

fn unit(UnitNode { unit, session }: UnitNode, open: Open) -> AnyView {
    let note = session.map(session_name).into_iter().chain([ui::date(unit.time)]).collect::<Vec<_>>();
    let class = match unit.kind {
        UnitKind::ConceptDefinition => "node definition",
        UnitKind::ErrorCorrection => "node mistake",
        _ if unit.stuck => "node mistake",
        _ => "node task",
    };
    node(class, super::said(&unit, ui::span("muted", &note.join(" · "))), Source::Turn, unit.turn, open)
}

fn session(SessionNode { session, number, mut subjects }: SessionNode, open: Open) -> AnyView {
    subjects.insert(0, session_name(number));
    let face = vec![
        ui::text("strong", &[], &subjects.join(" · ")),
        ui::group("small muted", vec![super::session(&session)]),
    ];
    node("node", face.into_any(), Source::Session, session.id, open)
}

fn node(class: &'static str, face: AnyView, source: fn(Id) -> Source, id: Id, open: Open) -> AnyView {
    view! { <button type="button" class=class on:click=move |_| open.run(source(id.clone()))>{face}</button> }
        .into_any()
}

fn session_name(number: usize) -> String {
    tf!("Session {number}", "第 {number} 次")
}
