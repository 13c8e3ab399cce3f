//! Models' assessments. Each follows its reply in the log, and decides how that reply is read.

use std::sync::Arc;

use crate::{
    Id, Record,
    fold::{State, exchange::Exchange},
    lesson::{
        Assessment, Reader, Verdict,
        note::{self, Item},
    },
    record::{Assessor, Kind, Noted},
};

fn reader(record: &Record) -> Reader {
    match record.kind {
        Kind::Assessment { by: Assessor::Call, .. } => Reader::Call,
        Kind::Assessment { by: Assessor::Student, .. } => Reader::Student,
        _ => Reader::Note,
    }
}

/// A call that failed leaves an empty record, and forgetting leaves an erased one.
fn says_something(record: &Record) -> bool {
    !record.text.is_empty() && record.erased.is_empty()
}

impl State {
    /// Whether this reply has been read already, so that an assessment of it changes the past.
    pub fn has_read(&self, reply: &Id) -> bool {
        self.timeline.get(reply).is_some_and(|turn| !turn.record.is_partial())
    }

    /// Reads a reply again in the light of a new assessment. False means that it cannot be done in place.
    pub(in crate::fold) fn reassess(&mut self, record: &Arc<Record>, reply: &Id) -> bool {
        let was_foreseen = self.books.assessed_replies.contains_key(&record.id);
        self.books.foresee(record);
        if was_foreseen || !says_something(record) || !self.has_read(reply) {
            return true;
        }
        let Some(position) = self.timeline.position(reply).filter(|&position| self.can_rewind(position))
        else {
            return false;
        };
        let turn = self.timeline.turns[position].clone();
        self.learn_from_reply(&turn, self.reading_of(&turn.record).whole(), true);
        self.replay_records_after_reply();
        true
    }

    /// Whether a model was asked about this reply, whatever came of it.
    pub fn is_assessed(&self, reply: &Id) -> bool {
        self.books.assessments.contains_key(reply)
    }

    /// Whether a model had something to say of this reply.
    pub(in crate::fold) fn has_assessment(&self, reply: &Id) -> bool {
        self.books
            .assessments
            .get(reply)
            .is_some_and(|records| records.iter().any(|record| says_something(record)))
    }

    pub(super) fn notes_distress(&self, reply: &Id) -> bool {
        let mut records = self.books.assessments.get(reply).into_iter().flatten();
        records.any(|record| record.text == note::DISTRESS)
    }

    pub fn is_noted(&self, reply: &Id) -> bool {
        self.books
            .assessments
            .get(reply)
            .is_some_and(|records| records.iter().any(|record| reader(record) == Reader::Note))
    }

    /// The note that the tutor wrote on this reply, in its present form.
    pub fn note_on(&self, reply: &Id) -> Option<&Record> {
        let is_note =
            |record: &&Arc<Record>| matches!(record.kind, Kind::Assessment { by: Assessor::Note, .. });
        Some(
            self.books
                .assessments
                .get(reply)?
                .iter()
                .filter(is_note)
                .find(|record| says_something(record))?,
        )
    }

    /// The assessment of the highest reader that gave one.
    pub(in crate::fold) fn models_assessment(&self, exchange: Exchange) -> Option<Assessment> {
        let student = &exchange.student.record;
        let stands = |record: &&Arc<Record>| {
            says_something(record) && record.kind.basis().is_some_and(|basis| basis.sources[0] == student.id)
        };
        let records: Vec<_> =
            self.books.assessments.get(&exchange.reply.record.id)?.iter().filter(stands).collect();
        // Of two by a model the first stands. The student may change their mind.
        let own = records.iter().rfind(|record| reader(record) == Reader::Student);
        let highest = own.or_else(|| records.iter().rev().max_by_key(|record| reader(record)))?;
        let mut assessment = Assessment { reader: reader(highest), ..Assessment::default() };
        if matches!(highest.kind, Kind::Assessment { .. }) {
            for part in highest.parts() {
                for item in note::parse(part.of(&highest.text)) {
                    assessment.take(item, highest.place(part), &student.text);
                }
            }
        } else {
            for record in records {
                if let Some(item) = item_of_version_1(record, student) {
                    assessment.take(item, record.place(record.whole()), &student.text);
                }
            }
        }
        Some(assessment)
    }
}

/// Format 1 has a record for each thing that a note reported.
fn item_of_version_1<'a>(record: &'a Record, student: &'a Record) -> Option<Item<'a>> {
    let Kind::Note { about, quote, .. } = record.kind else { return None };
    let mut parts = record.parts().map(|part| part.of(&record.text));
    let (said, concept, body) = (quote.of(&student.text), parts.next()?, parts.next().unwrap_or_default());
    let attempt = |verdict| Item::Attempt { verdict, said, concept, asked: "", correction: body };
    Some(match about {
        Noted::Task => Item::Task { said, concept, statement: body },
        Noted::Mistake => attempt(Verdict::Wrong),
        Noted::Mastered => attempt(Verdict::Right),
    })
}
