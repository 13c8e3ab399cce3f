//! Turns what extraction found in a turn into units.

use super::{State, TurnState, UnitState, exchange::Unsettled, versions::Relation};
use crate::{
    Record, Role, UnitKind,
    compress::{ELLIPSIS, quote},
    extract::{self, Claim, Finding, Phrase, Stance},
};

impl State {
    pub(super) fn learn_from_student(&mut self, turn: &TurnState, phrase: Phrase) {
        let record = &*turn.record;
        let used = self.mentioned(phrase);
        for finding in extract::student_findings(phrase) {
            match finding {
                Finding::Profile(claim) => self.state_fact(UnitKind::UserProfile, record, &claim),
                Finding::Fact(claim) => self.state_fact(UnitKind::ConceptDefinition, record, &claim),
                Finding::Revocation(sentence) => {
                    self.revoked_by(sentence).inspect(|&wish| self.units.archive(wish, &record.id));
                }
                Finding::Remark(claim) => self.overturn(record, &claim),
                Finding::Constraint(claim) => {
                    self.wish(UnitKind::InstructionContext, record, &claim, Stance::ForNow)
                }
                Finding::Preference(claim, stance) => {
                    self.wish(UnitKind::UserPreference, record, &claim, stance)
                }
                Finding::PossibleWish(wish) => self.unsettled.wishes.push(wish.start..wish.end),
                Finding::Term(term) => self.unsettled.term = Some(term),
                Finding::Switch => self.leave(record, UnitKind::is_topical),
                Finding::Reference(sentence) => self.follow_reference(turn, sentence),
                Finding::Task { claim, builds_on_last } => {
                    self.take_up(self.quoting(UnitKind::TaskState, record, &claim), record, builds_on_last);
                }
            }
        }
        self.link_uses(turn, &used);
    }

    pub(super) fn learn_from_tutor(&mut self, turn: &TurnState, phrase: Phrase, unsettled: Unsettled) {
        self.confirm_wishes(unsettled.wishes, phrase);
        let correction = self.weigh_verdict(turn, phrase);
        for claim in extract::tutor_facts(phrase, unsettled.term) {
            if !correction.is_some_and(|correction| correction.overlaps(claim.phrase.span())) {
                self.state_fact(UnitKind::ConceptDefinition, &turn.record, &claim);
            }
        }
        if self.task_of_this_round().is_some() {
            self.link_uses(turn, &self.mentioned(phrase));
        }
    }

    /// A unit that quotes a claim.
    pub(super) fn quoting(&self, kind: UnitKind, record: &Record, claim: &Claim) -> UnitState {
        let cap = if kind.is_standing() { self.caps.profile } else { self.caps.task };
        let phrase = claim.phrase;
        let parts = claim.former.map_or([phrase, phrase.from(phrase.end)], |former| {
            [phrase.until(former.start), phrase.from(former.end)].map(Phrase::trimmed)
        });
        let parts: Vec<_> =
            parts.into_iter().filter(|part| !part.is_empty()).map(|part| quote(part, cap)).collect();
        UnitState {
            meant: extract::dates(phrase, record.at.day()).into_iter().rfind(|days| days.relative),
            subject: claim.subject.clone(),
            words: claim.words(),
            numbers: claim.numbers(),
            negated: claim.is_negated(),
            shape: claim.shape,
            stipulated: claim.stipulated,
            value: claim.value.span(),
            ..self.draft(kind, record, phrase.span(), parts.join(ELLIPSIS))
        }
    }

    fn state_fact(&mut self, kind: UnitKind, record: &Record, claim: &Claim) {
        let mut unit = self.quoting(kind, record, claim);
        match self.relate_fact(&unit, claim) {
            Relation::Repeats(old) => self.units.repeat(old, unit.id, self.timeline.round),
            // The tutor working with a student's value does not get to change it.
            Relation::Changes(old)
                if unit.said_by == Role::Assistant && self.units[old].said_by == Role::User => {}
            Relation::Changes(old) => {
                unit.inherit(&self.units[old]);
                self.store(unit, Some(old));
            }
            Relation::New if claim.subject.is_empty() && kind != UnitKind::UserProfile => {}
            Relation::New => drop(self.store(unit, None)),
        }
    }

    fn overturn(&mut self, record: &Record, claim: &Claim) {
        if claim.revises || claim.is_negated() {
            let unit = self.quoting(UnitKind::ConceptDefinition, record, claim);
            if matches!(self.relate_fact(&unit, claim), Relation::Changes(_)) {
                self.state_fact(unit.kind, record, claim);
            }
        }
    }

    /// A newly stated task ends the last one and its constraints. Documents stay.
    pub(super) fn take_up(&mut self, task: UnitState, record: &Record, builds_on_last: bool) {
        let is_same = |&old: &usize| {
            let old = &self.units[old];
            let adds_nothing =
                task.words.is_within(&old.words) && task.numbers.iter().all(|n| old.numbers.contains(n));
            old.kind == UnitKind::TaskState && adds_nothing
        };
        if let Some(same) = self.units.unasked().iter().copied().find(is_same) {
            return self.units.repeat(same, task.id, self.timeline.round);
        }
        if !builds_on_last && self.current_task().is_some() {
            self.leave(record, |kind| matches!(kind, UnitKind::TaskState | UnitKind::InstructionContext));
        }
        if let (session, Some(stored)) = (task.session, self.store(task, None))
            && let Some(session) = session
        {
            self.timeline.sessions[session].first_task.get_or_insert(stored);
        }
    }

    /// Archives the units of these kinds, except pins and what this very turn said.
    fn leave(&mut self, record: &Record, kinds: impl Fn(UnitKind) -> bool) {
        for unit in self.units.unasked().to_vec() {
            let state = &self.units[unit];
            if kinds(state.kind) && !state.pinned && state.id.record != record.id {
                self.units.archive(unit, &record.id);
            }
        }
    }

    pub(super) fn current_task(&self) -> Option<usize> {
        self.units.unasked().iter().copied().rfind(|&unit| self.units[unit].kind == UnitKind::TaskState)
    }

    pub(super) fn task_of_this_round(&self) -> Option<usize> {
        self.current_task().filter(|&task| self.units[task].round == self.timeline.round)
    }
}
