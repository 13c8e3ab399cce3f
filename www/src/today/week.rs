//! The week in a few lines.

use wengu_course::views::today::week::{StudyDay, Week};

use crate::prelude::*;
use crate::talk;

pub fn card(course: Course, week: Week) -> AnyView {
    let Week { is_current, days, problems, solved, right, wrong, mastered } = week;
    let title = if is_current {
        t!("The last seven days", "最近七天")
    } else {
        t!("Your last week of study", "上次学习的那一周")
    };
    let facts = [
        (problems > 0).then(|| {
            tf!("Problems finished: {solved} of {problems}.", "做了 {problems} 道题，做完 {solved} 道。")
        }),
        (right + wrong > 0)
            .then(|| tf!("Answers: {right} right, {wrong} wrong.", "答对 {right} 次，答错 {wrong} 次。")),
        (!mastered.is_empty()).then(|| tf!("Mastered: {}.", "学会了：{}。", mastered.join(t!(", ", "、")))),
    ];
    let facts = facts.into_iter().flatten().collect::<Vec<_>>().join(t!(" ", ""));
    let day = |StudyDay { time, first_session, topics }: StudyDay| {
        let topics: Vec<_> = topics.iter().map(|topic| ui::title(topic)).collect();
        let open = move |_| talk::show_source(course, &first_session);
        view! {
            {ui::span("muted", &ui::weekday(time))}
            <button type="button" class="topic" on:click=open>{topics}</button>
        }
        .into_any()
    };
    ui::card(title, vec![ui::paragraph("", &facts), ui::group("days", days.into_iter().map(day).collect())])
}
