//! The teacher's pages. A [`board::Board`] holds the shares of one class, and every page draws from it.
//!
//! Addresses are `#/teacher/SOURCE/PAGE`, where the source is a class's id, `sample` or `files`. The
//! [`school`]'s page is `#/teacher/school`.

use board::{BOARD, Board, Source};

use crate::prelude::*;

mod assignments;
mod board;
mod concept;
mod dates;
mod drafts;
mod export;
mod figures;
mod heat;
mod home;
mod inbox;
mod manage;
mod members;
mod merges;
mod model;
mod overview;
mod regroup;
mod roster;
mod school;
mod settings;
mod spending;
mod student;

pub fn page() -> AnyView {
    let source = || route::split(route::split(&route::path()).1).0.to_owned();
    ui::switch(source, |source| match source {
        "" => home::page(),
        "new" => ui::lone_page(t!("Create a class", "创建班级"), vec![settings::creation()]),
        "school" => school::page(),
        "recover" => home::recovery(),
        _ => dashboard(source),
    })
}

fn dashboard(name: &str) -> AnyView {
    match name {
        "sample" => board::open_sample(),
        "files" if BOARD.with(|board| board.source == Source::Files) => {}
        _ if let Some(token) = home::token(name) => roster::follow(name, token),
        _ => return home::page(),
    }
    merges::follow_names();
    Effect::new(|| document().set_title(&BOARD.with(tab_title)));
    on_cleanup(|| document().set_title(t!("Wengu", "温故")));
    let within = || route::path().splitn(3, '/').nth(2).unwrap_or_default().to_owned();
    let body = ui::switch(within, |path| {
        window().scroll_to_with_x_and_y(0.0, 0.0);
        match route::split(path) {
            ("concept", key) => concept::page(key),
            ("student", id) => student::page(id),
            ("assignments", rest) => assignments::page(rest),
            ("manage", _) => manage::page(),
            _ => overview::page(),
        }
    });
    let body = vec![ui::live(heading), ui::live(notices), body];
    vec![
        ui::masthead(ui::link("small", "teacher", t!("All classes", "全部班级"))),
        ui::element("main", &[("class", "page wide stack dashboard")], body),
        ui::when(
            || BOARD.with(|it| !it.is_loaded && it.trouble.is_none()),
            || ui::paragraph("empty", t!("Opening the class…", "正在打开班级…")),
        ),
    ]
    .into_any()
}

fn tab_title(board: &Board) -> String {
    let news = match inbox::waiting(board).len() {
        0 => String::new(),
        _ if inbox::has_alert(board) => t!("(Alert) ", "（安全提醒）").into(),
        count => format!("({count}) "),
    };
    news + &tf!("{} · Wengu", "{} · 温故", board.title())
}

fn heading() -> AnyView {
    BOARD.with(|board| {
        let sharing = board.class.students.iter().filter(|it| it.share.items().next().is_some()).count();
        let count = tf!(
            "Students: {}, sharing: {sharing}",
            "{} 名学生，{sharing} 人已分享",
            board.class.students.len()
        );
        let label = match board.source {
            Source::Sample(_) => ui::span(
                "tag warn",
                t!("Sample: model-written lessons, not real students", "示例：对话由模型编写，并非真实学生"),
            ),
            Source::Files => {
                ui::span("tag info", t!("Read in this browser, not uploaded", "仅在本浏览器中读取，未上传"))
            }
            _ => ui::nothing(),
        };
        let here = route::path();
        let page = route::split(here.strip_prefix(&board.path("")).unwrap_or_default()).0;
        let tab = |own, words| {
            let current = if own == page { "page" } else { "false" };
            ui::text("a", &[("href", &format!("#/{}", board.path(own))), ("aria-current", current)], words)
        };
        let mut tabs = vec![tab("", t!("Dashboard", "学情面板"))];
        tabs.extend((board.source != Source::Files).then(|| tab("assignments", t!("Assignments", "作业"))));
        tabs.extend(board.token().map(|_| tab("manage", t!("Invite and manage", "邀请与管理"))));
        let waiting = match inbox::waiting(board).len() {
            count if count == 0 || page.is_empty() => ui::nothing(),
            // It names nobody, since the page with the class's code is often on a projector.
            _ if inbox::has_alert(board) => {
                ui::link("button primary small", &board.path(""), t!("An alert needs you", "有一条安全提醒"))
            }
            count => ui::link(
                "tag accent",
                &board.path(""),
                &tf!("Waiting for you: {count}", "{count} 人在等你回复"),
            ),
        };
        let title =
            vec![ui::text("h1", &[], &board.title()), label, ui::span("muted small grow", &count), waiting];
        ui::group("heading", vec![ui::group("row", title), ui::group("tabs no-print", tabs)])
    })
}

fn notices() -> AnyView {
    BOARD.with(|board| {
        let unreadable = (!board.unreadable.is_empty()).then(|| {
            let names =
                ui::clip(&board.unreadable.iter().map(|it| &*it.1).collect::<Vec<_>>().join(", "), 200);
            tf!(
                "What these students shared is damaged or from a newer Wengu, and is left out: {names}",
                "以下学生分享的内容已损坏或来自更新版本的温故，未计入：{names}"
            )
        });
        let notice = |words: &String| ui::text("p", &[("class", "banner warn"), ("role", "alert")], words);
        board.trouble.iter().chain(&unreadable).map(notice).collect::<Vec<_>>().into_any()
    })
}
