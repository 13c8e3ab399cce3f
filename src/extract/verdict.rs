//! What the tutor made of the student's last turn.

use super::Phrase;
use crate::{
    rules::Cue,
    text::{self, Class, Token},
};

/// A verdict comes at the start of a reply. Further down, "a common mistake" is general advice.
const OPENING_SENTENCES: usize = 2;
/// The sentences after the verdict in which the tutor says what is right.
const EXPLAINING_SENTENCES: usize = 3;
/// Past this many words, sharing one with a denial is chance.
const SHORT_CLAIM: usize = 6;

pub(crate) enum Verdict<'a> {
    Right,
    /// With the tutor's correction.
    Wrong(Phrase<'a>),
    /// The reply opens by denying something, which may or may not be what the student said.
    Denial(Phrase<'a>),
}

impl Verdict<'_> {
    /// A denial corrects a claim that affirmed what it denies, flatly or as something to be checked.
    pub fn on(self, claim: Phrase) -> Option<Self> {
        let Self::Denial(denial) = self else { return Some(self) };
        let denied = denial.clauses().filter(|clause| clause.has(Cue::Negation));
        let said = text::keys(claim.tokens());
        let shared: usize = denied.map(|clause| said.shared(&text::keys(clause.tokens()))).sum();
        let affirms = !claim.clauses().any(|c| c.has(Cue::Negation) && !c.has(Cue::Check));
        let asserts =
            claim.has(Cue::Is) && !claim.has_any(&[Cue::Question, Cue::FirstPerson, Cue::Define, Cue::Task]);
        let is_denied =
            claim.has(Cue::Check) && shared >= 2 || asserts && shared >= 1 && said.len() <= SHORT_CLAIM;
        (affirms && is_denied).then_some(Self::Wrong(denial))
    }
}

/// Whether a reply opens by undertaking to do as asked.
pub(crate) fn agrees(reply: Phrase) -> bool {
    reply.sentences().take(OPENING_SENTENCES).any(|sentence| sentence.has(Cue::Promise))
}

pub(crate) fn verdict(reply: Phrase) -> Option<Verdict> {
    let opening = reply.until(reply.sentences().take(OPENING_SENTENCES).last()?.end);
    let Some(hit) = opening.find(&[Cue::Correction]) else {
        let denies = opening.sentences().next()?.has(Cue::Negation)
            && !opening.has_any(&[Cue::Apology, Cue::Promise, Cue::Acknowledgement]);
        return if opening.has(Cue::Approval) {
            Some(Verdict::Right)
        } else {
            denies.then_some(Verdict::Denial(opening))
        };
    };
    // In "No, that is not wrong" the approval has the last word; in "Right, but you forgot…" it has not.
    let approved_after = opening.from(hit.tokens.start).has(Cue::Approval);
    let approved_before = opening
        .sentences()
        .next()
        .is_some_and(|first| first.has(Cue::Approval) && first.end <= hit.tokens.start);
    if opening.has(Cue::Apology) {
        return None;
    } else if approved_after || (approved_before && !opening.from(hit.tokens.start).has(Cue::Negation)) {
        return Some(Verdict::Right);
    }
    let verdict = opening.sentences().find(|sentence| sentence.end > hit.tokens.start);
    let verdict = verdict.filter(|verdict| !verdict.has(Cue::OthersView))?;
    let explanation = reply.from(verdict.end).sentences().take(EXPLAINING_SENTENCES);
    let end = explanation.enumerate().take_while(|(i, next)| *i == 0 || !next.has(Cue::Question)).last();
    Some(Verdict::Wrong(reply.at(verdict.start..end.map_or(verdict.end, |(_, last)| last.end))))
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

/// The longest run of words that a claim and its correction share: what they disagree about.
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
