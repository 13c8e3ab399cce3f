//! Mistakes over time: by the day for up to a month, by the week beyond.

use super::{Class, DAY_MS, Finding, Standing};
use crate::Moment;

const MAX_DAYS: i64 = 31;
/// A year. It also keeps one device with a wrong clock from squeezing everyone else into the last bar.
const MAX_WEEKS: i64 = 53;

/// Consecutive stretches of equal length, oldest first, with no gaps.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trend {
    /// The length of each stretch: 1, or 7 from Monday to Sunday.
    pub days: i64,
    /// Empty if no mistake was made.
    pub points: Vec<TrendPoint>,
}

/// The mistakes made in one stretch, by where they stand now. Disputed ones are not counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TrendPoint {
    /// The teacher's midnight, in epoch milliseconds.
    pub start: i64,
    /// Those still open or recurring.
    pub held: usize,
    /// Those since resolved.
    pub resolved: usize,
}

impl Class {
    /// When the mistakes in `findings` were made, in the zone of `now`. Those dated later count as today's.
    pub fn trend(&self, findings: &[Finding], now: Moment) -> Trend {
        let offset = i64::from(now.offset) * 60_000;
        let mistakes: Vec<(i64, Standing)> = (findings.iter().flat_map(|finding| &finding.evidence))
            .map(|&evidence| self.mistake(evidence).0)
            .map(|unit| ((unit.time.min(now.ms).max(0) + offset).div_euclid(DAY_MS), Standing::of(unit)))
            .filter(|(_, standing)| *standing != Standing::Disputed)
            .collect();
        let Some(last) = mistakes.iter().map(|mistake| mistake.0).max() else { return Trend::default() };
        let recent = || mistakes.iter().filter(|(day, _)| last - day < (MAX_WEEKS - 1) * 7);
        let first = recent().map(|mistake| mistake.0).min().unwrap_or(last);
        // Day 0 was a Thursday.
        let (days, first) =
            if last - first < MAX_DAYS { (1, first) } else { (7, first - (first + 3).rem_euclid(7)) };

        let mut points: Vec<TrendPoint> = (0..=(last - first) / days)
            .map(|step| TrendPoint { start: (first + step * days) * DAY_MS - offset, held: 0, resolved: 0 })
            .collect();
        for (day, standing) in recent() {
            let point = &mut points[((day - first) / days) as usize];
            *(if standing.is_held() { &mut point.held } else { &mut point.resolved }) += 1;
        }
        Trend { days, points }
    }
}
