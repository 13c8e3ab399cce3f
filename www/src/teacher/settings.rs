//! The form for a class's course, rules and concepts.

use wengu::{Counter, Estimate};
use wengu_protocol::class::{Admission, MOST_CONCEPTS, NAME_CHARS, RULES_CHARS, Settings, View};

use super::{board, home};
use crate::prelude::*;
use crate::relay::Request;

pub fn creation() -> AnyView {
    browser::focus("[name=course]");
    ui::form(fields(&View::default()), t!("Create the class", "创建班级"), Box::new(|| Box::pin(create())))
}

pub fn editing(about: &View) -> AnyView {
    ui::form(fields(about), t!("Save", "保存"), Box::new(|| Box::pin(save())))
}

fn fields(about: &View) -> Vec<AnyView> {
    let field = |name, value, label, hint| ui::field(name, label, hint, value, NAME_CHARS);
    let rules =
        t!("Give hints, never the final answer. Use SI units.", "只给提示，不直接给出答案。使用国际单位制。");
    let concepts = about.concepts.join("\n");
    vec![
        field("course", &about.course, t!("Course", "课程"), None),
        field("name", &about.name, t!("Name of the class (optional)", "班级名称（可选）"), None),
        field(
            "rules",
            &about.rules,
            t!("Rules for the tutor (optional)", "给导师的教学规则（可选）"),
            Some(rules),
        ),
        ui::field(
            "concepts",
            t!(
                "Concepts to group mistakes under, one a line (optional)",
                "用于归类错误的概念，每行一个（可选）"
            ),
            Some(t!("Capacitance\nElectric field", "电容\n电场强度")),
            &concepts,
            NAME_CHARS,
        ),
    ]
}

fn entered() -> Option<Settings> {
    let [course, name, rules, list] = ["course", "name", "rules", "concepts"].map(ui::entered);
    // A list pasted from a syllabus brings its bullets, and Chinese lists are often written on one line.
    let concepts = list
        .split(['\n', '、', '；', ';', '\t'])
        .map(|it| it.trim().trim_start_matches(['-', '*', '•', '·']).trim());
    let concepts: Vec<&str> = concepts.filter(|it| !it.is_empty()).collect();
    if let Some(objection) = objection(&course, &rules, &concepts) {
        ui::alert(&objection);
        return None;
    }
    Some(Settings { course, name, rules, concepts: concepts.into_iter().map(String::from).collect() })
}

fn objection(course: &str, rules: &str, concepts: &[&str]) -> Option<String> {
    // Rules are never cut from a prompt, so long ones would leave no student room for a question.
    let room = untrack(relay::info).map_or(usize::MAX, |info| info.budget / 2);
    let (length, tokens) = (rules.chars().count(), Estimate.count(rules));
    let fitting = if tokens > room { length / tokens.div_ceil(room.max(1)) } else { length }.min(RULES_CHARS);
    if course.is_empty() {
        Some(t!("Enter the course.", "请填写课程。").into())
    } else if fitting < length {
        Some(tf!(
            "The rules are too long for this server's model. Keep them to about {fitting} characters, and add the rest as a document.",
            "规则太长，这台服务器的模型容纳不下。请缩短到约 {fitting} 个字符，其余内容可作为资料添加。"
        ))
    } else if concepts.len() > MOST_CONCEPTS || concepts.iter().any(|it| it.chars().count() > NAME_CHARS) {
        Some(tf!(
            "List at most {MOST_CONCEPTS} concepts, one a line, of up to {NAME_CHARS} characters each.",
            "概念最多 {MOST_CONCEPTS} 个，每行一个，每个不超过 {NAME_CHARS} 个字符。"
        ))
    } else {
        None
    }
}

async fn create() {
    let Some(settings) = entered() else { return };
    loop {
        let request = Request::new("POST", "/api/classes").bearer(untrack(relay::access_key)).json(&settings);
        match async { request.send().await?.json::<Admission>().await }.await {
            Ok(made) => {
                return route::replace(&(home::remember(&made.token, &made.class) + "/manage"));
            }
            Err(error) if error.status != 401 => return ui::alert(&error.sentence()),
            Err(_) if ui::enter_access_key().await => {}
            Err(_) => return,
        }
    }
}

async fn save() {
    if let Some(settings) = entered()
        && board::call(board::request("PUT", "").json(&settings)).await
    {
        ui::toast(t!("Saved for every student", "已保存，并发给所有学生"));
    }
}
