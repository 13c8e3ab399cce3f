//! Preferences and constraints: made, repeated, changed and taken back.

use super::{State, UnitState, versions::Relation};
use crate::{
    Record, UnitKind,
    extract::{Claim, Phrase, Reading, Stance},
    rules::Cue,
    text::{self, Bag},
};

/// A bare "scratch that rule" reaches this many rounds back.
const UNNAMED_REACH: u32 = 3;

impl State {
    pub(super) fn wish(&mut self, kind: UnitKind, record: &Record, claim: &Claim, stance: Stance) {
        let unit = self.quoting(kind, record, claim);
        let forbids = matches!(stance, Stance::Withdraws { otherwise_stands: true });
        let relation = match self.wish_on_the_same_aspect(&unit, claim, stance) {
            Some(old) if unit.says_the_same(&self.units[old]) => Relation::Repeats(old),
            Some(old) => Relation::Changes(old),
            None if stance == Stance::Amends => return,
            None => self.relate_wish(&unit, claim, stance),
        };
        match (stance, relation) {
            (_, Relation::Repeats(old)) => self.units.repeat(old, unit.id, self.timeline.round),
            (Stance::Withdraws { .. } | Stance::Permits, Relation::Changes(old)) => {
                self.units.archive(old, &record.id)
            }
            (_, Relation::Changes(old)) => drop(self.store(unit, Some(old))),
            (Stance::Withdraws { .. } | Stance::Permits, Relation::New) if !forbids => {}
            (_, Relation::New) => self.store_beside_rivals(unit),
        }
    }

    /// The wish that a revocation shares most words with, or else the one just made.
    pub(super) fn revoked_by(&self, sentence: Phrase) -> Option<usize> {
        let named = text::keys(sentence.tokens());
        let is_wish = |&unit: &usize| {
            matches!(self.units[unit].kind, UnitKind::UserPreference | UnitKind::InstructionContext)
                && self.is_at_hand(unit)
        };
        let shared = |unit: usize| named.shared(&text::keys(&text::tokenize(&self.units[unit].summary)));
        let wishes = self
            .units
            .unasked()
            .iter()
            .copied()
            .filter(|&unit| self.units[unit].round < self.timeline.round)
            .filter(is_wish);
        let (shared, wish) = wishes.map(|wish| (shared(wish), wish)).max()?;
        let names_nothing = text::keys(
            &sentence.without(|cue| matches!(cue, Cue::Revocation | Cue::Filler | Cue::Reference)),
        )
        .len()
            <= 1;
        (shared > 0 || names_nothing && self.timeline.round - self.units[wish].round <= UNNAMED_REACH)
            .then_some(wish)
    }

    /// "Answer in English" replaces "answer in Chinese", but neither is replaced by "give key terms in French".
    fn wish_on_the_same_aspect(&self, new: &UnitState, claim: &Claim, stance: Stance) -> Option<usize> {
        if !matches!(stance, Stance::Standing | Stance::Amends) {
            return None;
        }
        let has_aspect = |clause: &Claim| !clause.aspects().is_empty() && !clause.is_negated();
        let ours = claim.phrase.clauses().map(Claim::about).find(has_aspect)?;
        let is_a_change =
            stance == Stance::Amends || claim.phrase.sentence().has_any(&[Cue::Revision, Cue::Change]);
        self.units.with_terms(ours.aspects().iter()).into_iter().find(|&old| {
            let old = &self.units[old];
            let reading = Reading::new(&old.summary);
            let (alike, others): (Vec<_>, Vec<_>) =
                reading.whole().clauses().map(Claim::about).partition(has_aspect);
            let asks_for_more =
                others.iter().any(|it| it.phrase.has_any(&[Cue::Directive, Cue::Prohibition]));
            let covers = |theirs: &Claim| {
                theirs.aspects() == ours.aspects()
                    && theirs.topic().iter().all(|word| new.words.has(word))
                    && (is_a_change && stance != Stance::Amends
                        || ours.topic().iter().all(|word| old.words.has(word)))
            };
            old.kind == new.kind
                && old.id.record != new.id.record
                && !asks_for_more
                && alike.first().is_some_and(covers)
        })
    }

    fn relate_wish(&self, new: &UnitState, claim: &Claim, stance: Stance) -> Relation {
        let takes_back = matches!(stance, Stance::Withdraws { .. } | Stance::Permits);
        // Only the first clause of "stop the bullets, prose is fine" names what is taken back.
        let named = if takes_back {
            Claim::about(claim.phrase.clauses().next().unwrap_or(claim.phrase)).words()
        } else {
            new.words.clone()
        };
        let topics = |phrase: Phrase| -> Bag {
            let teaching = phrase.hits().iter().filter(|hit| hit.cue == Cue::Teaching);
            text::words(teaching.flat_map(|hit| phrase.at(hit.tokens.clone()).tokens()))
        };
        let topics = topics(claim.phrase);
        let likeness = |old: &UnitState| {
            let shared = named.shared(&old.words) as f32;
            if takes_back {
                // The thing named matters more than the verb around it.
                let on_topic = topics.iter().any(|topic| named.has(topic) && old.words.has(topic));
                named.overlap(&old.words) + if on_topic { 0.5 } else { 0.0 }
            } else if old.negated != new.negated && topics.is_within(&old.words) {
                named.overlap(&old.words) + 0.25
            } else {
                shared / (named.len() + old.words.len()).max(1) as f32 * 2.0
            }
        };
        let is_wish = |kind| kind == new.kind || (takes_back && kind == UnitKind::InstructionContext);
        let wishes = self.units.with_terms(named.iter()).into_iter().filter(|&old| {
            is_wish(self.units[old].kind)
                && self.is_at_hand(old)
                && !(takes_back && self.units[old].id.record == new.id.record)
        });
        let closest =
            wishes.rev().map(|old| (old, likeness(&self.units[old]))).max_by(|a, b| a.1.total_cmp(&b.1));
        let Some((index, likeness)) =
            closest.filter(|&(_, likeness)| likeness >= if takes_back { 0.5 } else { 0.7 })
        else {
            return Relation::New;
        };
        let old = &self.units[index];
        match stance {
            Stance::Withdraws { otherwise_stands: true } if old.negated => Relation::Repeats(index),
            Stance::Permits if !old.negated => Relation::New,
            _ if takes_back => Relation::Changes(index),
            _ if new.says_the_same(old) => Relation::Repeats(index),
            // "Examples in Rust" after "examples in Go" is a change, but hints in physics and in chemistry are two wishes.
            _ if old.negated != new.negated
                || old.numbers != new.numbers
                || old.words.is_within(&new.words)
                || claim.revises
                || likeness >= 0.85 =>
            {
                Relation::Changes(index)
            }
            _ => Relation::New,
        }
    }
}
