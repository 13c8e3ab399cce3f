//! How a reply stands to the student's turn, as far as fixed forms show it.

use super::Phrase;
use crate::{
    rules::Cue,
    text::{Class, Token},
};

/// An undertaking comes at the start of a reply.
const OPENING_SENTENCES: usize = 2;

/// Whether a reply opens by undertaking to do as asked.
pub(crate) fn agrees(reply: Phrase) -> bool {
    reply.sentences().take(OPENING_SENTENCES).any(|sentence| sentence.has(Cue::Promise))
}

/// Whether the student put forward something of their own that could be wrong.
pub(crate) fn is_students_claim(turn: Phrase) -> bool {
    let own = |sentence: Phrase| {
        let states = sentence
            .clauses()
            .any(|clause| !clause.has(Cue::Question) && clause.tokens().iter().any(Token::is_content));
        states || sentence.has(Cue::Check)
    };
    let agrees = turn.has(Cue::Hearsay)
        && turn
            .hits()
            .iter()
            .any(|hit| hit.cue == Cue::Check && turn.at(hit.tokens.clone()).has(Cue::FirstPerson));
    (agrees || !turn.has(Cue::Hearsay)) && turn.sentences().any(own)
}

/// The longest run of words that two phrases share, as the second spells it.
pub(crate) fn shared_topic<'a>(claim: Phrase, correction: Phrase<'a>) -> &'a str {
    const READ: usize = 160;
    let worded = |phrase: Phrase| {
        let mut tokens = phrase.without(|cue| {
            matches!(cue, Cue::Correction | Cue::Check | Cue::Negation | Cue::Comparison | Cue::Classroom)
        });
        tokens.truncate(READ);
        tokens
    };
    let (said, answered) = (worded(claim), worded(correction));
    let names = |token: &Token| token.is_content() && token.class != Class::Number && !token.symbol;
    let run = |from: usize, other: usize| {
        let pairs = answered[from..].iter().zip(&said[other..]);
        pairs.take_while(|(a, b)| names(a) && a.lexeme.stem == b.lexeme.stem).count()
    };
    // An ideograph is half a word, and the earliest of equal runs is the likeliest to be the topic.
    let runs = (0..answered.len())
        .map(|from| (from, (0..said.len()).map(|other| run(from, other)).max().unwrap_or(0)));
    let in_words =
        |&(from, len): &(usize, usize)| len / if answered[from].class == Class::Ideograph { 2 } else { 1 };
    let best = runs.rev().filter(|run| in_words(run) > 0).max_by_key(in_words);
    best.map_or("", |(from, len)| correction.text_of(answered[from].span.to(answered[from + len - 1].span)))
}
