//! Recognises a unit where it is said again in other words, so that forgetting it, or keeping it
//! from a teacher, is not undone by the tutor having repeated it.

use crate::{
    Role, Span, UnitKind,
    extract::Shape,
    fold::{State, TurnState, UnitState},
    text::{self, Bag, Class, Token},
};

/// An acknowledgement comes within this many bytes of a reply's start.
const OPENING_BYTES: u32 = 160;

pub(super) struct Echo<'a> {
    unit: &'a UnitState,
    /// The turn that the unit came from.
    pub position: usize,
    keys: Bag,
    numbers: Bag,
    /// Names and numbers that would not come up by chance.
    telling: Bag,
}

impl<'a> Echo<'a> {
    /// `None` for a unit that the student did not say.
    pub fn of(state: &State, unit: &'a UnitState) -> Option<Self> {
        let position = state.timeline.position(&unit.id.record).filter(|_| unit.said_by == Role::User)?;
        let value = text::tokenize(unit.value.of(&state.timeline.turns[position].record.text));
        let is_telling = |(i, token): &(usize, &Token)| match token.class {
            Class::Number => {
                token.lexeme.numeral.is_none_or(|whole| whole >= 100 && !(1990..2100).contains(&whole))
            }
            _ => {
                unit.kind == UnitKind::UserProfile
                    && token.capital
                    && token.is_content()
                    && *i > 0
                    && token.lexeme.month == 0
            }
        };
        let telling =
            value.iter().enumerate().filter(is_telling).map(|(_, token)| token.lexeme.stem).collect();
        Some(Self {
            unit,
            position,
            keys: text::keys(&value),
            numbers: text::numbers(&value).collect(),
            telling,
        })
    }

    /// Whether a sentence of the turn at `position` gives the unit away.
    pub fn is_in(&self, position: usize, turn: &TurnState, span: Span, sentence: &[Token]) -> bool {
        let is_source = |place: &crate::Place| place.record == turn.record.id && place.span.overlaps(span);
        if is_source(&self.unit.id) || self.unit.repeats.iter().any(is_source) {
            return true;
        }
        let is_personal = self.unit.kind == UnitKind::UserProfile;
        if position <= self.position || !(is_personal || turn.role == Role::Assistant) {
            return false;
        }
        let (shared, numbers) = (self.keys.shared(&text::keys(sentence)), text::numbers(sentence).collect());
        let names_it = self.unit.shape == Shape::Name && shared > 0 && shared == self.keys.len();
        let restates = shared >= 2 && 2 * shared >= self.keys.len()
            || self.numbers.len() >= 2 && self.numbers.is_within(&numbers);
        let acknowledges = position == self.position + 1 && (is_personal || span.start < OPENING_BYTES);
        (is_personal && (names_it || restates))
            || (acknowledges && shared + self.numbers.shared(&numbers) > 0)
            || sentence.iter().any(|token| self.telling.has(token.lexeme.stem))
    }
}
