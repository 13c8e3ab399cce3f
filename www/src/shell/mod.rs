//! The frame around every page, and which page an address shows.

use gloo::events::{EventListener, EventListenerOptions};

use crate::course::catalog;
use crate::i18n::Lang;
use crate::local::learner;
use crate::prelude::*;
use crate::{
    assignment, backup, chat, classes, documents, help, map, memory, mistakes, search, settings, sync,
    teacher, today,
};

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
        backup::attach(course);
    });
    backup::start();
    route::before_travel(|| {
        ui::close_any_dialog();
        ui::clear_alerts();
    });
    ui::clear_alerts_on_each_action();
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
            (area @ ("join" | "pair" | "restore"), rest) => format!("{area}/{rest}"),
            _ => String::new(),
        };
        let area = ui::switch(area, |path| match route::split(path) {
            ("", _) => student(),
            (area, rest) => vec![outside_a_course(area, rest), ui::toast_outlet()].into_any(),
        });
        ui::group("app", vec![area, ui::dialog_outlet()])
    })
}

fn outside_a_course(area: &str, rest: &str) -> AnyView {
    let before_starting = || vec![backup::enclosure_warning(), settings::learners::reminder()].into_any();
    match area {
        "teacher" => teacher::page(),
        "join" => classes::join_page(rest, before_starting()),
        "pair" => sync::pair_page(rest, before_starting()),
        "restore" => backup::restore_page(rest, settings::learners::reminder()),
        _ => settings::learners::chooser(),
    }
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
    today::greet(course);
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
    // Messages hang below the banners, and so never cover one.
    let screen = vec![
        ui::switch(route::path, move |path| bar(course, path)),
        banners::banners(course),
        help::region(course),
        ui::group("toast-line", vec![ui::toast_outlet()]),
        ui::switch(route::path, move |path| page(course, path)),
        sidebar::tabs(course),
    ];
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
            <main inert=|| DRAWER_OPEN.get()>{ui::group("screen", screen)}</main>
        </div>
    }
    .into_any()
}

fn page(course: Course, path: &str) -> AnyView {
    DRAWER_OPEN.set(false);
    if !path.is_empty() {
        course.wake();
    }
    let body = match route::split(path) {
        ("today", _) => return today::page(course),
        ("search", _) => search::page(course),
        ("memory", _) => memory::page(course),
        ("map" | "graph", _) => map::page(course),
        ("documents", "") => documents::page(course),
        ("documents", place) => documents::viewer(course, place),
        ("mistakes", "review") => mistakes::review(course),
        ("mistakes", "worksheet") => mistakes::worksheet(course),
        ("mistakes", _) => mistakes::page(course),
        ("assignment", id) => assignment::page(course, id),
        ("help", _) => help::page(course),
        ("class", _) => classes::panel(course),
        ("settings", _) => settings::page(course),
        _ => return chat::page(course),
    };
    let class = if matches!(path, "map" | "graph") { "page wide stack" } else { "page stack" };
    view! { <div class="scroller" tabindex="0"><div class=class>{body}</div></div> }.into_any()
}

/// Nothing for the chat, which goes by the course's name.
fn title(path: &str) -> Option<&'static str> {
    Some(match route::split(path) {
        ("today", _) => t!("Today", "今天"),
        ("search", _) => t!("Search", "搜索"),
        ("memory", _) => t!("Memory", "记忆"),
        ("map" | "graph", _) => t!("What you know", "知识地图"),
        ("documents", _) => t!("Documents", "资料"),
        ("mistakes", "review") => t!("Review", "复习"),
        ("mistakes", "worksheet") => t!("Worksheet", "错题卷"),
        ("mistakes", _) => t!("Mistakes", "错题本"),
        ("assignment", _) => t!("Assignment", "作业"),
        ("help", _) => t!("Someone to talk to", "找人聊聊"),
        ("class", _) => t!("Class", "班级"),
        ("settings", _) => t!("Settings", "设置"),
        _ => return None,
    })
}

fn bar(course: Course, path: &str) -> AnyView {
    let (title, tools) = match title(path) {
        Some(title) => {
            document().set_title(&tf!("{title} · Wengu", "{title} · 温故"));
            (title.into_any(), ui::nothing())
        }
        None => {
            document().set_title(t!("Wengu", "温故"));
            (ui::live(move || course.title().into_any()), chat::tools(course))
        }
    };
    let open = || {
        DRAWER_OPEN.set(true);
        browser::focus(".sidebar [aria-current]");
    };
    view! {
        <div class="bar no-print">
            {ui::toggle(Some(Icon::Menu), t!("Menu", "菜单"), "tool menu", || DRAWER_OPEN.get(), open)}
            <h1>{title}</h1>
            {ui::when(learner::is_shared, who)}
            {banners::save_state(course)}
            {tools}
        </div>
    }
    .into_any()
}

/// On a shared computer, whose memory this is stays in sight.
fn who() -> AnyView {
    ui::live(|| ui::link("tag who", "settings", &ui::clip(&settings::learners::name(learner::id()), 14)))
}
