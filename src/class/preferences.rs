//! Teaching preferences, by where they came from, against the sessions that were completed.
//!
//! A session counts under a preference that was stated before the session ended, so it may count under
//! both sources. These are counts of what happened together, and say nothing about cause.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::grouping::hash_name;
use super::{Class, Period, SharedSession};
use crate::{Origin, sort::Sort};

/// The sessions held under preferences from one source.
#[derive(Clone, Debug, PartialEq)]
pub struct PreferenceOutcomes {
    /// `None` for the sessions with no shared preference.
    pub source: Option<Origin>,
    /// All of them together.
    pub total: Outcome,
    /// Each preference in the students' words, the most common first.
    pub wishes: Vec<(String, Outcome)>,
}

/// Sessions, and whose they were.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// Students with at least one of these sessions.
    pub students: usize,
    /// Sessions in all.
    pub sessions: usize,
    /// Those that the student marked solved.
    pub completed: usize,
}

impl Outcome {
    fn add_student(&mut self, sessions: &[&SharedSession], counts: &dyn Fn(&SharedSession) -> bool) {
        let before = self.sessions;
        for session in sessions.iter().filter(|session| counts(session)) {
            self.sessions += 1;
            self.completed += usize::from(session.solved);
        }
        self.students += usize::from(self.sessions > before);
    }
}

impl Class {
    /// The outcomes in `period` under guided preferences, discovered ones, and none.
    pub fn preferences(&self, period: Period) -> [PreferenceOutcomes; 3] {
        [Some(Origin::Guided), Some(Origin::Discovered), None].map(|source| {
            let mut total = Outcome::default();
            let mut wishes: Vec<(String, Outcome)> = Vec::new();
            let mut places = FxHashMap::<u64, usize>::default();
            for share in self.students.iter().map(|student| &student.share) {
                let sessions: Vec<_> = share.sessions.iter().filter(|s| period.overlaps(s)).collect();
                let stated = || share.preferences.iter().filter(|p| source.is_none_or(|s| p.source == s));
                let since = stated().map(|preference| preference.time).min().unwrap_or(i64::MAX);
                total.add_student(&sessions, &|session| (session.end >= since) == source.is_some());
                for preference in stated().filter(|_| source.is_some()) {
                    let wording = hash_name(preference.text.trim_end_matches(['.', '。', '!', '！']));
                    let place = *places.entry(wording).or_insert_with(|| {
                        wishes.push((preference.text.clone(), Outcome::default()));
                        wishes.len() - 1
                    });
                    wishes[place].1.add_student(&sessions, &|session| session.end >= preference.time);
                }
            }
            wishes.retain(|(_, outcome)| outcome.sessions > 0);
            wishes.sort_on(|(_, outcome)| Reverse((outcome.students, outcome.sessions)));
            PreferenceOutcomes { source, total, wishes }
        })
    }
}
