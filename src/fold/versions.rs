//! Whether a statement repeats a unit, changes it, or is about something else.
//!
//! Wrongly replacing a fact loses it from view, while wrongly keeping two only costs a few tokens,
//! so two subjects are the same only when one's words are all among the other's.

use super::{State, UnitState};
use crate::{
    Role, UnitKind,
    extract::{Claim, Shape, Subject},
    rules::Cue,
    text::{self, Bag, Sym},
};

/// "Sorry, I meant 12" can reach back this many rounds for the value it changes.
const UNNAMED_REACH: u32 = 2;

pub(super) enum Relation {
    New,
    Repeats(usize),
    Changes(usize),
}

impl UnitState {
    /// A new version keeps the kind and the fuller name of the old: "m = 2.54" is still the cart's mass.
    pub(super) fn inherit(&mut self, old: &Self) {
        if old.kind == UnitKind::UserProfile {
            self.kind = old.kind;
        }
        if self.subject.words.len() < old.subject.words.len() || self.subject.is_empty() {
            self.summary = format!("{}: {}", old.subject.label, self.summary);
            self.subject = old.subject.clone();
        } else if self.subject.symbols.is_empty() {
            self.subject.symbols = old.subject.symbols.clone();
        }
        self.words = self.words.with(&self.subject.words);
        self.stipulated |= old.stipulated;
    }

    fn is_fact(&self) -> bool {
        matches!(self.kind, UnitKind::UserProfile | UnitKind::ConceptDefinition)
    }

    pub(super) fn says_the_same(&self, old: &Self) -> bool {
        let worded_alike =
            self.words.is_within(&old.words) || (self.words.is_empty() && !self.numbers.is_empty());
        let same_values = self.numbers.iter().all(|number| old.numbers.contains(number))
            && self.meant.map(|days| days.first) == old.meant.map(|days| days.first);
        let by_numbers =
            self.shape == Shape::Quantity && !self.numbers.is_empty() && self.numbers == old.numbers;
        self.negated == old.negated
            && same_values
            && (worded_alike || by_numbers && old.words.is_within(&self.words))
    }

    fn has_the_subject_of(&self, old: &Self, revises: bool) -> bool {
        let (ours, theirs) = (&self.subject, &old.subject);
        let differ = |a: &Bag, b: &Bag| !a.is_empty() && !b.is_empty() && a != b;
        if differ(&ours.symbols, &theirs.symbols) || differ(&ours.ordinals, &theirs.ordinals) {
            return false;
        }
        let identifies =
            |a: &Subject, b: &Subject| a.is_identified && a.symbols.is_within(&b.symbols.with(&b.words));
        if self.shape == Shape::Quantity && (identifies(ours, theirs) || identifies(theirs, ours)) {
            return true;
        }
        let (narrower, wider) = (theirs.words.is_within(&ours.words), ours.words.is_within(&theirs.words));
        if !ours.symbols.is_empty() && !theirs.symbols.is_empty() {
            return ours.words.is_empty()
                || narrower
                || ours.words.is_within(&old.words)
                || (revises && theirs.words.is_empty());
        }
        let comparable =
            self.shape == old.shape && self.shape != Shape::Prose && ours.ordinals == theirs.ordinals;
        if revises {
            (narrower || wider)
                && (comparable
                    || !matches!(old.shape, Shape::Date | Shape::Quantity)
                    || !self.numbers.is_empty())
        } else {
            (comparable && wider) || (self.stipulated && old.stipulated && narrower && wider)
        }
    }
}

impl State {
    pub(super) fn relate_fact(&self, new: &UnitState, claim: &Claim) -> Relation {
        let terms = if new.subject.is_empty() { &new.words } else { &new.subject.words };
        let mut facts = self.units.with_terms(terms.iter().chain(new.subject.symbols.iter()));
        facts.retain(|&old| self.units[old].is_fact() && self.units[old].id.record != new.id.record);
        let cites = |&old: &usize| {
            let symbols = &self.units[old].subject.symbols;
            new.subject.words.is_empty()
                && new.subject.symbols == *symbols
                && new.numbers == self.units[old].numbers
                && !self.formula(new).is_empty()
                && self.formulas_agree(new, old)
        };
        if let Some(cited) = facts.iter().copied().find(cites) {
            return Relation::Repeats(cited);
        }
        let is_about_the_same = |old: &UnitState| {
            let only_the_negation_differs = new.words == old.words
                && new.subject.symbols == old.subject.symbols
                && new.numbers == old.numbers;
            only_the_negation_differs || new.has_the_subject_of(old, claim.revises)
        };
        let candidates = || facts.iter().copied().filter(|&old| is_about_the_same(&self.units[old]));
        let same = candidates()
            .find(|&old| self.units[old].subject.words == new.subject.words)
            .or_else(|| candidates().next());
        // A change to `L` is to the last `L`, whatever else is said around it.
        let by_symbol = facts.iter().copied().find(|&old| {
            let (ours, theirs) = (&new.subject, &self.units[old].subject);
            claim.revises
                && !ours.symbols.is_empty()
                && (&ours.symbols, &ours.ordinals) == (&theirs.symbols, &theirs.ordinals)
        });
        match same
            .or(by_symbol)
            .or_else(|| self.fact_said_to_change(new, claim))
            .or_else(|| self.fact_with_the_old_value(new, claim))
        {
            // Asking to remember a known fact promotes it.
            Some(old) if new.kind == UnitKind::UserProfile && self.units[old].kind != new.kind => {
                Relation::Changes(old)
            }
            Some(old) if new.says_the_same(&self.units[old]) && self.formulas_agree(new, old) => {
                Relation::Repeats(old)
            }
            Some(old) => Relation::Changes(old),
            None => Relation::New,
        }
    }

    /// `C = Q/U` and `C = U/Q` have the same words and numbers.
    fn formulas_agree(&self, new: &UnitState, old: usize) -> bool {
        let (ours, theirs) = (self.formula(new), self.formula(&self.units[old]));
        ours.is_empty() || theirs.windows(ours.len()).any(|part| part == ours)
    }

    /// The symbols and operators of a unit's value, in order.
    fn formula(&self, unit: &UnitState) -> Vec<Sym> {
        let text = self.timeline.get(&unit.id.record).map_or("", |turn| unit.value.of(&turn.record.text));
        let tokens = text::tokenize(text).into_iter();
        tokens.filter(|token| token.symbol || token.is_mark("+/*^<>")).map(|token| token.sym).collect()
    }

    /// For a change worded in a way that no rule takes apart: the student's fact whose subject it mentions.
    fn fact_said_to_change(&self, new: &UnitState, claim: &Claim) -> Option<usize> {
        let tokens = claim.phrase.tokens();
        let keys = Some(text::keys(tokens)).filter(|_| claim.revises && new.said_by == Role::User)?;
        let has_date = claim.phrase.hits().iter().any(|hit| matches!(hit.cue, Cue::Date(_)));
        self.units.with_terms(text::words(tokens).iter()).into_iter().find(|&old| {
            let old = &self.units[old];
            let has_a_new_value = match old.shape {
                Shape::Date => has_date,
                Shape::Quantity => new.numbers.iter().any(|number| !old.numbers.contains(number)),
                Shape::Name => claim.phrase.has(Cue::Change) && !claim.phrase.has_number(),
                Shape::Prose => false,
            };
            let is_its_subject = old.subject.keys.is_within(&keys)
                && old.subject.ordinals.iter().all(|ordinal| new.numbers.contains(&ordinal))
                && (new.subject.symbols.is_empty() || old.subject.symbols.is_empty());
            old.is_fact()
                && old.said_by == Role::User
                && old.id.record != new.id.record
                && is_its_subject
                && has_a_new_value
        })
    }

    /// For a change that names no subject: the fact that has the disowned value, or the one just said.
    fn fact_with_the_old_value(&self, new: &UnitState, claim: &Claim) -> Option<usize> {
        const LOOKED_AT: usize = 64;
        if !claim.phrase.has_any(&[Cue::Revision, Cue::ChangedTo])
            || !new.subject.is_empty()
            || new.numbers.is_empty()
        {
            return None;
        }
        let disowned: Vec<_> =
            claim.former.iter().flat_map(|former| text::numbers(former.tokens())).collect();
        let all = self.units.all();
        (0..all.len()).rev().take(LOOKED_AT).find(|&old| {
            let old = &all[old];
            let recent =
                self.timeline.round - old.round <= UNNAMED_REACH && old.numbers.len() == new.numbers.len();
            let meant =
                if disowned.is_empty() { recent } else { disowned.iter().all(|n| old.numbers.contains(n)) };
            meant && old.is_fact() && old.is_active() && old.said_by == new.said_by
        })
    }
}
