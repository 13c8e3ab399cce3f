//! The student's data is theirs: to take away, to bring back, and to delete.

use web_sys::File;
use wengu::limits::IMPORT_BYTES;

use super::{delete, persistence};
use crate::course::{self, catalog};
use crate::prelude::*;
use crate::{classes, learner};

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
                    spawn_local(delete::everything())
                }),
            ],
        ),
    ];
    ui::card(t!("Your data", "你的数据"), parts)
}

/// Saves a course as a file. It comes from the memory, so it works when the database does not.
pub fn export(course: Course) {
    // A teacher who is handed thirty files tells them apart by name.
    let owner = untrack(|| classes::nickname(course).or_else(|| learner::given_name(learner::id())));
    let parts = owner.into_iter().chain([untrack(|| course.title())]);
    let title = parts.map(|part| part.chars().take(40).collect()).collect::<Vec<String>>().join("-");
    let title = title.replace(|c: char| !c.is_alphanumeric(), "-");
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
