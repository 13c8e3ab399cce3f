//! The notebook as a file that Anki imports. `www/lazy/anki.ts` writes it.

use serde::Serialize;
use wengu::Unit;

use super::{card, worksheet};
use crate::course::pictures::Pictures;
use crate::prelude::*;

#[derive(Serialize)]
struct Note {
    id: String,
    concept: String,
    front: Vec<String>,
    /// JPEGs in Base64.
    photos: Vec<String>,
    back: String,
    /// The wrong answer, under its label.
    aside: Option<[String; 2]>,
}

pub async fn export(course: Course) {
    let mut notes = Vec::new();
    for unit in worksheet::chosen(course, usize::MAX).await {
        notes.extend(note(course, unit).await);
    }
    let title = untrack(|| course.title());
    let written = async {
        let arguments =
            [browser::wasm_module("markdown").await?, calls::json(&notes).into(), title.clone().into()];
        browser::lazy("anki", "write", &arguments).await
    };
    match written.await {
        Ok(text) => {
            ui::download(&format!("wengu-anki-{}.txt", browser::now().day()), "text/plain", &text);
            ui::toast(t!("In Anki, choose File, then Import.", "在 Anki 里选择“文件 → 导入”。"));
        }
        Err(_) => ui::alert(&relay::Error::unreachable().sentence()),
    }
}

async fn note(course: Course, unit: Unit) -> Option<Note> {
    let mistake = unit.mistake?;
    let mut photos = Vec::new();
    for photo in course.look(calls::photos(mistake.claim_turn.clone())).await {
        photos.extend(Pictures(course).photo(&photo.id).await);
    }
    let (front, aside) = match card::question(&mistake) {
        question if question.is_empty() => (vec![card::find_the_fault(), &mistake.claim], None),
        question => (question, Some([t!("You said", "你当时说").into(), mistake.claim.clone()])),
    };
    Some(Note {
        id: unit.id.to_string(),
        concept: unit.subject,
        front: front.into_iter().map(String::from).collect(),
        photos,
        back: mistake.correction.clone(),
        aside: aside.filter(|[_, claim]| !claim.is_empty()),
    })
}
