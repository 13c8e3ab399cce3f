//! Joining a class, with a code and a nickname.

use wengu_protocol::class::{Admission, Join};

use super::{CLASS, CODE, follow};
use crate::course::catalog;
use crate::prelude::*;
use crate::relay::Request;
use crate::sync;

const CODE_CHARS: usize = 200;
const NICKNAME_CHARS: usize = 40;

/// `who` says whose profile this is, and lets someone else make their own.
pub fn join_page(code: &str, who: AnyView) -> AnyView {
    // Students keep the link and open it again. It may also be opened by the next student at this computer.
    let joined = Course::ids_where(CODE, |known: String| known == code).first().map(|id| catalog::open(id));
    let body = match joined {
        Some(course) => {
            let nickname = untrack(|| super::nickname(course)).unwrap_or_default();
            let go_on = move || {
                catalog::enter(course);
                route::replace("");
            };
            let news = tf!(
                "{nickname} has joined this class on this browser.",
                "{nickname} 已经在这个浏览器上加入了这个班级。"
            );
            let button =
                ui::button(&tf!("I am {nickname}: go on", "我是 {nickname}，继续"), "primary", go_on);
            vec![ui::paragraph("", &news), ui::group("row", vec![button])].into_any()
        }
        None => form(code, None),
    };
    browser::focus(if code.is_empty() { "[name=code]" } else { "[name=nickname]" });
    ui::lone_page(t!("Join a class", "加入班级"), vec![who, body])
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
    let request = Request::new("POST", "/api/join").json(&Join {
        code: code.to_owned(),
        nickname: nickname.to_owned(),
        key: None,
    });
    let joined: Admission = match async { request.send().await?.json().await }.await {
        Ok(joined) => joined,
        Err(error) => return ui::alert(&error.sentence()),
    };
    let course = match into {
        Some(course) => course,
        None => Course::for_newcomer().await,
    };
    seat::take(course, &joined.token);
    course.set_local(CLASS, Some(&joined.class));
    course.set_local(CODE, Some(&code.to_owned()));
    follow::take_settings(course, &joined.class);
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
