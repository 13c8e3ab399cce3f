//! The teacher's front page, and the classes that this browser can open.

use serde::{Deserialize, Serialize};
use web_sys::File;
use wengu::class::Student;
use wengu_protocol::class::View;

use super::board::{self, Source};
use crate::course::Worker;
use crate::local::learner;
use crate::prelude::*;
use crate::relay::Request;
use crate::settings;

const FOLDER: &str = "teaching/";

/// A class that this browser can open.
#[derive(Serialize, Deserialize)]
struct Held {
    token: String,
    name: String,
}

pub fn page() -> AnyView {
    let about = t!(
        "See what your class gets wrong, in the students' own words, and who needs you. They choose what to share.",
        "看看学生错在哪里、原话怎么说，以及谁需要你的帮助。分享哪些内容由学生自己决定。"
    );
    let class = |id: String| {
        let name = held(&id).map(|class| class.name).unwrap_or_default();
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
        "To open a class from another computer, use its recovery link. If that is lost, the school can make a new one.",
        "要打开在其他电脑上创建的班级，请使用它的恢复链接。链接丢失时，学校可以生成新的。"
    );
    let parts = vec![
        ui::paragraph("", about),
        classes,
        ui::group("row", ways),
        ui::paragraph("muted small", elsewhere),
        ui::link(
            "small",
            "teacher/school",
            t!("For the school: classes, cost and quotas", "学校管理：班级、费用与配额"),
        ),
    ];
    ui::lone_page(t!("For teachers", "教师入口"), parts)
}

/// The page of `#/teacher/recover/TOKEN`. The token leaves the address once the relay has answered.
pub fn recovery() -> AnyView {
    let token = untrack(route::path).rsplit('/').next().map(String::from);
    let trouble = RwSignal::new(None);
    let open = move |signal: web_sys::AbortSignal| {
        let token = token.clone();
        Box::pin(async move {
            let request = Request::new("GET", "/api/class").bearer(token.clone()).signal(&signal);
            let path = match async { request.send().await?.json::<View>().await }.await {
                Ok(about) if about.code.is_some() => remember(&token.unwrap_or_default(), &about),
                Err(error) if error.status != 401 => {
                    trouble.try_set(Some(error.sentence()));
                    return Err(error);
                }
                _ => {
                    ui::alert(t!(
                        "This recovery link is incomplete or has been replaced, or its class was deleted.",
                        "这个恢复链接不完整、已被新链接取代，或者班级已被删除。"
                    ));
                    "teacher".into()
                }
            };
            route::replace(&path);
            std::future::pending().await
        }) as _
    };
    relay::listen(Box::new(|| Some(String::new())), std::rc::Rc::new(open));
    let notice = ui::live(move || match trouble.get() {
        Some(why) => ui::text(
            "p",
            &[("class", "banner warn"), ("role", "alert")],
            &tf!("{why} Still trying.", "{why}正在重试。"),
        ),
        None => ui::nothing(),
    });
    ui::lone_page(t!("Opening the class…", "正在打开班级…"), vec![notice])
}

/// Lists a class on this computer, and returns the path of its dashboard.
pub fn remember(token: &str, class: &View) -> String {
    local::set(
        &format!("{FOLDER}{}", class.id),
        Some(&Held { token: token.into(), name: class.title().into() }),
    );
    format!("teacher/{}", class.id)
}

pub fn forget(id: &str) {
    super::drafts::discard_all(id);
    local::set::<Held>(&format!("{FOLDER}{id}"), None);
}

pub fn token(id: &str) -> Option<String> {
    held(id).map(|class| class.token)
}

fn held(id: &str) -> Option<Held> {
    local::get(&format!("{FOLDER}{id}"))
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
        match read_share(&file).await {
            Ok(share) => {
                let nickname = name.trim_start_matches("wengu-").trim_end_matches(".json");
                students.push(Student::new(&students.len().to_string(), nickname, share).into());
            }
            Err(why) => ui::alert(&tf!("{name} was left out. {why}", "未能打开 {name}。{why}")),
        }
    }
    if !students.is_empty() {
        board::open(Source::Files, students);
        route::go("teacher/files");
    }
}

async fn read_share(file: &File) -> Result<wengu::class::Share, String> {
    let export = settings::read_export(file).await?;
    Worker::run_once(calls::share_of_export(export)).await.map_err(|refusal| ui::explain(&refusal))
}
