//! Asking the browser not to evict our storage, and saying plainly when it may.

use crate::prelude::*;

/// Set from the browser's refusal until the student has seen what it means.
const UNWARNED: &str = "eviction-unseen";

/// Asks once, at the first question: there is now something to lose, and a browser that prompts has a reason.
pub fn ask_to_persist() {
    if untrack(|| local::device_get::<bool>("asked-to-persist")).is_none() {
        local::device_set("asked-to-persist", Some(&true));
        spawn_local(async {
            if storage("persist").await != Some(true) {
                local::device_set(UNWARNED, Some(&true));
            }
        });
    }
}

pub fn eviction_warning() -> AnyView {
    if local::device_get::<bool>(UNWARNED).is_none() {
        return ui::nothing();
    }
    let warning = t!("This browser may erase your history.", "浏览器可能会清除你的学习记录。");
    let how = ui::link("", "settings", t!("Keep it safe", "了解如何保存"));
    view! { <p class="footnote">{warning}" "{how}</p> }.into_any()
}

/// Nothing where the browser has no such question, as on plain http.
async fn storage(question: &str) -> Option<bool> {
    browser::call(&browser::property(&window().navigator(), "storage"), question, &[]).await.ok()?.as_bool()
}

pub fn state() -> AnyView {
    let answer = RwSignal::new(None);
    let ask = move |question| spawn_local(async move { _ = answer.try_set(Some(storage(question).await)) });
    ask("persisted");
    local::device_set::<()>(UNWARNED, None);
    ui::live(move || {
        let risk = t!(
            "The browser may erase your courses when space runs low, when a private window closes or, in Safari, after a week without a visit. Turn on the backup, or export them now and then.",
            "空间不足、关闭无痕窗口，或在 Safari 中一周未访问时，浏览器可能会清除你的课程。请开启备份，或不时导出。"
        );
        let remedy = match answer.get() {
            None => return ui::nothing(),
            Some(Some(true)) => {
                return ui::paragraph(
                    "",
                    t!("The browser has agreed to keep your data.", "浏览器已同意长期保留你的数据。"),
                );
            }
            Some(Some(false)) => ui::button(
                t!("Ask the browser to keep them", "请求浏览器长期保留"),
                "small",
                move || {
                    spawn_local(async move {
                        let granted = storage("persist").await;
                        answer.try_set(Some(granted));
                        if granted != Some(true) {
                            ui::toast(t!(
                                "The browser said no. It may agree once you bookmark Wengu.",
                                "浏览器拒绝了。把温故加入书签后，它可能会同意。"
                            ));
                        }
                    });
                },
            ),
            Some(None) => ui::span(
                "",
                t!(
                    "This address is not https, so the browser cannot be asked to keep them, or to open them offline.",
                    "当前地址不是 https，因此无法请求长期保留，也无法离线打开。"
                ),
            ),
        };
        ui::group("banner warn", vec![ui::span("grow", risk), remedy])
    })
}
