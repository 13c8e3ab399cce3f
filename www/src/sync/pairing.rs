//! Pairing devices. The link is `#/pair/SECRET/CREDENTIAL`, and a browser sends no fragment to any server.

use super::link::{self, BOOKMARK, Link, State};
use super::{SECRET, is_paired};
use crate::prelude::*;

pub fn panel(course: Course) -> AnyView {
    let about = t!(
        "Study this course on your phone and your computer. It is encrypted here first, so the server cannot read what it passes on.",
        "在手机和电脑上学习同一门课。内容先在本机加密，服务器只负责转交，无法读取。"
    );
    let controls = ui::live(move || {
        let pair = ui::button(t!("Pair a device", "配对设备"), "", move || spawn_local(invite(course)));
        let Some(link) = is_paired(course).then(|| Link::of(course)).flatten() else {
            return ui::group("row", vec![pair]);
        };
        let state = link.state.clone();
        let state = ui::live(move || match state.get() {
            State::Syncing => ui::span("tag", t!("Syncing", "同步中")),
            State::UpToDate => ui::span("tag good", t!("Up to date", "已同步")),
            State::Failed(why) => {
                ui::paragraph("banner warn", &tf!("Not synced yet. {why}", "尚未同步。{why}"))
            }
        });
        let stop =
            ui::button(t!("Stop syncing", "停止同步"), "danger", move || spawn_local(stop(course)));
        ui::group("row", vec![pair, stop, state])
    });
    ui::card(t!("Other devices", "其他设备"), vec![ui::paragraph("muted", about), controls])
}

/// Pairs the course, if it is not paired yet, and returns its secret.
pub fn begin(course: Course) -> String {
    untrack(|| course.local(SECRET)).unwrap_or_else(|| {
        let secret = link::fresh_secret();
        course.set_local(SECRET, Some(&secret));
        super::share_seat(course);
        secret
    })
}

async fn invite(course: Course) {
    let credential = move || untrack(|| seat::credential(course));
    let is_guarded = untrack(relay::info).is_some_and(|info| info.needs_credential);
    if is_guarded && credential().is_none() && !ui::enter_access_key().await {
        return;
    }
    let secret = begin(course);
    let credential = js_sys::encode_uri_component(&credential().unwrap_or_default());
    course.request(calls::ensure_a_record());
    let path = format!("pair/{secret}/{}", String::from(credential));
    ui::show_dialog(t!("Pair a device", "配对设备"), move || {
        let how = t!(
            "Scan the code, or open the link, on your other device.",
            "在另一台设备上扫码，或打开这个链接。"
        );
        let care = t!(
            "Keep it to yourself: whoever has it can read and change this course, and use the server as you.",
            "请勿外传：拿到它的人可以查看和修改这门课，并以你的身份使用服务器。"
        );
        let parts = vec![ui::paragraph("", how), ui::paragraph("muted", care)];
        ui::invitation(t!("Pairing link", "配对链接"), &path, parts)
    });
}

async fn stop(course: Course) {
    let warning = t!(
        "This device keeps the course, and the server's copy is erased, so a recovery code will not bring it back. Devices that are still paired put theirs back and go on syncing with each other.",
        "这门课会保留在本机，服务器上的副本将被删除，恢复码也无法再找回它。仍在配对中的其他设备会重新上传，并继续互相同步。"
    );
    let action = t!("Stop syncing", "停止同步");
    if ui::confirm(t!("Stop syncing on this device?", "在这台设备上停止同步？"), warning, action).await
    {
        end(course).await;
    }
}

/// Unpairs the course, and erases the relay's copy.
pub async fn end(course: Course) {
    let Some(link) = Link::of(course) else { return };
    _ = link.refresh().await;
    course.set_local::<String>(SECRET, None);
    course.set_local::<String>(BOOKMARK, None);
    if let Err(error) = link.erase().await {
        ui::alert(&tf!(
            "The server's copy was not erased. {}",
            "未能删除服务器上的副本。{}",
            error.sentence()
        ));
    }
}

/// `who` says whose profile the course would go into.
pub fn pair_page(link: &str, who: AnyView) -> AnyView {
    let (secret, credential) = route::split(link);
    let (secret, credential) =
        (secret.to_owned(), js_sys::decode_uri_component(credential).map(String::from));
    let body = match (link::decode(&secret), credential) {
        (Some(_), Ok(credential)) => {
            let about = t!(
                "The course will open here too, and what you write in it will reach the other device. Go on only if you made this link yourself.",
                "这门课也会在本机打开，你写下的内容会同步到另一台设备。只有这个链接是你自己生成的，才请继续。"
            );
            let send = Box::new(move || Box::pin(pair(secret.clone(), credential.clone())) as _);
            ui::form(vec![ui::paragraph("", about)], t!("Pair this device", "配对这台设备"), send)
        }
        _ => ui::paragraph(
            "banner bad",
            t!(
                "This pairing link is incomplete. Copy it again from Settings on your other device.",
                "这个配对链接不完整，请在另一台设备的“设置”中重新复制。"
            ),
        ),
    };
    ui::lone_page(t!("Pair a device", "配对设备"), vec![who, body])
}

async fn pair(secret: String, credential: String) {
    if let Err(why) = super::arrival::prepare(&secret, &credential).await {
        return ui::alert(&why);
    }
    match adopt(secret, credential).await.1 {
        Ok(()) => ui::toast(t!("This device is paired", "这台设备已配对")),
        Err(error) => ui::alert(&tf!("Not synced yet. {}", "尚未同步。{}", error.sentence())),
    }
    route::replace("");
}

/// Brings the course that has this secret to this device, and puts it on screen.
pub async fn adopt(secret: String, credential: String) -> (Course, Result<(), relay::Error>) {
    let course = match Course::enter_where(SECRET, |held: String| held == secret) {
        Some(course) => course,
        None => Course::for_newcomer().await,
    };
    if credential.starts_with("s.") {
        seat::take(course, &credential);
    } else if !credential.is_empty() && untrack(relay::access_key).is_none() {
        relay::set_access_key(Some(&credential));
    }
    course.set_local(SECRET, Some(&secret));
    (course, super::exchange(course).await)
}
