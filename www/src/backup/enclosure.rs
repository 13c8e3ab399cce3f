//! Places that keep a site's storage apart from the phone's browser, and what the student must know in each.

use crate::prelude::*;

/// The learner has read the warning.
const HEEDED: &str = "enclosure-heeded";
/// `boot.ts` warns of this one, before the app has started.
const WECHAT: &str = "MicroMessenger";

#[derive(Clone, Copy, PartialEq)]
enum Enclosure {
    /// WeChat's own browser, or that of another messenger in which schools send links.
    Messenger,
    /// Safari on iOS, from which Wengu may later be added to the Home Screen.
    Safari,
    HomeScreen,
}

fn is_inside(app: &str) -> bool {
    window().navigator().user_agent().is_ok_and(|agent| agent.contains(app))
}

fn enclosure() -> Option<Enclosure> {
    if [WECHAT, "DingTalk", " QQ/"].into_iter().any(is_inside) {
        return Some(Enclosure::Messenger);
    }
    let navigator = window().navigator();
    match browser::property(&navigator, "standalone").as_bool()? {
        true => Some(Enclosure::HomeScreen),
        false => (navigator.max_touch_points() > 0).then_some(Enclosure::Safari),
    }
}

/// For a page on which a student is about to begin. Once they have, the offer of a backup takes over.
pub fn warning() -> AnyView {
    let is_news = !Course::is_any_in_use() && !is_inside(WECHAT);
    let Some(enclosure) = enclosure().filter(|_| is_news) else { return ui::nothing() };
    ui::when(
        || local::device_get::<bool>(HEEDED).is_none(),
        move || {
            let words = match enclosure {
                Enclosure::Messenger => t!(
                    "You are inside a chat app. What you do here will not be in your browser, and the app may clear it. Before you start, tap ⋯ and choose “Open in browser”.",
                    "你正在聊天应用里打开温故。这里的记录和手机浏览器不相通，还可能被清理。开始之前，请点右上角的 ⋯，选择“在浏览器中打开”。"
                ),
                Enclosure::Safari => t!(
                    "If you want Wengu on your Home Screen, add it before you start: there it keeps its courses apart from Safari's.",
                    "如果想把温故放到主屏幕，请在开始之前添加：主屏幕上的温故和 Safari 里的记录不相通。"
                ),
                Enclosure::HomeScreen => t!(
                    "Have you used Wengu in Safari? The Home Screen keeps its courses apart. Turn on Backup in Settings there, and enter the code here.",
                    "在 Safari 里用过温故吗？主屏幕上的记录和它不相通。请在那边的“设置”里开启备份，再到这里输入恢复码。"
                ),
            };
            let parts = vec![
                ui::span("grow", words),
                ui::link("button small", "restore", t!("I have a recovery code", "我有恢复码")),
                ui::tool(Icon::Close, t!("I understand", "知道了"), || {
                    local::device_set(HEEDED, Some(&true))
                }),
            ];
            ui::element("div", &[("class", "banner warn"), ("role", "note")], parts)
        },
    )
}

/// Why a backup matters more here.
pub fn risk() -> Option<&'static str> {
    Some(match enclosure()? {
        Enclosure::Messenger => t!(
            "Your term is only inside this app, which may clear it.",
            "学习记录只存在微信等应用里，可能被清理。"
        ),
        Enclosure::Safari => {
            t!("Your term is only in Safari, which may clear it.", "学习记录只存在 Safari 里，可能被清理。")
        }
        Enclosure::HomeScreen => {
            t!("Your term goes if this icon is removed.", "删除主屏幕图标，学习记录就没了。")
        }
    })
}

/// What to do with the code, to take the courses out of here.
pub fn way_across() -> Option<&'static str> {
    match enclosure()? {
        Enclosure::Messenger => Some(t!(
            "To move to your browser: copy the code, tap ⋯ and “Open in browser”, then choose “I have a recovery code”.",
            "要换到手机浏览器：复制恢复码，点 ⋯ 选择“在浏览器中打开”，再选“我有恢复码”。"
        )),
        Enclosure::Safari => Some(t!(
            "On the Home Screen Wengu starts empty. Enter this code there to bring your courses across.",
            "添加到主屏幕后，温故是空的。在那里输入恢复码，课程就过去了。"
        )),
        Enclosure::HomeScreen => None,
    }
}
