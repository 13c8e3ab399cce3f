//! What the student acted on stays. An action names words, and if today's readers make no unit of those
//! words, the action does. This is how the student overrules every other reader, and how what was done under
//! earlier rules survives.

use super::{State, UnitState};
use crate::{
    Role, Span, Status, UnitId, UnitKind,
    compress::quote,
    extract::{self, Claim, Phrase, Reading},
    lesson::{Attempt, Reader, Verdict},
    rules::Cue,
};

/// What an action shows about the unit that it names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Named {
    Mistake,
    AnyUnit,
}

impl State {
    pub(super) fn adopt(&mut self, id: &UnitId, named: Named) -> Option<usize> {
        let found =
            self.units.find(id).filter(|&unit| named == Named::AnyUnit || self.units[unit].mistake.is_some());
        if found.is_some_and(|unit| self.units[unit].id == *id) {
            return found;
        }
        // The words may be those of a model's assessment that a higher reader has overruled.
        let noted = self.books.assessed_replies.get(&id.record);
        let Some(position) = self.timeline.position(noted.unwrap_or(&id.record)) else { return found };
        let (turn, is_noted) = (self.timeline.turns[position].clone(), noted.is_some());
        if !turn.record.erased.is_empty() && (found.is_some() || is_noted) || self.is_undone(&turn) {
            return found;
        }
        let reading = Reading::new(&turn.record.text);
        let words = if is_noted { reading.whole() } else { reading.whole().covering(id.span) };
        let is_correction =
            turn.role == Role::Assistant && !is_noted && opens_with_a_correction(reading.whole(), words);
        let unit = if words.is_empty() {
            None
        } else if named == Named::Mistake || is_correction {
            self.adopt_mistake(position, reading.whole(), id)
        } else if is_noted {
            None
        } else if let Some(same) = found.filter(|&unit| mostly_overlap(self.units[unit].id.span, id.span)) {
            Some(same)
        } else {
            return self.repeated_at(id).or_else(|| self.adopt_words(position, words, id));
        };
        // Consent is given to an id, so the unit keeps the one that the student knew.
        self.units.rename(unit?, id.clone());
        unit
    }

    /// The mistake of the exchange that ends in this reply, which is made if no reader found one.
    fn adopt_mistake(&mut self, reply: usize, words: Phrase, id: &UnitId) -> Option<usize> {
        if self.timeline.turns[reply].role != Role::Assistant {
            return None;
        }
        self.with_exchange(reply, words, |state, exchange| {
            if let Some(found) =
                state.lesson.attempts_in(&exchange.student.record.id).find_map(|it| it.mistake)
            {
                return Some(found);
            }
            if exchange.words.student.is_empty() {
                return None;
            }
            let attempt = Attempt {
                source: Some(id.clone()),
                ..Attempt::new(Verdict::Wrong, extract::without_other_business(exchange.words.student).span())
            };
            state.take_attempt(exchange, &attempt, Reader::Student, state.problem_at(exchange.position))
        })?
    }

    fn repeated_at(&self, id: &UnitId) -> Option<usize> {
        let repeats_here = |&unit: &usize| {
            self.units[unit]
                .repeats
                .iter()
                .any(|place| place.record == id.record && place.span.overlaps(id.span))
        };
        self.units.of_record(&id.record).iter().copied().find(repeats_here)
    }

    fn adopt_words(&mut self, position: usize, words: Phrase, id: &UnitId) -> Option<usize> {
        let turn = &self.timeline.turns[position];
        let (kind, status) = if turn.role == Role::User && words.has(Cue::Task) {
            (UnitKind::TaskState, Status::Archived)
        } else {
            (UnitKind::ConceptDefinition, Status::Active)
        };
        let claim = extract::first_claim(words).unwrap_or_else(|| Claim::about(words));
        let unit = UnitState {
            id: id.clone(),
            status,
            summary: quote(words, self.caps.task),
            session: Some(turn.session),
            ..self.quoting(kind, &turn.record, &claim)
        };
        self.store(unit, None)
    }
}

fn mostly_overlap(a: Span, b: Span) -> bool {
    let shared = Span { start: a.start.max(b.start), end: a.end.min(b.end) };
    2 * shared.len() >= a.to(b).len()
}

/// Format 1 named a mistake by the sentences in which a reply opened with a correction or a denial.
fn opens_with_a_correction(reply: Phrase, words: Phrase) -> bool {
    let Some(first) = words.sentences().next() else { return false };
    let is_opening = reply.sentences().take(2).any(|sentence| sentence.start == words.start);
    let denies = words.start == reply.start && first.has(Cue::Negation) && !first.has(Cue::DefinedAs);
    is_opening && (first.has(Cue::Correction) || denies)
}
