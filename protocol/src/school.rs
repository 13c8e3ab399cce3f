//! What a school and its classes use, and may use. Nothing here is a student's content.

use serde::{Deserialize, Serialize};

/// How many days of use the relay remembers.
pub const MOST_DAYS: u32 = 92;

/// `GET /api/school`
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct School {
    /// In the order of their titles.
    pub classes: Vec<Class>,
    /// All use, which includes that of deleted classes and of the keys themselves.
    pub days: Vec<Day>,
    pub storage: Storage,
    /// Those of a class that has none of its own.
    pub quotas: Quotas,
    pub prices: Option<Prices>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Class {
    pub id: String,
    pub name: String,
    pub course: String,
    pub students: usize,
    /// Of its documents and shared work.
    pub bytes: u64,
    /// The bytes that its members sync and back up.
    pub synced: u64,
    /// Its own, if it was given any.
    pub quotas: Option<Quotas>,
    pub days: Vec<Day>,
}

/// The model's work on one day. Lists of these are oldest first, and leave out days with no call.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Day {
    /// Midnight UTC, in epoch milliseconds.
    pub start: i64,
    pub calls: u64,
    /// Tokens of prompts, apart from those that were read from the provider's cache.
    pub input: u64,
    pub cached: u64,
    pub output: u64,
    /// At the present prices, if there are any.
    pub cost: Option<f64>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Storage {
    pub bytes: u64,
    pub limit: u64,
    /// What is left of the disk, or of Redis's memory, where that can be known.
    pub free: Option<u64>,
    /// Whether sync and backup are being refused for want of room.
    pub full: bool,
}

/// `PUT /api/school/classes/{id}/quotas` takes these, or `null` for the relay's own.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Quotas {
    /// Tokens a day, for each student or teacher.
    pub daily_tokens: u32,
    pub class_daily_tokens: u32,
    /// MiB of sync and backup, for each student or teacher.
    pub seat_mib: u32,
    pub class_mib: u32,
}

/// Of a million tokens. `PUT /api/school/prices` takes these, or `null`.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Prices {
    /// A sign or a code, such as `¥` or `USD`.
    pub currency: String,
    pub input: f64,
    pub cached: f64,
    pub output: f64,
}

/// `GET /api/class/spending`: who in a class uses how much.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Spending {
    pub quotas: Quotas,
    pub class: Spent,
    pub teacher: Spent,
    /// Of those who have left or were removed.
    pub departed: Spent,
    /// Whoever has used anything, with today's heaviest first.
    pub students: Vec<Spender>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Spender {
    pub id: String,
    pub nickname: String,
    pub spent: Spent,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Spent {
    /// Tokens since midnight UTC.
    pub today: u64,
    /// Tokens today and on the six days before.
    pub week: u64,
    /// Bytes of sync and backup.
    pub synced: u64,
}
