//! Joining a class, with a code and a nickname.

use serde_json::{Value, json};

use super::{CLASS, CODE, follow, take_seat};
use crate::prelude::*;
use crate::relay::Request;
use crate::sync;

const CODE_CHARS: usize = 200;
const NICKNAME_CHARS: usize = 40;

pub fn join_page(code: &str) -> AnyView {
    // Students keep the link and open it again, which must not make them join twice.
    let known = code.to_owned();
    spawn_local(async move {
        if Course::enter_where(CODE, |code: String| code == known).await.is_some() {
            route::replace("");
        }
    });
    browser::focus(if code.is_empty() { "[name=code]" } else { "[name=nickname]" });
    ui::lone_page(t!("Join a class", "加入班级"), vec![form(code, None)])
}

/// Joins with the course `into`, or else with a new one.
pub fn form(code: &str, into: Option<Course>) -> AnyView {
    let promise = t!(
        "You need no account. Your teacher sees your nickname, and nothing else until you choose to share it.",
        "无需注册账号。老师只能看到你的昵称，其余内容由你决定是否分享。"
    );
    let parts = vec![
        ui::paragraph("muted", promise),
        ui::field("code", t!("Class code", "班级码"), None, code, CODE_CHARS),
        ui::field("nickname", t!("Nickname", "昵称"), None, "", NICKNAME_CHARS),
    ];
    ui::form(parts, t!("Join", "加入"), Box::new(move || Box::pin(join(into))))
}

async fn join(into: Option<Course>) {
    let (code, nickname) = (ui::entered("code"), ui::entered("nickname"));
    // People paste the whole link.
    let code = code.rsplit('/').next().unwrap_or_default();
    if code.is_empty() || nickname.is_empty() {
        return ui::alert(t!("Enter the class code and a nickname.", "请输入班级码和昵称。"));
    }
    if !nickname.contains(char::is_alphanumeric) {
        return ui::alert(t!("The nickname needs a letter or a digit.", "昵称里至少要有一个文字或数字。"));
    }
    let request = Request::new("POST", "/api/join").json(&json!({ "code": code, "nickname": nickname }));
    let joined: Value = match async { request.send().await?.json().await }.await {
        Ok(joined) => joined,
        Err(error) => return ui::alert(&error.sentence()),
    };
    let course = match into {
        Some(course) => course,
        None => Course::for_newcomer().await,
    };
    take_seat(course, relay::text(&joined["token"]));
    course.set_local(CLASS, Some(&joined["class"]));
    course.set_local(CODE, Some(&code.to_owned()));
    follow::take_settings(course, &joined["class"]);
    sync::share_seat(course);
    ui::toast(t!(
        "You have joined. Choose what to share under Class.",
        "已加入班级。可在“班级”页选择要分享的内容。"
    ));
    if into.is_none() {
        // The class has answered the guide's first question.
        course.set_local("guide", Some(&1_usize));
        route::replace("");
    }
}
