//! The form for a class's course, rules and concepts.

use serde_json::{Value, json};

use super::{board, home};
use crate::prelude::*;
use crate::relay::{Request, text};
use crate::settings::enter_access_key;

const NAME_CHARS: usize = 200;

pub fn creation() -> AnyView {
    browser::focus("[name=course]");
    ui::form(fields(&Value::Null), t!("Create the class", "创建班级"), Box::new(|| Box::pin(create())))
}

pub fn editing(about: &Value) -> AnyView {
    ui::form(fields(about), t!("Save", "保存"), Box::new(|| Box::pin(save())))
}

fn fields(about: &Value) -> Vec<AnyView> {
    let field = |name, label, hint| ui::field(name, label, hint, text(&about[name]), NAME_CHARS);
    let rules =
        t!("Give hints, never the final answer. Use SI units.", "只给提示，不直接给出答案。使用国际单位制。");
    let concepts = relay::strings(&about["concepts"]).join("\n");
    vec![
        field("course", t!("Course", "课程"), None),
        field("name", t!("Name of the class (optional)", "班级名称（可选）"), None),
        field("rules", t!("Rules for the tutor (optional)", "给导师的教学规则（可选）"), Some(rules)),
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

fn entered() -> Option<Value> {
    let [course, name, rules, list] = ["course", "name", "rules", "concepts"].map(ui::entered);
    if course.is_empty() {
        ui::alert(t!("Enter the course.", "请填写课程。"));
        return None;
    }
    // A list pasted from a syllabus brings its bullets, and Chinese lists are often written on one line.
    let concepts = list
        .split(['\n', '、', '；', ';', '\t'])
        .map(|it| it.trim().trim_start_matches(['-', '*', '•', '·']).trim());
    let concepts: Value = concepts.filter(|it| !it.is_empty()).collect();
    Some(json!({ "course": course, "name": name, "rules": rules, "concepts": concepts }))
}

async fn create() {
    let Some(settings) = entered() else { return };
    loop {
        let request = Request::new("POST", "/api/classes").bearer(untrack(relay::access_key)).json(&settings);
        match async { request.send().await?.json::<Value>().await }.await {
            Ok(made) => {
                return route::replace(&(home::remember(text(&made["token"]), &made["class"]) + "/manage"));
            }
            Err(error) if error.status != 401 => return ui::alert(&error.sentence()),
            Err(_) if enter_access_key().await => {}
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
