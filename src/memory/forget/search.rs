//! Finds every place where something that is to be forgotten was said.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Forget,
    erasure::{Found, sentences},
};
use crate::{
    Error, Id, Memory, Record, Result, Role, Span,
    extract::{self, Reading},
    fold::UnitState,
    limits,
    record::Kind,
    text,
    trace::{Likeness, Quotations, Trace},
};

impl Memory {
    pub(super) fn search_for(&self, what: &Forget) -> Result<Found> {
        let mut found = Found::default();
        match what {
            Forget::Text(phrase) if phrase.trim().is_empty() => {
                return Err(Error::invalid("there is no text to forget"));
            }
            Forget::Text(phrase) => {
                self.records()
                    .filter(|it| it.kind.holds_words())
                    .for_each(|it| found.erase_phrase(it, phrase));
            }
            Forget::Unit(id) => {
                self.find_versions(
                    self.state.units.find(id).ok_or_else(|| Error::not_found(id))?,
                    &mut found,
                );
            }
            Forget::Turn(id) => {
                self.find_turn(self.record(id).ok_or_else(|| Error::not_found(id))?, &mut found)
            }
            Forget::Request(message) => {
                limits::check("message", message.len(), limits::TURN_BYTES)?;
                self.find_requested(message, &mut found);
            }
        }
        Ok(found)
    }

    /// The facts that a request names or, if it names none, wherever the student said as much in passing.
    fn find_requested(&self, message: &str, found: &mut Found) {
        let reading = Reading::new(message);
        let Some(words) = extract::to_forget(reading.whole()) else { return };
        let named = text::keys(words.tokens());
        let units = self.state.units.all();
        let is_named = |&unit: &usize| {
            let said = text::keys(&text::tokenize(&units[unit].summary));
            3 * named.shared(&said) >= 2 * named.len().max(1) || said.is_within(&named)
        };
        let is_alluded_to = |&unit: &usize| {
            let mentions = |trace: &Trace| !trace.in_message(words).is_empty();
            units[unit].is_personal() && self.traces_of(&units[unit]).iter().any(mentions)
        };
        let standing = (0..units.len()).filter(|&unit| units[unit].kind.is_standing());
        let facts: Vec<_> = standing.filter(|unit| is_named(unit) || is_alluded_to(unit)).collect();
        if facts.is_empty() {
            self.find_echoes(&Trace::of(words.text(), true), None, found);
        }
        facts.into_iter().for_each(|fact| self.find_versions(fact, found));
    }

    fn find_versions(&self, unit: usize, found: &mut Found) {
        let units = &self.state.units;
        for version in std::iter::successors(Some(units.latest_version(unit)), |&it| units[it].replaces) {
            self.find_unit(&units[version], found);
            if let Some(attempt) = self.state.attempt_of(version) {
                found.erase(&attempt.answer.record, attempt.answer.span);
            }
        }
    }

    fn find_unit(&self, unit: &UnitState, found: &mut Found) {
        for place in [&unit.id].into_iter().chain(&unit.repeats) {
            let Some(record) = self.record(&place.record) else { continue };
            found.erase(&record.id, place.span);
            if record.kind == Kind::Document {
                self.find_document(record, found);
            }
            // The rest of its sentence goes too, unless another unit lives there.
            let neighbours =
                self.state.units.of_record(&record.id).iter().map(|&other| &self.state.units[other].id);
            let others: Vec<_> =
                neighbours.filter(|other| other.record == record.id && **other != unit.id).collect();
            if record.role().is_some() {
                found.erase_sentences(record, &|span, _| {
                    span.overlaps(place.span) && !others.iter().any(|other| other.span.overlaps(span))
                });
            }
        }
        // With its note gone the exchange is read afresh, so what the note was made of goes too.
        let noted_reply =
            self.state.books.assessed_replies.get(&unit.id.record).and_then(|it| self.record(it));
        if let Some(reply) = noted_reply.filter(|_| unit.mistake.is_some()) {
            let (noted, tokens) = (text::keys(&text::tokenize(&unit.summary)), text::tokenize(&reply.text));
            if let Some((span, _)) = sentences(&tokens).max_by_key(|(_, it)| text::keys(it).shared(&noted)) {
                found.erase(&reply.id, span);
            }
        }
        for trace in self.traces_of(unit) {
            self.find_echoes(&trace, Some(&unit.id.record), found);
        }
    }

    fn find_turn(&self, record: &Record, found: &mut Found) {
        found.erase(&record.id, record.whole());
        if record.kind == Kind::Document {
            return self.find_document(record, found);
        }
        for version in self.versions(&record.id).iter().filter_map(|version| self.record(version)) {
            found.erase(&version.id, version.whole());
        }
        // A host may edit or regenerate by retracting a turn, which then has some of the same sentences.
        let tokens = text::tokenize(&record.text);
        let said: FxHashSet<_> = sentences(&tokens).map(|(_, it)| text::digest(it)).collect();
        let is_draft = |it: &&Record| {
            it.role().is_some() && it.role() == record.role() && self.position(&it.id).is_none()
        };
        for draft in self.records().filter(is_draft) {
            found.erase_sentences(draft, &|_, tokens| said.contains(&text::digest(tokens)));
        }
        let units = self.state.units.of_record(&record.id).iter().map(|&unit| &self.state.units[unit]);
        for trace in units.filter(|unit| unit.id.record == record.id).flat_map(|unit| self.traces_of(unit)) {
            self.find_echoes(&trace, Some(&record.id), found);
        }
    }

    /// Its copies, and the sentences that quote or cite it. The rest of such a reply may well paraphrase it.
    fn find_document(&self, document: &Record, found: &mut Found) {
        self.log.copies_of(&document.id).for_each(|copy| found.erase(&copy.id, copy.whole()));
        let later: Vec<_> =
            self.records().filter(|it| it.role().is_some() && it.clock > document.clock).collect();
        let others: Vec<_> =
            self.state.documents.iter().map(|it| &**it).filter(|it| it.id != document.id).collect();
        let quotations = Quotations::new(later.iter().map(|it| &*it.text), &[document]).except_from(&others);
        let citation = format!("[{} p.", document.visible(document.parts().next().unwrap_or_default()));
        for turn in later {
            let tokens = text::tokenize(&turn.text);
            // A citation may follow the full stop of what it vouches for.
            let cites = |span: Span| {
                span.of(&turn.text).contains(&citation)
                    || turn.text[span.end as usize..].trim_start().starts_with(&citation)
            };
            let sentences: Vec<_> =
                sentences(&tokens).map(|(span, it)| (span, quotations.are_in(it) || cites(span))).collect();
            let (is_reply, draws_on_it) =
                (turn.role() == Some(Role::Assistant), sentences.iter().any(|it| it.1));
            let judge = |(span, quotes)| match (is_reply, quotes) {
                (true, true) => Some((span, Likeness::Certain)),
                (false, false) => None,
                _ => draws_on_it.then_some((span, Likeness::Doubtful)),
            };
            found.note(&turn.id, sentences.into_iter().filter_map(judge).collect());
        }
    }

    /// Looks in all that people and models wrote, shown or not. `source` is the turn that first said it.
    fn find_echoes(&self, trace: &Trace, source: Option<&Id>, found: &mut Found) {
        // By thread, the position in the log of its last question.
        let mut last_questions = FxHashMap::<Id, usize>::default();
        for (position, record) in self.records().enumerate() {
            let last_question = || last_questions.get(record.thread()).map(|&it| &*self.log.records()[it]);
            let question = match &record.kind {
                Kind::Turn { role: Role::User, .. } | Kind::Onboard(_) | Kind::Edit(_) => None,
                Kind::Fact { .. } | Kind::Card(_) => None,
                Kind::ToolResult { question, .. } => Some(self.record(question)),
                Kind::Turn { answers, .. } => {
                    Some(answers.as_ref().and_then(|it| self.record(it)).or_else(last_question))
                }
                Kind::Assessment { basis, .. } | Kind::Note { basis, .. } | Kind::Summary { basis, .. } => {
                    Some(basis.sources.first().and_then(|it| self.record(it)))
                }
                _ => continue,
            };
            if record.role() == Some(Role::User) {
                last_questions.insert(record.thread().clone(), position);
            }
            let may_be_in = |it: &Record| trace.may_be_in(&it.text, &text::tokenize(&it.text));
            if may_be_in(record) || question.flatten().is_some_and(may_be_in) {
                let echoes = match question {
                    None => trace.in_message(Reading::new(&record.text).whole()),
                    Some(question) => echoes_in_reply(trace, &record.text, question, source),
                };
                found.note(&record.id, echoes);
            }
        }
    }

    /// What the student said, and each edit that they made of it.
    pub(in crate::memory) fn traces_of(&self, unit: &UnitState) -> Vec<Trace> {
        let is_theirs =
            |it: &&Record| matches!(it.kind, Kind::Turn { role: Role::User, .. } | Kind::Fact { .. });
        let Some(source) = self.record(&unit.id.record).filter(is_theirs) else {
            return Vec::new();
        };
        let is_edit = |it: &&Record| matches!(&it.kind, Kind::Edit(id) if id.record == source.id && id.span.overlaps(unit.id.span));
        let edits = self.records().take_while(|_| unit.is_edited()).filter(is_edit).map(|edit| &*edit.text);
        let wordings = [unit.id.span.of(&source.text)].into_iter().chain(edits);
        wordings.map(|words| Trace::of(words, unit.is_personal())).collect()
    }
}

pub(in crate::memory) fn echoes_in_reply(
    trace: &Trace,
    reply: &str,
    question: Option<&Record>,
    source: Option<&Id>,
) -> Vec<(Span, Likeness)> {
    let asked = Reading::new(question.map_or("", |it| &it.text));
    let was_just_told = question.is_some_and(|it| Some(&it.id) == source)
        || trace.in_message(asked.whole()).iter().any(|(_, likeness)| *likeness == Likeness::Certain);
    trace.in_reply(Reading::new(reply).whole(), asked.whole(), was_just_told)
}
