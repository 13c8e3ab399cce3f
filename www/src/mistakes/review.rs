//! Spaced review: a mistake comes back as a question, and the student says how well they knew the answer.

use wengu::{Action, Unit, UnitId};

use super::schedule::{due_among, schedules};
use crate::chat;
use crate::prelude::*;

pub fn review(course: Course) -> AnyView {
    let queue = RwSignal::new(None::<Vec<UnitId>>);
    let open = untrack(|| super::open(course));
    spawn_local(async move {
        let due = due_among(&open).await;
        queue.try_set(Some(if due.is_empty() {
            open.into_iter().map(|unit| unit.id).collect()
        } else {
            due
        }));
    });
    ui::live(move || {
        let Some(waiting) = queue.get() else { return ui::nothing() };
        let mut units = waiting.iter().filter_map(|id| course.peek(|memory| memory.unit(id)));
        let Some(unit) = units.next() else {
            let back = ui::link("button", "mistakes", t!("Back to the notebook", "回到错题本"));
            return ui::group(
                "welcome",
                vec![ui::paragraph("title", t!("That is all for now.", "这一轮复习完了。")), back],
            );
        };
        let (left, id) = (units.count() + 1, unit.id.clone());
        let rate = Callback::new(move |rating| {
            course.act(Action::Review { unit: id.clone(), rating });
            queue.write().iter_mut().for_each(|queue| queue.retain(|other| *other != id));
        });
        vec![ui::paragraph("muted", &tf!("{left} to go", "还剩 {left} 道")), question(course, unit, rate)]
            .into_any()
    })
}

fn question(course: Course, unit: Unit, rate: Callback<u8>) -> AnyView {
    let Some(mistake) = unit.mistake.clone() else { return ui::nothing() };
    let (title, said) = (super::title(&unit.subject).to_owned(), super::said(&mistake.claim));
    let days = RwSignal::new(None);
    spawn_local(
        async move { _ = days.try_set(schedules(&[unit]).await.and_then(|it| Some(it.first()?.days))) },
    );

    let is_revealed = RwSignal::new(false);
    let answer = ui::live(move || {
        if !is_revealed.get() {
            let request = tf!(
                "Quiz me with one new question that tests this, without giving the answer: {}",
                "请围绕这一点出一道新题考我，先不要给答案：{}",
                mistake.correction
            );
            let quiz = move || _ = chat::ask(course, &request).then(|| route::go(""));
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
            let label = match days.get().map(|days: [u32; 4]| days[usize::from(rating - 1)]) {
                None => name.into(),
                Some(..=1) => tf!("{name} · tomorrow", "{name} · 明天"),
                Some(days) => tf!("{name} · {days} days", "{name} · {days} 天后"),
            };
            ui::button(&label, "", move || rate.run(rating))
        };
        browser::focus(".ratings button:nth-of-type(3)");
        let how = ui::paragraph("muted", t!("How well did you know it?", "你记得怎么样？"));
        vec![super::right(&mistake.correction), how, ui::group("ratings", (1..=4).map(button).collect())]
            .into_any()
    });
    let attempt = view! {
        <label class="field attempt">
            {t!("What is wrong with that, and what is right?", "这句话错在哪里？正确的应该是什么？")}
            <textarea rows="3"></textarea>
        </label>
    };
    ui::card(&title, vec![said, attempt.into_any(), answer])
}
