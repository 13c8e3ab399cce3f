//! Turns "tomorrow" and "3 June" into days, counted from the day they were said.

use super::Phrase;
use crate::{
    Day,
    rules::{Cue, Hit, When},
    snapshot::pack_fields,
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
    /// The words may well mean other days. That will do for searching, but not for telling the model.
    pub doubtful: bool,
}

pack_fields!(Days { first, last, relative, yearless, doubtful });

impl Days {
    /// The one day that relative words are known to have meant.
    pub fn on(day: Day) -> Self {
        Self { first: day, last: day, relative: true, yearless: false, doubtful: false }
    }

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

    /// The one day that relative words meant, if there is no doubt of it.
    pub fn certain_day(self) -> Option<Day> {
        (self.relative && self.first == self.last && !self.doubtful).then_some(self.first)
    }

    /// The same, if it is not the day they were said.
    pub fn worth_noting(self, said: Day) -> Option<Day> {
        self.certain_day().filter(|&day| day != said)
    }

    fn plus(self, days: i32) -> Self {
        Self { first: self.first.plus(days), last: self.last.plus(days), ..self }
    }
}

/// The dates in a phrase, in order.
pub(crate) fn dates(phrase: Phrase, today: Day) -> Vec<Days> {
    let expressions = expressions(phrase, today);
    let mut dates = Vec::new();
    for (i, &(hit, when)) in expressions.iter().enumerate() {
        let Some(mut days) = resolve(when, hit.captured.values(), today) else { continue };
        let before = expressions[..i].last().filter(|(before, _)| before.tokens.end == hit.tokens.start);
        let after = expressions.get(i + 1).filter(|(after, _)| after.tokens.start == hit.tokens.end);
        if let Some((shift, When::FromNext(period))) = before {
            days = days.plus(count(shift.captured.values()).unwrap_or(1) * i32::from(*period));
        }
        if let Some((shift, When::FromLast(period))) = after {
            days = days.plus(count(shift.captured.values()).unwrap_or(1) * i32::from(*period));
        }
        days.doubtful |= is_in_doubt(phrase, hit, when, days.first > today, days.first < today);
        dates.push(days);
    }
    // One note cannot say which of several dates it is about.
    let mut others = dates.iter().filter(|days| (days.first, days.last) != (today, today));
    let are_several = others.next().is_some_and(|first| others.any(|days| days.first != first.first));
    dates.iter_mut().for_each(|days| days.doubtful |= are_several);
    dates
}

/// Of overlapping readings, the longest that makes sense.
fn expressions(phrase: Phrase<'_>, today: Day) -> Vec<(&Hit, When)> {
    let mut found: Vec<(&Hit, When)> = Vec::new();
    for hit in phrase.hits() {
        let Cue::Date(when) = hit.cue else { continue };
        let is_shift = matches!(when, When::FromNext(_) | When::FromLast(_));
        if !is_shift && resolve(when, hit.captured.values(), today).is_none() {
            continue;
        }
        match found.last_mut() {
            Some((last, _)) if hit.tokens.start >= last.tokens.end => found.push((hit, when)),
            Some(last) if hit.tokens.end > last.0.tokens.end => *last = (hit, when),
            Some(_) => {}
            None => found.push((hit, when)),
        }
    }
    found
}

/// Whether the words around a date say that it is part of a title, or is another day than it seems.
fn is_in_doubt(phrase: Phrase, hit: &Hit, when: When, is_ahead: bool, is_behind: bool) -> bool {
    let words = phrase.at(hit.tokens.clone());
    let clause = phrase.clauses().find(|clause| clause.end > words.start).unwrap_or(phrase);
    let is_within = |outer: &Hit, inner: &Hit| {
        outer.tokens.start <= inner.tokens.start && inner.tokens.end <= outer.tokens.end
    };
    let is_read = |unread: &Hit| {
        let is_shift = |other: &&Hit| matches!(other.cue, Cue::Date(When::FromNext(_)));
        is_within(hit, unread) && hit.tokens != unread.tokens
            || clause.hits().iter().filter(is_shift).any(|shift| is_within(shift, unread))
    };
    let is_unread = clause.hits().iter().filter(|it| it.cue == Cue::Date(When::Unread)).any(|unread| {
        unread.tokens.start <= words.end && words.start <= unread.tokens.end && !is_read(unread)
    });
    let is_title = matches!(when, When::Day(_))
        && (words.start > clause.start && words.tokens()[0].capital
            || clause.until(words.start).has(Cue::Named));
    // "On Monday" is the last one or the next, as the tense has it.
    let is_against_the_tense =
        when == When::Weekday(0) && if clause.has(Cue::Past) { is_ahead } else { is_behind };
    is_unread || is_title || is_against_the_tense || words.is_brought()
}

fn count(values: &[u32]) -> Option<i32> {
    values.first().filter(|&&value| value <= 366).map(|&value| value as i32)
}

fn resolve(when: When, values: &[u32], today: Day) -> Option<Days> {
    let ((year, month, _), value) = (today.year_month_day(), count(values));
    let week = |offset: i8| today.monday().plus(7 * i32::from(offset));
    let span = |first: Day, length: i32| Days { last: first.plus(length - 1), ..Days::on(first) };
    let between = |first, last| Days { last, ..Days::on(first) };
    let day_of_month = |offset: i8, day| Day::of(year, month + i32::from(offset), day);
    let nearest = |direction: i32| {
        let ahead = week(0).0 + value? - 1 - today.0;
        Some(today.plus(direction * ((direction * ahead - 1).rem_euclid(7) + 1)))
    };
    Some(match when {
        When::Day(offset) => Days::on(today.plus(offset.into())),
        When::Week(offset) => span(week(offset), 7),
        When::Weekend(offset) => span(week(offset).plus(5), 2),
        When::Month(offset) => between(day_of_month(offset, 1), day_of_month(offset + 1, 0)),
        When::Year(offset) => {
            between(Day::of(year + i32::from(offset), 1, 1), Day::of(year + i32::from(offset), 12, 31))
        }
        When::Weekday(offset) => Days::on(week(offset).plus(value? - 1)),
        When::ComingWeekday => {
            nearest(1).map(|day| Days { doubtful: day == today.plus(7), ..Days::on(day) })?
        }
        When::NearestWeekday(direction) => {
            let day = nearest(direction.into())?;
            Days { doubtful: day.monday() == today.monday(), ..Days::on(day) }
        }
        When::DayOfMonth(offset) => {
            let day = day_of_month(offset, value.filter(|&day| day > 0)?);
            Days::on(Some(day).filter(|&day| day <= day_of_month(offset + 1, 0))?)
        }
        When::Periods(days) => {
            // "Two weeks ago" is as vague as a week is long. People are more exact about what is to come.
            let (slack, periods) =
                (i32::from((-days).max(0) / 2), if values.is_empty() { 1 } else { value? });
            span(today.plus(periods * i32::from(days) - slack), 2 * slack + 1)
        }
        When::Calendar(order) => {
            let part = |name| order.find(name).and_then(|i| values.get(i)).copied();
            // A number after "3 June" that is no year is something else; before it, it is a mismatch.
            let year = part('y').filter(|year| is_year(*year));
            let fits = year.is_some() || part('y').is_none() || (order.len() == 3 && order.ends_with('y'));
            fits.then(|| on_calendar(year, part('m')?, part('d').map(|day| (day, day)), today))??
        }
        When::PartOfMonth(first, last) => {
            let (year, month) =
                (values.iter().find(|value| is_year(**value)), values.iter().find(|value| !is_year(**value)));
            on_calendar(year.copied(), *month?, Some((first.into(), last.into())), today)?
        }
        When::FromNext(_) | When::FromLast(_) | When::Recurring | When::Unread => return None,
    })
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
    Some(Days { last: day(last), relative: false, yearless: year.is_none(), ..Days::on(day(first)) })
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

    #[test]
    fn the_model_is_told_the_true_day_or_none() {
        let wednesday = Day::of(2026, 3, 4);
        for (text, expected) in [
            ("下下周三", Some("03-18")),
            ("这周五月考", Some("03-06")),
            ("下个月8号", Some("04-08")),
            ("下周五的前一天", Some("03-12")),
            ("还有十天", Some("03-14")),
            ("two weeks from today", Some("03-18")),
            ("a week from tomorrow", Some("03-12")),
            ("the day after tomorrow", Some("03-06")),
            ("it is on Friday next week", Some("03-13")),
            ("in a fortnight", Some("03-18")),
            ("next Monday", Some("03-09")),
            ("I sat it on Monday", Some("03-02")),
            ("next Friday", None),
            ("I have it on Monday", None),
            ("a month from today", None),
            ("a week on Friday", None),
            ("the Friday after tomorrow", None),
            ("two days after the exam", None),
            ("the quiz is tomorrow and the essay is due Friday", None),
            ("we saw The Day After Tomorrow", None),
            ("这个月最后一个周五", None),
            ("下个月31号", None),
            ("在读《明天》", None),
            ("是后天养成的", None),
        ] {
            let days = dates(Reading::new(text).whole(), wednesday);
            let told = days.into_iter().find_map(Days::certain_day).map(|day| day.to_string());
            assert_eq!(told.as_deref().map(|day| &day[5..]), expected, "{text}");
        }
    }
}
