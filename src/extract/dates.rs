//! Turns "tomorrow" and "3 June" into days, counted from the day they were said.

use super::Phrase;
use crate::{
    Day,
    rules::{Cue, When},
};

/// A stretch of days, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Days {
    pub first: Day,
    pub last: Day,
    /// The words mean another day when read later, as "tomorrow" does.
    pub relative: bool,
    /// The words would fit any year.
    pub yearless: bool,
}

impl Days {
    /// How many days lie between the two; 0 if they overlap.
    pub fn distance(self, first: Day, last: Day) -> i32 {
        if !self.yearless {
            return (first.0 - self.last.0).max(self.first.0 - last.0).max(0);
        }
        let (year, month, day) = self.first.year_month_day();
        let nearest = year + ((first.0 - self.first.0) as f32 / 365.25).round() as i32;
        let moved = Day::of(nearest, month, day);
        Self { first: moved, last: moved.plus(self.last.0 - self.first.0), yearless: false, ..self }
            .distance(first, last)
    }

    /// The one day that relative words meant, if it is not the day they were said.
    pub fn worth_noting(self, said: Day) -> Option<Day> {
        (self.relative && self.first == self.last && self.first != said).then_some(self.first)
    }
}

/// The dates in a phrase, in order. Of overlapping readings, the longest that makes sense is taken.
pub(crate) fn dates(phrase: Phrase, today: Day) -> Vec<Days> {
    let mut found: Vec<(&std::ops::Range<usize>, Days)> = Vec::new();
    for hit in phrase.hits() {
        let Cue::Date(when) = hit.cue else { continue };
        let Some(days) = resolve(when, hit.captured.values(), today) else { continue };
        match found.last_mut() {
            Some(last) if hit.tokens.start >= last.0.end => found.push((&hit.tokens, days)),
            Some(last) if hit.tokens.len() > last.0.len() || hit.tokens.end > last.0.end => {
                *last = (&hit.tokens, days)
            }
            Some(_) => {}
            None => found.push((&hit.tokens, days)),
        }
    }
    found.into_iter().map(|(_, days)| days).collect()
}

fn resolve(when: When, values: &[u32], today: Day) -> Option<Days> {
    let (year, month, _) = today.year_month_day();
    let value = values.first().filter(|&&value| value <= 366).map(|&value| value as i32);
    let week = |offset: i8| today.monday().plus(7 * i32::from(offset));
    let span = |first: Day, length: i32| (first, first.plus(length - 1));
    let (first, last) = match when {
        When::Day(offset) => span(today.plus(offset.into()), 1),
        When::Week(offset) => span(week(offset), 7),
        When::Weekend(offset) => span(week(offset).plus(5), 2),
        When::Month(offset) => {
            (Day::of(year, month + i32::from(offset), 1), Day::of(year, month + i32::from(offset) + 1, 0))
        }
        When::Year(offset) => {
            (Day::of(year + i32::from(offset), 1, 1), Day::of(year + i32::from(offset), 12, 31))
        }
        When::Weekday(offset) => span(week(offset).plus(value? - 1), 1),
        When::NearestWeekday(direction) => {
            let (direction, ahead) = (i32::from(direction), week(0).0 + value? - 1 - today.0);
            span(today.plus(direction * ((direction * ahead - 1).rem_euclid(7) + 1)), 1)
        }
        When::Periods(days) => {
            // "Two weeks ago" is as vague as a week is long.
            let slack = i32::from(days.abs() / 2);
            span(today.plus(value? * i32::from(days) - slack), 2 * slack + 1)
        }
        When::Calendar(order) => {
            let part = |name| order.find(name).and_then(|i| values.get(i)).copied();
            // A number after "3 June" that is no year is something else; before it, it is a mismatch.
            let year = part('y').filter(|year| is_year(*year));
            let fits = year.is_some() || part('y').is_none() || (order.len() == 3 && order.ends_with('y'));
            return fits.then(|| on_calendar(year, part('m')?, part('d').map(|day| (day, day)), today))?;
        }
        When::PartOfMonth(first, last) => {
            let (year, month) =
                (values.iter().find(|value| is_year(**value)), values.iter().find(|value| !is_year(**value)));
            return on_calendar(year.copied(), *month?, Some((first.into(), last.into())), today);
        }
    };
    Some(Days { first, last, relative: true, yearless: false })
}

fn is_year(value: u32) -> bool {
    (1900..2200).contains(&value)
}

fn on_calendar(year: Option<u32>, month: u32, days: Option<(u32, u32)>, today: Day) -> Option<Days> {
    let (first, last) = days.unwrap_or((1, 31));
    if !(1..=12).contains(&month) || first == 0 || last > 31 {
        return None;
    }
    let in_year = year.map_or(today.year_month_day().0, |year| year as i32);
    let day =
        |day: u32| Day::of(in_year, month as i32, day as i32).min(Day::of(in_year, month as i32 + 1, 0));
    Some(Days { first: day(first), last: day(last), relative: false, yearless: year.is_none() })
}

#[cfg(test)]
mod tests {
    use super::{super::Reading, *};

    #[test]
    fn words_become_days() {
        let wednesday = Day::of(2026, 3, 4);
        for (text, expected) in [
            ("the day after tomorrow", "2026-03-06..2026-03-06"),
            ("下周一交", "2026-03-09..2026-03-09"),
            ("下周日", "2026-03-15..2026-03-15"),
            ("last wednesday", "2026-02-25..2026-02-25"),
            ("due friday", "2026-03-06..2026-03-06"),
            ("上个月", "2026-02-01..2026-02-28"),
            ("十二天前", "2026-02-20..2026-02-20"),
            ("on 3rd of June, 2025", "2025-06-03..2025-06-03"),
            ("in May 2023", "2023-05-01..2023-05-31"),
            ("June 3, 25 people came", "2026-06-03..2026-06-03"),
            ("2025年1月中旬", "2025-01-10..2025-01-21"),
            ("12 - 3 - 4", ""),
            ("13月", ""),
        ] {
            let found = dates(Reading::new(text).whole(), wednesday);
            let found: Vec<_> = found.iter().map(|days| format!("{}..{}", days.first, days.last)).collect();
            assert_eq!(found.join(" "), expected, "{text}");
        }
    }
}
