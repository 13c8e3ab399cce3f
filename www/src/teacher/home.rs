//! The teacher's front page, and the classes that this browser can open.

use serde_json::{Value, json};
use web_sys::File;
use wengu::class::{Share, Student};

use super::board::{self, Source};
use crate::prelude::*;
use crate::relay::{Request, text};
use crate::{learner, settings};

const FOLDER: &str = "teaching/";

pub fn page() -> AnyView {
    let about = t!(
        "See what your class gets wrong, in the students' own words, and who needs you. They choose what to share.",
        "看看学生错在哪里、原话怎么说，以及谁需要你的帮助。分享哪些内容由学生自己决定。"
    );
    let class = |id: String| {
        let name = text(&held(&id)["name"]).to_owned();
        let remove = ui::button(t!("Remove from this computer", "从这台电脑移除"), "quiet small", {
            let id = id.clone();
            move || spawn_local(remove(id.clone()))
        });
        ui::group("card row", vec![ui::link("grow", &format!("teacher/{id}"), &name), remove])
    };
    let classes = ui::live(move || {
        local::list(&learner::key(FOLDER)).into_iter().map(class).collect::<Vec<_>>().into_any()
    });
    let ways = vec![
        ui::link("button primary", "teacher/new", t!("Create a class", "创建班级")),
        ui::link("button", "teacher/sample", t!("Open the sample class", "打开示例班级")),
        ui::file_button(t!("Open exported files", "打开导出的文件"), "", |files| {
            spawn_local(open_files(files))
        }),
    ];
    let elsewhere = t!(
        "To open a class from another computer, use its recovery link.",
        "要打开在其他电脑上创建的班级，请使用它的恢复链接。"
    );
    let parts = vec![
        ui::paragraph("", about),
        classes,
        ui::group("row", ways),
        ui::paragraph("muted small", elsewhere),
    ];
    ui::lone_page(t!("For teachers", "教师入口"), parts)
}

/// The page of `#/teacher/recover/TOKEN`. The token leaves the address at once.
pub fn recovery() -> AnyView {
    let token = untrack(route::path).rsplit('/').next().map(String::from);
    spawn_local(async move {
        let request = Request::new("GET", "/api/class").bearer(token.clone());
        let path = match async { request.send().await?.json::<Value>().await }.await {
            Ok(about) if about["code"].is_string() => remember(&token.unwrap_or_default(), &about),
            Err(error) if error.status != 401 => return ui::alert(&error.sentence()),
            _ => {
                ui::alert(t!(
                    "This recovery link is incomplete, or its class was deleted.",
                    "这个恢复链接不完整，或者班级已被删除。"
                ));
                "teacher".into()
            }
        };
        route::replace(&path);
    });
    ui::lone_page(t!("Opening the class…", "正在打开班级…"), Vec::new())
}

/// Lists a class on this computer, and returns the path of its dashboard.
pub fn remember(token: &str, about: &Value) -> String {
    let id = text(&about["id"]);
    local::set(&format!("{FOLDER}{id}"), Some(&json!({ "token": token, "name": title(about) })));
    format!("teacher/{id}")
}

pub fn forget(id: &str) {
    local::set::<Value>(&format!("{FOLDER}{id}"), None);
}

pub fn token(id: &str) -> Option<String> {
    held(id)["token"].as_str().map(String::from)
}

pub fn title(about: &Value) -> &str {
    Some(text(&about["name"])).filter(|name| !name.is_empty()).unwrap_or(text(&about["course"]))
}

fn held(id: &str) -> Value {
    local::get(&format!("{FOLDER}{id}")).unwrap_or_default()
}

async fn remove(id: String) {
    let warning = t!(
        "The class stays on the server, and only its recovery link will open it again.",
        "班级仍保留在服务器上，之后只能用恢复链接再次打开。"
    );
    if ui::confirm(t!("Remove from this computer?", "从这台电脑移除？"), warning, t!("Remove", "移除")).await
    {
        forget(&id);
        // A teacher who is done with a classroom's computer should not leave it able to create classes.
        if untrack(|| local::list(&learner::key(FOLDER))).is_empty() {
            relay::set_access_key(None);
        }
    }
}

async fn open_files(files: Vec<File>) {
    let mut students = Vec::new();
    for file in files {
        let name = file.name();
        match settings::read_export(&file).await {
            Ok(memory) => {
                let nickname = name.trim_start_matches("wengu-").trim_end_matches(".json");
                students.push(Student::new(&students.len().to_string(), nickname, Share::of(&memory)).into());
            }
            Err(why) => ui::alert(&tf!("{name} was left out. {why}", "未能打开 {name}。{why}")),
        }
    }
    if !students.is_empty() {
        board::open(Source::Files, students);
        route::go("teacher/files");
    }
}
