//! Deleting a course, or all of them.

use crate::course::catalog;
use crate::local::learner;
use crate::prelude::*;
use crate::{backup, classes, sync};

pub async fn course(course: Course) {
    let mut warning = tf!(
        "“{}” will be deleted from this device, with its history, documents and memory. This cannot be undone.",
        "“{}”及其历史、资料和记忆将从这台设备上删除，无法恢复。",
        course.title()
    );
    if untrack(backup::is_on) {
        warning += t!(
            " It leaves your backup too. To clear this computer and keep the backup, choose “Delete everything”.",
            "备份里的这门课也会删除。如果只想清空这台电脑、保留备份，请选择“删除全部数据”。"
        );
    }
    if prepare(t!("Delete this course?", "删除这门课？"), warning, &[course]).await {
        backup::withdraw(course).await;
        match remove(course).await {
            Ok(()) => route::go(""),
            Err(why) => ui::alert(&why),
        }
    }
}

pub async fn everything() {
    let name = super::learners::name(learner::id());
    let mut warning = tf!(
        "{name}: all your courses, and any classes that you teach from this profile, will be removed from this device. Other learners keep theirs. This cannot be undone.",
        "{name}：你的全部课程，以及你在此任教班级的入口，都将从这台设备上删除。其他学习者的数据不受影响。此操作无法恢复。"
    );
    if untrack(backup::is_on) {
        warning += t!(
            " Your encrypted backup stays on the server, and your recovery code brings it back. To be rid of that too, erase it first.",
            "加密备份仍留在服务器上，凭恢复码可以找回。如果连备份也不要，请先删除备份。"
        );
    }
    let courses: Vec<_> = untrack(catalog::list).iter().map(|entry| catalog::open(&entry.id)).collect();
    if prepare(t!("Delete everything?", "删除全部数据？"), warning, &courses).await {
        backup::forget_code();
        match super::learners::delete().await {
            Ok(()) => {
                route::replace("");
                browser::reload();
            }
            Err(why) => ui::alert(&why),
        }
    }
}

/// Asks the student, takes back what they had shared, and says whether to go ahead.
async fn prepare(question: &'static str, mut warning: String, courses: &[Course]) -> bool {
    if untrack(|| courses.iter().any(|&course| classes::student(course).is_some())) {
        warning += t!(" What you shared with your class is taken back.", "分享给班级的内容会全部撤回。");
    }
    let has_other_devices =
        |&course: &Course| sync::is_paired(course) && !backup::is_sole_reason_to_sync(course);
    if untrack(|| courses.iter().any(has_other_devices)) {
        warning += t!(
            " Paired devices keep theirs, and the server its encrypted copy unless you stop syncing first.",
            "已配对的设备上仍会保留；若不先停止同步，服务器上的加密副本也会保留。"
        );
    }
    if !ui::confirm(question, &warning, t!("Delete for good", "永久删除")).await {
        return false;
    }
    let mut is_unshared = true;
    for &course in courses {
        is_unshared &= classes::detach(course).await;
    }
    let risk = t!(
        "The server cannot be reached, so your teacher still has what you shared. If you delete now, only they can remove it.",
        "连不上服务器，你分享过的内容老师仍能看到。如果现在删除，之后只能请老师移除这些内容。"
    );
    is_unshared
        || ui::confirm(t!("Still shared", "分享尚未撤回"), risk, t!("Delete anyway", "仍然删除")).await
}

/// Paired devices first get what they still lack.
pub(super) async fn remove(course: Course) -> Result<(), String> {
    sync::detach(course).await;
    catalog::delete(course).await
}
