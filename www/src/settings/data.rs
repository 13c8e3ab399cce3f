//! The student's data is theirs: to take away, to bring back, and to delete.

use web_sys::File;
use wengu::limits::IMPORT_BYTES;

use super::{archive, delete};
use crate::course::{catalog, persistence};
use crate::local::learner;
use crate::prelude::*;
use crate::{backup, classes};

pub fn card(course: Course) -> AnyView {
    let row = |entry: catalog::Entry| {
        let (title, label) = (ui::span("grow", &entry.title), t!("Export", "导出"));
        let export = move || spawn_local(export(catalog::open(&entry.id)));
        ui::group("row", vec![title, ui::button(label, "small", export)])
    };
    let import = |label, into: Option<Course>| {
        ui::file_button(label, "", move |files| spawn_local(import_all(files, into)))
    };
    let about = t!(
        "An export holds all of a course: its history, photos, memory, reviews and the text of its documents, though not their files. Importing adds to what is there. What a course on this device has forgotten stays forgotten, though the file itself still has it.",
        "导出的文件包含一门课的全部内容：历史、照片、记忆、复习记录和资料的文字（不含资料原件）。导入只会合并。本机的课程已经忘掉的内容不会被带回，但文件本身仍然留有这些内容。"
    );
    let parts = vec![
        ui::when(|| !backup::is_on(), persistence::state),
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
pub async fn export(course: Course) {
    let json = course.look_unread(calls::export()).await;
    // A teacher who is handed thirty files tells them apart by name.
    let owner = untrack(|| classes::nickname(course).or_else(|| learner::given_name(learner::id())));
    let parts = owner.into_iter().chain([untrack(|| course.title())]);
    let title = parts.map(|part| part.chars().take(40).collect()).collect::<Vec<String>>().join("-");
    let title = title.replace(|c: char| !c.is_alphanumeric(), "-");
    let (name, json) = (format!("wengu-{title}-{}", browser::now().day()), browser::parse_json(json).await);
    match archive::pack(course, &json).await {
        Some(zip) => ui::download(&format!("{name}.zip"), "application/zip", &zip),
        None => ui::download(&format!("{name}.json"), "application/json", &json),
    }
}

async fn import_all(files: Vec<File>, into: Option<Course>) {
    for file in files {
        let name = file.name();
        match import(&file, into).await {
            Ok(None) => {}
            Ok(Some(false)) => {
                ui::toast(&tf!("Everything in {name} was already here", "{name} 中的内容都已经有了"))
            }
            Ok(Some(true)) => ui::toast(&tf!("Imported {name}", "已导入 {name}")),
            Err(why) => ui::alert(&tf!(
                "{name} was not imported, and nothing changed. {why}",
                "未能导入 {name}，数据没有任何改动。{why}"
            )),
        }
    }
}

/// Says whether anything was new, unless the student thought better of it.
async fn import(file: &File, into: Option<Course>) -> Result<Option<bool>, String> {
    let (mut export, explain) = (read_export(file).await?, |refusal| ui::explain(&refusal));
    if let Some(course) = into
        && course.run(calls::is_of_another_course(export.clone())).await
        && !confirm_merging(course, &file.name()).await
    {
        return Ok(None);
    }
    // This also refuses a bad file before a course has been made for it.
    for entry in untrack(catalog::list).iter().filter(|entry| into.is_none_or(|it| it.id() != entry.id)) {
        export = catalog::open(&entry.id).run(calls::without_forgotten(export)).await.map_err(explain)?;
    }
    let course = match into {
        Some(course) => course,
        None => Course::for_newcomer().await,
    };
    let has_new_records = course.run(calls::import(export)).await.map_err(explain)?;
    let has_new_photos = archive::is_one(file) && archive::restore_photos(course, file).await;
    Ok(Some(has_new_records || has_new_photos))
}

async fn confirm_merging(course: Course, file: &str) -> bool {
    let title = untrack(|| course.title());
    let warning = tf!(
        "{file} is not a copy of “{title}”. The two would become one course, and could not be taken apart again. To keep them apart, cancel and choose “Import as a new course”.",
        "{file} 不是“{title}”的备份。两者会合并成一门课，之后无法再分开。如果想分开保存，请取消并选择“导入为新课程”。"
    );
    ui::confirm(t!("Merge two courses?", "要合并两门课吗？"), &warning, t!("Merge for good", "永久合并"))
        .await
}

pub async fn read_export(file: &File) -> Result<String, String> {
    let bytes = if archive::is_one(file) {
        archive::course_in(file).await?
    } else if file.size() > IMPORT_BYTES as f64 {
        return Err(ui::over_limit(IMPORT_BYTES));
    } else {
        ui::read_file(file).await?
    };
    String::from_utf8(bytes).map_err(|_| {
        t!(
            "It is not UTF-8 text, as an export is. Use the file as Wengu saved it.",
            "导出文件应为 UTF-8 文本，这个文件不是。请使用温故保存的原文件。"
        )
        .into()
    })
}
