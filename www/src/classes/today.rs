//! What the class wants of the student now: replies to read, assignments to do, and an answer on sharing.

use wengu::class::Efforts;
use wengu_course::commands::class::sharing::Decision;

use super::assigned::{self, Kept};
use super::{asking, join, student};
use crate::evidence;
use crate::prelude::*;

/// The way back to an assignment is offered beside the chat for this long after the last attempt.
const IN_HAND_MS: i64 = 2 * 3_600_000;
/// An assignment that is this late is left to the Class page.
const LATE_MS: i64 = 14 * 86_400_000;

/// Cards, or nothing if nothing is wanted.
pub fn today(course: Course) -> AnyView {
    with_seat(course, move |student| vec![replies(course), due(course), sharing(course, student)].into_any())
}

/// "Ask my teacher", and the way to the assignment that is being worked on, or else to the newest that is due.
pub fn beside_chat(course: Course) -> AnyView {
    with_seat(course, move |_| {
        let efforts = course.watch(calls::efforts);
        let back = ui::live(move || {
            let efforts = efforts.get().unwrap_or_default();
            let last = |kept: &Kept| efforts.get(&kept.listed.id)?.values().map(|it| it.time).max();
            let all = assigned::all(course);
            let in_hand = all
                .iter()
                .max_by_key(|it| last(it))
                .filter(|it| last(it) > Some(browser::now().ms - IN_HAND_MS));
            let Some(kept) = in_hand.or_else(|| all.iter().rfind(|it| is_due(it, &efforts))) else {
                return ui::nothing();
            };
            let (right, all) = (kept.right(&efforts), kept.assignment.problems.len());
            ui::link("button small", &kept.path(), &tf!("Assignment {right}/{all}", "作业 {right}/{all}"))
        });
        let ask = ui::button(t!("Ask my teacher", "问老师"), "small", move || asking::ask(course, None));
        vec![back, ask].into_any()
    })
}

/// Those that are not among [`today`]'s, newest first.
pub(super) fn earlier(course: Course) -> AnyView {
    cards(course, |kept, efforts| {
        let lines = kept.iter().rev().filter(|it| !is_due(it, efforts)).map(|it| line(it, efforts, ""));
        (t!("Earlier assignments", "以前的作业"), lines.collect())
    })
}

fn with_seat(course: Course, draw: impl Fn(String) -> AnyView + Send + Sync + 'static) -> AnyView {
    ui::keyed(move || student(course).into_iter().collect(), move |student| draw(student.to_owned()))
}

fn replies(course: Course) -> AnyView {
    let unread = Memo::new(move |_| asking::unread(course));
    ui::live(move || {
        let draw = |message| evidence::message(message, asking::writer(message), ui::nothing());
        let unread = unread.get();
        let mut parts: Vec<_> = unread.iter().map(draw).collect();
        if parts.is_empty() {
            return ui::nothing();
        }
        let buttons = vec![
            ui::button(t!("Got it", "知道了"), "primary small", move || asking::mark_read(course)),
            ui::button(t!("Write back", "回复"), "small", move || asking::ask(course, Some(String::new()))),
        ];
        parts.push(ui::group("row", buttons));
        ui::card(t!("From your teacher", "老师的回复"), parts)
    })
}

fn due(course: Course) -> AnyView {
    cards(course, |kept, efforts| {
        let mut due: Vec<_> = kept.iter().filter(|it| is_due(it, efforts)).collect();
        due.sort_by_key(|it| (it.assignment.due.is_empty(), &it.assignment.due));
        (t!("Assignments", "作业"), due.into_iter().map(|it| line(it, efforts, "primary")).collect())
    })
}

fn cards(course: Course, list: fn(&[Kept], &Efforts) -> (&'static str, Vec<AnyView>)) -> AnyView {
    let efforts = course.watch(calls::efforts);
    ui::live(move || match efforts.get().map(|efforts| list(&assigned::all(course), &efforts)) {
        Some((title, lines)) if !lines.is_empty() => ui::card(title, lines),
        _ => ui::nothing(),
    })
}

fn is_due(kept: &Kept, efforts: &Efforts) -> bool {
    let mut long_ago = browser::now();
    long_ago.ms -= LATE_MS;
    let due = &kept.assignment.due;
    !kept.is_done(efforts) && (due.is_empty() || *due >= long_ago.day().to_string())
}

fn line(kept: &Kept, efforts: &Efforts, look: &str) -> AnyView {
    let (right, all) = (kept.right(efforts), kept.assignment.problems.len());
    let facts = vec![
        ui::span("muted", &tf!("{right} of {all} right", "已做对 {right}/{all} 题")),
        evidence::due(&kept.assignment.due, right == all),
    ];
    let words = vec![ui::text("h3", &[], &kept.assignment.title), ui::group("row small", facts)];
    let action = match efforts.contains_key(&kept.listed.id) {
        _ if right == all => t!("Look back", "回顾"),
        true => t!("Go on", "继续"),
        false => t!("Open", "打开"),
    };
    let open = ui::text(
        "a",
        &[("class", &format!("button {look}")), ("href", &format!("#/{}", kept.path()))],
        action,
    );
    ui::group("row assigned", vec![ui::group("grow", words), open])
}

fn sharing(course: Course, student: String) -> AnyView {
    let student = StoredValue::new(student);
    let has_decided = course.watch(move || calls::has_decided(student.get_value()));
    let answer = move |words, class, is_on| {
        ui::button(words, class, move || {
            course.request(calls::decide(student.get_value(), Decision::Automatic(is_on)))
        })
    };
    ui::when(
        move || has_decided.get() == Some(false),
        move || {
            let [question, what, yes, no] = join::sharing_words();
            let answers = vec![answer(yes, "primary small", true), answer(no, "small", false)];
            ui::card(question, vec![ui::paragraph("muted", what), ui::group("row", answers)])
        },
    )
}
