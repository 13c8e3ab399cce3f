//! The model's use and its cost, by day.

use wengu_protocol::school::{Day, Prices, School};

use super::{Office, ask, request};
use crate::prelude::*;
use crate::teacher::figures::{amount, bar, table};

const DAY_MS: i64 = 86_400_000;

pub fn card(office: Office, school: &School) -> AnyView {
    let period = |(label, days)| {
        ui::toggle(
            None,
            label,
            "quiet small",
            move || office.days.get() == days,
            move || office.days.set(days),
        )
    };
    let mut tools = Vec::from(
        [(t!("7 days", "7 天"), 7), (t!("30 days", "30 天"), 30), (t!("90 days", "90 天"), 90)].map(period),
    );
    let (prices, known) = (school.prices.as_ref(), school.prices.clone());
    tools.push(ui::span("grow", ""));
    tools.push(ui::button(t!("Set prices", "设置价格"), "small", move || {
        set_prices(office, known.clone())
    }));
    let mut parts = vec![ui::group("row", tools)];
    if school.days.is_empty() {
        parts.push(ui::paragraph(
            "empty",
            t!("The model was not used on these days.", "这段时间没有使用过模型。"),
        ));
    } else {
        parts.push(ui::paragraph("", &total(&school.days, prices)));
        parts.push(chart(&school.days, office.days.get_untracked().into()));
        parts.push(ui::folded(t!("Day by day", "每日明细"), vec![by_day(&school.days, prices)]));
    }
    let note = t!(
        "Days begin at midnight UTC. Cost is worked out from the prices that you set, and is not the provider's bill.",
        "每天从 UTC 零点算起。费用按你设置的价格估算，并非服务商的账单。"
    );
    parts.push(ui::paragraph("muted small", note));
    ui::card(t!("Use and cost", "用量与费用"), parts)
}

pub fn total(days: &[Day], prices: Option<&Prices>) -> String {
    let (calls, all) = (days.iter().map(|day| day.calls).sum(), days.iter().map(tokens).sum());
    let cost =
        prices.map(|prices| format!(" · {}", money(days.iter().filter_map(|day| day.cost).sum(), prices)));
    tf!("Calls: {} · Tokens: {}", "调用 {} 次 · {} token", amount(calls), amount(all))
        + &cost.unwrap_or_default()
}

/// Newest first.
pub fn by_day(days: &[Day], prices: Option<&Prices>) -> AnyView {
    let head = t!(
        ["Day", "Calls", "Input", "Cached", "Output", "Cost"],
        ["日期", "调用", "输入", "缓存", "输出", "费用"]
    );
    let line = |day: &Day| {
        let figures = [day.calls, day.input, day.cached, day.output].map(amount).into_iter();
        let cost = prices.map(|prices| money(day.cost.unwrap_or_default(), prices));
        (date(day.start).into_any(), figures.chain(cost).collect())
    };
    table(&head[..5 + usize::from(prices.is_some())], days.iter().rev().map(line).collect())
}

fn chart(days: &[Day], count: i64) -> AnyView {
    let today = (browser::now().ms / DAY_MS).max(days.last().map_or(0, |day| day.start / DAY_MS));
    let most = days.iter().map(tokens).max().unwrap_or(0).max(1);
    let column = |start| {
        let used = days.iter().find(|day| day.start == start).map_or(0, tokens);
        let words = format!("{}: {}", date(start), amount(used));
        let parts = vec![bar((100 * used).div_ceil(most) as usize, 0, 100, "")];
        ui::element("div", &[("role", "img"), ("aria-label", &words), ("title", &words)], parts)
    };
    let starts = (today + 1 - count..=today).map(|day| day * DAY_MS);
    let ends = [today + 1 - count, today].map(|day| ui::span("", &date(day * DAY_MS)));
    vec![ui::group("trend", starts.map(column).collect()), ui::group("row spread muted small", ends.into())]
        .into_any()
}

fn set_prices(office: Office, known: Option<Prices>) {
    let about = t!(
        "What the provider charges for a million tokens. Leave all three empty to show no cost.",
        "服务商每百万 token 的价格。三项都留空则不显示费用。"
    );
    let price =
        |part: fn(&Prices) -> f64| known.as_ref().map(|it| calls::json(&part(it))).unwrap_or_default();
    let fields = [
        (t!("Currency", "货币"), known.as_ref().map_or(t!("$", "¥").into(), |it| it.currency.clone())),
        (t!("Input", "输入"), price(|it| it.input)),
        (t!("Cached input (optional)", "命中缓存的输入（可选）"), price(|it| it.cached)),
        (t!("Output", "输出"), price(|it| it.output)),
    ];
    ask(t!("Prices", "价格"), about, fields, move |[currency, input, cached, output]| {
        let number = |text: &str| serde_json::from_str::<f64>(text).ok().filter(|price| *price >= 0.0);
        let prices =
            match [&input, if cached.is_empty() { &input } else { &cached }, &output].map(|it| number(it)) {
                [Some(input), Some(cached), Some(output)] => Some(Prices { currency, input, cached, output }),
                _ if [input, cached, output].iter().all(String::is_empty) => None,
                _ => {
                    return ui::alert(t!(
                        "Give each price as a number, such as 2.5.",
                        "每项价格都请填写数字，例如 2.5。"
                    ));
                }
            };
        spawn_local(async move {
            _ = office.change(request("PUT", "/prices").json(&prices)).await.map(|_| ui::close_dialog())
        });
    });
}

fn tokens(day: &Day) -> u64 {
    day.input + day.cached + day.output
}

fn money(cost: f64, prices: &Prices) -> String {
    let cents = (100.0 * cost).round() as u64;
    let gap = if prices.currency.ends_with(char::is_alphabetic) { " " } else { "" };
    format!("{}{gap}{}.{:02}", prices.currency, amount(cents / 100), cents % 100)
}

/// The name of a day that begins at midnight UTC, in any zone.
fn date(start: i64) -> String {
    ui::date(start + DAY_MS / 2 - i64::from(browser::now().offset) * 60_000)
}
