//! Words as someone other than the student may see them.

use super::{Memory, forget::echoes_in_reply};
use crate::{
    Exchange, Id, Record, Role, Span,
    extract::Reading,
    text,
    trace::{Likeness, Trace},
};

/// All that the student has asked to have remembered about themselves, each fact with its turn.
pub(crate) struct Profile<'a>(Vec<(Trace, &'a Id)>);

impl Profile<'_> {
    /// Where a text may give any of it away. For the tutor's words, `answers` is the student's turn.
    pub fn spans_in(&self, words: &str, speaker: Role, answers: Option<&Record>) -> Vec<Span> {
        let tokens = if self.0.is_empty() { Vec::new() } else { text::tokenize(words) };
        let echoes =
            self.0.iter().filter(|(trace, _)| trace.may_be_in(words, &tokens)).flat_map(|(trace, source)| {
                match speaker {
                    Role::User => trace.in_message(Reading::new(words).whole()),
                    Role::Assistant => echoes_in_reply(trace, words, answers, Some(source)),
                }
            });
        echoes.filter(|(_, likeness)| *likeness != Likeness::Incidental).map(|(span, _)| span).collect()
    }
}

impl Memory {
    /// The exchange that a turn, or a model's note on it, belongs to, without the sentences that made a profile
    /// unit and their echoes. One in which the student confided that they are in danger has no words.
    pub fn exchange(&self, turn: &Id) -> Option<Exchange> {
        self.exchange_without(&self.profile(), turn)
    }

    pub(crate) fn profile(&self) -> Profile<'_> {
        let facts = self.state.units.all().iter().filter(|unit| unit.is_personal());
        Profile(
            facts
                .flat_map(|unit| self.traces_of(unit).into_iter().map(|trace| (trace, &unit.id.record)))
                .collect(),
        )
    }

    pub(crate) fn exchange_without(&self, profile: &Profile, turn: &Id) -> Option<Exchange> {
        let exchange = self.impersonal_exchange(profile, turn)?;
        let question = self.turns_of_exchange(turn)?[0].and_then(|question| self.position(&question.id));
        let is_confided = question.is_some_and(|question| self.state.is_confided(question));
        Some(if is_confided { Exchange { time: exchange.time, ..Exchange::default() } } else { exchange })
    }

    pub(crate) fn impersonal_exchange(&self, profile: &Profile, turn: &Id) -> Option<Exchange> {
        let [question, reply] = self.turns_of_exchange(turn)?;
        let impersonal = |turn: &Record| {
            let units = self.state.units.of_record(&turn.id).iter().map(|&unit| &self.state.units[unit]);
            let places = units
                .filter(|unit| unit.is_personal())
                .flat_map(|unit| [&unit.id].into_iter().chain(&unit.repeats));
            let reading = Reading::new(&turn.text);
            let own = places
                .filter(|it| it.record == turn.id)
                .map(|it| it.span.to(reading.whole().covering(it.span).sentence().span()));
            let echoes = profile.spans_in(&turn.text, turn.role().unwrap_or(Role::User), question);
            let mut shown = turn.clone();
            shown.erase(&own.chain(echoes).collect::<Vec<_>>());
            shown.content().into_owned()
        };
        Some(Exchange {
            student: question.map(impersonal).unwrap_or_default(),
            tutor: reply.map(impersonal).unwrap_or_default(),
            time: question.or(reply)?.at.ms,
        })
    }

    /// The student's turn and the reply.
    pub(crate) fn turns_of_exchange(&self, turn: &Id) -> Option<[Option<&Record>; 2]> {
        let timeline = &self.state.timeline;
        let noted = self.record(turn)?.kind.basis().and_then(|basis| basis.sources.first());
        let position = timeline.position(noted.unwrap_or(turn))?;
        let question =
            timeline.history(timeline.turns[position].record.thread(), position + 1).last_question();
        let reply = Some(position.max(question.map_or(0, |question| question + 1)))
            .filter(|&reply| timeline.turns.get(reply).is_some_and(|turn| turn.role == Role::Assistant));
        Some([question, reply].map(|position| Some(&*timeline.turns[position?].record)))
    }
}
