//! The things that are waiting, and the tap that starts each.

use wengu_course::views::practice::Aim;
use wengu_course::views::today::{Idea, Step, Today, Unfinished};

use crate::prelude::*;
use crate::{practice, talk};

/// The one thing to do now.
pub fn next(course: Course, today: Today) -> AnyView {
    let date = ui::span("caption", &ui::weekday(browser::now().ms));
    let body = match &today.next {
        Some(step) => suggestion(course, &today, step, true),
        None if today.week.is_none() => vec![
            ui::text("h2", &[], t!("Nothing here yet", "还没有学习记录")),
            ui::paragraph(
                "muted",
                t!(
                    "Bring a problem or a question. What to review will then be here each day.",
                    "先问个问题或做道题，之后每天该复习什么都会列在这里。"
                ),
            ),
        ],
        None => vec![
            ui::text("h2", &[], t!("You are up to date", "今天的都完成了")),
            ui::paragraph(
                "muted",
                t!("Nothing is due. Ask something new below.", "没有要复习的了，有新问题就在下面问吧。"),
            ),
        ],
    };
    ui::element("section", &[("class", "card stack next")], vec![date, body.into_any()])
}

/// What else is waiting.
pub fn also(course: Course, today: Today) -> AnyView {
    let waiting = [
        (Step::Review, today.due > 0),
        (Step::Continue, today.unfinished.is_some()),
        (Step::Study, today.idea.is_some()),
    ];
    let others =
        waiting.into_iter().filter(|(step, is_waiting)| *is_waiting && today.next.as_ref() != Some(step));
    let card = |(step, _)| {
        ui::element("section", &[("class", "card stack")], suggestion(course, &today, &step, false))
    };
    others.map(card).collect::<Vec<_>>().into_any()
}

fn suggestion(course: Course, today: &Today, step: &Step, is_next: bool) -> Vec<AnyView> {
    let class = if is_next { "primary" } else { "small" };
    let quiet = if is_next { "button quiet" } else { "button quiet small" };
    let (title, about, actions) = match (step, &today.unfinished, &today.idea) {
        (Step::Continue, Some(unfinished), _) => {
            let (problem, own) = (&unfinished.problem, unfinished.clone());
            let about = ui::group(
                "quote asked statement",
                vec![ui::span("caption", &ui::weekday(problem.time)), ui::quotation(&problem.summary)],
            );
            let actions = vec![
                ui::button(t!("Carry on", "接着做"), class, move || carry_on(course, &own)),
                put_aside(course, t!("I am done with it", "不做了"), quiet, problem.id.to_string()),
            ];
            (t!("The problem you left unfinished", "还没做完的题").into(), about, actions)
        }
        (Step::Study, _, Some(idea)) => {
            let (Idea { name, asks, sessions, .. }, own) = (idea, idea.clone());
            let about = tf!(
                "It came up in {asks} of your questions, over {sessions} sessions.",
                "你在 {sessions} 次学习里问过它 {asks} 回。"
            );
            let actions = vec![
                ui::button(t!("Study it properly", "从头学一遍"), class, move || study(course, &own)),
                put_aside(course, t!("I know it now", "已经懂了"), quiet, idea.key.clone()),
            ];
            (
                tf!("You keep asking about {name}", "你总是问到“{name}”"),
                ui::paragraph("muted", &about),
                actions,
            )
        }
        (Step::Practise(aim), ..) => {
            let title = match aim {
                Aim::Concepts(names) => tf!("Practise {}", "练一练：{}", names.join(t!(", ", "、"))),
                _ => t!("A mixed quiz", "来一次综合小测").into(),
            };
            let aim = aim.clone();
            (
                title,
                how(course),
                vec![ui::button(t!("Start", "开始"), class, move || practice::start(course, aim.clone()))],
            )
        }
        _ => {
            let due = today.due;
            let title = if due == 1 {
                t!("1 mistake is due for review", "有 1 道错题该复习了").into()
            } else {
                tf!("{due} mistakes are due for review", "有 {due} 道错题该复习了")
            };
            let alone = move || ui::link(quiet, "mistakes/review", t!("Review by myself", "自己复习"));
            let start = ui::button(t!("Start the review", "开始复习"), class, move || {
                practice::start(course, Aim::Due)
            });
            (title, how(course), vec![start, ui::when(move || practice::has_tutor(course), alone)])
        }
    };
    vec![ui::text("h2", &[], &title), about, ui::group("row", actions)]
}

fn how(course: Course) -> AnyView {
    ui::live(move || match practice::has_tutor(course) {
        true => ui::paragraph(
            "muted",
            t!(
                "The tutor sets a new problem on each idea, and marks your answer.",
                "导师会为每个知识点出一道新题，并批改你的答案。"
            ),
        ),
        false => ui::paragraph(
            "muted",
            t!(
                "The tutor is away, so you will check your own answers.",
                "导师暂时不在，可以对照答案自己复习。"
            ),
        ),
    })
}

fn put_aside(course: Course, label: &str, class: &'static str, key: String) -> AnyView {
    ui::button(label, class, move || course.request(calls::put_aside(key.clone())))
}

fn carry_on(course: Course, Unfinished { problem, is_last, is_fresh }: &Unfinished) {
    if *is_fresh || !untrack(|| practice::has_tutor(course)) {
        talk::show_source(course, &problem.turn);
    } else if *is_last {
        talk::ask_in_chat(course, t!("Let's continue where we left off.", "我们接着上次的题继续吧。").into());
    } else if talk::start_afresh(course) {
        // Stated again, it is the problem in hand, and stands for the old one.
        course.request(calls::put_aside(problem.id.to_string()));
        talk::ask_in_chat(
            course,
            tf!("Help me finish this problem:\n\n{}", "帮我做完这道题：\n\n{}", problem.summary),
        );
    }
}

fn study(course: Course, Idea { name, key, .. }: &Idea) {
    if talk::start_afresh(course) {
        course.request(calls::put_aside(key.clone()));
        let request = tf!(
            "Can you teach me {name} from the start, and then check that I have got it?",
            "能把“{name}”从头讲一遍，再看看我懂了没有吗？"
        );
        talk::ask_in_chat(course, request);
    }
}
