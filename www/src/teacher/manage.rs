//! Inviting students, and looking after the class: its settings, documents, members and recovery link.

use web_sys::File;
use wengu_protocol::class::{Document, Joining, Listing};

use super::board::{BOARD, Board, call, request};
use super::{home, members, merges, settings, spending};
use crate::documents;
use crate::prelude::*;

pub fn page() -> AnyView {
    // Students join while the teacher types, so a part is drawn again only when its own text changes.
    let part =
        |key: fn(&Board) -> String, draw: fn(&Board) -> AnyView| {
            ui::switch(
                move || {
                    BOARD.with(|board| {
                        if board.about.id.is_empty() { String::new() } else { format!("+{}", key(board)) }
                    })
                },
                move |key| {
                    if key.is_empty() { ui::nothing() } else { ui::live(move || BOARD.with_untracked(draw)) }
                },
            )
        };
    let left = vec![
        part(|board| board.about.code.clone().unwrap_or_default(), invitation),
        members::card(),
        part(|_| String::new(), recovery),
    ];
    let right = vec![
        part(
            |_| String::new(),
            |_| {
                ui::card(
                    t!("Course and rules", "课程与规则"),
                    vec![untrack(settings::editing), merges::switch()],
                )
            },
        ),
        part(|board| board.about.documents.iter().map(|it| it.id.as_str()).collect(), course_documents),
        spending::card(),
        ui::group(
            "row",
            vec![ui::button(t!("Delete the class", "删除班级"), "danger", || spawn_local(delete()))],
        ),
    ];
    ui::group("columns", vec![ui::group("stack", left), ui::group("stack", right)])
}

fn invitation(board: &Board) -> AnyView {
    let code = board.about.code.as_deref().unwrap_or_default();
    let change = ui::button(t!("Change the code", "更换班级码"), "small", || {
        let warning = t!(
            "The old code and link stop working. Students who have joined stay.",
            "旧的班级码和链接将失效，已加入的学生不受影响。"
        );
        spawn_local(async move {
            _ = confirmed(t!("Change the code", "更换班级码"), warning, "POST", "/code").await
        });
    });
    let set = |closed| {
        spawn_local(async move {
            if !call(request("PUT", "/joining").json(&Joining { closed })).await {
                // The box goes back to how it was.
                BOARD.notify();
            }
        })
    };
    let label =
        ui::span("", t!("Close joining. Those who are in stay in.", "停止加入（已加入的学生不受影响）"));
    let closing = ui::checkbox(label, || BOARD.with(|board| board.about.closed), set);
    let parts = vec![ui::group("row spread", vec![ui::span("join-code", code), change]), closing];
    ui::card(
        t!("Invite students", "邀请学生"),
        vec![ui::invitation(t!("Join link", "加入链接"), &format!("join/{code}"), parts)],
    )
}

fn recovery(board: &Board) -> AnyView {
    let about = t!(
        "Keep this link somewhere safe. It opens the class on another computer, and is your way back if this browser's data is cleared. Whoever has it is the teacher.",
        "请妥善保存这个链接。它能在其他电脑上打开班级，浏览器数据被清除后也要靠它找回。持有链接即拥有教师权限。"
    );
    let label = t!("Recovery link", "恢复链接");
    let link = ui::copyable(label, &format!("teacher/recover/{}", board.token().unwrap_or_default()));
    // This page is shown on the projector for its QR code.
    ui::card(
        label,
        vec![
            ui::paragraph("muted", about),
            ui::folded(
                t!("Show it, when students cannot see the screen", "显示链接（请勿让学生看到）"),
                vec![link],
            ),
        ],
    )
}

fn course_documents(board: &Board) -> AnyView {
    let row = |document: &Listing| {
        let (name, path) = (&document.name, format!("/documents/{}", document.id));
        let warning = tf!("{name} will be withdrawn from every student.", "{name} 将从所有学生那里撤回。");
        let remove = ui::button(t!("Remove", "移除"), "quiet small", move || {
            let (path, warning) = (path.clone(), warning.clone());
            spawn_local(async move {
                _ = confirmed(t!("Remove the document", "移除资料"), &warning, "DELETE", &path).await
            });
        });
        ui::group("row", vec![ui::span("grow", name), remove])
    };
    let about =
        t!("They reach every student, and the tutor can cite them.", "资料会发给每位学生，导师可以引用。");
    let add =
        ui::file_button(t!("Add a document", "添加资料"), "", |files| spawn_local(add_documents(files)));
    let mut parts = vec![ui::paragraph("muted", about)];
    parts.extend(board.about.documents.iter().map(row));
    parts.extend([ui::group("row", vec![add]), documents::progress()]);
    ui::card(t!("Course documents", "课程资料"), parts)
}

async fn add_documents(files: Vec<File>) {
    let token = BOARD.with_untracked(Board::token);
    for file in files {
        let name = file.name();
        match documents::read(&file, false).await {
            Ok(pages) => {
                // Reading takes a while, and another class may be on screen by now.
                let request =
                    request("PUT", &format!("/documents/{}", browser::fresh_name())).bearer(token.clone());
                call(request.json(&Document { name, pages })).await;
            }
            Err(why) => ui::alert(&tf!("{name} was not added. {why}", "未能添加 {name}。{why}")),
        }
    }
}

async fn delete() {
    let warning = t!(
        "The class and all that its students shared, synced or backed up are erased from the server. They keep the memories on their own devices. This cannot be undone.",
        "班级以及学生分享、同步和备份的全部内容将从服务器删除，无法恢复。学生自己设备上的记忆不受影响。"
    );
    let id = BOARD.with_untracked(|board| board.id().to_owned());
    if confirmed(t!("Delete the class", "删除班级"), warning, "DELETE", "").await {
        home::forget(&id);
        route::replace("teacher");
    }
}

/// Asks first, then makes the request. Says whether it was done.
pub async fn confirmed(action: &str, warning: &str, method: &str, path: &str) -> bool {
    let request = request(method, path);
    ui::confirm(action, warning, action).await && call(request).await
}
