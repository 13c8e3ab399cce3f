//! The line above the question box that says how a round of practice stands.

use wengu::{Action, Id};
use wengu_course::views::practice::{Exercise, Round, Stage};

use super::{ROUND, has_tutor, request};
use crate::prelude::*;

pub fn bar(course: Course) -> AnyView {
    let round = Memo::new(move |_| course.local::<Round>(ROUND));
    ui::live(move || {
        let Some(round) = round.get() else { return ui::nothing() };
        let round = StoredValue::new(round);
        let exercise = course.watch(move || calls::exercise(round.get_value()));
        let exercise = Memo::new(move |_| exercise.get().flatten());
        let line =
            move || ui::live(move || exercise.get().map_or_else(ui::nothing, |it| line(course, round, it)));
        let region = move || {
            ui::element(
                "section",
                &[("class", "practice"), ("aria-label", t!("Practice", "练习"))],
                vec![line()],
            )
        };
        ui::when(move || exercise.read().is_some(), region)
    })
}

fn line(course: Course, round: StoredValue<Round>, exercise: Exercise) -> AnyView {
    let Exercise { number, concept, stage, right } = exercise;
    let total = round.read_value().sources.len();
    let count = if total == 1 {
        t!("Practice", "练习").into()
    } else {
        tf!("Practice {number} of {total}", "练习 {number}/{total}")
    };
    let title = [count].into_iter().chain(concept).collect::<Vec<String>>().join(" · ");
    let end = move || course.set_local::<Round>(ROUND, None);
    let go_on = move |class| match number < total {
        true => ui::button(t!("Next problem", "下一题"), class, move || {
            let round = round.get_value();
            spawn_local(async move { _ = request(course, &round, number).await.map(|ask| ask()) });
        }),
        false => ui::button(t!("Finish", "完成"), class, move || {
            ui::toast(&tf!("Right first time: {right} of {total}", "一次做对 {right} 道，共 {total} 道"));
            route::go("today");
            end();
        }),
    };
    let say = |words: &str| ui::text("span", &[("class", "grow muted"), ("role", "status")], words);
    let mark = |label, reply: &Id, is_right| {
        let reply = reply.clone();
        ui::button(label, "quiet small", move || {
            course.act(Action::MarkAnswer { reply: reply.clone(), is_right })
        })
    };
    let (was_right, was_wrong) = (t!("I was right", "我做对了"), t!("I was wrong", "我做错了"));
    let parts = match stage {
        _ if course.is_answering() => vec![say(t!("The tutor is on it…", "导师正在处理…"))],
        Stage::Asked if !has_tutor(course) => {
            vec![ui::link("button small", "mistakes/review", t!("Review by myself", "自己复习"))]
        }
        Stage::Asked => vec![say(t!("No problem has been set yet.", "题目还没有出好。"))],
        Stage::Set(None) => {
            vec![
                say(t!("Type your answer, or send a photo of it.", "写下答案，或拍照发过来。")),
                go_on("quiet small"),
            ]
        }
        Stage::Set(Some(reply)) => vec![
            say(t!("Not marked yet.", "还没有判对错。")),
            mark(was_right, &reply, true),
            mark(was_wrong, &reply, false),
            go_on("quiet small"),
        ],
        Stage::Marked { rating, reply, days } => {
            let verdict = match rating {
                1 => ui::span("tag warn", t!("Not yet", "还没对")),
                2 => ui::span("tag info", t!("Right, with help", "提示后做对")),
                _ => ui::span("tag good", t!("Right", "做对了")),
            };
            let when =
                days.map(ui::days_ahead).map(|when| tf!("Back {when}", "{when}再练")).unwrap_or_default();
            let overrule =
                if rating == 1 { mark(was_right, &reply, true) } else { mark(was_wrong, &reply, false) };
            vec![verdict, say(&when), overrule, go_on("primary small")]
        }
    };
    let head = vec![
        ui::text("strong", &[("class", "grow")], &title),
        ui::tool(Icon::Close, t!("End the practice", "结束练习"), end),
    ];
    vec![ui::group("row head", head), ui::group("row", parts)].into_any()
}
