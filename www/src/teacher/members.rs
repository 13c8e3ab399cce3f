//! The list of a class's students, from which one can be removed or given their seat back.

use wengu::class::Student;
use wengu_protocol::class::Pass;

use super::board::{self, BOARD, Board, request};
use super::manage;
use super::overview::Shown;
use crate::prelude::*;

const SEARCHED_FROM: usize = 12;

pub fn card() -> AnyView {
    let (wanted, shown) = (RwSignal::new(String::new()), Shown::new(SEARCHED_FROM));
    let search = move || {
        ui::input(t!("Find a student", "查找学生"), "search", "", 40, move |it| {
            wanted.set(it.trim().to_lowercase())
        })
    };
    let is_long = || BOARD.with(|board| board.class.students.len() > SEARCHED_FROM);
    let list = board::live(move |board| {
        let all = &board.class.students;
        if all.is_empty() {
            return ui::paragraph(
                "muted",
                t!("Students appear here as they join.", "学生加入后会显示在这里。"),
            );
        }
        let wanted = wanted.get();
        let found = || (0..all.len()).filter(|&at| all[at].name.to_lowercase().contains(&wanted));
        let lines = found().take(shown.count()).map(|at| line(board, at));
        vec![ui::group("", lines.collect()), shown.more(found().count())].into_any()
    });
    ui::card(t!("Students", "学生"), vec![ui::when(is_long, search), list])
}

fn line(board: &Board, at: usize) -> AnyView {
    let student = &board.class.students[at];
    let actions = actions(student, [t!("Give seat back", "找回位置"), t!("Remove", "移出")], "quiet small");
    ui::group("row member", vec![ui::group("grow", vec![board.student_link(at)]), actions])
}

/// The two buttons, with these labels.
pub fn actions(student: &Student, [give_back, remove]: [&str; 2], class: &'static str) -> AnyView {
    let who = StoredValue::new((student.id.clone(), student.name.clone()));
    let buttons = vec![
        ui::button(give_back, class, move || spawn_local(give_seat_back(who.get_value()))),
        ui::button(remove, class, move || spawn_local(remove_student(who.get_value()))),
    ];
    ui::group("row no-print", buttons)
}

async fn remove_student((id, name): (String, String)) {
    let warning = tf!(
        "All that {name} shared, their messages and their results are erased from the server. Close joining or change the code too, if they should not join again.",
        "{name} 分享的内容、消息和作业结果将从服务器删除。如不希望其再次加入，请同时停止加入或更换班级码。"
    );
    let path = format!("/students/{id}");
    let is_done = manage::confirmed(t!("Remove from the class", "移出班级"), &warning, "DELETE", &path);
    if is_done.await && untrack(route::path).ends_with(&id) {
        route::go(&BOARD.with_untracked(|board| board.path("")));
    }
}

async fn give_seat_back((id, name): (String, String)) {
    let request = request("POST", &format!("/students/{id}/pass"));
    let Pass { code, expires } = match async { request.send().await?.json().await }.await {
        Ok(pass) => pass,
        Err(error) => return ui::alert(&error.sentence()),
    };
    ui::show_dialog(&tf!("Give {name} their seat back", "帮 {name} 找回位置"), move || {
        let date = ui::date(expires);
        let how = tf!(
            "Give this to {name} alone, to open or to type as the class code. It works once, until {date}, even if joining is closed.",
            "请只把它交给 {name}：打开链接，或当作班级码输入。它只能用一次，{date} 前有效，停止加入后也能用。"
        );
        let effect = t!(
            "Their nickname, messages and results stay, and their old devices lose the seat. Their conversations come back only from their own backup.",
            "昵称、消息和作业结果都会保留，旧设备将失去这个位置。对话记录只能从学生自己的备份中恢复。"
        );
        let parts = vec![
            ui::span("join-code pass", &code),
            ui::paragraph("", &how),
            ui::paragraph("muted small", effect),
        ];
        ui::invitation(t!("Seat link", "找回链接"), &format!("join/{code}"), parts)
    });
}
