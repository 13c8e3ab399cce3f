//! When each mistake is next due. FSRS decides, from the reviews that the memory holds.

use serde::{Deserialize, Serialize};
use wengu::{Review, Unit, UnitId};

use crate::prelude::*;

#[derive(Serialize)]
struct History<'a> {
    made: i64,
    reviews: &'a [Review],
}

#[derive(Deserialize)]
pub struct Schedule {
    pub due: i64,
    /// The days until the next review, for each rating that could be given now.
    pub days: [u32; 4],
}

pub async fn schedules(mistakes: &[Unit]) -> Option<Vec<Schedule>> {
    if mistakes.is_empty() {
        return Some(Vec::new());
    }
    let histories: Vec<_> = mistakes
        .iter()
        .map(|unit| History { made: unit.time, reviews: unit.mistake.as_ref().map_or(&[], |it| &it.reviews) })
        .collect();
    let histories = serde_wasm_bindgen::to_value(&histories).ok()?;
    serde_wasm_bindgen::from_value(browser::lazy("schedule", "schedule", &[histories]).await.ok()?).ok()
}

/// The mistakes that are due now.
pub fn due(course: Course) -> RwSignal<Vec<UnitId>> {
    let due = RwSignal::new(Vec::new());
    let open = Memo::new(move |_| super::open(course));
    Effect::new(move || {
        // A tab may stay open for days, so each move between pages looks at the clock again.
        route::path();
        let open = open.get();
        spawn_local(async move { _ = due.try_set(due_among(&open).await) });
    });
    due
}

pub async fn due_among(mistakes: &[Unit]) -> Vec<UnitId> {
    let (schedules, now) = (schedules(mistakes).await.unwrap_or_default(), browser::now().ms);
    mistakes.iter().zip(schedules).filter(|(_, it)| it.due <= now).map(|(unit, _)| unit.id.clone()).collect()
}
