//! A course's photos, and the files of its PDFs, which `lazy/pictures.ts` keeps apart from the records.

use js_sys::Array;
use wasm_bindgen::JsValue;
use wengu::Id;
use wengu_course::album::Album;

use crate::local::learner;
use crate::prelude::*;

/// The local value that lists the documents whose files are kept.
const ORIGINALS: &str = "originals";

/// Counts the pictures that have been stored, so that one which comes after its turn is shown.
static ARRIVALS: Global<u32> = global();

#[derive(Clone, Copy)]
pub struct Pictures(pub Course);

impl Pictures {
    pub fn database(self) -> String {
        format!("wengu-pictures:{}/{}", learner::id(), self.0.id())
    }

    pub async fn keep(self, id: &str, picture: JsValue) -> Result<(), JsValue> {
        // Writing would bring a deleted course's database back.
        if !self.0.is_deleted() {
            self.call("keep", &[id.into(), picture]).await?;
            note_arrival();
        }
        Ok(())
    }

    /// A JPEG in Base64, if this device has it.
    pub async fn photo(self, id: &str) -> Option<String> {
        self.call("read", &[id.into()]).await.ok()?.as_string()
    }

    pub async fn ids(self) -> Result<Vec<String>, JsValue> {
        Ok(Array::from(&self.call("ids", &[]).await?).iter().filter_map(|id| id.as_string()).collect())
    }

    pub async fn remove(self, id: &str) -> bool {
        self.call("remove", &[id.into()]).await.is_ok()
    }

    /// A document reads as well without its file, so a full disk is no error. A locked one could not be drawn.
    pub async fn keep_original(self, document: Id, file: JsValue) {
        let mut originals = untrack(|| self.originals());
        if !originals.contains(&document)
            && browser::lazy("pdf-page", "opens", std::slice::from_ref(&file))
                .await
                .is_ok_and(|it| it == true)
            && self.keep(document.as_str(), file).await.is_ok()
        {
            originals.push(document);
            self.0.set_local(ORIGINALS, Some(&originals));
        }
    }

    /// Tracked.
    pub fn originals(self) -> Vec<Id> {
        self.0.local(ORIGINALS).unwrap_or_default()
    }

    /// A JPEG of a PDF's page, in Base64.
    pub async fn page(self, document: &Id, number: usize, pixels: usize) -> Option<String> {
        let file = self.call("read", &[document.as_str().into()]).await.ok()?;
        browser::lazy("pdf-page", "draw", &[file, number.into(), pixels.into()]).await.ok()?.as_string()
    }

    /// Deletes each picture once its words are forgotten, whichever tab or device forgot them.
    pub(super) fn follow_forgetting(self) {
        let album = self.0.watch(calls::album);
        let forgotten =
            Memo::new(move |_| album.get().map(|Album { forgotten, .. }| forgotten).unwrap_or_default());
        Effect::new(move || {
            let forgotten = forgotten.get();
            if !forgotten.is_empty() {
                spawn_local(async move {
                    for id in self.ids().await.iter().flatten().filter(|id| forgotten.contains(id)) {
                        self.remove(id).await;
                    }
                });
            }
        });
        let forgotten = self.0.watch(move || calls::forgotten_among(self.originals()));
        Effect::new(move || {
            for document in forgotten.get().into_iter().flatten() {
                spawn_local(async move {
                    if self.remove(document.as_str()).await {
                        let mut originals = untrack(|| self.originals());
                        originals.retain(|other| *other != document);
                        self.0.set_local(ORIGINALS, Some(&originals));
                    }
                });
            }
        });
    }

    pub(super) async fn delete(self) {
        let factory = browser::property(&window(), "indexedDB");
        _ = browser::call(&factory, "deleteDatabase", &[self.database().into()]).await;
    }

    async fn call(self, function: &str, arguments: &[JsValue]) -> Result<JsValue, JsValue> {
        browser::lazy("pictures", function, &[&[self.database().into()], arguments].concat()).await
    }
}

pub fn note_arrival() {
    *ARRIVALS.write() += 1;
}

pub fn track_arrivals() {
    ARRIVALS.track();
}
