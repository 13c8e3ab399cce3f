//! The parts of an exchange that a card quotes: what was asked, what is right, the problem that was set.

use super::{
    Dialogue,
    classifier::{Features, Head, Section},
};
use crate::{
    Counter, Estimate,
    extract::Phrase,
    rules::Cue,
    text::{self, Bag, Class, Gap},
};

/// A reply corrects within this many statements, or not at all.
const STATEMENTS_READ: usize = 10;
/// A question shorter than this, such as "Why?", needs the statement before it.
const SELF_CONTAINED_BYTES: usize = 48;

/// What a reply left the student to answer: its last questions, or else its last statement.
pub(crate) fn question(reply: Phrase) -> Option<Phrase> {
    let statements = reply.statements();
    let last =
        statements.iter().rposition(|&statement| statement.asks()).or(statements.len().checked_sub(1))?;
    let mut first = last;
    while first > 0 && last - first < 3 {
        let so_far = statements[first].until(statements[last].end);
        if !statements[first - 1].asks() && (first < last || so_far.span().len() >= SELF_CONTAINED_BYTES) {
            break;
        }
        first -= 1;
    }
    Some(statements[first].until(statements[last].end))
}

/// A reply's numbered questions, with how many there are.
pub(crate) fn quiz(reply: Phrase) -> Option<(Phrase, usize)> {
    let is_item = |statement: &Phrase| matches!(statement.tokens(), [number, mark, ..] if number.class == Class::Number && mark.is_mark(".、)"));
    let statements = reply.statements();
    let first = statements.iter().find(|it| is_item(it))?;
    let last = statements.iter().rposition(is_item)?;
    let next_line = statements[last + 1..].iter().find(|it| it.tokens()[0].gap == Gap::Line);
    let quiz = first.until(next_line.map_or(reply.end, |line| line.start));
    let count = statements.iter().filter(|it| is_item(it)).count();
    (count > 1 && quiz.sentences().any(Phrase::asks)).then_some((quiz, count))
}

/// How many parts a problem has that are marked "1)", "2)" and so on, or "a)", "b)".
pub(crate) fn numbered(statement: &str) -> usize {
    let tokens = text::tokenize(statement);
    let count = |labels: &str| {
        let mut marks = tokens.windows(2).filter(|pair| pair[1].is_mark(")") && pair[0].span.len() <= 3);
        labels.chars().take_while(|&label| marks.any(|pair| pair[0].first == label)).count()
    };
    count("123456").max(count("abcdef"))
}

/// The problem that a reply sets: what follows its remarks on the student's last answer.
pub(crate) fn problem_set(dialogue: Dialogue, judges_an_answer: bool) -> Phrase {
    let reply = dialogue.reply;
    let is_paragraph_start = |statement: &&Phrase| {
        let gap = reply.until(statement.start).span().end..statement.span().start;
        reply.text_of(crate::Span { start: gap.start, end: gap.end }).matches('\n').count() > 1
    };
    let statements = reply.statements();
    let mut later = statements.iter().skip(1);
    let start = if judges_an_answer {
        later.find(is_paragraph_start).copied().or_else(|| question(reply))
    } else {
        let is_preamble =
            |first: &&Phrase| !first.has_number() && first.literals().is_empty() && !first.asks();
        statements.first().filter(is_preamble).and(later.next()).copied()
    };
    start.map_or(reply, |start| reply.from(start.start))
}

/// Each statement of the reply that could be its correction, with what tells for and against that.
pub(crate) fn correction_candidates(dialogue: Dialogue) -> Vec<(Phrase, Features)> {
    let statements = dialogue.reply.statements();
    let said = text::keys(dialogue.student.tokens());
    let numbers: Bag = text::numbers(dialogue.student.tokens()).collect();
    let describe = |(position, &statement): (usize, &Phrase)| {
        let mut features = Features::default();
        features.words(Section::Statement, statement);
        features.flag("position", position);
        features.flag("from the end", (statements.len() - position).min(4));
        features.flag("asks", usize::from(statement.asks()));
        features.size("length", statement.span().len());
        features.size("echo", said.shared(&text::keys(statement.tokens())));
        features.size("new numbers", text::numbers(statement.tokens()).filter(|&n| !numbers.has(n)).count());
        features
    };
    let features: Vec<_> = statements.iter().enumerate().take(STATEMENTS_READ).map(describe).collect();
    statements.into_iter().zip(features).collect()
}

/// The statement that best says what is right, with as many of its neighbours as fit in `cap` tokens.
/// Praise and "let's look again" are left out.
pub(crate) fn correction(dialogue: Dialogue, cap: usize) -> Phrase {
    let candidates = correction_candidates(dialogue);
    let scores: Vec<_> = candidates.iter().map(|(_, features)| Head::Correction.score(features)).collect();
    let Some(best) = (0..scores.len()).rev().max_by_key(|&at| scores[at]) else { return dialogue.reply };
    let joined = |first: usize, last: usize| candidates[first].0.until(candidates[last].0.end);
    let fits = |first, last| Estimate.count(joined(first, last).text()) <= cap;
    let (mut first, mut last) = (best, best);
    // A question by itself makes little sense without what led up to it.
    if best > 1 && candidates[best].0.asks() && fits(best - 1, best) {
        first -= 1;
    }
    while let Some((next, _)) = candidates.get(last + 1)
        && last < best + 2
        && !next.has(Cue::Approval)
        && (!next.asks() || candidates[best].0.asks())
        && fits(first, last + 1)
    {
        last += 1;
    }
    joined(first, last)
}
