//! Folds in what the student and the host did, as opposed to said.

use std::sync::Arc;

use super::{State, UnitState};
use crate::{
    Author, Field, MistakeState, Origin, Record, Review, Status, UnitId, UnitKind,
    compress::gist,
    extract::{Claim, Reading, Subject},
    record::{Kind, pages},
    text,
};

/// A document's summary is drawn from this much of its start.
const SUMMARISED_BYTES: usize = 24_000;

impl State {
    pub(super) fn act(&mut self, record: &Arc<Record>) {
        let (since, text) = (self.timeline.turns.len(), record.content());
        match &record.kind {
            Kind::Onboard(field) => self.onboard(record, *field),
            Kind::Pin(id) => self.change_latest(id, |unit| {
                (unit.pinned, unit.since, unit.status) = (true, since, Status::Active)
            }),
            Kind::Unpin(id) => self.change_latest(id, |unit| unit.pinned = false),
            Kind::Edit(id) if !text.is_empty() => {
                if let Some(unit) = self.units.find(id) {
                    let reading = Reading::new(&text);
                    let claim = Claim::about(reading.whole());
                    self.units.change(unit, |unit| {
                        (unit.summary, unit.author, unit.meant) = (text.to_string(), Author::Student, None);
                        (unit.words, unit.numbers, unit.negated) =
                            (claim.words(), claim.numbers(), claim.is_negated());
                    });
                }
            }
            Kind::Dispute(id) => {
                if let Some(unit) = self.units.find(id) {
                    self.change_mistake(unit, |mistake| mistake.state = MistakeState::Disputed);
                }
            }
            Kind::Review { unit, rating } => {
                if let Some(unit) = self.units.find(unit) {
                    self.review(
                        self.units.latest_version(unit),
                        Review { time: record.at.ms, rating: *rating },
                    );
                }
            }
            Kind::Reopen(document) => {
                if let Some(&unit) = self.units.of_record(document).first() {
                    self.units.change(unit, |unit| (unit.status, unit.since) = (Status::Active, since));
                }
            }
            Kind::NewSession => self.timeline.session_closed = true,
            Kind::Solve { session, solved } => {
                if let Some(session) = self.timeline.get(session).map(|turn| turn.session) {
                    self.timeline.sessions[session].solved = *solved;
                }
            }
            Kind::Concepts => {
                self.concepts = record.parts().map(|name| Subject::named(name.of(&record.text))).collect()
            }
            Kind::Setting(key) => drop(self.settings.insert(key.clone(), record.clone())),
            Kind::Header => self.header = Some(record.clone()),
            Kind::Prompt(reply) => drop(self.prompts.insert(reply.clone(), record.clone())),
            _ => {}
        }
    }

    fn change_latest(&mut self, id: &UnitId, change: impl FnOnce(&mut UnitState)) {
        if let Some(unit) = self.units.find(id) {
            self.units.change(self.units.latest_version(unit), change);
        }
    }

    /// An answer replaces the last answer to the same question. An empty one only clears it.
    fn onboard(&mut self, record: &Record, field: Field) {
        let (kind, label) = match field {
            Field::Course => (UnitKind::UserContext, "course"),
            Field::Need => (UnitKind::UserContext, "need"),
            Field::Style => (UnitKind::UserPreference, "style"),
        };
        let is_last_answer =
            |&unit: &usize| self.units[unit].kind == kind && self.units[unit].subject.label == label;
        let last = self.units.unasked().iter().copied().find(is_last_answer);
        let reading = Reading::new(&record.text);
        if reading.tokens.is_empty() {
            return last.map_or((), |last| self.units.archive(last, &record.id));
        }
        let unit = UnitState {
            id: record.place(record.whole()),
            summary: record.content().into_owned(),
            author: Author::Student,
            origin: (kind == UnitKind::UserPreference).then_some(Origin::Guided),
            subject: Subject { label: label.to_owned(), ..Subject::default() },
            ..self.quoting(kind, record, &Claim::about(reading.whole()))
        };
        self.store(unit, last);
    }

    /// The document whose pages are those of `text`, whatever its name.
    pub fn document_with_text(&self, text: &str) -> Option<&Arc<Record>> {
        self.documents.iter().find(|held| pages(&held.text) == pages(text))
    }

    pub(super) fn add_document(&mut self, record: &Arc<Record>) {
        let Some(name) = record.parts().next() else { return };
        // Two devices may each have been given the same file.
        if record.content().is_empty() || self.document_with_text(&record.text).is_some() {
            return;
        }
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
        self.index.add_document(record);
        self.documents.push(record.clone());
    }
}
