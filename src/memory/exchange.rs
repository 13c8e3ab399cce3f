//! An exchange as someone other than the student may see it.

use super::{Memory, echo::Echo};
use crate::{Exchange, Id, Record, Role, UnitKind, text};

impl Memory {
    /// The exchange that a turn, or a model's note on it, belongs to. It is safe to show to a
    /// teacher: sentences that made a profile unit, and their echoes, are taken out.
    pub fn exchange(&self, turn: &Id) -> Option<Exchange> {
        let timeline = &self.state.timeline;
        let noted = self.record(turn)?.kind.basis().and_then(|basis| basis.sources.first());
        let position = timeline.position(noted.unwrap_or(turn))?;
        let question = timeline.question_before(position + 1);
        let reply = Some(position.max(question.map_or(0, |question| question + 1)))
            .filter(|&reply| timeline.turns.get(reply).is_some_and(|turn| turn.role == Role::Assistant));
        let profile: Vec<_> = self
            .state
            .units
            .all()
            .iter()
            .filter(|unit| unit.kind == UnitKind::UserProfile)
            .filter_map(|unit| Echo::of(&self.state, unit))
            .collect();
        let impersonal = |position: usize| {
            let turn = &timeline.turns[position];
            let tokens = text::tokenize(&turn.record.text);
            let sentences = text::sentences(&tokens)
                .into_iter()
                .map(|range| (tokens[range.start].span.to(tokens[range.end - 1].span), &tokens[range]));
            let personal = sentences.filter(|(span, tokens)| {
                profile.iter().any(|echo| echo.is_in(position, turn, *span, tokens))
            });
            let mut record = Record::clone(&turn.record);
            record.erase(&personal.map(|(span, _)| span).collect::<Vec<_>>());
            record.content().into_owned()
        };
        Some(Exchange {
            student: question.map(impersonal).unwrap_or_default(),
            tutor: reply.map(impersonal).unwrap_or_default(),
            time: timeline.turns[question.or(reply)?].record.at.ms,
        })
    }
}
