//! Holds a model's summary against its source.
//!
//! The check cannot tell whether a summary is good, only whether it is safe. It rejects when in
//! doubt: a rejected summary costs a few tokens, as the quotation stands, while a wrong one would be
//! taught back to the student as fact.

mod statement;
#[cfg(test)]
mod tests;
mod wording;

use rustc_hash::FxHashSet;

use self::statement::{Kind, Qualifier, Statement, Term};
use crate::text::Sym;

/// Why a summary was rejected.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Flaw {
    /// It is empty, or breaks off.
    Unfinished,
    /// It talks of something else, as an error message or a refusal does.
    Unrelated,
    /// It has a number, sign, unit, date, formula or comparison that the source does not.
    Changed,
    /// It lacks a qualifier that the quotation has.
    Lost,
    /// It denies what the source states, or states what the source denies.
    Negation,
}

/// The share of a summary's words that must come from its source.
const GROUNDED: f32 = 0.7;

/// Passes a summary that says nothing but what `source` does, and keeps every qualifier of `kept`.
pub(super) fn check(summary: &str, source: &str, kept: &str) -> Result<(), Flaw> {
    if !summary.trim_end_matches(['"', '”', ')', '）', '$']).ends_with(['.', '。', '!', '！', '?', '？'])
        || summary.ends_with("..")
    {
        return Err(Flaw::Unfinished);
    }
    let (summary, source, kept) = (Statement::read(summary), Statement::read(source), Statement::read(kept));

    let known: FxHashSet<Sym> = source.words().collect();
    let grounded = summary.words().filter(|word| known.contains(word)).count();
    if grounded == 0 || (grounded as f32) < GROUNDED * summary.terms.len() as f32 - 0.5 {
        return Err(Flaw::Unrelated);
    }
    let counted = summary.qualifiers.iter().flat_map(|qualifier| qualifier.counts.iter().take(2).copied());
    let mut named = summary.names.iter().map(|name| Sym::of(name)).chain(counted);
    if !summary.qualifiers.iter().all(|qualifier| supports(&source, qualifier))
        || !named.all(|name| known.contains(&name))
    {
        return Err(Flaw::Changed);
    }
    if !kept.qualifiers.iter().all(|needed| summary.qualifiers.iter().any(|it| it.agrees_with(needed)))
        || !kept.names.iter().all(|name| summary.words().any(|word| word == Sym::of(name)))
    {
        return Err(Flaw::Lost);
    }
    if flips(&summary, &source) || drops_a_denial(&summary, &kept) {
        return Err(Flaw::Negation);
    }
    Ok(())
}

/// Whether the source has this qualifier, and about the same thing. Having it somewhere is not
/// enough: that would let two values change places.
fn supports(source: &Statement, claim: &Qualifier) -> bool {
    let fit = |other: &Qualifier| claim.about.iter().filter(|word| other.about.contains(word)).count();
    let turned_round = |other: &Qualifier| {
        claim.kind == Kind::Comparison
            && fit(other) < claim.about.iter().filter(|word| other.against.contains(word)).count()
    };
    let same = source.qualifiers.iter().filter(|other| other.agrees_with(claim) && !turned_round(other));
    same.map(fit).max().is_some_and(|best| {
        // A value of another sort is a rival only if nothing else ties the claim to its source.
        let is_adrift = |rival: &Qualifier| best == 0 && claim.counts.is_empty() && rival.counts.is_empty();
        let mut rivals = source.qualifiers.iter().filter(|rival| rival.kind == claim.kind);
        !rivals.any(|rival| fit(rival) > best && (rival.measures_like(claim) || is_adrift(rival)))
    })
}

/// Whether the summary denies a word or a pair of words that the source only ever states, or the
/// other way round. Pairs matter where a word occurs both ways: "proportional to A, not to U".
fn flips(summary: &Statement, source: &Statement) -> bool {
    let said: FxHashSet<_> = source.phrases().collect();
    let contradicts =
        |(phrase, negated)| !said.contains(&(phrase, negated)) && said.contains(&(phrase, !negated));
    let denied = |clause: &[Term]| clause.iter().any(|term| said.contains(&(term.sym, true)));
    summary.phrases().any(contradicts) || !summary.denials().all(denied)
}

fn drops_a_denial(summary: &Statement, kept: &Statement) -> bool {
    let denied: FxHashSet<Sym> = summary.denials().flatten().map(|term| term.sym).collect();
    !kept.denials().all(|clause| clause.iter().any(|term| denied.contains(&term.sym)))
}
