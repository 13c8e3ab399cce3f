//! Whether a statement repeats a unit, changes it, or is about something else.
//!
//! Wrongly replacing a fact loses it from view, while wrongly keeping two only costs a few tokens. So one fact
//! replaces another only if both give a value to the same property of the same thing. When unsure, both stand.

use super::{State, UnitState};
use crate::{
    Role, UnitKind,
    extract::{Claim, Reading, Shape, Subject},
    rules::{Cue, When},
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
        if old.subject.is_empty() {
            self.topic = self.topic.with(&old.topic);
        } else if self.subject.words.len() < old.subject.words.len() || self.subject.is_empty() {
            self.topic = self.topic.with(&old.subject.words);
            self.summary = format!("{}: {}", old.subject.label, self.summary);
            self.subject = old.subject.clone();
        } else if self.subject.symbols.is_empty() {
            self.subject.symbols = old.subject.symbols.clone();
        }
        if let Some(month) = month_in(&old.summary).filter(|_| self.gives_only_a_day()) {
            self.summary = format!("{} ({month})", self.summary);
        }
        self.words = self.words.with(&self.subject.words);
        self.stipulated |= old.stipulated;
    }

    /// "It is on the 17th, not the 10th."
    fn gives_only_a_day(&self) -> bool {
        self.numbers.len() == 1 && self.meant.is_none() && month_in(&self.summary).is_none()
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

    /// Whether something shows that the two are about different things, however alike their subjects.
    fn cannot_replace(&self, old: &Self, claim: &Claim) -> bool {
        if !self.subject.symbols.is_empty() || !old.subject.symbols.is_empty() {
            // Tokens are folded, but T is not t.
            let letter =
                |unit: &Self| unit.subject.label.chars().last().filter(|_| !unit.subject.symbols.is_empty());
            let differ_in_case = |(a, b): (char, char)| a != b && a.eq_ignore_ascii_case(&b);
            return !claim.revises && letter(self).zip(letter(old)).is_some_and(differ_in_case);
        }
        if self.says_the_same(old) {
            return false;
        }
        let is_about_the_student = old.kind == UnitKind::UserProfile && self.kind != old.kind;
        if self.owner != old.owner || is_about_the_student && claim.phrase.has(Cue::Define) {
            return true;
        }
        let is_qualified = matches!(self.shape, Shape::Date | Shape::Quantity)
            && !self.subject.is_empty()
            && claim.qualifiers().iter().any(|word| !old.words.has(word));
        if claim.revises {
            return is_qualified && old.topic.iter().any(|word| !self.words.has(word));
        }
        // Someone has one name and one target, but may be many things.
        let is_a_name = |unit: &Self| text::tokenize(&unit.summary).last().is_some_and(|last| last.capital);
        let may_have_several = self.shape == Shape::Name
            && self.negated == old.negated
            && !self.stipulated
            && !claim.phrase.has_any(&[Cue::Named, Cue::Property])
            && !(is_a_name(self) && is_a_name(old));
        is_qualified
            || may_have_several
            || claim.phrase.has(Cue::Also)
            || is_about_the_student && claim.phrase.has(Cue::Past)
    }

    fn may_contradict(&self, old: &Self) -> bool {
        let is_alike = self.aspects.shared(&old.aspects) > 0
            || self.topic.is_within(&old.topic)
            || old.topic.is_within(&self.topic)
            || self.subject.words.is_within(&old.subject.words);
        self.kind.is_standing() && self.kind == old.kind && self.owner == old.owner && is_alike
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

/// The words for the month of the first date in a text.
fn month_in(text: &str) -> Option<String> {
    let reading = Reading::new(text);
    let date = reading.whole().hits().iter().find(|hit| matches!(hit.cue, Cue::Date(When::Calendar(_))))?;
    let date = reading.phrase(date.tokens.clone());
    let named = date.tokens().iter().find(|token| token.lexeme.month > 0).map(|token| token.span);
    // Where months go by numbers, the number comes first and its word next.
    Some(date.text_of(named.unwrap_or(date.until(date.start + 2).span())).to_owned())
}

impl State {
    pub(super) fn relate_fact(&self, new: &UnitState, claim: &Claim) -> Relation {
        let terms = if new.subject.is_empty() { &new.words } else { &new.subject.words };
        let mut facts = self.units.with_terms(terms.iter().chain(new.subject.symbols.iter()));
        facts.retain(|&old| self.units[old].is_fact() && self.units[old].id.record != new.id.record);
        // Another problem's `m` is another `m`.
        let is_local = |old: &UnitState| {
            old.scope.is_some()
                && !old.subject.symbols.is_empty()
                && old.shape == Shape::Quantity
                && old.said_by == Role::User
        };
        facts.retain(|&old| {
            claim.revises || !is_local(&self.units[old]) || self.units[old].scope == new.scope
        });
        facts.retain(|&old| !new.cannot_replace(&self.units[old], claim));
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
            .or_else(|| self.the_one_meant(candidates()));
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
            .or_else(|| self.fact_on_the_same_topic(new, claim))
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
        self.units.with_terms(text::words(tokens).iter()).into_iter().find(|&old| {
            let old = &self.units[old];
            let has_a_new_value = match old.shape {
                Shape::Date => claim.phrase.has_date(),
                Shape::Quantity => new.numbers.iter().any(|number| !old.numbers.contains(number)),
                Shape::Prose if old.kind != UnitKind::UserProfile => false,
                Shape::Name | Shape::Prose => claim.phrase.has(Cue::Change) && !claim.phrase.has_number(),
            };
            let is_its_subject = old.subject.keys.is_within(&keys)
                && old.subject.ordinals.iter().all(|ordinal| new.numbers.contains(&ordinal))
                && (new.subject.symbols.is_empty() || old.subject.symbols.is_empty());
            old.is_fact()
                && old.said_by == Role::User
                && old.id.record != new.id.record
                && is_its_subject
                && has_a_new_value
                && !new.cannot_replace(old, claim)
        })
    }

    /// For an ending, or a change to a fact that has no subject and value: "I have a quiz on 3 June".
    fn fact_on_the_same_topic(&self, new: &UnitState, claim: &Claim) -> Option<usize> {
        if !claim.revises || new.said_by != Role::User {
            return None;
        }
        let ended = claim.phrase.clauses().map(Claim::about).find(Claim::is_an_ending).map(|it| it.topic());
        let is_on_it = |old: &UnitState| {
            let (is_narrower, is_wider) = (old.topic.is_within(&new.topic), new.topic.is_within(&old.topic));
            let has_a_value = matches!(old.shape, Shape::Date | Shape::Quantity) && !new.numbers.is_empty();
            // "I use Rust now", after "I use Python".
            let says_it_of_another = (new.kind, old.kind) == (UnitKind::UserProfile, UnitKind::UserProfile)
                && new.subject.is_empty()
                && old.subject.is_empty()
                && 2 * new.words.shared(&old.words) >= old.words.len();
            if let Some(ended) = &ended {
                is_wider || is_narrower || ended.is_within(&old.topic)
            } else {
                new.aspects.shared(&old.aspects) > 0
                    && claim.phrase.has(Cue::FirstPerson)
                    && (new.kind == old.kind || new.topic.len() <= old.topic.len() + 1)
                    || (has_a_value || old.shape == new.shape && old.shape == Shape::Date)
                        && (is_wider || is_narrower)
                    || says_it_of_another
            }
        };
        let facts = self.units.with_terms(new.words.iter().chain(new.aspects.iter())).into_iter();
        self.the_one_meant(facts.filter(|&old| {
            let old = &self.units[old];
            old.is_fact()
                && old.said_by == Role::User
                && old.id.record != new.id.record
                && old.subject.symbols.is_empty()
                && !new.cannot_replace(old, claim)
                && is_on_it(old)
        }))
    }

    /// Of several facts that fit, newest first, the one just spoken of. Otherwise there is no telling.
    fn the_one_meant(&self, mut facts: impl Iterator<Item = usize>) -> Option<usize> {
        let (newest, next) = (facts.next()?, facts.next());
        let is_fresh = |unit: usize| self.timeline.round - self.units[unit].last_referenced <= UNNAMED_REACH;
        let has_a_symbol = !self.units[newest].subject.symbols.is_empty();
        next.is_none_or(|next| has_a_symbol || is_fresh(newest) && !is_fresh(next)).then_some(newest)
    }

    /// Stores a unit that replaces none, and marks it and those that it may contradict.
    pub(super) fn store_beside_rivals(&mut self, mut unit: UnitState) {
        let mut rivals = self.units.with_terms(unit.words.iter().chain(unit.aspects.iter()));
        rivals.retain(|&old| unit.may_contradict(&self.units[old]));
        unit.is_contested = !rivals.is_empty();
        rivals.retain(|&old| !self.units[old].is_contested);
        for rival in rivals {
            self.units.change(rival, |rival| rival.is_contested = true);
        }
        self.store(unit, None);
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
