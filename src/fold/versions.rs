//! Whether a statement repeats a unit, changes it, or is about something else.
//!
//! Wrongly replacing a fact loses it from view, while wrongly keeping two only costs a few tokens,
//! so two subjects are the same only when one's words are all among the other's.

use super::{State, UnitState};
use crate::{
    UnitKind,
    extract::{Claim, Shape, Stance, Subject},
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

    fn says_the_same(&self, old: &Self) -> bool {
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
        let is_fact =
            |unit: &UnitState| matches!(unit.kind, UnitKind::UserProfile | UnitKind::ConceptDefinition);
        let terms = if new.subject.is_empty() { &new.words } else { &new.subject.words };
        let mut facts = self.units.with_terms(terms.iter().chain(new.subject.symbols.iter()));
        facts.retain(|&old| is_fact(&self.units[old]) && self.units[old].id.record != new.id.record);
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
        let same = facts.iter().copied().find(|&old| is_about_the_same(&self.units[old]));
        // A change to `L` is to the last `L`, whatever else is said around it.
        let by_symbol = facts.iter().copied().find(|&old| {
            let (ours, theirs) = (&new.subject, &self.units[old].subject);
            claim.revises
                && !ours.symbols.is_empty()
                && (&ours.symbols, &ours.ordinals) == (&theirs.symbols, &theirs.ordinals)
        });
        match same.or(by_symbol).or_else(|| self.fact_with_the_old_value(new, claim)) {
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

    /// For a change that names no subject: the fact that has the disowned value, or the one just said.
    fn fact_with_the_old_value(&self, new: &UnitState, claim: &Claim) -> Option<usize> {
        const LOOKED_AT: usize = 64;
        if !claim.revises || !new.subject.is_empty() {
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
            let is_fact = matches!(old.kind, UnitKind::UserProfile | UnitKind::ConceptDefinition);
            meant && is_fact && old.is_active() && old.said_by == new.said_by
        })
    }

    pub(super) fn relate_wish(&self, new: &UnitState, claim: &Claim, stance: Stance) -> Relation {
        let takes_back = matches!(stance, Stance::Withdraws { .. } | Stance::Permits);
        // Only the first clause of "stop the bullets, prose is fine" names what is taken back.
        let named = if takes_back {
            Claim::about(claim.phrase.clauses().next().unwrap_or(claim.phrase)).words()
        } else {
            new.words.clone()
        };
        let topics = |phrase: crate::extract::Phrase| -> Bag {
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
        let wishes =
            self.units.with_terms(named.iter()).into_iter().filter(|&old| is_wish(self.units[old].kind));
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
