//! For the school: what the access key shows of the [`classes`], their [`usage`] and the store. It has no student's content.

use wengu_protocol::school::{School, Storage};

use super::figures::{bar, size};
use crate::prelude::*;
use crate::relay::{Error, Request};

mod classes;
mod usage;

/// What the relay last said. Anything that changes it asks again.
#[derive(Clone, Copy)]
struct Office {
    school: RwSignal<Option<Result<School, Error>>>,
    days: RwSignal<u32>,
}

pub fn page() -> AnyView {
    let office = Office { school: RwSignal::new(None), days: RwSignal::new(30) };
    Effect::new(move || {
        office.days.track();
        relay::access_key();
        office.refresh();
    });
    let body = ui::live(move || match &*office.school.read() {
        None => ui::paragraph("empty", t!("Opening…", "正在打开…")),
        Some(Err(error)) => refusal(office, error),
        Some(Ok(school)) => {
            vec![usage::card(office, school), classes::card(office, school), storage(school.storage)]
                .into_any()
        }
    });
    let about = t!(
        "Every class on this server, and what it uses. Nothing that a student wrote is shown here.",
        "这台服务器上的所有班级及其用量。这里不显示学生写的任何内容。"
    );
    let forget = || {
        ui::button(
            t!("Forget the key on this computer", "从这台电脑移除密钥"),
            "quiet small",
            || relay::set_access_key(None),
        )
    };
    let heading = vec![
        ui::text("h1", &[("class", "grow lead")], t!("For the school", "学校管理")),
        ui::when(|| relay::access_key().is_some(), forget),
    ];
    let parts = vec![ui::group("row", heading), ui::paragraph("muted", about), body];
    vec![
        ui::masthead(ui::link("small", "teacher", t!("For teachers", "教师入口"))),
        ui::element("main", &[("class", "page wide stack dashboard")], parts),
    ]
    .into_any()
}

impl Office {
    fn refresh(self) {
        let Some(days) = self.days.try_get_untracked() else { return };
        spawn_local(async move {
            let school = async { request("GET", &format!("?days={days}")).send().await?.json().await }.await;
            if self.days.try_get_untracked() == Some(days) {
                self.school.set(Some(school));
            }
        });
    }

    /// Makes a change. If it fails, the reader has been told why.
    async fn change(self, request: Request) -> Option<relay::Response> {
        let answer = request.send().await.inspect_err(|error| ui::alert(&error.sentence())).ok()?;
        self.refresh();
        Some(answer)
    }
}

fn request(method: &str, path: &str) -> Request {
    Request::new(method, &format!("/api/school{path}")).bearer(untrack(relay::access_key))
}

fn refusal(office: Office, error: &Error) -> AnyView {
    let enter = || {
        ui::button(t!("Enter the access key", "输入访问密钥"), "primary", || {
            spawn_local(async { _ = ui::enter_access_key().await })
        })
    };
    let (words, way) = match error.status {
        401 => {
            (t!("This page needs the server's access key.", "这个页面需要服务器的访问密钥。").into(), enter())
        }
        403 => (
            t!(
                "Your key creates classes, and does not open this page.",
                "你的密钥可以创建班级，但不能打开这个页面。"
            )
            .into(),
            enter(),
        ),
        _ => (error.sentence(), ui::button(t!("Try again", "重试"), "", move || office.refresh())),
    };
    ui::group("banner", vec![ui::span("grow", &words), way])
}

fn storage(Storage { bytes, limit, free, full }: Storage) -> AnyView {
    let mut words = tf!(
        "Sync and backup take {} of the {} allowed.",
        "同步与备份已使用 {}，上限 {}。",
        size(bytes),
        size(limit)
    );
    words.extend(free.map(|free| tf!(" The server has {} free.", "服务器还剩 {} 可用空间。", size(free))));
    let warning = t!(
        "Sync and backup are being refused for want of room. Erase a class's synced data, delete an old class, or give the server more.",
        "空间不足，同步和备份正在被拒绝。请清除某个班级的同步数据、删除旧班级，或为服务器扩容。"
    );
    let mut parts = vec![
        ui::paragraph("", &words),
        ui::group("gauge", vec![bar((100 * bytes / limit.max(1)) as usize, 0, 100, "")]),
    ];
    parts.extend(full.then(|| ui::paragraph("banner bad", warning)));
    ui::card(t!("Storage", "存储"), parts)
}

/// A dialog of fields, each a label and what it holds at first. `save` is given what they hold in the end.
fn ask<const N: usize>(
    title: &str,
    about: &'static str,
    fields: [(&'static str, String); N],
    save: impl Fn([String; N]) + Clone + Send + Sync + 'static,
) {
    ui::show_dialog(title, move || {
        let typed = StoredValue::new(fields.clone().map(|field| field.1));
        let field = |(at, (label, value)): (usize, &(&str, String))| {
            ui::input(label, "text", value, 20, move |text| typed.write_value()[at] = text)
        };
        let parts = vec![
            ui::paragraph("muted", about),
            ui::group("columns", fields.iter().enumerate().map(field).collect()),
        ];
        let save = save.clone();
        let submit = move || {
            save(typed.get_value().map(|text| text.trim().to_owned()));
            Box::pin(async {}) as _
        };
        ui::form(parts, t!("Save", "保存"), Box::new(submit))
    });
}
