//! The student's data is theirs: to take away, to bring back, and to delete.

use web_sys::File;
use wengu::limits::IMPORT_BYTES;

use super::persistence;
use crate::course::{self, catalog};
use crate::prelude::*;
use crate::{learner, sync};

pub fn card(course: Course) -> AnyView {
    let row = |entry: catalog::Entry| {
        let (title, label) = (ui::span("grow", &entry.title), t!("Export", "导出"));
        let export = move || {
            let id = entry.id.clone();
            spawn_local(async move { export(catalog::open(&id).await) });
        };
        ui::group("row", vec![title, ui::button(label, "small", export)])
    };
    let import = |label, into: Option<Course>| {
        ui::file_button(label, "", move |files| spawn_local(import_all(files, into)))
    };
    let about = t!(
        "An export holds all of a course: its history, documents, memory and reviews. Importing adds to what is there, and never brings back what you had it forget.",
        "导出的文件包含一门课的全部内容：历史、资料、记忆和复习记录。导入只会合并，不会带回你已经让它忘掉的内容。"
    );
    let parts = vec![
        persistence::state(),
        ui::paragraph("muted", about),
        ui::live(move || catalog::list().into_iter().map(row).collect::<Vec<_>>().into_any()),
        ui::group(
            "row",
            vec![
                import(t!("Import into this course", "导入到这门课"), Some(course)),
                import(t!("Import as a new course", "导入为新课程"), None),
                ui::button(t!("Delete everything", "删除全部数据"), "danger", || {
                    spawn_local(delete_everything())
                }),
            ],
        ),
    ];
    ui::card(t!("Your data", "你的数据"), parts)
}

/// Saves a course as a file. It comes from the memory, so it works when the database does not.
pub fn export(course: Course) {
    let title: String = untrack(|| course.title())
        .chars()
        .take(40)
        .map(|c| if c.is_alphanumeric() { c } else { '-' })
        .collect();
    let name = format!("wengu-{title}-{}.json", browser::now().day());
    browser::download(&name, "application/json", course.peek(wengu::Memory::export).as_bytes());
}

async fn import_all(files: Vec<File>, into: Option<Course>) {
    for file in files {
        let name = file.name();
        match import(&file, into).await {
            Ok(0) => ui::toast(&tf!("Everything in {name} was already here", "{name} 中的内容都已经有了")),
            Ok(_) => ui::toast(&tf!("Imported {name}", "已导入 {name}")),
            Err(why) => ui::alert(&tf!(
                "{name} was not imported, and nothing changed. {why}",
                "未能导入 {name}，数据没有任何改动。{why}"
            )),
        }
    }
}

/// Returns how many records were new.
async fn import(file: &File, into: Option<Course>) -> Result<usize, String> {
    // The file is read first, so that a bad one leaves no empty course behind.
    let records = read_export(file).await?.records().cloned().collect();
    let course = match into {
        Some(course) => course,
        None => Course::for_newcomer().await,
    };
    let change = course.apply(|memory| memory.merge(records));
    change.map(|change| change.records.len()).map_err(|error| ui::explain(&error))
}

pub async fn read_export(file: &File) -> Result<wengu::Memory, String> {
    if file.size() > IMPORT_BYTES as f64 {
        return Err(ui::over_limit(IMPORT_BYTES));
    }
    let mut memory = course::blank_memory();
    let json = String::from_utf8(browser::read_file(file).await?).map_err(|_| {
        t!(
            "It is not UTF-8 text, as an export is. Use the file as Wengu saved it.",
            "导出文件应为 UTF-8 文本，这个文件不是。请使用温故保存的原文件。"
        )
    })?;
    _ = memory.import(&json).map_err(|error| ui::explain(&error))?;
    Ok(memory)
}

pub async fn delete_course(course: Course) {
    let mut warning = tf!(
        "“{}” will be deleted from this device, with its history, documents and memory. This cannot be undone.",
        "“{}”及其历史、资料和记忆将从这台设备上删除，无法恢复。",
        course.title()
    );
    if untrack(|| sync::is_paired(course)) {
        warning += t!(
            " Paired devices keep theirs, and the server its encrypted copy unless you stop syncing first.",
            "已配对的设备上仍会保留；若不先停止同步，服务器上的加密副本也会保留。"
        );
    }
    if ui::confirm(t!("Delete this course?", "删除这门课？"), &warning, t!("Delete for good", "永久删除"))
        .await
    {
        match catalog::delete(&course.id()).await {
            Ok(()) => route::go(""),
            Err(why) => ui::alert(&why),
        }
    }
}

async fn delete_everything() {
    let warning = t!(
        "All your courses, and any classes that you teach from this profile, will be removed from this device. Other learners keep theirs. This cannot be undone.",
        "你的全部课程，以及你在此任教班级的入口，都将从这台设备上删除。其他学习者的数据不受影响。此操作无法恢复。"
    );
    if ui::confirm(t!("Delete everything?", "删除全部数据？"), warning, t!("Delete for good", "永久删除"))
        .await
    {
        match learner::delete().await {
            Ok(()) => {
                route::replace("");
                browser::reload();
            }
            Err(why) => ui::alert(&why),
        }
    }
}
