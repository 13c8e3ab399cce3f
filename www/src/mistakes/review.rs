//! Spaced review: a mistake comes back as a question, and the student says how well they knew the answer.

use wengu::{Action, Unit, UnitId};
use wengu_course::views::mistakes::Review;

use crate::prelude::*;
use crate::talk;

pub fn review(course: Course) -> AnyView {
    let round = RwSignal::new(None);
    spawn_local(async move { _ = round.try_set(Some(course.look(calls::review_round()).await)) });
    ui::live(move || round.get().map_or_else(ui::nothing, |round| go_through(course, RwSignal::new(round))))
}

fn go_through(course: Course, round: RwSignal<Vec<UnitId>>) -> AnyView {
    let next = course.watch(move || calls::next_review(round.get()));
    // What the student is typing stays for as long as the mistake does.
    let key = move || next.get().iter().map(|it| ui::digest(&it.as_ref().map(|it| &it.unit.id))).collect();
    ui::keyed(key, move |_| {
        let Some(Review { unit, intervals, left }) = next.get().flatten() else {
            let back = ui::link("button", "mistakes", t!("Back to the notebook", "回到错题本"));
            return ui::group(
                "welcome",
                vec![ui::paragraph("title", t!("That is all for now.", "这一轮复习完了。")), back],
            );
        };
        let id = unit.id.clone();
        let rate = Callback::new(move |rating| {
            // A second tap may come before the next mistake has.
            if round.read_untracked().contains(&id) {
                course.act(Action::Review { unit: id.clone(), rating });
                round.write().retain(|other| *other != id);
            }
        });
        let left = ui::paragraph("muted", &tf!("{left} to go", "还剩 {left} 道"));
        vec![left, question(course, unit, intervals, rate)].into_any()
    })
}

fn question(course: Course, unit: Unit, intervals: [u32; 4], rate: Callback<u8>) -> AnyView {
    let Some(mistake) = unit.mistake.clone() else { return ui::nothing() };
    let title = super::title(&unit.subject).to_owned();
    let (asked, said) = (super::asked(&mistake), super::said(&mistake.claim));
    let is_revealed = RwSignal::new(false);
    let answer = ui::live(move || {
        if !is_revealed.get() {
            let request = tf!(
                "Quiz me with one new question that tests this, without giving the answer: {}",
                "请围绕这一点出一道新题考我，先不要给答案：{}",
                mistake.correction
            );
            let quiz = move || talk::ask_in_chat(course, request.clone());
            let reveal =
                ui::button(t!("Show the answer", "显示答案"), "primary", move || is_revealed.set(true));
            browser::focus(".attempt textarea");
            return ui::group(
                "row",
                vec![reveal, ui::button(t!("Have the tutor quiz me", "让导师出题考我"), "quiet", quiz)],
            );
        }
        let names = t!(["Forgot", "Hard", "Good", "Easy"], ["忘了", "吃力", "记得", "轻松"]);
        let button = |rating: u8| {
            let name = names[usize::from(rating - 1)];
            let label = match intervals[usize::from(rating - 1)] {
                ..=1 => tf!("{name} · tomorrow", "{name} · 明天"),
                days => tf!("{name} · {days} days", "{name} · {days} 天后"),
            };
            ui::button(&label, "", move || rate.run(rating))
        };
        browser::focus(".ratings button:nth-of-type(3)");
        let how = ui::paragraph("muted", t!("How well did you know it?", "你记得怎么样？"));
        vec![super::right(&unit), how, ui::group("ratings", (1..=4).map(button).collect())].into_any()
    });
    let attempt = view! {
        <label class="field attempt">
            {t!("What is wrong with that, and what is right?", "这句话错在哪里？正确的应该是什么？")}
            <textarea rows="3"></textarea>
        </label>
    };
    ui::card(&title, vec![asked, said, attempt.into_any(), answer])
}
