//! Bringing a learner's courses back, from their recovery code.

use wengu::sync::{BackedUp, Backup, Mistyped, RecoveryCode};

use super::{CODE, PAIRED_FOR_BACKUP, code, list};
use crate::local::learner;
use crate::prelude::*;
use crate::relay::Code;
use crate::sync;

const TYPED_CHARS: usize = 200;

/// `who` says whose profile the courses would go into.
pub fn restore_page(code: &str, who: AnyView) -> AnyView {
    let about = t!(
        "Your recovery code brings back every course, and your place in your class.",
        "输入恢复码，找回全部课程和你在班里的身份。"
    );
    let field = ui::field("recovery", t!("Recovery code", "恢复码"), None, code, TYPED_CHARS);
    let form = ui::form(
        vec![ui::paragraph("muted", about), field],
        t!("Restore", "恢复"),
        Box::new(|| Box::pin(submit())),
    );
    let file = ui::link("", "settings", t!("I have an exported file instead", "我有导出的文件"));
    browser::focus("[name=recovery]");
    ui::lone_page(
        t!("Restore your courses", "找回课程"),
        vec![who, form, ui::group("row elsewhere", vec![file])],
    )
}

async fn submit() {
    if let Err(why) = restore(&ui::entered("recovery")).await {
        ui::alert(&why);
    }
}

async fn restore(typed: &str) -> Result<(), String> {
    // People paste the whole link.
    let typed = RecoveryCode::parse(typed.rsplit('/').next().unwrap_or_default()).map_err(mistyped)?;
    let Backup { learner: name, mut courses } = list::fetch(&typed).await.map_err(|error| {
        match error.code {
        Some(Code::NotFound) => t!(
            "This server has no backup with that code. It may have been erased, or made on another server.",
            "这台服务器上没有这个恢复码的备份。它可能已被删除，或是在别的服务器上开启的。"
        )
        .into(),
        _ => error.sentence(),
    }
    })?;
    if untrack(code).as_ref() != Some(&typed) {
        if Course::is_any_in_use() && !confirm_owning_these().await {
            return Ok(());
        }
        super::forget_code();
    }
    if !name.is_empty() && untrack(|| learner::given_name(learner::id())).is_none() {
        learner::rename(learner::id(), &name);
    }
    // A course with no credential of its own is fetched with another's.
    courses.sort_by_key(|course| course.credential.is_empty());
    let (all, mut restored) = (courses.len(), 0);
    for BackedUp { secret, credential } in courses {
        if sync::prepare_for(&secret, &credential).await.is_ok() {
            let (course, synced) = sync::adopt(secret, credential).await;
            course.set_local(PAIRED_FOR_BACKUP, Some(&true));
            restored += usize::from(synced.is_ok());
        }
    }
    if restored < all {
        ui::alert(&tf!(
            "Courses restored: {restored} of {all}. The server did not give the rest. Check your connection and enter the code again, or ask your teacher whether you are still in the class.",
            "共 {all} 门课，已找回 {restored} 门，其余的没能从服务器取回。请检查网络后重新输入恢复码，或问问老师你是否还在班里。"
        ));
    } else {
        ui::toast(&tf!("Courses restored: {all}", "已找回 {all} 门课"));
    }
    local::set(CODE, Some(&typed.to_string()));
    route::replace("today");
    Ok(())
}

fn mistyped(slip: Mistyped) -> String {
    let whole = RecoveryCode::LENGTH;
    match slip {
        Mistyped::Length(typed) => tf!(
            "A recovery code has {whole} letters and digits. This has {typed}.",
            "恢复码有 {whole} 位字母和数字，你输入了 {typed} 位。"
        ),
        Mistyped::Symbol => t!(
            "One of the letters or digits is wrong. Check each against your copy.",
            "有一位字母或数字不对，请逐位核对。"
        )
        .into(),
    }
}

/// Someone else's courses must not be backed up under this code.
async fn confirm_owning_these() -> bool {
    let warning = t!(
        "This browser has courses already, and they will be backed up under this code too. If they are not yours, cancel and choose “I am someone else”.",
        "这个浏览器里已经有课程，它们也会备份到这个恢复码下。如果不是你的，请取消，再选择“我是另一个人”。"
    );
    ui::confirm(
        t!("Are the courses here yours?", "这里的课程是你的吗？"),
        warning,
        t!("They are mine", "是我的"),
    )
    .await
}
