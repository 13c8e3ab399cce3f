//! The exams that are still to come.

use crate::{
    Day, Memory, Role, UnitId, UnitKind,
    extract::{self, Days, Reading},
    fold::{EXAM, UnitState},
    lesson::topic::{Mentions, Name},
    rules::Cue,
    sort::Sort,
};

/// What a fact calls an exam, where no note has said that it is one.
const NAMES: &str = "exam,examination,test,quiz,midterm,finals,mock,考试,月考,期中,期末,中考,高考,会考,统考,联考,模考,考研,测验,小测";

/// An exam with a date.
#[derive(Clone, Debug, PartialEq)]
pub struct Exam {
    /// The fact that tells of it.
    pub unit: UnitId,
    /// Its day.
    pub day: Day,
}

impl Memory {
    /// Those on `today` or later, the nearest first, one for each day.
    pub fn exams(&self, today: Day) -> Vec<Exam> {
        let names: Vec<_> = NAMES.split(',').filter_map(Name::new).collect();
        let is_a_fact = |unit: &&UnitState| {
            let kind = matches!(
                unit.kind,
                UnitKind::UserContext | UnitKind::UserProfile | UnitKind::ConceptDefinition
            );
            kind && unit.is_active() && unit.said_by == Role::User
        };
        let facts = self.state.units.all().iter().rev().filter(is_a_fact);
        let mut exams: Vec<_> = facts
            .filter_map(|unit| Some(Exam { unit: unit.id.clone(), day: exam_day(unit, &names)? }))
            .collect();
        exams.retain(|exam| exam.day >= today);
        exams.sort_on(|exam| exam.day);
        exams.dedup_by_key(|exam| exam.day);
        exams
    }
}

fn exam_day(unit: &UnitState, names: &[Name]) -> Option<Day> {
    let is_noted = unit.subject.label == EXAM && unit.kind == UnitKind::UserContext;
    if is_noted && let Some(day) = unit.meant.map(|days| days.first).or_else(|| Day::parse(&unit.summary)) {
        return Some(day);
    }
    let reading = Reading::new(&unit.summary);
    let (fact, said) = (reading.whole(), unit.at.day());
    let mentions = Mentions::new(fact.tokens());
    let is_called_off = unit.negated || fact.has(Cue::Ended);
    if is_called_off || !is_noted && !names.iter().any(|name| mentions.has(name)) {
        return None;
    }
    match extract::dates(fact, said)[..] {
        [Days { first, last, doubtful: false, yearless, .. }] if first == last => {
            let (year, month, day) = first.year_month_day();
            // "10 January", said in December.
            Some(if yearless && first < said.plus(-180) { Day::of(year + 1, month, day) } else { first })
        }
        _ => None,
    }
}
