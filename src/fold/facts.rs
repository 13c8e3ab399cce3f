//! The profile's facts that nobody asked for in the chat: those said in passing, and those that the host gives.

use std::sync::Arc;

use super::{State, UnitState, versions::Relation};
use crate::{
    Origin, Place, Record, UnitId, UnitKind,
    extract::{self, Claim, Phrase, Reading},
    rules::{Cue, Life},
};

impl State {
    /// Folds in a fact that the host gave, or that a model noticed where it was `said`.
    pub(super) fn take_fact(
        &mut self,
        record: &Arc<Record>,
        said: Option<&Place>,
        replaces: Option<&UnitId>,
    ) {
        let old = replaces.and_then(|old| self.units.find(old)).map(|old| self.units.latest_version(old));
        let Some(said) = said else {
            let reading = Reading::new(&record.text);
            let claim = extract::personal_claim(reading.whole());
            let fact = UnitState {
                id: record.place(record.whole()),
                summary: record.content().into_owned(),
                ..self.quoting(UnitKind::UserProfile, record, &claim)
            };
            if !reading.tokens.is_empty() {
                self.file_fact(fact, &claim, old);
            }
            return;
        };
        let Some(turn) = self.timeline.get(&said.record).filter(|turn| !self.is_undone(turn)) else { return };
        let turn = turn.record.clone();
        if turn.erased.iter().any(|gap| gap.overlaps(said.span)) {
            return;
        }
        let is_made_of_it = |&unit: &usize| {
            let unit = &self.units[unit];
            let mut places = [&unit.id].into_iter().chain(&unit.repeats);
            unit.kind.is_standing() && places.any(|it| it.record == turn.id && it.span.overlaps(said.span))
        };
        match (self.units.of_record(&turn.id).iter().copied().find(is_made_of_it), old) {
            (Some(made), Some(old)) if old < made && self.units[made].replaces.is_none() => {
                self.units.supersede(old, made);
            }
            (Some(_), _) => {}
            (None, _) => {
                let reading = Reading::new(&turn.text);
                self.mention_fact(&turn, &extract::personal_claim(reading.whole().covering(said.span)), old);
            }
        }
    }

    /// Takes in what the student said of themselves in passing.
    pub(super) fn mention_fact(&mut self, turn: &Record, claim: &Claim, replaces: Option<usize>) {
        let fact = UnitState {
            origin: Some(Origin::Discovered),
            is_vital: extract::life_facts(claim.phrase).next().is_some(),
            ..self.quoting(UnitKind::UserProfile, turn, claim)
        };
        self.file_fact(fact, claim, replaces);
    }

    fn file_fact(&mut self, fact: UnitState, claim: &Claim, replaces: Option<usize>) {
        let relation = match replaces {
            Some(old) => Relation::Changes(old),
            None => match self.relate_fact(&fact, claim) {
                Relation::New => {
                    let old = self.former_value(&fact, claim).or_else(|| self.fact_ended(&fact, claim));
                    old.map_or(Relation::New, Relation::Changes)
                }
                relation => relation,
            },
        };
        match relation {
            Relation::Repeats(old) => self.units.repeat(old, fact.id, self.timeline.round),
            Relation::Changes(old) if replaces.is_none() && fact.summary == self.units[old].summary => {
                self.units.repeat(old, fact.id, self.timeline.round);
            }
            Relation::Changes(old) => _ = self.store(fact, Some(old)),
            Relation::New => self.store_beside_rivals(fact),
        }
    }

    /// The fact that is said to hold no longer, in all of its own words.
    fn fact_ended(&self, new: &UnitState, claim: &Claim) -> Option<usize> {
        let is_ended = |old: &UnitState| {
            old.is_personal() && !old.negated && old.owner == new.owner && old.words.is_within(&new.words)
        };
        let alike = claim.is_an_ending().then(|| self.units.with_terms(new.words.iter()))?;
        alike.into_iter().find(|&old| is_ended(&self.units[old]))
    }

    /// The fact that gave the speaker another home, job, name or age. "I live in a flat" does not replace "I live
    /// in Leeds", so unless a change is spoken of, both must give a name or a number.
    fn former_value(&self, new: &UnitState, claim: &Claim) -> Option<usize> {
        let property = |words: Phrase| extract::life_facts(words).find(|&fact| fact != Life::Circumstance);
        let is_named =
            |words: Phrase| words.tokens().iter().skip(1).any(|token| token.capital && token.is_content());
        let ours = property(claim.phrase).filter(|_| !new.negated && !claim.phrase.has(Cue::Also))?;
        let is_a_change = claim.revises
            || claim.phrase.has_any(&[Cue::Change, Cue::Began])
            || matches!(ours, Life::Name | Life::Age);
        self.units.unasked().iter().copied().rfind(|&old| {
            let old = &self.units[old];
            old.is_personal() && old.id.record != new.id.record && {
                let reading = Reading::new(&old.summary);
                let said = reading.whole();
                let is_comparable = if is_named(said) { is_named(claim.phrase) } else { is_a_change };
                property(said) == Some(ours) && is_comparable
            }
        })
    }
}
