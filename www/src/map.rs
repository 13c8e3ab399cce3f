//! The map of what the student knows: the concepts by mastery, and each one's chain from its definition,
//! through the mistakes, to the later work that used it.

use wengu::study::Verdict;
use wengu_course::views::map::{Chain, Node, Region};
use wengu_course::views::practice::Aim;

use crate::prelude::*;
use crate::{practice, talk};

pub fn page(course: Course) -> AnyView {
    // The concept whose chain is shown, or none for all.
    let only = RwSignal::new(String::new());
    let regions = course.watch(calls::regions);
    let overview = ui::live(move || match regions.get().unwrap_or_default() {
        regions if regions.is_empty() => ui::nothing(),
        regions => {
            let bands = ui::group("bands", regions.iter().map(band).collect());
            let rows = regions.into_iter().map(|it| region(it, only));
            ui::group("card stack", [bands].into_iter().chain(rows).collect())
        }
    });
    let chains = course.list(8, move |most| calls::chains(only.get(), most)).draw(
        t!("Each concept that you work on will appear here.", "你学过、练过的知识点都会出现在这里。"),
        |it| ui::digest(&(&it.name, it.mastery.map(|it| it as u8), &it.marks, &it.columns)),
        move |it, _| chain(course, it),
    );
    vec![overview, ui::group("chains stack", vec![chains])].into_any()
}

fn band(Region { mastery, count, .. }: &Region) -> AnyView {
    ui::element(
        "div",
        &[("class", ui::mastery(*mastery).1), ("style", &format!("flex-grow:{count}"))],
        vec![],
    )
}

fn region(Region { mastery, count, names }: Region, only: RwSignal<String>) -> AnyView {
    let (standing, class) = ui::mastery(mastery);
    let tile = |name: &String| {
        let own = StoredValue::new(name.clone());
        let is_chosen = move || *only.read() == *own.read_value();
        let choose = move |_| {
            only.set(if untrack(is_chosen) { String::new() } else { own.get_value() });
            request_animation_frame(|| _ = browser::find(".chains").map(|it| it.scroll_into_view()));
        };
        let pressed = move || if is_chosen() { "true" } else { "false" };
        view! { <button type="button" class=class aria-pressed=pressed on:click=choose>{name.clone()}</button> }.into_any()
    };
    let title = ui::text("h2", &[], &format!("{standing} · {count}"));
    ui::group("region", vec![title, ui::group("row", names.iter().map(tile).collect())])
}

fn chain(course: Course, Chain { name, mastery, marks, columns }: Chain) -> AnyView {
    let (standing, class) = ui::mastery(mastery);
    let practise = match marks.is_empty() {
        true => ui::nothing(),
        false => {
            practice::button(course, t!("Practise", "练一练"), "small", Aim::Concepts(vec![name.clone()]))
        }
    };
    let marks = ui::group("marks", marks.into_iter().map(mark).collect());
    let head = heading(vec![ui::text("h2", &[], &name), ui::span(class, standing), marks], practise);
    let [definitions, mistakes, later] = columns;
    let step = |caption, nodes: Vec<Node>, class, otherwise: AnyView| match nodes.is_empty() {
        true => ui::group("step vacant", vec![ui::span("caption", caption), otherwise]),
        false => {
            let nodes: Vec<_> = nodes.into_iter().map(|it| node(course, it, class)).collect();
            ui::group("step", vec![ui::span("caption", caption), nodes.into_any()])
        }
    };
    let question = tf!("What is meant by {name}?", "什么是{name}？");
    let ask = ui::button(t!("Ask the tutor", "问问导师"), "small", move || {
        talk::ask_in_chat(course, question.clone())
    });
    let none = |words| ui::span("muted small", words);
    let steps = vec![
        step(t!("What it means", "定义"), definitions, "node definition", ask),
        step(
            t!("Where it went wrong", "错在哪里"),
            mistakes,
            "node mistake",
            none(t!("Nowhere", "没有错过")),
        ),
        step(t!("Used since", "后来的运用"), later, "node task", none(t!("Not yet", "还没有"))),
    ];
    ui::element("section", &[("class", "card stack")], vec![head, ui::group("steps", steps)])
}

/// A concept's name and standing, and the button that practises it.
pub fn heading(parts: Vec<AnyView>, practise: AnyView) -> AnyView {
    ui::group("concept", vec![ui::group("row grow", parts), practise])
}

fn mark(verdict: Verdict) -> AnyView {
    let (class, sign, name) = match verdict {
        Verdict::Right => ("right", "✓", t!("right", "对")),
        Verdict::Wrong => ("wrong", "✕", t!("wrong", "错")),
        Verdict::Stuck => ("stuck", "?", t!("stuck", "卡住")),
    };
    ui::text("span", &[("class", class), ("role", "img"), ("aria-label", name), ("title", name)], sign)
}

/// It opens its exchange.
pub fn node(
    course: Course,
    Node { words, answer, is_done, turn, time }: Node,
    class: &'static str,
) -> AnyView {
    let outcome = match (is_done, &answer) {
        (false, _) => "",
        (true, Some(_)) => t!(" · resolved", " · 已掌握"),
        (true, None) => t!(" · solved", " · 已做完"),
    };
    let answer = answer.filter(|(_, words)| !words.is_empty());
    let answer = answer
        .map(|(verdict, words)| ui::group("marks answer", vec![mark(verdict), ui::inert_quotation(&words)]));
    let words = if words.contains("```") { vec![&*words] } else { words.split("\n\n").collect() };
    let words = words.into_iter().map(ui::inert_quotation).collect();
    view! {
        <button type="button" class=class on:click=move |_| talk::show_source(course, &turn)>
            {ui::span("muted small", &(ui::date(time) + outcome))}
            {ui::group("clamped", words)}
            {answer}
        </button>
    }
    .into_any()
}
