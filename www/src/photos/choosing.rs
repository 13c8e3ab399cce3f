//! From files that were taken, chosen, pasted or dropped to photos in the tray.

use serde_json::json;
use web_sys::File;

use super::{Tray, can_be_read};
use crate::prelude::*;

const FILE_BYTES: usize = 100 << 20;
const MOST_PHOTOS: usize = 8;

pub fn is_a_picture(file: &File) -> bool {
    file.type_().starts_with("image/") || is_heic(file)
}

fn is_heic(file: &File) -> bool {
    [".heic", ".heif"].iter().any(|extension| file.name().to_lowercase().ends_with(extension))
}

/// On a phone it offers the camera. Where no model could read the photo, it says so instead.
pub fn button(course: Course) -> AnyView {
    let (label, can_be_read) = (t!("Add a photo", "添加照片"), Memo::new(|_| can_be_read()));
    ui::live(move || match can_be_read.get() {
        true => ui::photo_button(label, move |files| add(course, files)),
        false => ui::group("unable", vec![ui::tool(Icon::Camera, label, explain_blindness)]),
    })
}

pub fn add(course: Course, files: Vec<File>) {
    if !files.is_empty() && !untrack(can_be_read) {
        return explain_blindness();
    }
    spawn_local(async move {
        for file in files {
            if let Err(why) = add_one(course, &file).await {
                let name = file.name();
                ui::alert(&tf!("{name} was not added. {why}", "未能添加 {name}。{why}"));
            }
        }
    });
}

fn explain_blindness() {
    ui::alert(match untrack(relay::info) {
        Some(info) if info.status == relay::Status::Ready => t!(
            "This server's model cannot see photos. Type the problem, or ask whoever runs the server to add a model that can.",
            "这台服务器的模型看不了照片。请把题目打出来，或请管理员添加能看图的模型。"
        ),
        _ => t!("Photos can be added once the model is ready.", "模型就绪后才能添加照片。"),
    });
}

async fn add_one(course: Course, file: &File) -> Result<(), String> {
    let tray = Tray::of(course);
    if untrack(|| tray.len()) == MOST_PHOTOS {
        return Err(tf!(
            "A message takes {MOST_PHOTOS} photos at most.",
            "一条消息最多带 {MOST_PHOTOS} 张照片。"
        ));
    }
    if let Some((jpeg, width, height)) = crop(file).await? {
        tray.add(jpeg, width, height);
        route::go("");
    }
    Ok(())
}

/// The JPEG and its size, unless the cropping is cancelled.
pub async fn crop(file: &File) -> Result<Option<(String, u32, u32)>, String> {
    if file.size() > FILE_BYTES as f64 {
        return Err(ui::over_limit(FILE_BYTES));
    }
    let prepared = browser::lazy("photo", "prepare", &[file.into(), cropping_words().into()]).await;
    let refusal = |error| refusal(&browser::property(&error, "code").as_string().unwrap_or_default(), file);
    Ok(prepared.map_err(refusal)?.as_string().map(|json| calls::parse(&json)))
}

fn cropping_words() -> String {
    let words = json!({
        "title": t!("Crop to one problem", "裁剪到一道题"),
        "hint": t!("Drag across the part that you need, or use it all.", "拖动框出需要的部分，也可以直接使用整张。"),
        "start": t!("Top left corner. The arrow keys move it", "左上角，可用方向键移动"),
        "end": t!("Bottom right corner. The arrow keys move it", "右下角，可用方向键移动"),
        "turn": t!("Rotate", "旋转"),
        "cancel": t!("Cancel", "取消"),
        "use": t!("Use photo", "使用照片"),
    });
    words.to_string()
}

fn refusal(code: &str, file: &File) -> String {
    match code {
        "too_large" => t!("It has more than 120 megapixels.", "它超过了 1.2 亿像素。"),
        "damaged" if is_heic(file) => t!(
            "This browser cannot open HEIC photos. Save it as a JPEG, or take a screenshot of it.",
            "这个浏览器打不开 HEIC 照片。请另存为 JPEG，或截图后再添加。"
        ),
        "damaged" => t!(
            "It is damaged, or is a kind of picture that this browser cannot open.",
            "图片已损坏，或者这个浏览器打不开这种格式。"
        ),
        _ => t!(
            "The photo editor did not load. Check your connection, and reload.",
            "照片编辑器未能加载，请检查网络后刷新页面。"
        ),
    }
    .into()
}
