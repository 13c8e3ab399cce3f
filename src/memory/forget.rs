//! Forgetting erases whole sentences from the records themselves. Everything else is derived from
//! those, and erased ranges only grow when records merge, so no backup or device brings them back.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Change, Memory, echo::Echo};
use crate::{
    Error, Id, Record, Result, Span, UnitId,
    fold::UnitState,
    record::Kind,
    text::{self, Token},
};

/// What to forget.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Forget {
    /// Every sentence that holds this text, however it was typed.
    Text(String),
    /// A unit in all its versions, wherever it was repeated, and the tutor's echoes of it.
    Unit(UnitId),
    /// A whole turn or document, what its retracted versions share with it, and the echoes of its units.
    Turn(Id),
}

/// The spans to erase, by record.
#[derive(Default)]
struct Erasure(FxHashMap<Id, Vec<Span>>);

impl Erasure {
    fn span(&mut self, record: &Id, span: Span) {
        self.0.entry(record.clone()).or_default().push(span);
    }

    fn sentences(&mut self, record: &Record, mut is_concerned: impl FnMut(Span, &[Token]) -> bool) {
        for sentence in sentences(&text::tokenize(&record.text)) {
            let span = sentence[0].span.to(sentence[sentence.len() - 1].span);
            if is_concerned(span, sentence) {
                self.span(&record.id, span);
            }
        }
    }

    fn phrase<'a>(&mut self, records: impl Iterator<Item = &'a Record>, phrase: &str) {
        for record in records.filter(|record| record.kind.holds_words()) {
            let found = text::find(&record.text, phrase);
            if !found.is_empty() {
                let touches = |span: Span| {
                    found[found.partition_point(|at| at.end <= span.start)..]
                        .first()
                        .is_some_and(|at| at.overlaps(span))
                };
                self.sentences(record, |span, _| touches(span));
            }
        }
    }
}

/// A sentence with no end in sight is cut up, so that one word does not take a page with it.
fn sentences(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    let pieces = text::sentences(tokens).into_iter().flat_map(|sentence| text::passages(tokens, &[sentence]));
    pieces.map(|piece| &tokens[piece])
}

impl Memory {
    /// Erases words for good: from turns, units, summaries, the index and all later exports.
    pub fn forget(&mut self, what: Forget) -> Result<Change> {
        let mut erasure = Erasure::default();
        match what {
            Forget::Text(phrase) if phrase.trim().is_empty() => {
                return Err(Error::invalid("there is no text to forget"));
            }
            Forget::Text(phrase) => erasure.phrase(self.records(), &phrase),
            Forget::Unit(id) => {
                let units = &self.state.units;
                let latest = units.latest_version(units.find(&id).ok_or_else(|| Error::not_found(&id))?);
                for version in std::iter::successors(Some(latest), |&version| units[version].replaces) {
                    self.erase_unit(&units[version], &mut erasure);
                }
            }
            Forget::Turn(id) => {
                let record = self.record(&id).ok_or_else(|| Error::not_found(&id))?;
                erasure.span(&id, record.whole());
                self.erase_copies(&id, &mut erasure);
                self.erase_drafts(record, &mut erasure);
                let units = self.state.units.of_record(&id).iter().map(|&unit| &self.state.units[unit]);
                units
                    .filter(|unit| unit.id.record == id)
                    .for_each(|unit| self.erase_echoes(unit, &mut erasure));
            }
        }
        let erase = |(id, spans): (Id, Vec<Span>)| {
            let mut record = self.record(&id)?.clone();
            record.erase(&spans);
            Some(record)
        };
        self.merge(erasure.0.into_iter().filter_map(erase).collect())
    }

    fn erase_unit(&self, unit: &UnitState, erasure: &mut Erasure) {
        for place in [&unit.id].into_iter().chain(&unit.repeats) {
            let Some(record) = self.record(&place.record) else { continue };
            erasure.span(&record.id, place.span);
            // The rest of its sentence goes too, unless another unit lives there.
            let neighbours =
                self.state.units.of_record(&record.id).iter().map(|&other| &self.state.units[other].id);
            let others: Vec<_> =
                neighbours.filter(|other| other.record == record.id && **other != unit.id).collect();
            if matches!(record.kind, Kind::Turn { .. }) {
                erasure.sentences(record, |span, _| {
                    span.overlaps(place.span) && !others.iter().any(|other| other.span.overlaps(span))
                });
            }
        }
        if let Some(claim) = unit.mistake.as_ref().and_then(|mistake| self.record(&mistake.claim_turn)) {
            let quoted = text::words(&text::tokenize(&unit.summary));
            erasure.sentences(claim, |_, tokens| {
                text::words(tokens).overlap(&quoted) >= 0.5 || text::words(tokens).is_empty()
            });
        }
        self.erase_copies(&unit.id.record, erasure);
        self.erase_echoes(unit, erasure);
    }

    fn erase_copies(&self, document: &Id, erasure: &mut Erasure) {
        self.log.copies_of(document).for_each(|copy| erasure.span(&copy.id, copy.whole()));
    }

    /// Editing a question or regenerating a reply leaves a retracted turn with some of the same sentences.
    fn erase_drafts(&self, turn: &Record, erasure: &mut Erasure) {
        let Kind::Turn { role, .. } = turn.kind else { return };
        let tokens = text::tokenize(&turn.text);
        let said: FxHashSet<_> = sentences(&tokens).map(text::digest).collect();
        let is_draft = |record: &&Record| {
            matches!(record.kind, Kind::Turn { role: its, .. } if its == role)
                && self.position(&record.id).is_none()
        };
        for draft in self.records().filter(is_draft) {
            erasure.sentences(draft, |_, tokens| said.contains(&text::digest(tokens)));
        }
    }

    fn erase_echoes(&self, unit: &UnitState, erasure: &mut Erasure) {
        let Some(echo) = Echo::of(&self.state, unit) else { return };
        let mut position = 0;
        for record in self.records() {
            let Kind::Turn { role, .. } = record.kind else { continue };
            match self.state.timeline.turns.get(position).filter(|turn| turn.record.id == record.id) {
                Some(turn) => {
                    if position > echo.position {
                        erasure.sentences(record, |span, tokens| echo.is_in(position, turn, span, tokens));
                    }
                    position += 1;
                }
                None => erasure
                    .sentences(record, |span, tokens| echo.is_in_withdrawn(position, role, span, tokens)),
            }
        }
    }
}
