//! Instants and calendar days. The engine has no clock and no table of zones: the host says what
//! time it is, and how far the student's zone was from UTC at that time.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

pub(crate) const MINUTE_MS: i64 = 60_000;
const DAY_MS: i64 = 24 * 60 * MINUTE_MS;

/// An instant, as seen from the student's zone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Moment {
    /// Milliseconds since 1970-01-01 00:00 UTC.
    pub ms: i64,
    /// Minutes east of UTC.
    pub offset: i16,
}

impl Moment {
    /// An instant in UTC.
    pub fn utc(ms: i64) -> Self {
        Self { ms, offset: 0 }
    }

    /// The day on the student's calendar.
    pub fn day(self) -> Day {
        Day(self.ms.saturating_add(i64::from(self.offset) * MINUTE_MS).div_euclid(DAY_MS) as i32)
    }

    pub(crate) fn check(self) -> Result<()> {
        let years = Day::of(1, 1, 1).0 as i64 * DAY_MS..Day::of(9999, 12, 31).0 as i64 * DAY_MS;
        if years.contains(&self.ms) && self.offset.unsigned_abs() <= 24 * 60 {
            Ok(())
        } else {
            Err(Error::invalid("a time must be in epoch milliseconds, within the years 1 to 9999"))
        }
    }
}

/// A calendar day. It is displayed as `YYYY-MM-DD`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Day(
    /// Counted from 1970-01-01.
    pub(crate) i32,
);

/// Days from 0000-03-01 to 1970-01-01. Years that start in March end with their leap day.
const MARCH_ZERO: i32 = 719_468;
const DAYS_IN_400_YEARS: i32 = 146_097;

fn days_before(march_year: i32) -> i32 {
    365 * march_year + march_year.div_euclid(4) - march_year.div_euclid(100) + march_year.div_euclid(400)
}

impl Day {
    /// Months and days past their end run on into the next: month 13 is January.
    pub(crate) fn of(year: i32, month: i32, day: i32) -> Self {
        let months = year * 12 + month - 3;
        let into_year = (153 * months.rem_euclid(12) + 2) / 5 + day - 1;
        Self(days_before(months.div_euclid(12)) + into_year - MARCH_ZERO)
    }

    pub(crate) fn year_month_day(self) -> (i32, i32, i32) {
        let days = self.0 + MARCH_ZERO;
        let guess = (i64::from(days) * 400).div_euclid(DAYS_IN_400_YEARS.into()) as i32 + 1;
        let year = (guess - 2..=guess).rfind(|&year| days_before(year) <= days).unwrap_or(guess);
        let into_year = days - days_before(year);
        let month = (5 * into_year + 2) / 153;
        let day = into_year - (153 * month + 2) / 5 + 1;
        (year + (month + 2) / 12, (month + 2) % 12 + 1, day)
    }

    /// The day that `YYYY-MM-DD` names, if there is one.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let mut parts = text.splitn(3, '-').map(|part| part.parse::<u16>().ok().map(i32::from));
        let date = (parts.next()??, parts.next()??, parts.next()??);
        Some(Self::of(date.0, date.1, date.2)).filter(|day| day.year_month_day() == date)
    }

    /// As prompts give it: models count weekdays badly, and students name days by them.
    pub(crate) fn with_weekday(self) -> String {
        const WEEKDAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
        format!("{self} {}", WEEKDAYS[(self.0 - self.monday().0) as usize])
    }

    /// The Monday that starts this day's week.
    pub(crate) fn monday(self) -> Self {
        self.plus(-(self.0 + 3).rem_euclid(7))
    }

    pub(crate) fn plus(self, days: i32) -> Self {
        Self(self.0 + days)
    }
}

impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (year, month, day) = self.year_month_day();
        write!(f, "{year:04}-{month:02}-{day:02}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_belongs_to_the_students_zone() {
        let ms = 1_772_382_600_000; // 2026-03-01 16:30 UTC
        assert_eq!(Moment::utc(ms).day().to_string(), "2026-03-01");
        assert_eq!(Moment { ms, offset: 480 }.day().to_string(), "2026-03-02");
    }

    #[test]
    fn days_and_dates_correspond() {
        assert_eq!(Day::of(2024, 2, 30).to_string(), "2024-03-01");
        assert_eq!(Day::of(2026, 12, 25).monday().to_string(), "2026-12-21");
        assert_eq!(Day::parse("2026-12-27").unwrap().with_weekday(), "2026-12-27 Sun");
        assert_eq!(["2026-02-30", "2026-3", "next week"].map(Day::parse), [None; 3]);
        for day in (-719_000..2_900_000).step_by(17).map(Day) {
            let (year, month, date) = day.year_month_day();
            assert!((1..=12).contains(&month) && (1..=31).contains(&date));
            assert_eq!(Day::of(year, month, date), day);
        }
    }
}
