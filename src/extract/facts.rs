//! Which claims are worth a unit: definitions, formulas, variables and given values.

use super::{Claim, Phrase, Shape, Subject, grammar::claims};
use crate::{
    rules::Cue,
    text::{self, Class},
};

/// The facts in a sentence, and its other claims.
pub(super) fn student_facts(sentence: Phrase, revising: bool) -> (Vec<Claim>, Vec<Claim>) {
    let own = claims(sentence).into_iter().filter(|claim| !claim.phrase.has(Cue::Hearsay));
    let (mut facts, mut remarks): (Vec<_>, Vec<_>) = own.partition(|fact| {
        let has_value = matches!(fact.shape, Shape::Quantity | Shape::Date) || fact.value.has(Cue::Measure);
        let named = !fact.subject.symbols.is_empty() && !fact.phrase.has(Cue::Check);
        fact.stipulated || has_value || named
    });
    // "Sorry, I meant 2.54" changes a value without saying whose.
    if facts.is_empty()
        && remarks.is_empty()
        && sentence.has_any(&[Cue::Revision, Cue::ChangedTo, Cue::Change])
        && !sentence.has_any(&[Cue::Question, Cue::Hearsay])
    {
        remarks.push(Claim::about(sentence));
    }
    facts.iter_mut().chain(&mut remarks).for_each(|claim| claim.revises |= revising);
    (facts, remarks)
}

/// A tutor's working is full of equations, so only definitions, formulas and results count.
pub(crate) fn tutor_facts(turn: Phrase, term: Option<Subject>) -> Vec<Claim> {
    const MOST: usize = 6;
    let mut facts: Vec<Claim> = Vec::new();
    let has_equals = |phrase: Phrase| phrase.tokens().iter().any(|token| token.is_mark("="));
    for sentence in turn.sentences() {
        let mut found =
            if sentence.has(Cue::DefinedAs) || has_equals(sentence) { claims(sentence) } else { Vec::new() };
        found.retain(|fact| {
            fact.phrase.has(Cue::DefinedAs) || (has_equals(fact.phrase) && !fact.subject.symbols.is_empty())
        });
        match facts.last_mut() {
            // "For your data that comes to 612 ms" belongs to the definition before it.
            Some(last)
                if found.is_empty()
                    && last.stipulated
                    && last.phrase.end + 1 >= sentence.start
                    && sentence.has_number() =>
            {
                last.phrase = last.phrase.until(sentence.end).trimmed();
            }
            _ => facts.extend(found),
        }
        if facts.len() >= MOST {
            break;
        }
    }
    facts.truncate(MOST);
    if let Some(mut definition) =
        term.filter(|_| facts.iter().all(|fact| !fact.stipulated)).and_then(|term| explanation(turn, term))
    {
        // The formula that follows at once is the term's.
        if facts.first().is_some_and(|fact| fact.phrase.start <= definition.phrase.end + 1) {
            let formula = facts.remove(0);
            definition.phrase = definition.phrase.until(formula.phrase.end.max(definition.phrase.end));
            (definition.value, definition.subject.symbols) = (formula.value, formula.subject.symbols);
        }
        facts.insert(0, definition);
    }
    facts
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

/// The opening sentence that names a term which was asked about defines it, however it is worded.
fn explanation(reply: Phrase, term: Subject) -> Option<Claim> {
    let explains = |sentence: &Phrase| {
        !sentence.has(Cue::Question) && term.words.is_within(&text::words(sentence.tokens()))
    };
    let sentence = reply.sentences().take(2).find(explains)?;
    Some(Claim {
        subject: term,
        shape: Shape::Prose,
        stipulated: true,
        revises: false,
        ..Claim::about(sentence)
    })
}
