//! What the student must know on every page: whether their work is saved, and whether the tutor is there.

use wengu_course::messages::Trouble;

use crate::course::explain_trouble;
use crate::prelude::*;
use crate::relay::Status;
use crate::{backup, classes, settings};

pub fn save_state(course: Course) -> AnyView {
    let state = move || match course.trouble() {
        Some(_) => "failed",
        None if course.is_unreachable() => "failed",
        None if course.is_saving() => "saving",
        None => "saved",
    };
    let words = move || match state() {
        "failed" => t!("Not saved", "未保存"),
        "saving" => t!("Saving", "保存中"),
        _ => t!("Saved", "已保存"),
    };
    view! { <span class="save-state" data-state=state>{words}</span> }.into_any()
}

pub fn banners(course: Course) -> AnyView {
    let trouble = Memo::new(move |_| (course.trouble(), course.is_unreachable()));
    let storage = ui::live(move || match trouble.get() {
        (Some(trouble), _) => not_saved(course, trouble),
        (None, true) => ui::paragraph(
            "banner bad",
            t!(
                "Part of Wengu could not be downloaded. Check your connection: it will go on by itself.",
                "温故的一部分未能下载。请检查网络，恢复后会自动继续。"
            ),
        ),
        (None, false) => ui::nothing(),
    });
    let is_new = move || course.overview(|it| it.turns == 0) == Some(true);
    let parts = vec![
        ui::element("div", &[("role", "alert")], vec![storage]),
        ui::live(tutor_state),
        ui::when(is_new, backup::enclosure_warning),
        classes::alerts::announcement(course),
        backup::offer(course),
    ];
    ui::group("banners no-print", parts)
}

fn not_saved(course: Course, trouble: Trouble) -> AnyView {
    let again = match trouble {
        Trouble::Outdated => ui::button(t!("Reload", "刷新"), "small", browser::reload),
        _ => ui::button(t!("Try saving again", "重试保存"), "small", move || {
            spawn_local(async move { _ = course.saved().await })
        }),
    };
    let export =
        ui::button(t!("Export", "导出"), "small primary", move || spawn_local(settings::export(course)));
    let words = tf!("Not saved. {}", "未保存。{}", explain_trouble(trouble));
    ui::group("banner bad", vec![ui::span("grow", &words), export, again])
}

fn tutor_state() -> AnyView {
    let banner = |class, words: &str, extra| ui::group(class, vec![ui::span("grow", words), extra]);
    if relay::is_unreachable() {
        let words = t!(
            "Offline. Your history and memory are here to read; the tutor will be back with the connection.",
            "已离线。历史和记忆仍可查看，连接恢复后即可继续提问。"
        );
        return banner("banner warn", words, ui::nothing());
    }
    let Some(relay::Info { model, status, .. }) = relay::info() else { return ui::nothing() };
    match status {
        Status::Ready => ui::nothing(),
        Status::Downloading(wengu_protocol::info::Progress { done, total }) => {
            let megabytes = done / 1_000_000;
            let words = tf!(
                "Downloading {model}: {megabytes} MB so far.",
                "正在下载 {model}：已完成 {megabytes} MB。"
            );
            banner("banner", &words, ui::progress(&model, done, total))
        }
        Status::Starting => {
            banner("banner", &tf!("Starting {model}…", "正在启动 {model}…"), ui::progress(&model, 0, None))
        }
        Status::Failed { message: why } => {
            let details = ui::folded(t!("Details", "技术细节"), vec![ui::text("p", &[("lang", "en")], &why)]);
            banner("banner bad", &relay::Error::no_model().sentence(), details)
        }
    }
}
