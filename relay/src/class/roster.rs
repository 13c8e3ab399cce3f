//! Where the students of a class are kept, with all else that only the teacher may read.
//!
//! | Key | Holds |
//! |---|---|
//! | `seat/ID` | What admits a student |
//! | `name/HASH`, `key/HASH`, `pass/HASH` | The ways to a seat: its nickname, its student's key, and a pass |
//! | `row/ID` | The student and their share |
//! | `thread/ID` | Their messages |
//! | `plan/ASSIGNMENT`, `work/ASSIGNMENT/ID` | An assignment, and a student's work on it |
//!
//! What the dashboard shows leaves an empty tombstone when it goes, so that an open dashboard learns of it.

use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use unicode_normalization::UnicodeNormalization;
use wengu_protocol::class::Row;

use super::{Seat, Student};
use crate::error::{Code, Error, Result, unauthorized};
use crate::limits;
use crate::secret::Hash;
use crate::store::{self, Batch, Capacity, Store, Write, Written};

/// Each kind of entry has a limit of its own on their number.
const CAPACITY: Capacity = Capacity { entries: usize::MAX, bytes: limits::ROSTER_BYTES };

/// JSON that the relay passes on without building it in memory.
pub type Opaque = Box<RawValue>;

pub fn shelf(class_id: &str) -> String {
    format!("roster:{class_id}")
}

pub async fn seat(store: &Store, class_id: &str, id: &str) -> Result<Option<(u64, Seat)>> {
    store.get_json(&shelf(class_id), &seat_key(id)).await
}

pub async fn ids(store: &Store, class_id: &str) -> Result<Vec<String>> {
    let (keys, prefix) = (store.keys(&shelf(class_id)).await?, seat_key(""));
    Ok(keys.iter().filter_map(|key| key.strip_prefix(&prefix)).map(str::to_owned).collect())
}

/// An entry that may be absent or a tombstone, and the number of its last write, which is 0 if it never was.
pub async fn read<T: DeserializeOwned>(store: &Store, class_id: &str, key: &str) -> Result<(u64, Option<T>)> {
    let (seq, value) = store.get(&shelf(class_id), key).await?.unwrap_or_default();
    Ok((seq, (!value.is_empty()).then(|| store::parse(&value)).transpose()?))
}

/// Gives the number of the first write, or nothing if another got in before it.
pub async fn write(
    store: &Store,
    class_id: &str,
    writes: impl IntoIterator<Item = Write>,
) -> Result<Option<u64>> {
    match store.write(&shelf(class_id), Batch::of(writes).within(CAPACITY)).await? {
        Written::After(seq) => Ok(Some(seq + 1)),
        Written::Conflict => Ok(None),
        Written::Full => Err(full()),
        Written::NoShelf => Err(unauthorized()),
    }
}

/// A student's long poll waits on the class's shelf, and an empty write wakes it.
pub async fn wake_students(store: &Store, class_id: &str) -> Result<()> {
    store.write(&super::shelf(class_id), Batch::of([])).await.map(drop)
}

pub fn full() -> Error {
    let (students, size) = (limits::STUDENTS, limits::ROSTER_BYTES / limits::MIB);
    Error::new(
        Code::ClassFull,
        format!("The class is full: it can hold {students} students and {size} MiB of shared work."),
    )
}

pub fn row(Student { id, seat, .. }: &Student, share: Option<Opaque>) -> Write {
    let row = Row {
        id: id.clone(),
        nickname: seat.nickname.clone(),
        joined: seat.joined,
        updated: crate::clock::now(),
        share,
    };
    Write::json(row_key(id), &row)
}

pub fn seat_key(id: &str) -> String {
    format!("seat/{id}")
}

pub fn row_key(id: &str) -> String {
    format!("row/{id}")
}

pub fn name_key(nickname: &str) -> String {
    format!("name/{}", Hash::of(&letters(nickname)))
}

pub fn return_key(key: &Hash) -> String {
    format!("key/{key}")
}

pub fn pass_key(pass: &Hash) -> String {
    format!("pass/{pass}")
}

pub fn thread_key(id: &str) -> String {
    format!("thread/{id}")
}

pub fn plan_key(assignment: &str) -> String {
    format!("plan/{assignment}")
}

pub fn work_key(assignment: &str, id: &str) -> String {
    format!("work/{assignment}/{id}")
}

/// Nicknames that differ only in case, width, spacing or signs would look like one student to the teacher.
pub fn letters(nickname: &str) -> String {
    nickname.nfkc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
