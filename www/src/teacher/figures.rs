//! Bars, tables and numbers, and the dashboard's trend and preferences that are made of them.

use wengu::Origin;
use wengu::class::{Outcome, TrendPoint};

use super::board::Board;
use crate::prelude::*;

/// Mistakes that are held and resolved, end to end, in a bar that `whole` would fill.
pub fn bar(held: usize, resolved: usize, whole: usize, label: &str) -> AnyView {
    let piece = |(class, length): (_, usize)| {
        ui::text(
            "span",
            &[("class", class), ("style", &format!("flex-basis:{}%", 100 * length / whole.max(1)))],
            "",
        )
    };
    let pieces = [("open", held), ("resolved", resolved)].map(piece);
    ui::element("div", &[("class", "lengths"), ("data-total", label)], pieces.into())
}

/// Each line is a name and its figures.
pub fn table(head: &[&str], lines: Vec<(AnyView, Vec<String>)>) -> AnyView {
    let line = |(name, figures): (AnyView, Vec<String>)| {
        let name = ui::element("th", &[("scope", "row")], vec![name]);
        ui::element(
            "tr",
            &[],
            [name].into_iter().chain(figures.iter().map(|it| ui::text("td", &[], it))).collect(),
        )
    };
    let head = ui::element("tr", &[], head.iter().map(|it| ui::text("th", &[], it)).collect());
    let table = ui::element(
        "table",
        &[("class", "outcomes")],
        [head].into_iter().chain(lines.into_iter().map(line)).collect(),
    );
    ui::element("div", &[("class", "figures"), ("tabindex", "0")], vec![table])
}

/// A school's tokens outgrow the `usize` of wasm.
pub fn amount(value: u64) -> String {
    if value < 1000 { value.to_string() } else { format!("{},{:03}", amount(value / 1000), value % 1000) }
}

pub fn size(bytes: u64) -> String {
    let (shift, unit) =
        [(30, "GiB"), (20, "MiB")].into_iter().find(|it| bytes >> it.0 > 0).unwrap_or((10, "KiB"));
    match (10 * bytes) >> shift {
        tenths if tenths < 100 && tenths % 10 > 0 => format!("{}.{} {unit}", tenths / 10, tenths % 10),
        tenths => format!("{} {unit}", amount(tenths / 10)),
    }
}

pub fn trend(board: &Board) -> AnyView {
    let title = t!("Mistakes over time", "错误趋势");
    let trend = board.class.trend(&board.report.findings, browser::now());
    let [first, .., last] = &trend.points[..] else {
        return ui::nothing();
    };
    // Noon is on the same day whether or not the clocks have changed since.
    let day = |point: &TrendPoint| ui::date(point.start + 12 * 3_600_000);
    let most = trend.points.iter().map(|it| it.held + it.resolved).max().unwrap_or(0);
    let column = |point @ &TrendPoint { held, resolved, .. }: &TrendPoint| {
        let words = tf!(
            "{}: {held} still open, {resolved} resolved",
            "{}：{held} 个未解决，{resolved} 个已改正",
            day(point)
        );
        let total =
            Some(held + resolved).filter(|&total| total > 0 && (trend.points.len() <= 16 || total == most));
        let parts = vec![bar(held, resolved, most, &total.map(|it| it.to_string()).unwrap_or_default())];
        ui::element("div", &[("role", "img"), ("aria-label", &words), ("title", &words)], parts)
    };
    let key = |class, words| ui::group("key", vec![ui::span(class, ""), ui::span("", words)]);
    let step = match trend.days {
        1 => t!("By the day they were made", "按出错当天统计"),
        _ => t!("By the week they were made", "按出错所在周统计"),
    };
    let legend = vec![
        ui::span("muted grow lead", step),
        key("open", t!("Still open", "未解决")),
        key("resolved", t!("Since resolved", "已改正")),
    ];
    let parts = vec![
        ui::group("row small", legend),
        ui::group("trend", trend.points.iter().map(column).collect()),
        ui::group("row spread muted small", vec![ui::span("", &day(first)), ui::span("", &day(last))]),
    ];
    ui::card(title, parts)
}

pub fn preferences(board: &Board) -> AnyView {
    let line = |class, name: &str, Outcome { students, sessions, completed }: Outcome| {
        let share = (100 * completed + sessions / 2)
            .checked_div(sessions)
            .map_or("–".into(), |it| format!("{it}%"));
        let figures = [students.to_string(), format!("{completed} / {sessions}"), share]
            .map(|it| ui::text("td", &[], &it));
        ui::element(
            "tr",
            &[("class", class)],
            [ui::text("th", &[("scope", "row")], name)].into_iter().chain(figures).collect(),
        )
    };
    let head = t!(["Preference", "Students", "Completed", "Share"], ["偏好", "学生数", "完成次数", "完成率"]);
    let mut lines = vec![ui::element("tr", &[], head.map(|it| ui::text("th", &[], it)).into())];
    let all = board.class.preferences(board.dates.period());
    // With no preference there is nothing to compare.
    if all.iter().all(|outcomes| outcomes.source.is_none() || outcomes.total.sessions == 0) {
        return ui::nothing();
    }
    for outcomes in all.iter().filter(|outcomes| outcomes.total.sessions > 0) {
        let name = match outcomes.source {
            Some(Origin::Guided) => t!("Guided: given in the onboarding", "引导所得：在开场问答中给出"),
            Some(_) => t!("Discovered: said in conversation", "对话发现：在对话中提出"),
            None => t!("None shared", "未分享偏好"),
        };
        lines.push(line("source", name, outcomes.total));
        lines.extend(
            outcomes.wishes.iter().take(3).map(|(wish, outcome)| line("wish", &ui::clip(wish, 80), *outcome)),
        );
    }
    let definition = t!(
        "A session is completed when the student marks it solved. It counts under each preference stated before it ended. This shows what went together, not what caused what.",
        "学生把一次学习标记为“已解决”，才算完成。每次学习计入它结束前已提出的各项偏好。这里只反映相关，不代表因果。"
    );
    let table = ui::element("table", &[("class", "outcomes")], lines);
    ui::card(
        t!("Preferences and completed sessions", "教学偏好与完成情况"),
        vec![table, ui::paragraph("muted small", definition)],
    )
}
