//! Folds in what the student and the host did, as opposed to said.

use std::sync::Arc;

use super::{State, UnitState, adoption::Named, lesson::EXAM};
use crate::{
    Author, Day, Field, MistakeState, Origin, Record, Review, Status, UnitId, UnitKind,
    compress::gist,
    extract::{Claim, Days, Reading, Subject},
    record::{Kind, pages},
    text,
};

/// A document's summary is drawn from this much of its start.
const SUMMARISED_BYTES: usize = 24_000;
/// The value of a choice about sharing, when it is a no.
const REFUSED: &str = "-";

impl State {
    /// The effects of a record on the sessions and the documents. They happen once.
    pub(super) fn affect_history(&mut self, record: &Arc<Record>) {
        match &record.kind {
            Kind::Document => self.shelve_document(record),
            Kind::Fact { said: None, .. } => self.index.add_aside(record, None),
            Kind::ToolResult { question, .. } if self.timeline.get(question).is_some() => {
                self.index.add_aside(record, self.timeline.turns.len().checked_sub(1));
            }
            Kind::NewSession => self.timeline.session_closed = true,
            Kind::Solve { session, solved } => {
                if let Some(session) = self.timeline.get(session).map(|turn| turn.session) {
                    self.change_session(session, |session| session.solved = *solved);
                }
            }
            _ => {}
        }
    }

    /// The effects of a record on the units. They happen again if the units are rewound.
    pub(super) fn affect_units(&mut self, record: &Arc<Record>) {
        let since = self.timeline.turns.len();
        match &record.kind {
            Kind::Document => self.summarise_document(record),
            Kind::Summary { .. } | Kind::Vector { .. } => self.take_answer(record),
            Kind::Fact { said, replaces } => self.take_fact(record, said.as_ref(), replaces.as_ref()),
            Kind::Onboard(field) => self.onboard(record, *field),
            Kind::Pin(id) => {
                if let Some(unit) = self.keep(id, Named::AnyUnit) {
                    self.units.change(self.units.latest_version(unit), |unit| {
                        unit.pinned = true;
                        unit.since = since;
                        unit.status = Status::Active;
                    });
                }
            }
            Kind::Unpin(id) => {
                if let Some(unit) = self.units.find(id) {
                    self.units.change(self.units.latest_version(unit), |unit| unit.pinned = false);
                }
            }
            Kind::Edit(id) => self.edit(id, &record.content()),
            Kind::Keep { unit, mistake: false } => _ = self.keep(unit, Named::AnyUnit),
            Kind::Keep { unit, mistake: true } => {
                if let Some(unit) = self.keep(unit, Named::Mistake) {
                    self.change_mistake(unit, |mistake| {
                        if mistake.state == MistakeState::Disputed {
                            mistake.state = MistakeState::Open;
                        }
                    });
                }
            }
            Kind::Dispute(id) => {
                if let Some(unit) = self.adopt(id, Named::Mistake) {
                    self.dispute(unit);
                }
            }
            Kind::Review { unit, rating } => {
                if let Some(unit) = self.keep(unit, Named::Mistake) {
                    self.review(
                        self.units.latest_version(unit),
                        Review { time: record.at.ms, rating: *rating },
                    );
                }
            }
            Kind::Card(None) => self.add_card(record),
            Kind::Card(Some(id)) => {
                if let Some(unit) = self.keep(id, Named::Mistake) {
                    self.edit_card(unit, record);
                }
            }
            Kind::Revive(id) => {
                if let Some(unit) = self.keep(id, Named::Mistake) {
                    self.revive(self.units.latest_version(unit), record.at.ms);
                }
            }
            Kind::Reopen(document) => {
                if let Some(&unit) = self.units.of_record(document).first() {
                    self.units.change(unit, |unit| (unit.status, unit.since) = (Status::Active, since));
                }
            }
            Kind::Setting(_) if record.text != REFUSED => {
                if let Some(id) = record.kind.consented_unit() {
                    self.keep(&id, Named::AnyUnit);
                }
            }
            _ => {}
        }
    }

    /// The unit that the student acted on, which is then no mere suggestion.
    fn keep(&mut self, id: &UnitId, named: Named) -> Option<usize> {
        let unit = self.adopt(id, named)?;
        self.units.change(unit, |unit| unit.suggested = false);
        Some(unit)
    }

    fn edit(&mut self, id: &UnitId, text: &str) {
        if text.is_empty() {
            return;
        }
        let Some(unit) = self.keep(id, Named::AnyUnit) else { return };
        let reading = Reading::new(text);
        let claim = Claim::about(reading.whole());
        self.units.change(unit, |unit| {
            unit.summary = text.to_owned();
            unit.author = Author::Student;
            unit.meant = None;
            unit.words = claim.words();
            unit.topic = claim.topic();
            unit.numbers = claim.numbers();
            unit.negated = claim.is_negated();
        });
    }

    /// An answer replaces the last answer to the same question. An empty one only clears it.
    fn onboard(&mut self, record: &Record, field: Field) {
        let (kind, label) = match field {
            Field::Course => (UnitKind::UserContext, "course"),
            Field::Need => (UnitKind::UserContext, "need"),
            Field::Style => (UnitKind::UserPreference, "style"),
            Field::Exam => (UnitKind::UserContext, EXAM),
        };
        let is_last_answer = |&unit: &usize| {
            let unit = &self.units[unit];
            unit.kind == kind && unit.subject.label == label && unit.author == Author::Student
        };
        let last = self.units.unasked().iter().copied().find(is_last_answer);
        let reading = Reading::new(&record.text);
        if reading.tokens.is_empty() {
            if let Some(last) = last {
                self.units.archive(last, &record.id);
            }
            return;
        }
        let unit = UnitState {
            id: record.place(record.whole()),
            summary: record.content().into_owned(),
            author: Author::Student,
            origin: (kind == UnitKind::UserPreference).then_some(Origin::Guided),
            meant: Day::parse(&record.text).filter(|_| field == Field::Exam).map(Days::on),
            subject: Subject { label: label.to_owned(), ..Subject::default() },
            ..self.quoting(kind, record, &Claim::about(reading.whole()))
        };
        self.store(unit, last);
    }

    /// The document whose pages are those of `text`, whatever its name.
    pub fn document_with_text(&self, text: &str) -> Option<&Arc<Record>> {
        self.documents.iter().find(|held| pages(&held.text) == pages(text))
    }

    fn shelve_document(&mut self, record: &Arc<Record>) {
        // Two devices may each have been given the same file.
        if !record.content().is_empty() && self.document_with_text(&record.text).is_none() {
            self.index.add_document(record);
            self.documents.push(record.clone());
        }
    }

    fn summarise_document(&mut self, record: &Record) {
        let is_shelved = self.documents.iter().any(|held| held.id == record.id);
        let Some(name) = record.parts().next().filter(|_| is_shelved) else { return };
        let start = name.end as usize;
        let reading =
            Reading::new(&record.text[start..record.text.floor_char_boundary(start + SUMMARISED_BYTES)]);
        let summary =
            gist(reading.whole(), self.caps.document).split_whitespace().collect::<Vec<_>>().join(" ");
        let title = record.visible(name);
        let mut unit =
            self.draft(UnitKind::DocSummary, record, record.whole(), format!("{title}: {summary}"));
        unit.subject = Subject::named(&title);
        unit.words = text::words(&text::tokenize(&unit.summary));
        self.store(unit, None);
    }
}
