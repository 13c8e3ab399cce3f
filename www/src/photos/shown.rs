//! Stored pictures on the page.

use wengu::Id;
use wengu_course::album::Photo;

use super::image;
use crate::course::pictures::{Pictures, track_arrivals};
use crate::prelude::*;

const PAGE_PIXELS: usize = 2_500_000;

/// Each opens at its full size.
pub fn gallery(course: Course, photos: impl Fn() -> Vec<Photo> + Send + Sync + 'static) -> AnyView {
    let ids = move || photos().into_iter().map(|photo| photo.id).collect();
    ui::group("photos", vec![ui::keyed(ids, move |id| thumbnail(course, id.to_owned()))])
}

/// The problem as it was photographed, since its figure is in no transcription.
pub fn in_hand(course: Course, turn: Id) -> AnyView {
    let photos = course.watch(move || calls::photos(turn.clone()));
    gallery(course, move || photos.get().unwrap_or_default())
}

/// One that came in a student's share.
pub fn shared(jpeg: &str) -> AnyView {
    image("whole", t!("The student's photo", "学生的照片"), jpeg)
}

fn thumbnail(course: Course, id: String) -> AnyView {
    // Nothing until the database has answered.
    let jpeg = RwSignal::new(None::<Option<String>>);
    Effect::new(move || {
        if jpeg.read_untracked().as_ref().is_none_or(Option::is_none) {
            track_arrivals();
            let id = id.clone();
            spawn_local(async move { _ = jpeg.try_set(Some(Pictures(course).photo(&id).await)) });
        }
    });
    let title = t!("Photo", "照片");
    let face = ui::live(move || match jpeg.get() {
        Some(Some(jpeg)) => image("", title, &jpeg),
        Some(None) => ui::paragraph("empty", t!("This photo is not on this device", "这张照片不在本机上")),
        None => ui::span("sr-only", title),
    });
    let enlarge = move |_| {
        if let Some(Some(jpeg)) = jpeg.get_untracked() {
            ui::show_dialog(title, move || image("whole", title, &jpeg));
        }
    };
    view! { <button type="button" class="photo" on:click=enlarge>{face}</button> }.into_any()
}

/// A PDF's page as it looks, if this device has the file.
pub fn page(course: Course, document: Id, number: usize) -> AnyView {
    let jpeg = RwSignal::new(None::<String>);
    if Pictures(course).originals().contains(&document) {
        spawn_local(
            async move { _ = jpeg.try_set(Pictures(course).page(&document, number, PAGE_PIXELS).await) },
        );
    }
    let description = t!("The page as it looks. Its text follows.", "页面原貌，文字见下方。");
    ui::live(move || jpeg.get().map_or_else(ui::nothing, |jpeg| image("whole", description, &jpeg)))
}
