//! Who in the class uses how much of the model and the store.

use wengu_protocol::school::{Spending, Spent};

use super::board::request;
use super::figures::{amount, size, table};
use super::overview::Shown;
use crate::prelude::*;
use crate::relay::Error;

pub fn card() -> AnyView {
    let (spending, shown) = (RwSignal::<Option<Result<Spending, Error>>>::new(None), Shown::new(5));
    let shows_names = RwSignal::new(false);
    let refresh = move || {
        let request = request("GET", "/spending");
        spawn_local(
            async move { _ = spending.try_set(Some(async { request.send().await?.json().await }.await)) },
        );
    };
    refresh();
    let figures = ui::live(move || match &*spending.read() {
        None => ui::nothing(),
        Some(Err(error)) => ui::paragraph("banner warn", &error.sentence()),
        Some(Ok(spending)) => figures(spending, shown, shows_names),
    });
    ui::card(
        t!("Use of the tutor", "用量"),
        vec![figures, ui::group("row", vec![ui::button(t!("Refresh", "刷新"), "small", refresh)])],
    )
}

fn figures(
    Spending { quotas, class, teacher, departed, students }: &Spending,
    shown: Shown,
    shows_names: RwSignal<bool>,
) -> AnyView {
    let [used, all, each] =
        [class.today, quotas.class_daily_tokens.into(), quotas.daily_tokens.into()].map(amount);
    let summary = tf!(
        "The class has used {used} of today's {all} tokens. Each student may use {each} a day.",
        "全班今天已用 {used} token，上限 {all}。每位学生每天最多 {each}。"
    );
    let line = |name: &str, spent: &Spent| {
        let mut name = vec![ui::span("", name)];
        name.extend(
            (spent.today >= quotas.daily_tokens.into())
                .then(|| ui::span("tag accent", t!("Used up", "已用完"))),
        );
        (ui::group("row", name), vec![amount(spent.today), amount(spent.week), size(spent.synced)])
    };
    let mut lines: Vec<_> =
        students.iter().take(shown.count()).map(|it| line(&it.nickname, &it.spent)).collect();
    let others = [(t!("You", "我"), teacher), (t!("Those who have left", "已退出的学生"), departed)];
    lines.extend(others.iter().filter(|it| *it.1 != Spent::default()).map(|it| line(it.0, it.1)));
    let head = t!(["Who", "Today", "7 days", "Backup"], ["成员", "今天", "7 天", "同步与备份"]);
    // This page is shown on the projector for its QR code.
    let by_member = (!lines.is_empty()).then(|| {
        let flip = move || shows_names.update(|shows| *shows = !*shows);
        let switch = ui::toggle(
            None,
            t!("Show who uses it", "显示各人用量"),
            "quiet small",
            move || shows_names.get(),
            flip,
        );
        let names = shows_names.get().then(|| vec![table(&head, lines), shown.more(students.len())]);
        (ui::group("row", vec![switch]), names)
    });
    (ui::paragraph("", &summary), by_member).into_any()
}
