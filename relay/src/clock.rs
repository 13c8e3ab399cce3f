//! The time.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

pub const MINUTE: Duration = Duration::from_secs(60);
pub const HOUR: Duration = Duration::from_secs(3600);
pub const DAY: Duration = Duration::from_secs(86_400);
pub const DAY_MS: i64 = DAY.as_millis() as i64;

/// Milliseconds since 1970.
pub fn now() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |elapsed| elapsed.as_millis() as i64)
}

/// Days since 1970, which begin at midnight UTC.
pub fn today() -> i64 {
    now() / DAY_MS
}

pub fn until_midnight() -> Duration {
    Duration::from_millis((DAY_MS - now() % DAY_MS) as u64)
}
