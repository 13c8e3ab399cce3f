//! What a reply defines: the meaning of a term, or a general formula. The rest of its equations are working.

use super::{Claim, Phrase, Shape, Subject, grammar::claims};
use crate::{
    rules::Cue,
    text::{self, Class, Gap, Token},
};

const MOST: usize = 4;
/// The name of a term or a law is at most this many words, or twice as many ideographs.
const LONGEST_NAME: usize = 4;
const SHORTEST_MEANING_BYTES: usize = 40;
/// A general formula has small whole numbers at most: a half, a square, the 4 of 4πr².
const LARGEST_COEFFICIENT: u32 = 4;

/// `term` is what the student asked the meaning of. In the midst of `working`, a formula needs a name to count.
pub(crate) fn tutor_definitions(reply: Phrase, term: Option<Subject>, working: bool) -> Vec<Claim> {
    let mut statements = reply.statements();
    statements.retain(|statement| !statement.asks());
    let mut found: Vec<Claim> = Vec::from_iter(term.and_then(|term| explanation(&statements, term)));
    for statement in statements {
        if found.len() == MOST {
            break;
        }
        match found.last_mut() {
            Some(last) if last.phrase.end > statement.start => {}
            // "For your data that comes to 612 ms" belongs to the definition before it.
            Some(last) if !working && last.phrase.end + 1 >= statement.start && is_worked_out(statement) => {
                last.phrase = last.phrase.until(statement.end).trimmed();
            }
            _ if statement.touches_code() => {}
            _ => found.extend(
                meaning(statement)
                    .or_else(|| introduced_term(statement))
                    .or_else(|| formula(statement, !working && statement.start == reply.start)),
            ),
        }
    }
    found
}

fn is_worked_out(statement: Phrase) -> bool {
    statement.has_number() && !statement.has(Cue::DefinedAs) && !statement.touches_code()
}

fn defining<'a>(statement: Phrase<'a>, claim: Claim<'a>) -> Claim<'a> {
    Claim { phrase: statement.trimmed(), stipulated: true, revises: false, former: None, ..claim }
}

/// The opening statement that names a term which was asked about defines it, however it is worded.
fn explanation<'a>(statements: &[Phrase<'a>], term: Subject) -> Option<Claim<'a>> {
    let names_it = |statement: &Phrase| term.words.is_within(&text::words(statement.tokens()));
    let at = statements.iter().take(2).position(names_it)?;
    // The tutor's spelling is likelier to be right than the student's.
    let spelt = text::find(statements[at].text(), &term.label).first().map(|it| it.of(statements[at].text()));
    let subject = spelt.map_or(term, Subject::named);
    let mut claim =
        defining(statements[at], Claim { subject, shape: Shape::Prose, ..Claim::about(statements[at]) });
    // A formula in it, or straight after it, is the term's.
    if let Some((statement, equation)) =
        statements[at..].iter().take(2).find_map(|&it| Some((it, equation_in(it)?)))
    {
        claim.phrase = claim.phrase.until(statement.end).trimmed();
        (claim.value, claim.subject.symbols) = (equation.value, equation.subject.symbols);
    }
    Some(claim)
}

/// "Density is defined as…", where the subject is the name of something.
fn meaning(statement: Phrase) -> Option<Claim> {
    let link = statement.find(&[Cue::DefinedAs])?;
    let claim = claims(statement).into_iter().find(|claim| claim.phrase.has(Cue::DefinedAs))?;
    let named = statement.at(claim.phrase.start..link.tokens.start).clauses().last().unwrap_or(claim.phrase);
    let is_about_the_lesson =
        named.has_number() || !named.without(|cue| cue == Cue::Classroom).iter().any(Token::is_content);
    let is_a_name =
        is_short(&text::tokenize(&claim.subject.label)) && !claim.subject.label.contains(['$', '\\']);
    (is_a_name && !is_about_the_lesson).then(|| defining(statement, claim))
}

/// "**Osmosis** is the…" or "…is called **osmosis**": emphasis marks the term that a statement introduces.
fn introduced_term(statement: Phrase) -> Option<Claim> {
    let tokens = statement.tokens();
    let is_marker =
        |at: usize| tokens.get(at..at + 2).is_some_and(|pair| pair.iter().all(|token| token.is_mark("*")));
    let start = (0..tokens.len()).find(|&at| is_marker(at))? + 2;
    let end = (start..tokens.len()).find(|&at| is_marker(at))?;
    let term = statement.at(statement.start + start..statement.start + end);
    let (before, after) = (statement.until(term.start - 2), statement.from(term.end + 2));
    let opens = !before.tokens().iter().any(Token::is_content)
        && after.hits().iter().any(|hit| hit.cue == Cue::Explains && hit.tokens.start == after.start);
    let closes = before.hits().iter().any(|hit| hit.cue == Cue::Named && hit.tokens.end + 1 >= before.end);
    let is_term =
        is_short(term.tokens()) && term.tokens().iter().all(|token| token.is_content() && !token.symbol);
    let is_general =
        !statement.has_number() && statement.span().len() >= term.span().len() + SHORTEST_MEANING_BYTES;
    let claim =
        Claim { subject: Subject::named(term.text()), shape: Shape::Prose, ..Claim::about(statement) };
    (is_term && is_general && (opens || closes)).then(|| defining(statement, claim))
}

/// A formula counts if it has a name, or if it `is_the_answer` to a question.
fn formula(statement: Phrase, is_the_answer: bool) -> Option<Claim> {
    let equation = equation_in(statement)?;
    match law_named_in(statement) {
        Some(name) => {
            let subject = Subject { symbols: equation.subject.symbols.clone(), ..Subject::named(name) };
            Some(defining(statement, Claim { subject, ..equation }))
        }
        None if !is_the_answer || equation.subject.is_empty() => None,
        None => Some(Claim { stipulated: false, ..defining(statement, equation) }),
    }
}

/// The statement's equation, if it has just one and that holds for any values.
fn equation_in(statement: Phrase) -> Option<Claim> {
    let tokens = statement.tokens();
    let sign = statement.start + tokens.iter().position(|token| token.is_mark("="))?;
    let delimited = statement.literals().iter().find(|literal| literal.tokens.contains(&sign));
    let equation = match delimited {
        Some(literal) if literal.is_code => return None,
        Some(literal) => statement.at(literal.tokens.clone()),
        None => statement.clauses().find(|clause| clause.end > sign)?,
    };
    let is_particular = |token: &Token| {
        token.class == Class::Number && token.lexeme.numeral.is_none_or(|number| number > LARGEST_COEFFICIENT)
    };
    let value = equation.from(sign + 1);
    let is_symbolic = |token: &Token| token.class == Class::Word && (token.symbol || token.span.len() <= 3);
    let has_operation = value.tokens().iter().filter(|token| token.class != Class::Mark).count() > 1
        || value.tokens().iter().any(|token| token.class == Class::Word && token.span.len() > 1);
    let is_general = has_operation
        && value.tokens().iter().any(is_symbolic)
        && !value.has(Cue::Measure)
        && !tokens.iter().any(is_particular);
    let symbol = equation
        .until(sign)
        .tokens()
        .iter()
        .rposition(|token| token.symbol)
        .filter(|&at| equation.start + at + 1 == sign);
    let name = symbol.map_or(sign, |at| equation.start + at);
    is_general.then(|| Claim::new(statement, statement.at(name..sign), value))
}

/// "Ohm's law", "the quadratic formula", "勾股定理": the words of content that lead up to a word for a principle.
fn law_named_in(statement: Phrase<'_>) -> Option<&str> {
    let hit = statement.hits().iter().find(|hit| hit.cue == Cue::Law)?;
    let before = statement.until(hit.tokens.start);
    let mut words = before.without(|cue| matches!(cue, Cue::Citing | Cue::Classroom | Cue::Filler));
    let mut next = statement.at(hit.tokens.clone()).tokens()[0];
    let mut name = Vec::new();
    while let Some(word) = words.pop()
        && word.is_content()
        && next.span.start - word.span.end == u32::from(next.gap == Gap::Space && word.class == Class::Word)
    {
        name.push(word);
        next = word;
    }
    let first = name.last().filter(|_| is_short(&name))?;
    Some(statement.text_of(first.span.to(statement.at(hit.tokens.clone()).span())))
}

fn is_short(name: &[Token]) -> bool {
    let halves = name.iter().map(|token| if token.class == Class::Ideograph { 1 } else { 2 });
    (1..=2 * LONGEST_NAME).contains(&halves.sum())
}
