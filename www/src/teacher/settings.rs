//! The form for a class's course, rules and concepts.

use wengu::{Counter, Estimate};
use wengu_protocol::class::{Admission, MOST_CONCEPTS, NAME_CHARS, RULES_CHARS, Safeguards, Settings, View};

use super::board::{self, BOARD};
use super::{drafts, home};
use crate::prelude::*;
use crate::relay::{Code, Request};

const DRAFT: &str = "settings";
const ALERTS_ON: &str = "alerts: on";

/// What the fields hold: the course, the name, the rules, the concepts, the contact, and `ALERTS_ON` or nothing.
type Typed = [String; 6];
/// That, with the revision of the settings that it was typed over.
type Draft = (u64, Typed);

pub fn creation() -> AnyView {
    browser::focus("[name=course]");
    ui::form(fields(&Typed::default()), t!("Create the class", "创建班级"), Box::new(|| Box::pin(create())))
}

/// It follows the teacher's other computers until something is typed, and keeps that until it is saved or discarded.
pub fn editing() -> AnyView {
    let saved =
        Memo::new(|_| BOARD.with(|board| (board.about.revision.unwrap_or(0), as_typed(&board.about))));
    let drawn = RwSignal::new(0_usize);
    let draft = || drafts::get::<Draft>(DRAFT);
    Effect::new(move || {
        if draft().is_none() && typed() != saved.read().1 {
            *drawn.write() += 1;
        }
    });
    let keep = move |_| {
        let ((revision, saved), typed) = (saved.get_untracked(), typed());
        let basis = untrack(draft).map_or(revision, |draft| draft.0);
        drafts::set(DRAFT, (typed != saved).then_some(&(basis, typed)));
    };
    let form = move |_: &str| {
        let (_, shown) = draft().unwrap_or_else(|| saved.get());
        let form = ui::form(fields(&shown), t!("Save", "保存"), Box::new(|| Box::pin(save())));
        ui::watched(vec![form], Box::new(keep))
    };
    let standing = Memo::new(move |_| {
        let (revision, saved) = saved.get();
        draft()
            .filter(|draft| draft.1 != saved)
            .map(|draft| (draft.0 != revision).then_some((revision, saved)))
    });
    let notice = ui::live(move || match standing.get() {
        None => ui::nothing(),
        Some(None) => {
            let discard = ui::button(t!("Discard", "放弃修改"), "quiet small", || drafts::discard(DRAFT));
            ui::group("row", vec![ui::span("tag warn", t!("Not saved yet", "尚未保存")), discard])
        }
        Some(Some((revision, theirs))) => conflict(revision, &theirs),
    });
    vec![ui::switch(move || drawn.get().to_string(), form), notice].into_any()
}

fn conflict(revision: u64, theirs: &Typed) -> AnyView {
    let news = t!(
        "These settings were changed on another computer while you were editing. They are now:",
        "你编辑期间，这些设置已在另一台电脑上被修改。现在的内容是："
    );
    let keep_mine = move || drafts::set(DRAFT, Some(&(revision, typed())));
    let choices = vec![
        ui::button(t!("Use these", "使用这些设置"), "small", || drafts::discard(DRAFT)),
        ui::button(t!("Keep mine, to save over them", "保留我的修改，保存时覆盖"), "small", keep_mine),
    ];
    let [fields @ .., alerts] = theirs;
    let alerts = match alerts == ALERTS_ON {
        true => t!("Alerts are on.", "安全提醒已开启。"),
        false => t!("Alerts are off.", "安全提醒已关闭。"),
    };
    let theirs: Vec<&str> =
        fields.iter().map(String::as_str).filter(|it| !it.is_empty()).chain([alerts]).collect();
    let parts = vec![
        ui::paragraph("", news),
        ui::paragraph("note typed", &theirs.join("\n\n")),
        ui::group("row", choices),
    ];
    ui::element("div", &[("class", "banner warn conflict"), ("role", "alert")], parts)
}

fn as_typed(about: &View) -> Typed {
    let (Safeguards { contact, alerts }, concepts) = (&about.safeguards, about.concepts.join("\n"));
    let alerts = if *alerts { ALERTS_ON } else { "" };
    [&about.course, &about.name, &about.rules, &concepts, contact, alerts].map(|it| it.trim().to_owned())
}

fn typed() -> Typed {
    ["course", "name", "rules", "concepts", "contact", "alerts"].map(ui::entered)
}

fn fields([course, name, own_rules, concepts, contact, alerts]: &Typed) -> Vec<AnyView> {
    let field = |name, value, label, hint| ui::field(name, label, hint, value, NAME_CHARS);
    let rules =
        t!("Give hints, never the final answer. Use SI units.", "只给提示，不直接给出答案。使用国际单位制。");
    vec![
        field("course", course, t!("Course", "课程"), None),
        field("name", name, t!("Name of the class (optional)", "班级名称（可选）"), None),
        field(
            "rules",
            own_rules,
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
            concepts,
            NAME_CHARS,
        ),
        field(
            "contact",
            contact,
            t!(
                "Whom a student in danger can turn to at school (optional)",
                "学生遇到危险时，在学校可以找谁（可选）"
            ),
            None,
        ),
        alerts_choice(alerts == ALERTS_ON),
    ]
}

fn alerts_choice(is_on: bool) -> AnyView {
    let attributes = [("type", "checkbox"), ("name", "alerts"), ("value", ALERTS_ON), ("checked", "")];
    let control = ui::element("input", &attributes[..3 + usize::from(is_on)], vec![]);
    let label = ui::span("", t!("Alert me when a student seems to be in danger", "学生可能有危险时提醒我"));
    let about = t!(
        "Students are told so before they join. An alert holds a nickname and a time, never their words, and you see it only while this class is open in your browser. Some signs are missed, and some alerts are false.",
        "学生加入前会被告知。提醒只有昵称和时间，没有原话，而且只有在浏览器里打开着这个班级时才能看到。程序会有漏报，也会有误报。"
    );
    vec![
        ui::element("label", &[("class", "check")], vec![control, label]),
        ui::paragraph("muted small", about),
    ]
    .into_any()
}

fn entered() -> Option<Settings> {
    let [course, name, rules, list, contact, alerts] = typed();
    // A list pasted from a syllabus brings its bullets, and Chinese lists are often written on one line.
    let concepts = list
        .split(['\n', '、', '；', ';', '\t'])
        .map(|it| it.trim().trim_start_matches(['-', '*', '•', '·']).trim());
    let concepts: Vec<&str> = concepts.filter(|it| !it.is_empty()).collect();
    if let Some(objection) = objection(&course, &rules, &concepts) {
        ui::alert(&objection);
        return None;
    }
    let (concepts, safeguards) = (
        concepts.into_iter().map(String::from).collect(),
        Safeguards { contact, alerts: alerts == ALERTS_ON },
    );
    Some(Settings { course, name, rules, concepts, safeguards })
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
    let Some(settings) = entered() else { return };
    let (sent, revision) = (typed(), BOARD.with_untracked(|board| board.about.revision.unwrap_or(0)));
    let basis = untrack(|| drafts::get::<Draft>(DRAFT)).map_or(revision, |draft| draft.0);
    let request = board::request("PUT", &format!("?revision={basis}")).json(&settings);
    match async { request.send().await?.json::<View>().await }.await {
        Ok(about) if BOARD.with_untracked(|board| board.id() == about.id) => {
            // The teacher may have typed on meanwhile.
            let later = untrack(|| drafts::get::<Draft>(DRAFT)).filter(|draft| draft.1 != sent);
            drafts::set(DRAFT, later.map(|draft| (about.revision.unwrap_or(0), draft.1)).as_ref());
            board::describe(about);
            ui::toast(t!("Saved for every student", "已保存，并发给所有学生"));
        }
        Ok(_) => {}
        Err(error) if error.code == Some(Code::StaleState) => ui::alert(t!(
            "Not saved: the settings were changed on another computer. Choose below which to keep.",
            "未保存：设置已在另一台电脑上被修改，请在下方选择保留哪一份。"
        )),
        Err(error) => ui::alert(&error.sentence()),
    }
}
