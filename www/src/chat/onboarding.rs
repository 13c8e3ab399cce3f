//! The guided start: three questions whose answers anchor the memory.
//!
//! Only the answers are stored. The guide's own words never reach the engine.

use wengu::{Action, Field};

use crate::memory;
use crate::prelude::*;

const STEPS: [Field; 3] = [Field::Course, Field::Need, Field::Style];

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    /// The course must be read before it is known whether it needs the guide.
    Unknown,
    Guide(usize),
    Chat,
}

/// Tracked.
pub fn stage(course: Course) -> Stage {
    let begun = course.local("guide");
    let step = begun.unwrap_or(0);
    // A course that a class, an import or another device has filled needs no guide.
    match course.overview(|it| it.turns == 0 && (begun.is_some() || !it.has_units)) {
        _ if step >= STEPS.len() => Stage::Chat,
        Some(true) => Stage::Guide(step),
        None if !course.had_turns() => Stage::Unknown,
        _ => Stage::Chat,
    }
}

pub fn guide(course: Course, step: usize) -> AnyView {
    let answer = move |text: &str| {
        if !text.is_empty() {
            course.act(Action::Onboard { field: STEPS[step], text: text.into() });
            course.set_local("guide", Some(&(step + 1)));
        }
    };
    let choices = |class, texts: [&'static str; 3]| {
        ui::group(class, texts.map(|text| ui::button(text, "choice", move || answer(text))).into())
    };
    let (question, answers) = match STEPS[step] {
        Field::Course => {
            let hint = t!("University physics, for example", "例如：大学物理");
            let form = ui::line_form(t!("Course", "课程"), hint, t!("Next", "下一步"), answer);
            // After Back, the answer that was given may still be on its way to the course.
            Effect::new(move || {
                let title = course.overview(|it| it.title.clone()).unwrap_or_default();
                request_animation_frame(move || {
                    _ = browser::find(".guide input").map(|it| it.set_attribute("value", &title))
                });
            });
            (t!("Which course are you studying?", "你在学哪门课？"), vec![form])
        }
        Field::Need => {
            let needs = t!(
                ["Understanding a concept", "Solving exercises", "Designing an experiment"],
                ["理解概念", "解答习题", "设计实验"]
            );
            let revise = move || {
                spawn_local(async move {
                    memory::ask_for_exam_day(course).await;
                    answer(t!("Revising for an exam", "考前复习"));
                });
            };
            let revision = ui::button(t!("Revising for an exam", "考前复习"), "choice", revise);
            (
                t!("What would you like help with?", "你想得到哪方面的帮助？"),
                vec![choices("stack", needs), revision],
            )
        }
        _ => {
            let styles = t!(
                ["Start with an example", "Go step by step", "Ask me questions first"],
                ["先举例子", "一步一步推导", "先向我提问"]
            );
            let own = t!("Or in your own words", "或者用你自己的话说");
            let form = ui::line_form(t!("Teaching style", "教学方式"), own, t!("Start", "开始"), answer);
            (
                t!("How do you like to be taught?", "你喜欢怎样的讲解方式？"),
                vec![choices("stack", styles), form],
            )
        }
    };
    if step > 0 || browser::matches("(pointer: fine)") {
        browser::focus(".guide :is(.choice, input)");
    }

    let (number, total) = (step + 1, STEPS.len());
    let count = match STEPS[step] {
        Field::Style => tf!("{number} of {total}, optional", "第 {number} 步，共 {total} 步（可选）"),
        _ => tf!("{number} of {total}", "第 {number} 步，共 {total} 步"),
    };
    let skip = ui::button(t!("Skip", "跳过"), "quiet", move || course.set_local("guide", Some(&total)));
    let back = match step.checked_sub(1) {
        Some(before) => {
            ui::button(t!("Back", "上一步"), "quiet", move || course.set_local("guide", Some(&before)))
        }
        None => ui::nothing(),
    };
    let elsewhere = (step == 0).then(|| {
        let links = [
            ("join", t!("Join a class", "加入班级")),
            ("restore", t!("I have a recovery code", "我有恢复码")),
            ("teacher", t!("I am a teacher", "我是老师")),
        ];
        ui::group("row elsewhere", links.map(|(path, words)| ui::link("", path, words)).into())
    });
    view! {
        <div class="scroller">
            <div class="page guide stack">
                <p class="motto" lang="zh">"温故而知新"</p>
                {ui::paragraph(
                    "muted",
                    t!(
                        "Review the old, and know the new. I am a tutor who remembers, and the memory stays in this browser.",
                        "我是记得住的导师，记忆就存在你的浏览器里。"
                    ),
                )}
                <h2>{question}</h2>
                {answers}
                {ui::group("row", vec![ui::span("muted small grow", &count), back, skip])}
                {elsewhere}
            </div>
        </div>
    }
    .into_any()
}
