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
        position > self.position
            && (self.is_personal() || turn.role == Role::Assistant)
            && self.is_like(
                sentence,
                self.is_personal(),
                position == self.position + 1 && self.may_acknowledge(span),
            )
    }

    /// The same for a retracted turn, which would stand at `position`. Editing a question or regenerating a
    /// reply leaves such a turn on either side of the unit's own.
    pub fn is_in_withdrawn(&self, position: usize, role: Role, span: Span, sentence: &[Token]) -> bool {
        let is_beside = (self.position..=self.position + 1).contains(&position);
        self.is_like(sentence, true, is_beside && (role == Role::User || self.may_acknowledge(span)))
    }

    fn is_personal(&self) -> bool {
        self.unit.kind == UnitKind::UserProfile
    }

    fn may_acknowledge(&self, span: Span) -> bool {
        self.is_personal() || span.start < OPENING_BYTES
    }

    /// A telling word always counts. So may half of the unit's words, or even one.
    fn is_like(&self, sentence: &[Token], by_half: bool, by_one: bool) -> bool {
        let (shared, numbers) = (self.keys.shared(&text::keys(sentence)), text::numbers(sentence).collect());
        let names_it = self.unit.shape == Shape::Name && shared > 0 && shared == self.keys.len();
        let restates = shared >= 2 && 2 * shared >= self.keys.len()
            || self.numbers.len() >= 2 && self.numbers.is_within(&numbers);
        (by_half && (names_it || restates))
            || (by_one && shared + self.numbers.shared(&numbers) > 0)
            || sentence.iter().any(|token| self.telling.has(token.lexeme.stem))
    }
}
