//! The backup's card in Settings, and the dialog that shows its code.

use super::{code, enclosure, is_on, list, take_in, turn_off, turn_on};
use crate::prelude::*;
use crate::sync::State;

pub fn panel(course: Course) -> AnyView {
    let about = t!(
        "Your courses are encrypted here and kept on the server, which cannot read them. A recovery code brings them all back in any browser, with your place in your class.",
        "你的课程先在本机加密，再存到服务器上，服务器无法读取。凭恢复码，可以在任何浏览器里找回全部课程和你在班里的身份。"
    );
    let controls = ui::live(move || {
        let restore = ui::link("button quiet", "restore", t!("I have a recovery code", "我有恢复码"));
        let parts = match is_on() {
            false => vec![
                ui::button(t!("Back up", "开启备份"), "primary", move || spawn_local(turn_on(course))),
                restore,
            ],
            true => vec![
                ui::button(t!("Show my recovery code", "查看恢复码"), "", move || show_code(course)),
                ui::button(t!("Erase the backup", "删除备份"), "danger", || spawn_local(erase())),
                standing(course),
            ],
        };
        ui::group("row", parts)
    });
    ui::card(t!("Backup", "备份"), vec![ui::paragraph("muted", about), controls])
}

fn standing(course: Course) -> AnyView {
    let words = ui::live(move || match list::state(course) {
        Some(State::UpToDate) => ui::span("tag good", t!("Backed up", "已备份")),
        Some(State::Syncing) => ui::span("tag", t!("Backing up", "正在备份")),
        Some(State::Failed(why)) => {
            ui::paragraph("banner warn", &tf!("Not backed up yet. {why}", "尚未备份。{why}"))
        }
        None => ui::button(t!("Back up this course too", "把这门课也备份"), "small", move || {
            take_in(course)
        }),
    });
    ui::element("div", &[("role", "status")], vec![words])
}

pub fn show_code(course: Course) {
    let Some(code) = untrack(code).map(|code| code.to_string()) else { return };
    ui::show_dialog(t!("Your recovery code", "你的恢复码"), move || {
        let keep = t!(
            "Write it down or take a picture of it, and keep that away from this browser. Nobody can get it back for you, and whoever has it can read your courses.",
            "请抄下来或拍照，保存在这个浏览器以外的地方。丢了没有人能帮你找回；别人拿到它，就能看到你的课程。"
        );
        let (copied, saved) = (code.clone(), code.clone());
        let save = move || {
            let (title, link) = (t!("Wengu recovery code", "温故恢复码"), ui::address("restore"));
            ui::download(
                "wengu-recovery-code.txt",
                "text/plain",
                &format!("{title}\n{saved}\n{link}\n").into(),
            );
        };
        let actions = vec![
            ui::button(t!("Copy the code", "复制恢复码"), "", move || ui::copy(&copied)),
            ui::button(t!("Save as a file", "存为文件"), "", save),
            standing(course),
        ];
        let link = ui::invitation(t!("Recovery link", "恢复链接"), &format!("restore/{code}"), Vec::new());
        let parts = vec![
            ui::paragraph("recovery-code", &code),
            ui::paragraph("", keep),
            enclosure::way_across().map_or_else(ui::nothing, |way| ui::paragraph("banner", way)),
            ui::group("row", actions),
            ui::folded(t!("Open on another device now", "现在就在另一台设备上打开"), vec![link]),
            ui::group(
                "row end",
                vec![ui::button(t!("I have kept it", "我保存好了"), "primary", ui::close_dialog)],
            ),
        ];
        ui::group("stack", parts)
    });
}

async fn erase() {
    let warning = t!(
        "Your courses stay in this browser. The code stops working, unless another device that has it is opened and puts the backup back.",
        "课程仍保留在这个浏览器里，恢复码随即失效。如果其他设备也存有这个恢复码，打开时会重新上传备份。"
    );
    if ui::confirm(t!("Erase the backup?", "删除备份？"), warning, t!("Erase", "删除")).await
        && let Err(error) = turn_off().await
    {
        ui::alert(&tf!("The backup was not erased. {}", "未能删除备份。{}", error.sentence()));
    }
}
