//! Finds where a sentence has a subject and a value, by its signs and its linking words.

use super::{Claim, Phrase, Subject};
use crate::{
    rules::{Cue, Hit, When},
    text::{self, Class, Gap, Token},
};

const LINKS: &[Cue] = &[Cue::DefinedAs, Cue::Named, Cue::ChangedTo, Cue::Is];
/// Anything longer before the verb is a story, not the name of something.
const LONGEST_SUBJECT_BYTES: usize = 72;

/// Where a claim begins: its subject, and the first token of its value.
#[derive(Clone, Copy)]
struct Head<'a> {
    subject: Phrase<'a>,
    value: usize,
    /// Whether it may interrupt another claim. "The precision is 0.5" only goes on about the last subject.
    firm: bool,
}

/// Splits a sentence where a new subject begins. Questions state nothing.
pub(super) fn claims(sentence: Phrase) -> Vec<Claim> {
    let mut claims = Vec::new();
    let (mut open, mut start): (Option<Head>, _) = (None, sentence.start);
    let mut close = |head: Option<Head<'_>>, start: usize, end: usize| {
        let Some(head) = head else { return };
        // "Trial 3: the mass is…" is about that trial's mass, and no other.
        let run_up = sentence.at(start..head.subject.start);
        let is_heading = run_up.has_number()
            || run_up
                .tokens()
                .iter()
                .skip(1)
                .any(|token| token.is_mark(":") || token.symbol || token.capital && token.is_content());
        let subject =
            sentence.at(if is_heading && !run_up.has(Cue::Former) { start } else { head.subject.start }
                ..head.subject.end);
        claims.push(Claim::new(sentence.at(start..end), subject, sentence.at(head.value..end)));
    };
    for clause in sentence.clauses().take(super::MOST_FINDINGS) {
        if clause.has(Cue::Question) && !clause.has(Cue::Define) {
            close(open.take(), start, clause.start);
            start = clause.end;
            continue;
        }
        for head in heads(clause) {
            match open {
                None => {
                    // A long run-up is not part of the fact.
                    if sentence.at(start..clause.start).span().len() > LONGEST_SUBJECT_BYTES {
                        start = clause.start;
                    }
                    open = Some(head);
                }
                Some(last) if (head.firm || is_next_given(last, head, clause)) && !continues(last, head) => {
                    let joint =
                        sentence.until(head.subject.start).tokens().last().filter(|token| token.lexeme.stop);
                    close(open.replace(head), start, head.subject.start - usize::from(joint.is_some()));
                    start = head.subject.start;
                }
                Some(_) => {}
            }
        }
    }
    close(open, start, sentence.end);
    claims.retain(|claim| !claim.subject.is_empty() && !claim.value.is_empty());
    claims
}

/// "Suppose the cost is 40, the price is 55" gives two things. "Let X be…, the precision is 0.5" gives one.
fn is_next_given(last: Head, next: Head, clause: Phrase) -> bool {
    let given = last.subject.at(last.subject.start..last.value);
    let is_plain = !given.has_number() && !given.tokens().iter().any(|token| token.symbol);
    given.has(Cue::Define)
        && is_plain
        && clause.from(next.value).has_number()
        && !next.subject.has(Cue::Attribute)
}

/// "Let β be the damping, β = 0.1" and "density is defined as a ratio, ρ = m/V" are one claim each.
fn continues(last: Head, next: Head) -> bool {
    let names = |head: Head| {
        let last = head.subject.tokens().iter().rfind(|token| token.is_content());
        let whole =
            last.filter(|token| token.class == Class::Ideograph).map(|_| Subject::new(head.subject).words);
        (last.map(|token| token.sym), whole)
    };
    let between = last.subject.at(last.subject.end..next.subject.start);
    names(last) == names(next)
        || (between.has(Cue::DefinedAs) && !between.tokens().iter().any(|token| token.is_mark("=")))
}

fn heads(clause: Phrase) -> Vec<Head> {
    let tokens = clause.tokens();
    let mut heads: Vec<Head> = Vec::new();
    for equals in (1..tokens.len()).filter(|&i| tokens[i].is_mark("=≈")).take(super::MOST_FINDINGS) {
        let Some(name) = name_before(&tokens[..equals])
            .filter(|_| !tokens.get(equals + 1).is_some_and(|t| t.is_mark("=>")))
        else {
            continue;
        };
        let (name, equals) = (clause.start + name, clause.start + equals);
        // In `a = b = 2` the second sign only goes on with the first.
        if heads.last().is_some_and(|last| name <= last.value) {
            continue;
        }
        let is_cited =
            clause.until(name).hits().iter().any(|hit| hit.cue == Cue::Citing && hit.tokens.end == name);
        let described =
            heads.is_empty() && !is_cited && clause.until(equals).span().len() <= 2 * LONGEST_SUBJECT_BYTES;
        let subject = clause.at(if described { clause.start } else { name }..equals);
        heads.push(Head { subject, value: equals + 1, firm: true });
    }
    if !heads.is_empty() {
        return heads;
    }
    let introduced = clause.find(&[Cue::Define]).map_or(clause, |hit| clause.from(hit.tokens.start));
    let after_subject = introduced.find(&[Cue::Define]).map_or(clause.start, |hit| hit.tokens.end) + 1;
    let first = linked(introduced, after_subject).or_else(|| bare_value(introduced));
    // "Assume the rate is 6% and the term is 5 years" lays down two things.
    // So does "the exam is on 3 June and the lab is on 5 June".
    let gives_several = |joint: &Hit| {
        let sides = [clause.until(joint.tokens.start), clause.from(joint.tokens.end)];
        clause.has(Cue::Define) || sides.into_iter().all(Phrase::has_date)
    };
    let joints = clause.hits().iter().filter(|hit| hit.cue == Cue::Conjunction).take(super::MOST_FINDINGS);
    let later = joints
        .filter(|hit| first.is_some_and(|first| hit.tokens.start > first.value) && gives_several(hit))
        .filter_map(|hit| {
            let head =
                linked(clause.from(hit.tokens.start + 1), hit.tokens.end.min(hit.tokens.start + 2) + 1)?;
            (!head.subject.has(Cue::Conjunction)).then_some(Head { firm: true, ..head })
        });
    first.into_iter().chain(later).collect()
}

/// A subject and a value, joined by the first link at or after token `earliest`.
fn linked(phrase: Phrase, earliest: usize) -> Option<Head> {
    let link = phrase.from(earliest).find(LINKS)?;
    let subject = phrase.until(link.tokens.start);
    let firm =
        subject.has(Cue::Define) || link.cue != Cue::Is || subject.tokens().iter().any(|token| token.symbol);
    // A link may have been recognised by the number after it, which belongs to the value.
    let value = link.tokens.end - usize::from(phrase.at(link.tokens.clone()).has_number());
    (subject.span().len() <= LONGEST_SUBJECT_BYTES).then_some(Head { subject, value, firm })
}

/// A measurement or a date needs no verb that we know: "store the enzyme at -72 ℃", "论文5月11日截止".
fn bare_value(clause: Phrase) -> Option<Head> {
    let is_value = |hit: &&Hit| matches!(hit.cue, Cue::Measure | Cue::Date(When::Calendar(_)));
    let new_number = || {
        let number = clause.tokens().iter().position(|token| token.class == Class::Number);
        number.filter(|_| clause.has(Cue::Revision)).map(|number| clause.start + number)
    };
    let value = clause.hits().iter().find(is_value).map(|hit| hit.tokens.start).or_else(new_number)?;
    let subject = clause.until(value);
    let is_named = subject.span().len() <= LONGEST_SUBJECT_BYTES && !Subject::new(subject).is_empty();
    (is_named && !clause.has_any(&[Cue::AboutSelf, Cue::Task])).then_some(Head {
        subject,
        value,
        firm: false,
    })
}

/// Where the name that ends `tokens` begins: `m`, `T(n)`, `\Delta H`, `质量`. An expression is no name.
fn name_before(tokens: &[Token]) -> Option<usize> {
    const LONGEST: usize = 12;
    let last = tokens.last().filter(|token| token.class != Class::Number && !token.is_mark("=<>!+-*/|"))?;
    let glued = |&i: &usize| {
        let (before, token) = (&tokens[i - 1], &tokens[i]);
        token.gap == Gap::None
            && (before.class == Class::Ideograph) == (last.class == Class::Ideograph)
            && !before.is_mark(",、;:")
    };
    let start = tokens.len() - 1 - (1..tokens.len()).rev().take(LONGEST).take_while(glued).count();
    let outside_brackets = tokens[start..].iter().take_while(|token| !token.is_mark("([{"));
    let is_operator = |token: &Token| token.is_mark("+-*/^×÷<>");
    let is_expression = tokens[start].class == Class::Number
        || outside_brackets.clone().any(is_operator)
        || tokens[..start].last().is_some_and(is_operator);
    let named = !text::words(&tokens[start..]).is_empty() || tokens[start..].iter().any(|token| token.symbol);
    (named && !is_expression).then_some(start)
}
