//! The photos that will go with the next message. Each is transcribed at once, for the student to check.

use serde::Deserialize;
use serde_json::json;
use wengu_course::album::Photo;

use super::image;
use crate::course::pictures::Pictures;
use crate::prelude::*;

#[derive(Clone, Copy)]
pub struct Tray {
    course: Course,
    drafts: RwSignal<Vec<Draft>>,
}

#[derive(Clone)]
struct Draft {
    photo: Photo,
    jpeg: String,
    text: ArcRwSignal<String>,
    reading: ArcRwSignal<Reading>,
}

#[derive(Clone, PartialEq)]
enum Reading {
    UnderWay,
    Done,
    Failed(String),
}

impl Tray {
    pub fn of(course: Course) -> Tray {
        Tray { course, drafts: course.state() }
    }

    /// Tracked.
    pub fn len(self) -> usize {
        self.drafts.read().len()
    }

    pub(super) fn add(self, jpeg: String, width: u32, height: u32) {
        let photo = Photo { id: browser::fresh_name(), width, height };
        let draft =
            Draft { photo, jpeg, text: ArcRwSignal::default(), reading: ArcRwSignal::new(Reading::UnderWay) };
        self.drafts.write().push(draft.clone());
        spawn_local(transcribe(self.course, draft));
    }

    /// If they cannot go yet, the student is told why.
    pub fn is_ready(self) -> bool {
        let (drafts, sees) = untrack(|| (self.drafts.get(), relay::info().is_some_and(|info| info.sees)));
        if drafts.iter().any(|draft| draft.reading.get_untracked() == Reading::UnderWay) {
            ui::toast(t!("Wait until the photo has been read.", "请等照片识别完。"));
            return false;
        }
        let is_legible = sees || drafts.iter().all(|draft| !draft.text.get_untracked().trim().is_empty());
        if !is_legible {
            ui::toast(t!(
                "The tutor is sent only a photo's text. Type it first.",
                "导师只会收到照片的文字，请先把它打出来。"
            ));
        }
        is_legible
    }

    /// What was typed, and then each transcription under a heading by which the memory knows it for brought material.
    pub fn message(self, typed: &str) -> String {
        let transcribed =
            |draft: &Draft| format!("{}\n{}", t!("Photo:", "照片："), draft.text.get_untracked().trim());
        let parts = [typed.to_owned()]
            .into_iter()
            .chain(self.drafts.get_untracked().iter().map(transcribed).collect::<Vec<_>>());
        parts.collect::<Vec<_>>().join("\n\n").trim().to_owned()
    }

    /// Stores the pictures, which must be there before their turn is. If that fails, the student is told.
    pub async fn store(self) -> Option<Vec<Photo>> {
        let drafts = self.drafts.get_untracked();
        for Draft { photo, jpeg, .. } in &drafts {
            if Pictures(self.course).keep(&photo.id, jpeg.into()).await.is_err() {
                ui::alert(t!(
                    "The photo could not be stored. This browser's storage may be full.",
                    "照片未能保存，浏览器的存储空间可能已满。"
                ));
                return None;
            }
        }
        Some(drafts.into_iter().map(|draft| draft.photo).collect())
    }

    /// For a message that was refused. Its photos are still in the tray.
    pub async fn unstore(self, photos: &[Photo]) {
        for photo in photos {
            Pictures(self.course).remove(&photo.id).await;
        }
    }

    pub fn take_out(self, photos: &[Photo]) {
        self.drafts.write().retain(|draft| !photos.contains(&draft.photo));
    }

    pub fn view(self) -> AnyView {
        let ids = move || self.drafts.read().iter().map(|draft| draft.photo.id.clone()).collect();
        let row = move |id: &str| {
            let draft = self.drafts.read().iter().find(|draft| draft.photo.id == id).cloned();
            draft.map_or_else(ui::nothing, |draft| self.row(draft))
        };
        ui::when(move || self.len() > 0, move || ui::group("tray", vec![ui::keyed(ids, row)]))
    }

    fn row(self, draft: Draft) -> AnyView {
        let (thumbnail, photo) = (image("", t!("Photo", "照片"), &draft.jpeg), draft.photo.clone());
        let discard = move || self.take_out(std::slice::from_ref(&photo));
        let text = ui::live(move || match draft.reading.get() {
            Reading::UnderWay => ui::text(
                "p",
                &[("class", "muted"), ("role", "status")],
                t!("Reading the photo…", "正在识别照片…"),
            ),
            Reading::Done => text_field(
                t!("Check the text, and correct it if need be", "请核对文字，有错可以直接修改"),
                &draft,
            ),
            Reading::Failed(why) => {
                let own = draft.clone();
                let retry = ui::button(t!("Try again", "重试"), "small", move || {
                    spawn_local(transcribe(self.course, own.clone()))
                });
                vec![text_field(&tf!("It could not be read. {why}", "未能识别。{why}"), &draft), retry]
                    .into_any()
            }
        });
        let discard = ui::tool(Icon::Close, t!("Remove the photo", "移除照片"), discard);
        ui::group("draft", vec![thumbnail, ui::group("grow", vec![text]), discard])
    }
}

fn text_field(label: &str, draft: &Draft) -> AnyView {
    let (initial, text) = (draft.text.get_untracked(), draft.text.clone());
    view! {
        <label>
            {ui::span("muted small", label)}
            <textarea rows="3" on:input=move |event| text.set(event_target_value(&event))>{initial}</textarea>
        </label>
    }
    .into_any()
}

#[derive(Deserialize)]
pub struct Transcription {
    pub text: String,
    #[serde(default)]
    pub truncated: bool,
}

pub async fn transcription(jpeg: &str, credential: Option<String>) -> Result<Transcription, relay::Error> {
    let request = relay::Request::new("POST", "/api/transcribe").bearer(credential);
    request.json(&json!({ "mediaType": "image/jpeg", "data": jpeg })).send().await?.json().await
}

async fn transcribe(course: Course, Draft { jpeg, text, reading, .. }: Draft) {
    reading.set(Reading::UnderWay);
    match transcription(&jpeg, untrack(|| seat::credential(course))).await {
        Ok(transcription) => {
            text.set(transcription.text);
            reading.set(Reading::Done);
            if transcription.truncated {
                ui::alert(t!(
                    "Only the start of the photo was read. Crop it to one problem.",
                    "只识别了照片的前一部分，请裁剪到一道题。"
                ));
            }
        }
        Err(error) => reading.set(Reading::Failed(error.sentence())),
    }
}
