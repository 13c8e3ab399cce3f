//! Courses, pages and sessions.

use super::DRAWER_OPEN;
use crate::course::catalog;
use crate::prelude::*;
use crate::{chat, classes, mistakes};

pub fn sidebar(course: Course) -> AnyView {
    let pages = vec![
        place("today", Icon::Sun, t!("Today", "今天"), due(course)),
        place("", Icon::Chat, t!("Chat", "对话"), ui::nothing()),
        place("mistakes", Icon::Notebook, t!("Mistakes", "错题本"), ui::nothing()),
        place("map", Icon::Graph, t!("Map", "知识地图"), ui::nothing()),
        place("memory", Icon::Memory, t!("Memory", "记忆"), ui::nothing()),
        place("documents", Icon::Document, t!("Documents", "资料"), ui::nothing()),
        place("search", Icon::Search, t!("Search", "搜索"), ui::nothing()),
        place("class", Icon::Class, t!("Class", "班级"), classes::badge(course)),
    ];
    view! {
        <nav class="sidebar no-print" aria-label="Wengu">
            {ui::group("row spread", vec![ui::brand(), ui::switches()])}
            {courses(course)}
            {ui::group("places", pages)}
            {sessions(course)}
            {place("help", Icon::Heart, t!("Someone to talk to", "找人聊聊"), ui::nothing())}
            {place("settings", Icon::Settings, t!("Settings", "设置"), ui::nothing())}
        </nav>
    }
    .into_any()
}

/// On a phone, the pages of every day are in sight without opening the drawer.
pub fn tabs(course: Course) -> AnyView {
    let tabs = vec![
        link("tab", "today", Icon::Sun, t!("Today", "今天"), due(course)),
        link("tab", "", Icon::Chat, t!("Chat", "对话"), ui::nothing()),
        link("tab", "mistakes", Icon::Notebook, t!("Mistakes", "错题本"), ui::nothing()),
        link("tab", "map", Icon::Graph, t!("Map", "知识地图"), ui::nothing()),
    ];
    ui::element("nav", &[("class", "tab-bar no-print"), ("aria-label", t!("Main pages", "常用页面"))], tabs)
}

/// Today says the same in words, so the link keeps its plain name.
fn due(course: Course) -> AnyView {
    let reviews = mistakes::reviews(course);
    ui::live(move || match reviews.get().unwrap_or_default().due {
        0 => ui::nothing(),
        count => {
            let attributes = [("class", "tag accent"), ("aria-hidden", "true")];
            let words = vec![ui::span("", &count.to_string()), ui::span("due", t!(" due", " 待复习"))];
            ui::element("span", &attributes, words)
        }
    })
}

fn place(path: &'static str, icon: Icon, label: &'static str, badge: AnyView) -> AnyView {
    link("place", path, icon, label, badge)
}

fn link(class: &'static str, path: &'static str, icon: Icon, label: &'static str, badge: AnyView) -> AnyView {
    let current = move || (route::split(&route::path()).0 == path).then_some("page");
    view! {
        <a class=class href=format!("#/{path}") aria-current=current on:click=|_| DRAWER_OPEN.set(false)>
            {ui::icon(icon)}
            {ui::span("grow", label)}
            {badge}
        </a>
    }
    .into_any()
}

fn courses(course: Course) -> AnyView {
    let options = ui::live(move || {
        let option = |entry: catalog::Entry| {
            let is_current = entry.id == course.id();
            view! { <option value=entry.id selected=is_current>{ui::clip(&entry.title, 40)}</option> }
                .into_any()
        };
        catalog::list().into_iter().map(option).collect::<Vec<_>>().into_any()
    });
    let choose = |event| {
        catalog::enter(catalog::open(&event_target_value(&event)));
        browser::focus(".courses select");
    };
    let create = || {
        route::go("");
        catalog::create();
    };
    view! {
        <div class="courses">
            {ui::icon(Icon::Down)}
            <select aria-label=t!("Current course", "当前课程") on:change=choose>{options}</select>
            {ui::tool(Icon::Plus, t!("New course", "新建课程"), create)}
        </div>
    }
    .into_any()
}

fn sessions(course: Course) -> AnyView {
    let key = |it: &wengu::Session| ui::digest(&(it.solved, &it.topic, &it.id));
    let draw = move |session: wengu::Session, _| {
        let (topic, date) = (chat::topic(&session), ui::date(session.start));
        let solved = session.solved.then(|| ui::span("tag good", t!("Solved", "已解决")));
        let open = move |_| {
            DRAWER_OPEN.set(false);
            crate::talk::show_source(course, &session.id);
        };
        view! {
            <button type="button" class="session" on:click=open>
                {ui::group("topic", vec![ui::title(&topic)])}
                <span class="row">{ui::span("muted", &date)}{solved}</span>
            </button>
        }
        .into_any()
    };
    let empty = t!("Your sessions will be listed here.", "每次学习都会列在这里。");
    let sessions = course.list(20, calls::sessions).draw(empty, key, draw);
    view! { <div class="sessions"><h2>{t!("Sessions", "学习记录")}</h2>{sessions}</div> }.into_any()
}
