//! A course that has photos is exported as a zip, which holds them and the usual file.

use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsValue;
use web_sys::File;
use wengu::limits::IMPORT_BYTES;

use crate::course::pictures::{Pictures, note_arrival};
use crate::prelude::*;

const ARCHIVE_BYTES: usize = 1 << 30;

pub fn is_one(file: &File) -> bool {
    file.name().to_lowercase().ends_with(".zip")
}

/// Nothing, if the course has no photos, or if they cannot be read, which the student is told.
pub async fn pack(course: Course, export: &JsValue) -> Option<JsValue> {
    let photos = Some(course.look(calls::album()).await.kept).filter(|photos| !photos.is_empty())?;
    let arguments = [export.clone(), Pictures(course).database().into(), array(photos)];
    let lacking =
        t!("The photos could not be read, so the export has none.", "照片无法读取，导出的文件不含照片。");
    browser::lazy("archive", "pack", &arguments).await.inspect_err(|_| ui::alert(lacking)).ok()
}

pub async fn course_in(archive: &File) -> Result<Vec<u8>, String> {
    if archive.size() > ARCHIVE_BYTES as f64 {
        return Err(ui::over_limit(ARCHIVE_BYTES));
    }
    match browser::lazy("archive", "course", &[archive.into(), IMPORT_BYTES.into()]).await {
        Ok(bytes) => Ok(Uint8Array::new(&bytes).to_vec()),
        Err(error) if browser::property(&error, "code") == "too_large" => Err(ui::over_limit(IMPORT_BYTES)),
        Err(_) => {
            Err(t!("It is damaged, or has no course.json in it.", "文件已损坏，或其中没有 course.json。")
                .into())
        }
    }
}

/// Takes the photos that the course has not forgotten and this device lacks. Says whether there were any.
pub async fn restore_photos(course: Course, archive: &File) -> bool {
    let (pictures, mut wanted) = (Pictures(course), course.look(calls::album()).await.kept);
    let here = pictures.ids().await.unwrap_or_default();
    wanted.retain(|id| !here.contains(id));
    let restored =
        browser::lazy("archive", "restore", &[archive.into(), pictures.database().into(), array(wanted)])
            .await;
    note_arrival();
    let lacking = t!("Some of the photos could not be imported.", "有些照片未能导入。");
    restored.inspect_err(|_| ui::alert(lacking)).is_ok_and(|count| count != 0)
}

fn array(ids: Vec<String>) -> JsValue {
    ids.into_iter().map(JsValue::from).collect::<Array>().into()
}
