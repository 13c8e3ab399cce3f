//! The memory graph, drawn as one chain for each subject: definition, mistake, later work.
//!
//! Sessions are numbered nodes above the chains. A unit names its session by that number, since a line from
//! each session to each of its units would bury the chains.

use std::sync::Arc;

use wengu::class::{Chain, Share, chains};
use wengu::{Id, UnitKind};

use crate::prelude::*;

/// What a node opens.
pub enum Source {
    Turn(Id),
    Session(Id),
}

struct Drawing {
    share: Share,
    open: Box<dyn Fn(Source) + Send + Sync>,
}

/// Draws the item at an index.
type Draw = Box<dyn Fn(&Arc<Drawing>, usize) -> AnyView + Send + Sync>;

pub fn graph(share: Share, open: Box<dyn Fn(Source) + Send + Sync>) -> AnyView {
    let (linked, loose): (Vec<_>, Vec<_>) = chains(&share).into_iter().partition(|chain| {
        !(chain.mistakes.is_empty() && chain.revisits.is_empty())
            || !(chain.definitions.is_empty() || chain.later.is_empty())
    });
    let loose: Vec<usize> =
        loose.into_iter().flat_map(|chain| [chain.definitions, chain.later].concat()).collect();
    let count = share.sessions.len();
    let drawing = Arc::new(Drawing { share, open });
    let section = |title, class, step, count: usize, draw: Draw| {
        if count == 0 {
            return ui::nothing();
        }
        let (drawing, keys) = (drawing.clone(), move || (0..count).map(|at| at.to_string()).collect());
        let nodes = ui::paged(step, keys, "", move |at| draw(&drawing, at.parse().unwrap_or_default()));
        ui::card(title, vec![ui::group(class, vec![nodes])])
    };
    let hint = match drawing.share.units.len() {
        0 => t!(
            "Definitions, mistakes and the work that builds on them will appear here.",
            "定义、错题以及由此展开的练习会显示在这里。"
        ),
        _ => t!(
            "Each row follows one subject. Every box opens the exchange it came from.",
            "每一行是一个知识点的来龙去脉。点击任意方框可查看原始对话。"
        ),
    };
    vec![
        ui::paragraph("muted", hint),
        section(
            t!("Definition → mistake → later work", "定义 → 错误 → 后续应用"),
            "chains",
            12,
            linked.len(),
            Box::new(move |it, at| it.chain(&linked[at])),
        ),
        section(
            t!("Sessions", "学习记录"),
            "nodes",
            12,
            count,
            Box::new(move |it, at| it.session(count - 1 - at)),
        ),
        section(
            t!("Not linked to anything yet", "尚无关联的内容"),
            "nodes",
            12,
            loose.len(),
            Box::new(move |it, at| it.unit(loose[at])),
        ),
    ]
    .into_any()
}

impl Drawing {
    fn chain(self: &Arc<Self>, chain: &Chain) -> AnyView {
        let Chain { definitions, mistakes, later, revisits } = chain;
        let first = definitions.iter().chain(mistakes).next().map(|&at| &self.share.units[at]);
        let column = |units: &[usize]| units.iter().map(|&at| self.unit(at)).collect::<Vec<_>>();
        let mut last = column(later);
        last.extend(revisits.iter().rev().take(3).map(|&at| self.session(at)));

        let mut parts = vec![ui::text(
            "h3",
            &[],
            first.map(|it| &*it.subject).filter(|it| !it.is_empty()).unwrap_or("…"),
        )];
        let onward =
            if later.is_empty() { t!("used again", "再次用到") } else { t!("built on", "用于") };
        let steps = [
            ("defined", "", column(definitions)),
            ("corrected", t!("corrected", "纠正"), column(mistakes)),
            ("later", onward, last),
        ];
        let mut before = None;
        for (step, (class, edge, nodes)) in
            steps.into_iter().enumerate().filter(|(_, step)| !step.2.is_empty())
        {
            // On the grid, nodes take the odd columns and an arrow all those between two of them.
            if let Some(before) = before.replace(step) {
                let place = format!("--from:{};--to:{}", 2 * before + 2, 2 * step + 1);
                parts.push(ui::text("div", &[("class", "arrow"), ("style", &place)], edge));
            }
            parts.push(ui::group(class, nodes));
        }
        ui::group("chain", parts)
    }

    fn unit(self: &Arc<Self>, at: usize) -> AnyView {
        let unit = &self.share.units[at];
        let session = self.share.sessions.iter().position(|it| Some(&it.id) == unit.session.as_ref());
        let note =
            session.map(session_name).into_iter().chain([browser::date(unit.time)]).collect::<Vec<_>>();
        let class = match unit.kind {
            UnitKind::ConceptDefinition => "node definition",
            UnitKind::ErrorCorrection => "node mistake",
            _ => "node task",
        };
        self.node(class, super::said(unit, ui::span("muted", &note.join(" · "))), Source::Turn, &unit.turn)
    }

    fn session(self: &Arc<Self>, at: usize) -> AnyView {
        let session = &self.share.sessions[at];
        let mut topic: Vec<&str> = Vec::new();
        for unit in self.share.units.iter().filter(|unit| unit.session.as_ref() == Some(&session.id)) {
            if topic.len() < 2 && !unit.subject.is_empty() && !topic.contains(&&*unit.subject) {
                topic.push(&unit.subject);
            }
        }
        let name = session_name(at);
        topic.insert(0, &name);
        let face = vec![
            ui::text("strong", &[], &topic.join(" · ")),
            ui::group("small muted", vec![super::session(session)]),
        ];
        self.node("node", face.into_any(), Source::Session, &session.id)
    }

    fn node(
        self: &Arc<Self>,
        class: &'static str,
        face: AnyView,
        source: fn(Id) -> Source,
        id: &Id,
    ) -> AnyView {
        let (drawing, id) = (self.clone(), id.clone());
        view! { <button type="button" class=class on:click=move |_| (drawing.open)(source(id.clone()))>{face}</button> }
            .into_any()
    }
}

fn session_name(at: usize) -> String {
    tf!("Session {}", "第 {} 次", at + 1)
}
