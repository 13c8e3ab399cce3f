//! Joining a class, with a code and a nickname. One student has one seat, by whatever way they come back to it.

use wengu_course::commands::class::joining::Seated;
use wengu_protocol::class::{Admission, Door, Join, Knock, View};

use super::{alerts, follow};
use crate::course::catalog;
use crate::course::seat::{CLASS, CODE};
use crate::prelude::*;
use crate::relay::{Error, Request};
use crate::sync;

const CODE_CHARS: usize = 200;
const NICKNAME_CHARS: usize = 40;
/// The letters of a class's code, and of a pass.
const WHOLE_CODES: [usize; 2] = [8, 16];
/// The learner's key for a join whose answer has not come. Sending it again cannot make a second student.
const PENDING_KEY: &str = "joining";

#[derive(Clone, Copy)]
struct Joining {
    /// The course whose Class page this is on.
    into: Option<Course>,
    /// The code that the relay last knew, and where it leads.
    door: RwSignal<Option<(String, Door)>>,
    /// A course of this learner's that is in that class already.
    joined: RwSignal<Option<Course>>,
    shares: StoredValue<Option<bool>>,
}

/// `who` says whose profile this is, and lets someone else make their own.
pub fn join_page(code: &str, who: AnyView) -> AnyView {
    browser::focus(if code.is_empty() { "[name=code]" } else { "[name=nickname]" });
    ui::lone_page(t!("Join a class", "加入班级"), vec![who, form(code, None)])
}

/// Joins with the course `into`, or else with the one that was in the class before, or a new one.
pub fn form(code: &str, into: Option<Course>) -> AnyView {
    // A link that students have kept still finds their course once its code has been changed.
    let joined = Course::ids_where(CODE, |known: String| letters(&known) == letters(code));
    let joining = lasting(|| Joining {
        into,
        door: RwSignal::new(None),
        joined: RwSignal::new(joined.first().map(|id| catalog::open(id))),
        shares: StoredValue::new(None),
    });
    joining.knock_if_whole(code);
    let code = code.to_owned();
    ui::live(move || match joining.joined.get() {
        Some(course) => go_on(course),
        None => untrack(|| joining.fields(&code)),
    })
}

/// The question on sharing, what a yes means, and the two answers.
pub(super) fn sharing_words() -> [&'static str; 4] {
    t!(
        [
            "Share your work with your teacher?",
            "They would see the problems that you try, your mistakes, when you study or get stuck, and how you like to be taught. Your conversation and what you say about yourself stay private. You can change this, or take anything back, under Class.",
            "Yes, share as I work",
            "No, only what I tick",
        ],
        [
            "把学习情况分享给老师吗？",
            "老师会看到你做过的题、错题、学习和卡住的时间，以及你喜欢的讲解方式。对话内容和个人信息不会分享。你可以随时在“班级”页更改或撤回。",
            "好，边学边分享",
            "不，只分享我勾选的",
        ]
    )
}

impl Joining {
    fn fields(self, code: &str) -> AnyView {
        let promise = t!(
            "You need no account. Your teacher sees your nickname, and how much you use the tutor.",
            "无需注册账号。老师能看到你的昵称，以及你使用导师的用量。"
        );
        let code = ui::field("code", t!("Class code", "班级码"), None, code, CODE_CHARS);
        let has_pass = move || self.door.read().as_ref().is_some_and(|it| it.1.nickname.is_some());
        let nickname = || ui::field("nickname", t!("Nickname", "昵称"), None, "", NICKNAME_CHARS);
        let [question, what, yes, no] = sharing_words();
        let answer = move |value: String| self.shares.set_value(Some(value == "yes"));
        let parts = vec![
            ui::paragraph("muted", promise),
            ui::watched(vec![code], Box::new(move |code| self.knock_if_whole(&code))),
            ui::live(move || self.door.get().map_or_else(ui::nothing, |(_, door)| describe(&door))),
            ui::when(move || !has_pass(), nickname),
            ui::choice(question, &[("yes", yes), ("no", no)], "", answer),
            ui::paragraph("muted small", what),
        ];
        let send = move || {
            Box::pin(async move { _ = self.join().await.inspect_err(|error| ui::alert(&explain(error))) })
                as _
        };
        ui::form(parts, t!("Join", "加入"), Box::new(send))
    }

    fn knock_if_whole(self, typed: &str) {
        let code = letters(typed);
        if WHOLE_CODES.contains(&code.chars().count()) {
            // A code that is wrong is explained when it is sent.
            spawn_local(async move { _ = self.knock(&code).await });
        }
    }

    async fn knock(self, code: &str) -> Result<Door, Error> {
        if let Some((_, door)) = self.door.get_untracked().filter(|known| known.0 == code) {
            return Ok(door);
        }
        let request = Request::new("POST", "/api/join/preview").json(&Knock { code: code.into() });
        let door: Door = request.send().await.inspect_err(|_| self.door.set(None))?.json().await?;
        self.door.set(Some((code.into(), door.clone())));
        let joined = Course::ids_where(CLASS, |class: View| class.id == door.id);
        if let Some(id) = joined.first().filter(|_| door.nickname.is_none()) {
            self.joined.set(Some(catalog::open(id)));
        } else if let Some((_, nickname)) = self.former_course(&door).await
            && let Some(field) = browser::find("[name=nickname]")
        {
            // This is only what it shows until the student types.
            _ = field.set_attribute("value", &nickname);
        }
        Ok(door)
    }

    /// The course that was in this class before, perhaps on another device, and its nickname there.
    async fn former_course(self, door: &Door) -> Option<(Course, String)> {
        let others = untrack(catalog::list).into_iter().rev().map(|entry| catalog::open(&entry.id));
        for course in self.into.into_iter().chain(others) {
            if let Some(nickname) = course.look(calls::former_nickname(door.id.clone())).await {
                return Some((course, nickname));
            }
        }
        None
    }

    async fn join(self) -> Result<(), Error> {
        let code = letters(&ui::entered("code"));
        if code.is_empty() {
            ui::alert(t!("Enter the class code and a nickname.", "请输入班级码和昵称。"));
            return Ok(());
        }
        let was_described = self.door.read_untracked().as_ref().is_some_and(|known| known.0 == code);
        let door = self.knock(&code).await?;
        if door.alerts && !was_described {
            ui::toast(t!(
                "Read what this class does, then press Join again.",
                "请先看看这个班级的说明，再点一次“加入”。"
            ));
            return Ok(());
        }
        let nickname = door.nickname.clone().unwrap_or_else(|| ui::entered("nickname"));
        if self.joined.get_untracked().is_some() {
            return Ok(());
        }
        if !nickname.contains(char::is_alphanumeric) {
            ui::alert(t!(
                "Enter a nickname with a letter or a digit.",
                "请输入昵称，其中至少要有一个文字或数字。"
            ));
            return Ok(());
        }
        let former = self.former_course(&door).await.map(|(course, _)| course);
        let key = key(former.or(self.into), &door).await;
        let request = Request::new("POST", "/api/join").json(&Join {
            code: code.clone(),
            nickname,
            key: Some(key.clone()),
        });
        let joined: Admission = request.send().await?.json().await?;

        let in_use = self.into.filter(|course| untrack(|| course.overview(|it| it.turns > 0)) == Some(true));
        let course = match in_use.or(former).or(self.into) {
            Some(course) => catalog::enter(course),
            None => Course::for_newcomer().await,
        };
        take_seat(course, joined, key, self.shares.get_value()).await;
        course.set_local(CODE, Some(&code));
        if door.alerts {
            alerts::note_told(course);
        }
        if self.into.is_none() {
            // The class has answered the guide's first question.
            course.set_local("guide", Some(&untrack(|| course.local::<usize>("guide")).unwrap_or(0).max(1)));
            route::replace("");
        }
        Ok(())
    }
}

async fn key(course: Option<Course>, door: &Door) -> String {
    if let Some(course) = course
        && let Some(key) = course.look(calls::seat_key(door.id.clone())).await
    {
        return key;
    }
    let name = format!("{PENDING_KEY}/{}", door.id);
    let fresh = || browser::random::<16>().iter().map(|byte| format!("{byte:02x}")).collect();
    let key: String = untrack(|| local::get(&name)).unwrap_or_else(fresh);
    local::set(&name, Some(&key));
    key
}

async fn take_seat(course: Course, joined: Admission, key: String, shares: Option<bool>) {
    let Admission { token, class, returning: is_returning } = joined;
    let Some(student) = class.student.clone() else { return };
    let nickname = student.nickname;
    ui::toast(&match is_returning {
        true => tf!(
            "Welcome back. You are in the class as {nickname}.",
            "欢迎回来，你在班里的昵称是 {nickname}。"
        ),
        false => t!("You have joined the class.", "已加入班级。").into(),
    });
    let seated = Seated { class: class.id.clone(), key, student: student.id, nickname, is_returning, shares };
    // What was decided under an earlier seat is taken back before there is a token to send it with.
    ui::or_alert(course.run(calls::take_seat(seated)).await);
    seat::take(course, &token);
    course.set_local(CLASS, Some(&class));
    local::set::<String>(&format!("{PENDING_KEY}/{}", class.id), None);
    follow::take_settings(course, &class);
    sync::share_seat(course);
}

fn describe(door: &Door) -> AnyView {
    let title = &door.title;
    let words = match &door.nickname {
        Some(nickname) => tf!(
            "This code gives {nickname} their place in {title} back.",
            "这个码用于找回 {nickname} 在“{title}”中的位置。"
        ),
        None if door.closed => tf!(
            "{title} is closed to new students. Only those who were in it can come back.",
            "“{title}”已停止加入，只有原来的成员可以回来。"
        ),
        None => tf!("Class: {title}", "班级：{title}"),
    };
    let alerts = door
        .alerts
        .then(|| ui::text("p", &[("class", "banner warn"), ("role", "note")], alerts::explanation()));
    vec![ui::text("p", &[("class", "banner"), ("role", "status")], &words), alerts.into_any()].into_any()
}

fn go_on(course: Course) -> AnyView {
    let nickname = untrack(|| super::nickname(course)).unwrap_or_default();
    let go_on = move || {
        catalog::enter(course);
        route::replace("");
    };
    let news = tf!(
        "{nickname} has joined this class on this browser.",
        "{nickname} 已经在这个浏览器上加入了这个班级。"
    );
    let button = ui::button(&tf!("I am {nickname}: go on", "我是 {nickname}，继续"), "primary", go_on);
    vec![ui::paragraph("", &news), ui::group("row", vec![button])].into_any()
}

fn explain(error: &Error) -> String {
    let advice = match error.code {
        Some(relay::Code::NicknameTaken) => t!(
            " If that is you, ask your teacher to give you your seat back.",
            "如果那就是你，请让老师帮你找回位置。"
        ),
        _ => "",
    };
    error.sentence() + advice
}

/// A code without its dashes and spaces. People also paste the whole link.
fn letters(typed: &str) -> String {
    let code = typed.rsplit('/').next().unwrap_or_default();
    code.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_uppercase()).collect()
}
