//! Review with no model: a mistake comes back as a question, and the student says how well they knew the answer.

use wengu::{Unit, UnitId};
use wengu_course::views::practice::Aim;
use wengu_course::views::reviews::Review;

use super::card;
use crate::prelude::*;
use crate::{photos, practice};

pub fn review(course: Course) -> AnyView {
    let round = RwSignal::new(None);
    spawn_local(async move { _ = round.try_set(Some(course.look(calls::review_round()).await)) });
    ui::live(move || round.get().map_or_else(ui::nothing, |round| go_through(course, RwSignal::new(round))))
}

fn go_through(course: Course, round: RwSignal<Vec<UnitId>>) -> AnyView {
    let next = course.watch(move || calls::next_review(round.get()));
    // An answer that is shown stays so for as long as the mistake does.
    let key = move || next.get().iter().map(|it| ui::digest(&it.as_ref().map(|it| &it.unit.id))).collect();
    ui::keyed(key, move |_| {
        let Some(Review { unit, intervals, left }) = next.get().flatten() else {
            let back = ui::link("button", "today", t!("Back to Today", "回到“今天”"));
            return ui::group(
                "welcome",
                vec![ui::paragraph("title", t!("That is all for now.", "这一轮复习完了。")), back],
            );
        };
        let id = unit.id.clone();
        let rate = Callback::new(move |rating| {
            // A second tap may come before the next mistake has.
            if round.read_untracked().contains(&id) {
                course.request(calls::rate(id.clone(), rating));
                round.write().retain(|other| *other != id);
            }
        });
        let left = ui::paragraph("muted", &tf!("{left} to go", "还剩 {left} 道"));
        vec![left, question(course, unit, intervals, rate)].into_any()
    })
}

fn question(course: Course, unit: Unit, intervals: [u32; 4], rate: Callback<u8>) -> AnyView {
    let Some(mistake) = unit.mistake.clone() else { return ui::nothing() };
    let title = card::title(&unit.subject).to_owned();
    // The old answer would only suggest itself again, unless it is all that there is to go by.
    let has_question = !card::question(&mistake).is_empty();
    let front = match has_question {
        true => vec![photos::in_hand(course, mistake.claim_turn.clone()), card::asked(&mistake)],
        false => vec![card::said(&mistake.claim), ui::paragraph("", card::find_the_fault())],
    };
    let is_revealed = RwSignal::new(false);
    let answer = ui::live(move || {
        if !is_revealed.get() {
            let reveal = ui::button(t!("Show the answer", "显示答案"), "primary reveal", move || {
                is_revealed.set(true)
            });
            let marked = t!("Have the tutor set one and mark it", "让导师出题并批改");
            browser::focus(".reveal");
            let how = t!("Work it out in your head or on paper first.", "先在心里或纸上做一遍。");
            let choices =
                vec![reveal, practice::button(course, marked, "quiet", Aim::Mistake(unit.id.clone()))];
            return vec![ui::paragraph("muted", how), ui::group("row", choices)].into_any();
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
        let said = if has_question { card::said(&mistake.claim) } else { ui::nothing() };
        vec![said, card::right(&unit), how, ui::group("ratings", (1..=4).map(button).collect())].into_any()
    });
    ui::card(&title, vec![front.into_any(), answer])
}
