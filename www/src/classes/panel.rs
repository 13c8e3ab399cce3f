//! The student's Class page: the class, and every item that could be shared, exactly as the teacher would get it.

use gloo::timers::callback::Interval;
use js_sys::JSON;
use wengu_course::commands::class::sharing::Decision;
use wengu_course::views::sharing::{Item, Offer, Shelf};

use super::sharing::{self, Delivery, delivery, student};
use super::{asking, call, described, join, request, rules, today};
use crate::prelude::*;
use crate::{evidence, photos, sync};

/// While the page is open, the relay is asked this often what the teacher has.
const CHECK_MS: u32 = 5000;

/// A course, and the id that its student has in the class.
#[derive(Clone, Copy)]
struct Member {
    course: Course,
    student: StoredValue<String>,
}

impl Member {
    fn decide(self, decision: Decision) {
        self.course.request(calls::decide(self.student.get_value(), decision));
    }
}

pub fn panel(course: Course) -> AnyView {
    ui::switch(
        move || student(course).unwrap_or_default(),
        move |student| match student {
            "" => ui::card(t!("Join a class", "加入班级"), vec![join::form("", Some(course))]),
            student => {
                let member = Member { course, student: StoredValue::new(student.to_owned()) };
                let about = ui::live(move || about(course));
                let work = [today(course), messages(course), today::earlier(course)];
                [about]
                    .into_iter()
                    .chain(work)
                    .chain([controls(member), items(member)])
                    .collect::<Vec<_>>()
                    .into_any()
            }
        },
    )
}

/// For the sidebar: that the teacher has replied, or else how many mistakes wait for the student's decision.
pub fn badge(course: Course) -> AnyView {
    ui::live(move || {
        let Some(student) = student(course) else { return ui::nothing() };
        let undecided = course.watch(move || calls::undecided(student.clone()));
        ui::live(move || match undecided.get().unwrap_or(0) {
            _ if !asking::unread(course).is_empty() => ui::span("tag accent", t!("Reply", "有回复")),
            0 => ui::nothing(),
            count => ui::span("tag info", &tf!("{count} new", "{count} 条新内容")),
        })
    })
}

fn about(course: Course) -> AnyView {
    let class = described(course).unwrap_or_default();
    let (name, subject) = (class.name, class.course);
    let nickname = class.student.map(|student| student.nickname).unwrap_or_default();
    let who = tf!("Your teacher knows you as {nickname}.", "你在班里的昵称是 {nickname}。");
    let leave =
        ui::button(t!("Leave the class", "退出班级"), "small danger", move || spawn_local(leave(course)));
    let mut parts =
        vec![ui::group("row spread", vec![ui::span("", &who), leave]), super::alerts::terms(course)];
    if let Some(rules) = rules(course) {
        parts.push(ui::folded(
            t!("Your teacher's rules for the tutor", "老师给导师定的规则"),
            vec![ui::paragraph("typed", &rules)],
        ));
    }
    ui::card(if name.is_empty() { &subject } else { &name }, parts)
}

fn messages(course: Course) -> AnyView {
    // All of it is in view here.
    Effect::new(move || {
        if !asking::unread(course).is_empty() {
            asking::mark_read(course);
        }
    });
    let ask = ui::button(t!("Ask my teacher", "问老师"), "", move || asking::ask(course, None));
    ui::card(
        t!("You and your teacher", "和老师的消息"),
        vec![asking::thread(course), ui::group("row", vec![ask])],
    )
}

async fn leave(course: Course) {
    let warning = t!(
        "All that you shared, your messages and your assignment results are removed from the server and from your teacher's dashboard. Your own history and memory stay.",
        "你分享过的内容、消息和作业结果都会从服务器和老师的面板中删除。你自己的历史和记忆会保留。"
    );
    if ui::confirm(t!("Leave the class?", "退出班级？"), warning, t!("Leave", "退出")).await {
        match call(course, request(course, "DELETE", "/me")).await {
            Ok(_) => {
                let token = untrack(|| seat::token(course).filter(|_| sync::is_paired(course)));
                seat::give_up(course);
                course.set_local(seat::REFUSED, token.as_ref());
            }
            Err(error) => ui::alert(&error.sentence()),
        }
    }
}

fn controls(member: Member) -> AnyView {
    let Member { course, student } = member;
    let promise = t!(
        "Only what is ticked below goes to your teacher, just as you see it here. A whole exchange goes only if you tick that too. Untick or forget something, and it is taken back. Your results on an assignment go apart from this, once you begin it.",
        "只有下面勾选的内容会发给老师，和你在这里看到的一样。完整的对话要另外勾选才会发送。取消勾选或让导师忘掉，即可撤回。作业的结果不在此列：开始作答后就会发给老师。"
    );
    let share_new = move || member.decide(Decision::AllThatIsNew);
    let withdraw = move || member.decide(Decision::TakeAllBack);
    let is_automatic = course.watch(move || calls::is_automatic(student.get_value()));
    let automatic = ui::checkbox(
        ui::span(
            "",
            t!("Share new problems and mistakes without asking", "新的题目和错题自动分享，不再询问"),
        ),
        move || is_automatic.get() == Some(true),
        move |is_on| member.decide(Decision::Automatic(is_on)),
    );
    let guesses = t!(
        "That also shares when you studied, how often you were stuck, and the teaching style that you chose at the start. Definitions, other wishes and Wengu's guesses still wait for your tick.",
        "学习时间、卡住的次数和你在开始时选择的讲解方式也会一并分享。定义、其他偏好和自动识别的内容，仍需你勾选。"
    );
    sharing::check(course);
    StoredValue::new_local(Interval::new(CHECK_MS, move || sharing::check(course)));
    let state = ui::live(move || match delivery(course) {
        Delivery::Overruled => {
            let news = t!(
                "You changed what is shared on another device. Your teacher has that, and not what is ticked here.",
                "你在另一台设备上改过分享的内容。老师看到的是那边的选择，不是这里勾选的。"
            );
            let insist = move || member.decide(Decision::AsTickedHere);
            let insist =
                ui::button(t!("Share what is ticked here", "改为分享这里勾选的内容"), "small", insist);
            ui::group("banner warn", vec![ui::span("grow", news), insist])
        }
        Delivery::Done => {
            ui::span("tag good", t!("Your teacher has just what is ticked", "老师看到的正是已勾选的内容"))
        }
        Delivery::Waiting => ui::span("tag", t!("Updating", "更新中")),
        Delivery::Failed(why) => ui::paragraph(
            "banner warn",
            &tf!("Your changes have not reached the server yet. {why}", "改动尚未送达服务器。{why}"),
        ),
    });
    let buttons = vec![
        ui::button(t!("Share all that is new", "分享所有新内容"), "primary", share_new),
        ui::button(t!("Take everything back", "全部撤回"), "", withdraw),
        ui::button(t!("See the data", "查看原始数据"), "quiet", move || spawn_local(show_data(member))),
    ];
    let parts = vec![
        ui::paragraph("muted", promise),
        ui::group("row", buttons),
        ui::group("row spread", vec![automatic, state]),
        ui::paragraph("muted small", guesses),
    ];
    ui::card(t!("You decide what is shared", "分享什么，由你决定"), parts)
}

async fn show_data(Member { course, student }: Member) {
    let share = browser::parse_json(course.look_unread(calls::share(student.get_value())).await).await;
    let indented = JSON::stringify_with_replacer_and_space(&share, &wasm_bindgen::JsValue::NULL, &2.into());
    let indented = indented.map(String::from).unwrap_or_default();
    ui::show_dialog(t!("What your teacher gets", "老师收到的数据"), move || {
        ui::text("pre", &[("class", "typed")], &indented)
    });
}

fn items(member: Member) -> AnyView {
    let shelves = [
        (t!("Mistakes", "错题"), Shelf::Mistakes),
        (t!("Definitions and tasks", "定义与任务"), Shelf::DefinitionsAndTasks),
        (t!("How you like to be taught", "教学偏好"), Shelf::Preferences),
        (
            t!("Sessions: when, and whether solved or stuck", "学习记录：时间，是否解决或卡住"),
            Shelf::Sessions,
        ),
    ];
    let list = |(title, shelf)| {
        let offers =
            member.course.list(10, move |most| calls::offers(member.student.get_value(), shelf, most));
        // A tick is no part of the key, so the list keeps its focus and its place.
        let key = |offer: &Offer| ui::digest(&(&offer.id, &offer.item));
        let draw = move |offer, current| item(member, offer, current);
        ui::card(title, vec![offers.draw(t!("Nothing here yet.", "这里还没有内容。"), key, draw)])
    };
    Vec::from(shelves.map(list)).into_any()
}

fn item(member: Member, Offer { id, item, .. }: Offer, current: Signal<Option<Offer>>) -> AnyView {
    let is_shared = Memo::new(move |_| current.get().is_some_and(|offer| offer.is_shared));
    let (words, source) = match item {
        Item::Unit(unit, [student, tutor]) => {
            let id = id.clone();
            let choose = move |is_on| {
                member.decide(Decision::Exchange(id.clone(), is_on));
                if is_on {
                    member.decide(Decision::Item(id.clone(), true));
                }
            };
            let choice = ui::checkbox(
                ui::span("", t!("Share this exchange too", "这段对话也一起分享")),
                move || current.get().is_some_and(|offer| offer.is_shared && offer.is_exchange_shared),
                choose,
            );
            let exchange = vec![
                photos::in_hand(member.course, unit.turn.clone()),
                evidence::exchange(&student, &tutor),
                choice,
            ];
            (evidence::unit(&unit), ui::folded(t!("The exchange that it came from", "出处对话"), exchange))
        }
        Item::Preference(text) => (ui::paragraph("typed", &text), ui::nothing()),
        Item::Session(session) => (evidence::session(&session), ui::nothing()),
    };
    let choice = ui::checkbox(
        words,
        move || is_shared.get(),
        move |is_on| member.decide(Decision::Item(id.clone(), is_on)),
    );
    ui::group("offer", vec![choice, source])
}
