//! The days to the next exam, and the plan for them.

use wengu::{Action, Author, Field};
use wengu_course::views::today::plan::{Countdown, PlannedDay};

use crate::prelude::*;
use crate::{memory, practice, talk};

const DAY_MS: i64 = 86_400_000;
const DAYS_UNFOLDED: usize = 3;

pub fn card(course: Course, Countdown { fact, days, plan }: Countdown) -> AnyView {
    let title = match days {
        0 => t!("Your exam is today", "今天考试").into(),
        1 => t!("Your exam is tomorrow", "明天考试").into(),
        _ => tf!("{days} days to your exam", "距离考试还有 {days} 天"),
    };
    let is_own = fact.author == Author::Student && fact.subject == "exam";
    let said = if is_own { String::new() } else { format!(" · {}", ui::clip(&fact.summary, 60)) };
    let mut parts = vec![ui::paragraph("muted small", &(day_ahead(days) + &said))];
    let start = plan
        .first()
        .and_then(PlannedDay::aim)
        .map(|aim| practice::button(course, t!("Do today's", "做今天的"), "small", aim));
    let mut first: Vec<_> = plan.into_iter().enumerate().map(planned_day).collect();
    let (planned, later) = (first.len(), first.split_off(first.len().min(DAYS_UNFOLDED)));
    parts.push(match planned {
        0 => ui::paragraph(
            "",
            t!(
                "Work a few problems, and a plan for the days left will be made from them.",
                "先做几道题，这里就会按你的情况排出剩下几天的计划。"
            ),
        ),
        _ => ui::group("days", first),
    });
    if !later.is_empty() {
        let beyond = t!("The plan changes with how you get on.", "计划会随你的进展调整。");
        parts.push(ui::folded(
            t!("The days after", "之后几天"),
            vec![ui::group("days", later), ui::paragraph("muted small", beyond)],
        ));
    }

    let request = tf!(
        "My exam is {}. Going by my mistakes, what should I revise on each day?",
        "我{}考试。根据我的错题，每天该复习什么？",
        ui::days_ahead(days as i32)
    );
    let mut actions: Vec<_> = start.into_iter().collect();
    actions.push(ui::button(t!("Talk it over", "和导师商量"), "quiet small", move || {
        talk::ask_in_chat(course, request.clone())
    }));
    if is_own {
        let remove = move || course.act(Action::Onboard { field: Field::Exam, text: String::new() });
        actions.push(ui::button(t!("Change the day", "改日期"), "quiet small", move || {
            spawn_local(memory::ask_for_exam_day(course))
        }));
        actions.push(ui::button(t!("No exam", "不考了"), "quiet small", remove));
    } else {
        actions.push(ui::button(t!("Where I said so", "查看出处"), "quiet small", move || {
            talk::show_source(course, &fact.turn)
        }));
    }
    parts.push(ui::group("row", actions));
    ui::card(&title, parts)
}

fn planned_day((ahead, day): (usize, PlannedDay)) -> AnyView {
    let work = match day {
        PlannedDay::MixedQuiz => t!("A mixed quiz on your weak points", "薄弱点综合小测").into(),
        PlannedDay::Concepts(concepts) => {
            let names =
                concepts.into_iter().map(|(name, is_done)| if is_done { format!("{name} ✓") } else { name });
            names.collect::<Vec<_>>().join(t!(", ", "、"))
        }
    };
    let name = if ahead == 0 { t!("Today", "今天").into() } else { day_ahead(ahead) };
    vec![ui::span("muted", &name), ui::span("", &work)].into_any()
}

fn day_ahead(days: usize) -> String {
    // From noon, a change of the clocks cannot move the day.
    let noon = js_sys::Date::new_0().set_hours(12);
    ui::weekday(noon as i64 + days as i64 * DAY_MS)
}

pub fn offer(course: Course) -> AnyView {
    let ask = move || spawn_local(memory::ask_for_exam_day(course));
    ui::group("row", vec![ui::button(t!("I have an exam coming", "我快考试了"), "small", ask)])
}
