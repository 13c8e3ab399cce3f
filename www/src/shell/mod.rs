//! The frame around every page, and which page an address shows.

use gloo::events::{EventListener, EventListenerOptions};

use crate::course::catalog;
use crate::i18n::Lang;
use crate::local::learner;
use crate::prelude::*;
use crate::{chat, classes, documents, memory, mistakes, search, settings, sync, teacher};

mod banners;
mod sidebar;

/// On a phone the sidebar is a drawer.
static DRAWER_OPEN: Global<bool> = global();

pub fn app() -> AnyView {
    // The link that the server prints carries its access key, which must not stay in the address bar.
    Effect::new(|| {
        if let Some(key) = route::path().strip_prefix("access=") {
            relay::set_access_key(Some(key));
            route::replace("teacher");
        }
    });
    catalog::equip_with(|course| {
        crate::talk::attach(course);
        crate::assist::attach(course);
        classes::attach(course);
        sync::attach(course);
    });
    provide_context(ui::Citable(|| Course::current().map(Course::documents).unwrap_or_default()));
    ui::follow_theme();
    spawn_local(relay::watch_info());
    let options = EventListenerOptions::enable_prevent_default();
    let warn = |event: &web_sys::Event| _ = catalog::has_unsaved_work().then(|| event.prevent_default());
    EventListener::new_with_options(&window(), "beforeunload", options, warn).forget();

    ui::live(|| {
        Lang::follow();
        let area = || match route::split(&route::path()) {
            _ if !learner::is_chosen() => "learners".into(),
            ("teacher", _) => "teacher".into(),
            (area @ ("join" | "pair"), rest) => format!("{area}/{rest}"),
            _ => String::new(),
        };
        let area = ui::switch(area, |path| match route::split(path) {
            ("learners", _) => settings::learners::chooser(),
            ("teacher", _) => teacher::page(),
            ("join", code) => classes::join_page(code, settings::learners::reminder()),
            ("pair", secret) => sync::pair_page(secret, settings::learners::reminder()),
            _ => student(),
        });
        ui::group("app", vec![area, ui::dialog_outlet(), ui::toast_outlet()])
    })
}

fn student() -> AnyView {
    ui::live(|| match Course::current() {
        Some(course) => untrack(|| frame(course)),
        None => {
            spawn_local(async {
                catalog::resume().await;
                classes::resume_sharing();
            });
            ui::paragraph("opening", t!("Opening your course…", "正在打开课程…"))
        }
    })
}

fn frame(course: Course) -> AnyView {
    let is_dragging = RwSignal::new(false);
    let on_drag = move |event: web_sys::DragEvent| {
        if event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0)) {
            event.prevent_default();
            is_dragging.set(event.type_() == "dragover");
            documents::add(course, ui::files(&event));
        }
    };
    let on_key = |event: web_sys::KeyboardEvent| {
        if event.key() == "Escape" && DRAWER_OPEN.get_untracked() {
            DRAWER_OPEN.set(false);
            browser::focus(".bar .menu");
        }
    };
    view! {
        <div
            class="frame"
            class:drawer-open=|| DRAWER_OPEN.get()
            class:dragging=is_dragging
            on:dragover=on_drag
            on:dragleave=on_drag
            on:drop=on_drag
            on:keydown=on_key
            on:input=move |_| course.wake()
        >
            {sidebar::sidebar(course)}
            <div class="scrim" on:click=|_| DRAWER_OPEN.set(false)></div>
            <main inert=|| DRAWER_OPEN.get()>{ui::switch(route::path, move |path| page(course, path))}</main>
        </div>
    }
    .into_any()
}

fn page(course: Course, path: &str) -> AnyView {
    DRAWER_OPEN.set(false);
    if !path.is_empty() {
        course.wake();
    }
    let (title, body) = match route::split(path) {
        ("search", _) => (t!("Search", "搜索"), search::page(course)),
        ("memory", _) => (t!("Memory", "记忆"), memory::page(course)),
        ("graph", _) => (t!("Graph", "图谱"), memory::graph(course)),
        ("documents", "") => (t!("Documents", "资料"), documents::page(course)),
        ("documents", place) => (t!("Documents", "资料"), documents::viewer(course, place)),
        ("mistakes", "review") => (t!("Review", "复习"), mistakes::review(course)),
        ("mistakes", _) => (t!("Mistakes", "错题本"), mistakes::page(course)),
        ("assignment", id) => (t!("Assignment", "作业"), crate::assignment::page(course, id)),
        ("class", _) => (t!("Class", "班级"), classes::panel(course)),
        ("settings", _) => (t!("Settings", "设置"), settings::page(course)),
        _ => {
            document().set_title(t!("Wengu", "温故"));
            let title = ui::live(move || course.title().into_any());
            return ui::group("screen", vec![bar(course, title, chat::tools(course)), chat::page(course)]);
        }
    };
    document().set_title(&tf!("{title} · Wengu", "{title} · 温故"));
    let class = if path == "graph" { "page wide stack" } else { "page stack" };
    let body = view! { <div class="scroller" tabindex="0"><div class=class>{body}</div></div> }.into_any();
    ui::group("screen", vec![bar(course, title.to_owned().into_any(), ui::nothing()), body])
}

fn bar(course: Course, title: AnyView, tools: AnyView) -> AnyView {
    let open = || {
        DRAWER_OPEN.set(true);
        browser::focus(".sidebar [aria-current]");
    };
    view! {
        <div class="bar">
            {ui::toggle(Some(Icon::Menu), t!("Menu", "菜单"), "tool menu", || DRAWER_OPEN.get(), open)}
            <h1>{title}</h1>
            {ui::when(learner::is_shared, who)}
            {banners::save_state(course)}
            {tools}
        </div>
        {banners::banners(course)}
    }
    .into_any()
}

/// On a shared computer, whose memory this is stays in sight.
fn who() -> AnyView {
    ui::live(|| ui::link("tag who", "settings", &ui::clip(&settings::learners::name(learner::id()), 14)))
}
