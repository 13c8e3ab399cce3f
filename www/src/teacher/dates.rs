//! The date filter, in the teacher's time zone.

use wengu::class::Period;

use super::board::{self, BOARD};
use crate::prelude::*;

/// The first and the last day, as a date input writes them. Either may be empty.
#[derive(Clone, Default, PartialEq)]
pub struct Dates([String; 2]);

impl Dates {
    pub fn period(&self) -> Period {
        // The browser knows when the clocks changed.
        let local =
            |day, time| Some(js_sys::Date::parse(&format!("{day}T{time}"))).filter(|ms| ms.is_finite());
        Period {
            from: local(&self.0[0], "00:00").map_or(i64::MIN, |ms| ms as i64),
            to: local(&self.0[1], "23:59:59.999").map_or(i64::MAX, |ms| ms as i64 + 1),
        }
    }

    pub fn describe(&self) -> String {
        match &self.0 {
            [from, to] if from.is_empty() && to.is_empty() => t!("All time", "全部时间").into(),
            [from, to] => format!("{from} – {to}"),
        }
    }

    fn last(days: i64) -> Dates {
        let mut first = browser::now();
        first.ms -= (days - 1) * 86_400_000;
        Dates([first.day().to_string(), String::new()])
    }
}

pub fn filter() -> AnyView {
    let preset = |(label, dates): (&'static str, Dates)| {
        let chosen = dates.clone();
        let is_on = move || BOARD.with(|board| board.dates == chosen);
        ui::toggle(None, label, "quiet small", is_on, move || {
            board::change(|board| board.dates = dates.clone())
        })
    };
    let presets = [
        (t!("All time", "全部时间"), Dates::default()),
        (t!("30 days", "30 天"), Dates::last(30)),
        (t!("7 days", "7 天"), Dates::last(7)),
    ];
    let input = |end: usize, label| {
        // Setting an input's value again would disturb a date that is half typed.
        let value = Memo::new(move |_| Some(BOARD.with(|board| board.dates.0[end].clone())));
        let on_change = move |event| board::change(|board| board.dates.0[end] = event_target_value(&event));
        let input = NodeRef::<leptos::html::Input>::new();
        Effect::new(move || {
            let value = value.get().unwrap_or_default();
            input.get().filter(|it| it.value() != value).inspect(|it| it.set_value(&value));
        });
        view! { <input type="date" aria-label=label node_ref=input on:change=on_change /> }.into_any()
    };
    let range = ui::group(
        "range",
        vec![input(0, t!("From", "开始日期")), ui::span("muted", "–"), input(1, t!("To", "结束日期"))],
    );
    ui::group("row grow", presets.into_iter().map(preset).chain([range]).collect())
}
