//! Where the students of a class are kept.

use super::Seat;
use crate::error::Result;
use crate::store::Store;

pub fn shelf(class_id: &str) -> String {
    format!("roster:{class_id}")
}

pub async fn seat(store: &Store, class_id: &str, id: &str) -> Result<Option<(u64, Seat)>> {
    store.get_json(&shelf(class_id), &seat_key(id)).await
}

pub fn seat_key(id: &str) -> String {
    format!("seat/{id}")
}
