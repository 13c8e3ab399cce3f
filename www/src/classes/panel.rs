//! The student's Class page: the class, and every item that could be shared, exactly as the teacher would get it.

use std::sync::Arc;

use js_sys::JSON;
use wengu::class::{Choice, Consent, Share, SharedUnit};
use wengu::{Change, Memory, Moment};

use super::sharing::{student, unsent};
use super::{call, described, give_up_seat, join, request, rules};
use crate::evidence;
use crate::prelude::*;

pub fn panel(course: Course) -> AnyView {
    ui::switch(
        move || student(course).unwrap_or_default(),
        move |student| match student {
            "" => ui::card(t!("Join a class", "加入班级"), vec![join::form("", Some(course))]),
            _ => vec![ui::live(move || about(course)), controls(course), items(course)].into_any(),
        },
    )
}

/// How many mistakes wait for the student's decision, for the sidebar.
pub fn badge(course: Course) -> AnyView {
    ui::live(move || {
        let Some(student) = student(course) else { return ui::nothing() };
        let is_new =
            |id: String| course.peek(|it| Consent { student: &student }.choice(it, &id)) == Choice::Undecided;
        match course
            .units()
            .iter()
            .filter(|unit| unit.mistake.is_some() && is_new(unit.id.to_string()))
            .count()
        {
            0 => ui::nothing(),
            count => ui::span("tag info", &tf!("{count} new", "{count} 条新内容")),
        }
    })
}

fn about(course: Course) -> AnyView {
    let [name, subject, nickname] =
        ["/name", "/course", "/student/nickname"].map(|it| described(course, it).unwrap_or_default());
    let who = tf!("Your teacher knows you as {nickname}.", "你在班里的昵称是 {nickname}。");
    let leave =
        ui::button(t!("Leave the class", "退出班级"), "small danger", move || spawn_local(leave(course)));
    let mut parts = vec![ui::group("row spread", vec![ui::span("", &who), leave])];
    if let Some(rules) = rules(course) {
        parts.push(ui::folded(
            t!("Your teacher's rules for the tutor", "老师给导师定的规则"),
            vec![ui::paragraph("typed", &rules)],
        ));
    }
    ui::card(if name.is_empty() { &subject } else { &name }, parts)
}

async fn leave(course: Course) {
    let warning = t!(
        "All that you shared is removed from the server and from your teacher's dashboard. Your own history and memory stay.",
        "你分享过的内容都会从服务器和老师的面板中删除。你自己的历史和记忆会保留。"
    );
    if ui::confirm(t!("Leave the class?", "退出班级？"), warning, t!("Leave", "退出")).await {
        match call(course, request(course, "DELETE", "/me")).await {
            Ok(_) => give_up_seat(course),
            Err(error) => ui::alert(&error.sentence()),
        }
    }
}

fn controls(course: Course) -> AnyView {
    let promise = t!(
        "Only what you tick below goes to your teacher, with the exchange it came from. Your profile, your documents and the rest of the conversation never do. Untick or forget something, and it is taken back, with its exchange.",
        "只有下面勾选的内容及其出处对话会发给老师。你的个人信息、资料和其余对话都不会发送。取消勾选或让导师忘掉，即可连同出处对话一起撤回。"
    );
    let share_new = move || {
        decide(course, &|consent, memory, at| {
            let all = Share::of(memory);
            let new = all.items().filter(|item| consent.choice(memory, item) == Choice::Undecided);
            consent.choose(memory, &new.map(String::from).collect::<Vec<_>>(), true, at)
        });
    };
    let withdraw = move || decide(course, &|consent, memory, at| consent.withdraw(memory, at));
    let automatic = ui::checkbox(
        ui::span("", t!("Share everything new without asking", "新内容自动分享，不再询问")),
        move || look(course, &|consent, memory| consent.is_automatic(memory)),
        move |on| decide(course, &|consent, memory, at| consent.set_automatic(memory, on, at)),
    );
    let state = ui::live(move || match unsent(course) {
        None => {
            ui::span("tag good", t!("Your teacher has just what is ticked", "老师看到的正是已勾选的内容"))
        }
        Some(None) => ui::span("tag", t!("Updating", "更新中")),
        Some(Some(why)) => ui::paragraph(
            "banner warn",
            &tf!("Your changes have not reached the server yet. {why}", "改动尚未送达服务器。{why}"),
        ),
    });
    let buttons = vec![
        ui::button(t!("Share all that is new", "分享所有新内容"), "primary", share_new),
        ui::button(t!("Take everything back", "全部撤回"), "", withdraw),
        ui::button(t!("See the data", "查看原始数据"), "quiet", move || show_data(course)),
    ];
    let parts = vec![
        ui::paragraph("muted", promise),
        ui::group("row", buttons),
        ui::group("row spread", vec![automatic, state]),
    ];
    ui::card(t!("You decide what is shared", "分享什么，由你决定"), parts)
}

fn show_data(course: Course) {
    let student = untrack(|| student(course)).unwrap_or_default();
    let json = serde_json::to_string(&course.peek(|memory| Consent { student: &student }.share(memory)));
    let indented = JSON::parse(&json.unwrap_or_default())
        .and_then(|it| JSON::stringify_with_replacer_and_space(&it, &wasm_bindgen::JsValue::NULL, &2.into()));
    let indented = indented.map(String::from).unwrap_or_default();
    ui::show_dialog(t!("What your teacher gets", "老师收到的数据"), move || {
        ui::text("pre", &[("class", "typed")], &indented)
    });
}

fn items(course: Course) -> AnyView {
    // A tick changes the memory but not this, so the list keeps its focus and its place.
    let all = Memo::new(move |_| Arc::new(course.read(Share::of)));
    ui::live(move || {
        let all = all.get();
        let units = |mistakes| {
            all.units.iter().filter(move |it| it.mistake.is_some() == mistakes).map(|it| it.id.clone())
        };
        let lists: [(_, Vec<String>); 4] = [
            (t!("Mistakes", "错题"), units(true).rev().collect()),
            (t!("Definitions and tasks", "定义与任务"), units(false).rev().collect()),
            (
                t!("How you like to be taught", "教学偏好"),
                all.preferences.iter().map(|it| it.id.clone()).collect(),
            ),
            (
                t!("Sessions: when, and whether solved", "学习记录：时间及是否解决"),
                all.sessions.iter().rev().map(|it| it.id.to_string()).collect(),
            ),
        ];
        let list = |(title, ids): (_, Vec<String>)| {
            let all = all.clone();
            let empty = t!("Nothing here yet.", "这里还没有内容。");
            ui::card(title, vec![ui::paged(10, move || ids.clone(), empty, move |id| item(course, &all, id))])
        };
        lists.into_iter().map(list).collect::<Vec<_>>().into_any()
    })
}

fn item(course: Course, all: &Share, id: &str) -> AnyView {
    let (words, source) = match all.units.iter().find(|unit| unit.id == id) {
        Some(unit) => (evidence::unit(unit), source(course, unit)),
        None => {
            let preference =
                all.preferences.iter().find(|it| it.id == id).map(|it| ui::paragraph("typed", &it.text));
            let session = || Some(evidence::session(all.sessions.iter().find(|it| it.id.as_str() == id)?));
            (preference.or_else(session).unwrap_or_else(ui::nothing), ui::nothing())
        }
    };
    let (asked, ids) = (id.to_owned(), [id.to_owned()]);
    let choice = ui::checkbox(
        words,
        move || look(course, &|consent, memory| consent.choice(memory, &asked) == Choice::Shared),
        move |on| decide(course, &|consent, memory, at| consent.choose(memory, &ids, on, at)),
    );
    ui::group("offer", vec![choice, source])
}

fn source(course: Course, unit: &SharedUnit) -> AnyView {
    let exchange = course.peek(|memory| memory.exchange(&unit.turn)).unwrap_or_default();
    ui::folded(
        t!("The exchange that goes with it", "随之分享的对话"),
        vec![evidence::exchange(&exchange.student, &exchange.tutor)],
    )
}

/// Tracked.
fn look(course: Course, ask: &dyn Fn(Consent, &Memory) -> bool) -> bool {
    student(course).is_some_and(|student| course.read(|memory| ask(Consent { student: &student }, memory)))
}

fn decide(course: Course, decision: &dyn Fn(Consent, &mut Memory, Moment) -> wengu::Result<Change>) {
    if let Some(student) = untrack(|| student(course)) {
        ui::or_alert(course.apply(|memory| decision(Consent { student: &student }, memory, browser::now())));
    }
}
