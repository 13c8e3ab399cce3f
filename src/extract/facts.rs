//! Which of the student's claims could be worth a unit: variables and given values.

use super::{Claim, Phrase, Shape, Subject, grammar::claims};
use crate::{
    rules::Cue,
    text::{Class, Token},
};

/// The facts in a sentence, and its other claims.
pub(super) fn student_facts(sentence: Phrase, revising: bool) -> (Vec<Claim>, Vec<Claim>) {
    let own = claims(sentence)
        .into_iter()
        .filter(|claim| !claim.phrase.has(Cue::Hearsay) && !is_in_code_block(claim.value));
    let is_supposed = |claim: &Claim| {
        let end = claim.value.clauses().next().map_or(claim.value.end, |clause| clause.end);
        sentence.until(end).has(Cue::Supposes) && !claim.stipulated
    };
    let (mut facts, mut remarks): (Vec<_>, Vec<_>) = own.partition(|fact| {
        // People also put an equals sign between any two things.
        let is_mathematical =
            |token: &Token| token.class == Class::Number || token.symbol || token.is_mark("+/*×÷^");
        let is_quantity =
            fact.value.clauses().next().is_some_and(|it| it.tokens().iter().any(is_mathematical));
        let has_value = fact.shape == Shape::Date
            || fact.shape == Shape::Quantity && is_quantity
            || fact.value.has(Cue::Measure);
        let named = !fact.subject.symbols.is_empty() && !fact.phrase.has(Cue::Check);
        // "I got 52 in the test" tells of something that happened, and gives nothing to work with.
        let told = fact.phrase.until(fact.value.start);
        let is_news =
            told.has(Cue::Past) && (told.has_date() || !fact.value.has(Cue::Measure)) && !fact.revises;
        fact.stipulated || has_value && !is_news || named
    });
    // "Sorry, I meant 2.54" changes a value without saying whose.
    if facts.is_empty()
        && remarks.is_empty()
        && Claim::about(sentence).revises
        && !sentence.has_any(&[Cue::Question, Cue::Hearsay])
    {
        remarks.push(Claim::about(sentence));
    }
    for claims in [&mut facts, &mut remarks] {
        // The "my" of a text to translate is not the student's.
        let is_anothers = |claim: &Claim| claim.phrase.is_brought() && claim.phrase.has(Cue::FirstPerson);
        claims.retain(|claim| !is_supposed(claim) && !is_anothers(claim));
    }
    facts.iter_mut().chain(&mut remarks).for_each(|claim| claim.revises |= revising);
    (facts, remarks)
}

/// The first thing that a phrase states, if it has a subject and a value.
pub(crate) fn first_claim(phrase: Phrase) -> Option<Claim> {
    claims(phrase.sentences().next()?).into_iter().next()
}

/// The term in "what is entropy?"
pub(super) fn term_asked_about(sentence: Phrase) -> Option<Subject> {
    const LONGEST_TERM_BYTES: usize = 32;
    let mut term = sentence
        .has(Cue::AsksMeaning)
        .then(|| sentence.without(|cue| matches!(cue, Cue::AsksMeaning | Cue::Filler)))?;
    term.retain(|token| token.class != Class::Mark);
    let span = term.first()?.span.to(term.last()?.span);
    let is_name = span.len() <= LONGEST_TERM_BYTES
        && term.iter().all(|token| token.is_content() && token.class != Class::Number);
    is_name.then(|| Subject::named(sentence.text_of(span)))
}

/// A value in a program is the program's. One in backticks within a sentence is still the student's.
fn is_in_code_block(value: Phrase) -> bool {
    value.literals().first().is_some_and(|literal| {
        let fence = value.at(literal.tokens.clone()).tokens().iter().take_while(|token| token.is_mark("`"));
        fence.count() >= 3 && literal.tokens.start < value.start
    })
}
