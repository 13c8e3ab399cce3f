//! The figures of one period: what to teach again, and where each student stands.

use std::cmp::Reverse;

use super::flags::{Flag, flags};
use super::{Class, SharedMistake, SharedSession, SharedUnit};
use crate::{MistakeState, sort::Sort};

/// A stretch of time in epoch milliseconds, `from` included and `to` not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    /// The first millisecond.
    pub from: i64,
    /// The first millisecond after it.
    pub to: i64,
}

/// What the shares say about one period. Indices point into the [`Class`] it came from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// The concepts on which mistakes were made, the most widely held first. None is dismissed.
    pub findings: Vec<Finding>,
    /// One for each student, those who most need the teacher first.
    pub rows: Vec<Row>,
}

/// The mistakes on one concept.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Finding {
    /// An index into [`Class::concepts`].
    pub concept: usize,
    /// Students with a mistake on it that is open or came back, or who are stuck on it.
    pub holding: usize,
    /// Students who have resolved all their mistakes on it.
    pub resolved: usize,
    /// Mistakes that came back, then open ones, then the rest; the newest of each first.
    pub evidence: Vec<Evidence>,
    /// The problems on it that students are stuck on.
    pub stuck: Vec<Evidence>,
}

/// Points at one mistake or problem; [`Class::unit`] looks it up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Evidence {
    /// An index into [`Class::students`].
    pub student: usize,
    /// An index into that student's shared units.
    pub unit: usize,
}

/// One student's line in the heat map.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    /// An index into [`Class::students`].
    pub student: usize,
    /// The concepts that the student touched, by index.
    pub cells: Vec<(usize, Standing)>,
    /// Why the student may need the teacher, the most pressing reason first.
    pub flags: Vec<Flag>,
    /// Sessions shared in the period.
    pub sessions: usize,
    /// Those that the student marked solved.
    pub completed: usize,
}

/// Where a student stands on a concept. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// It came up, and no mistake was shared.
    Studied,
    /// A mistake was made and later put right.
    Resolved,
    /// The student does not accept the tutor's correction.
    Disputed,
    /// The student could not do a problem on it.
    Stuck,
    /// A mistake was corrected, and nothing shows yet that the correction took.
    Open,
    /// The mistake came back after it was corrected.
    Recurred,
}

impl Period {
    /// All of time.
    pub const ALL: Self = Self { from: i64::MIN, to: i64::MAX };

    pub(super) fn contains(self, time: i64) -> bool {
        (self.from..self.to).contains(&time)
    }

    pub(super) fn overlaps(self, session: &SharedSession) -> bool {
        session.start < self.to && session.end >= self.from
    }
}

impl Standing {
    /// What a unit says about its concept.
    pub fn of(unit: &SharedUnit) -> Self {
        match unit.mistake.as_ref().map(|mistake| mistake.state) {
            None if unit.stuck => Self::Stuck,
            None => Self::Studied,
            Some(MistakeState::Resolved) => Self::Resolved,
            Some(MistakeState::Disputed) => Self::Disputed,
            Some(MistakeState::Open) => Self::Open,
            Some(MistakeState::Recurred) => Self::Recurred,
        }
    }

    /// Whether the student still holds the misconception, as far as anyone knows.
    pub fn is_held(self) -> bool {
        self >= Self::Stuck
    }
}

impl Row {
    /// Where the student stands on `concept`, if it came up.
    pub fn standing(&self, concept: usize) -> Option<Standing> {
        self.cells.iter().find(|cell| cell.0 == concept).map(|cell| cell.1)
    }

    /// On how many concepts the student still holds a mistake.
    pub fn held(&self) -> usize {
        self.cells.iter().filter(|cell| cell.1.is_held()).count()
    }
}

impl Class {
    /// Ranks the misconceptions and the students by what happened in `period`.
    pub fn report(&self, period: Period) -> Report {
        let mut findings: Vec<Finding> =
            (0..self.concepts.len()).map(|concept| Finding { concept, ..Finding::default() }).collect();
        let mut rows = Vec::new();
        for (index, student) in self.students.iter().enumerate() {
            let mut row = Row { student: index, ..Row::default() };
            let mut mistakes = Vec::new();
            for (at, (unit, concept)) in student.share.units.iter().zip(&self.about[index]).enumerate() {
                let counted =
                    |&concept: &usize| period.contains(unit.time) && !self.concepts[concept].dismissed;
                let Some(concept) = concept.filter(counted) else { continue };
                let standing = Standing::of(unit);
                match row.cells.iter_mut().find(|cell| cell.0 == concept) {
                    Some(cell) => cell.1 = cell.1.max(standing),
                    None => row.cells.push((concept, standing)),
                }
                if unit.mistake.is_some() {
                    findings[concept].evidence.push(Evidence { student: index, unit: at });
                    mistakes.push((concept, unit));
                } else if unit.stuck {
                    findings[concept].stuck.push(Evidence { student: index, unit: at });
                }
            }
            for &(concept, standing) in &row.cells {
                findings[concept].holding += usize::from(standing.is_held());
                findings[concept].resolved += usize::from(standing == Standing::Resolved);
            }
            let sessions: Vec<_> = student.share.sessions.iter().filter(|s| period.overlaps(s)).collect();
            row.sessions = sessions.len();
            row.completed = sessions.iter().filter(|session| session.solved).count();
            row.flags = flags(&row, &mistakes, &sessions);
            rows.push(row);
        }

        findings.retain(|finding| !finding.evidence.is_empty() || !finding.stuck.is_empty());
        for finding in &mut findings {
            finding.evidence.sort_on(|&evidence| {
                let (unit, _) = self.mistake(evidence);
                (Reverse((Standing::of(unit), unit.time)), evidence.student, evidence.unit)
            });
        }
        findings.sort_on(|f| (Reverse((f.holding, f.evidence.len())), f.concept));
        rows.sort_on(|row| {
            let urgency: usize = row.flags.iter().map(Flag::urgency).sum();
            (Reverse((urgency, row.held(), row.cells.len())), row.student)
        });
        Report { findings, rows }
    }

    /// The unit that `evidence` points at.
    pub fn unit(&self, evidence: Evidence) -> &SharedUnit {
        &self.students[evidence.student].share.units[evidence.unit]
    }

    /// Whether a student had got `concept` wrong, or been stuck on it, before `time`.
    pub fn had_trouble(&self, student: usize, concept: usize, time: i64) -> bool {
        let mut units = self.students[student].share.units.iter().zip(&self.about[student]);
        units.any(|(unit, &about)| {
            about == Some(concept)
                && unit.time < time
                && !matches!(Standing::of(unit), Standing::Studied | Standing::Disputed)
        })
    }

    /// The unit that `evidence` points at, and its mistake.
    ///
    /// # Panics
    /// If `evidence` comes from the report of another class.
    pub fn mistake(&self, evidence: Evidence) -> (&SharedUnit, &SharedMistake) {
        let unit = self.unit(evidence);
        (unit, unit.mistake.as_ref().expect("a report's evidence points at mistakes"))
    }
}
