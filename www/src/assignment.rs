//! The student's page of one assignment. They answer a problem here, and go on with the tutor in the chat.

use wengu::class::{Efforts, Stage};
use wengu_protocol::assignments::{Problem, TEXT_CHARS};

use crate::classes::asking;
use crate::classes::assigned::{self, Kept};
use crate::prelude::*;
use crate::{evidence, talk};

pub fn page(course: Course, id: &str) -> AnyView {
    let id = id.to_owned();
    let kept = Memo::new(move |_| assigned::all(course).into_iter().find(|it| it.listed.id == id));
    let efforts = course.watch(calls::efforts);
    ui::live(move || {
        let Some(kept) = kept.get() else {
            return ui::paragraph("empty", t!("This assignment is no longer set.", "这份作业已经撤回了。"));
        };
        let problems = kept.assignment.problems.iter().zip(1..);
        let cards = problems.map(|(problem, number)| card(course, &kept, problem, number, efforts));
        [heading(&kept)].into_iter().chain(cards).collect::<Vec<_>>().into_any()
    })
}

fn heading(kept: &Kept) -> AnyView {
    let notice = t!(
        "Your attempts at these problems go to your teacher: whether you have begun, are stuck or got it right, with hints or without, and your wrong answers. The rest of your conversation does not.",
        "你在这些题上的作答情况会发给老师：是否开始、是否卡住、是否做对、有没有用提示，以及答错的答案。其余的对话不会发送。"
    );
    let mut parts = vec![ui::group("row", vec![evidence::due(&kept.assignment.due, true)])];
    if !kept.assignment.note.is_empty() {
        parts.push(ui::group("note from-teacher", vec![ui::typed_text(&kept.assignment.note)]));
    }
    parts.push(ui::paragraph("banner", notice));
    ui::card(&kept.assignment.title, parts)
}

fn card(
    course: Course,
    kept: &Kept,
    problem: &Problem,
    number: usize,
    efforts: Memo<Option<Efforts>>,
) -> AnyView {
    let ids = StoredValue::new([kept.listed.id.clone(), problem.id.clone()]);
    let statement = StoredValue::new(problem.statement.clone());
    let stage = Memo::new(move |_| {
        let [assignment, problem] = ids.get_value();
        Some(efforts.read().as_ref()?.get(&assignment)?.get(&problem)?.stage)
    });
    let answer = move || untrack(|| course.local::<String>(&draft_key(&ids.get_value()))).unwrap_or_default();
    let check = move || match answer().trim() {
        "" => ui::toast(t!("Write your answer first, or ask for a hint.", "请先写下答案，或者要一个提示。")),
        answer => spawn_local(take_up(course, ids.get_value(), statement.get_value(), answer.into())),
    };
    let hint = move || spawn_local(take_up(course, ids.get_value(), statement.get_value(), String::new()));
    let work = move || {
        let buttons = vec![
            ui::button(t!("Check my answer", "检查答案"), "primary", check),
            ui::button(t!("I need a hint", "给我提示"), "", hint),
            ui::button(t!("Ask my teacher", "问老师"), "quiet", move || {
                asking::ask(course, Some(statement.get_value()))
            }),
        ];
        let field = ui::input(t!("Your answer", "你的答案"), "area", &answer(), TEXT_CHARS, move |text| {
            course.set_local(&draft_key(&ids.get_value()), Some(&text).filter(|text| !text.is_empty()))
        });
        vec![field, ui::group("row", buttons)].into_any()
    };
    let progress = ui::live(move || {
        let look_back = move || spawn_local(look_back(course, ids.get_value()));
        let back =
            stage.get().map(|_| ui::button(t!("See the conversation", "查看对话"), "quiet small", look_back));
        ui::group("row", [evidence::stage_tag(stage.get())].into_iter().chain(back).collect())
    });
    let is_open = move || efforts.read().is_some() && !stage.get().is_some_and(Stage::is_right);
    let parts = vec![ui::typed_text(&problem.statement), progress, ui::when(is_open, work)];
    ui::card(&tf!("Problem {number}", "第 {number} 题"), parts)
}

/// The local value with an answer that has not been sent.
fn draft_key([assignment, problem]: &[String; 2]) -> String {
    format!("draft-{assignment}-{problem}")
}

async fn take_up(course: Course, ids: [String; 2], statement: String, answer: String) {
    if !talk::is_free(course) {
        return;
    }
    let words = match answer.is_empty() {
        true => t!("A hint, please.", "请给个提示。"),
        false => t!("My answer: ", "我的答案："),
    };
    let draft = (!answer.is_empty()).then(|| draft_key(&ids));
    // A second click, before the reply has begun, would ask again.
    course.set_answering(true);
    let question = course.run(calls::take_up_assigned(ids, format!("{statement}\n\n{words}"), answer)).await;
    course.set_answering(false);
    if let Some(question) = ui::or_alert(question) {
        draft.inspect(|draft| course.set_local::<()>(draft, None));
        talk::retry(course, question);
        route::go("");
    }
}

async fn look_back(course: Course, ids: [String; 2]) {
    match course.look(calls::start_of_assigned(ids)).await {
        Some(turn) => talk::show_source(course, &turn),
        None => ui::toast(t!("That conversation is no longer here.", "这段对话已经不在了。")),
    }
}
