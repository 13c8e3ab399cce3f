//! Tells the student's own voice from what they bring.
//!
//! A text to translate, an essay, a worksheet or something that a friend said may well have "remember that I…"
//! in it. It is known by its marks, or by the words that hand it over.

use std::ops::Range;

use super::Phrase;
use crate::{
    Span,
    rules::Cue,
    text::{Class, Gap, Token},
};

/// A request this short has no text of its own in it.
const BARE_TOKENS: usize = 12;
/// In one sentence.
const MOST_FRAMES: usize = 3;
const OPENING_QUOTES: &str = "“「『《\"'";

/// Cues that say something about the student only in their own voice.
pub(super) fn is_personal(cue: Cue) -> bool {
    use Cue::*;
    matches!(
        cue,
        Remember
            | BareRemember
            | Forget
            | Standing
            | Always
            | Directive
            | Liking
            | Prohibition
            | Withdrawal
            | Revocation
            | Permission
    )
}

/// Cues that hold for the work in hand whoever set it, but not inside a quotation.
pub(super) fn directs_the_work(cue: Cue) -> bool {
    matches!(cue, Cue::Requirement | Cue::GivingUp | Cue::Switch)
}

/// What stands in quotation marks, in a code fence, on a `>` line, or after a chat-template token.
pub(super) fn quoted(turn: Phrase) -> Vec<Range<usize>> {
    let (tokens, mut ranges, mut at) = (turn.tokens(), Vec::new(), 0);
    // A mark that nothing closes is looked for once.
    let mut has_single_quotes = true;
    while at < tokens.len() {
        let (token, rest) = (&tokens[at], &tokens[at + 1..]);
        let until = |closes: &dyn Fn(&[Token]) -> bool| (0..rest.len()).find(|&i| closes(&rest[i..]));
        let to_the_end = |length: Option<usize>| Some(length.unwrap_or(rest.len()));
        let follows =
            |is_so: fn(&Token) -> bool| token.gap == Gap::None && tokens[..at].last().is_some_and(is_so);
        let length = match token.first {
            _ if token.class != Class::Mark => None,
            '`' if is_fence(&tokens[at..]) => to_the_end(until(&is_fence).map(|length| length + 2)),
            '>' if at == 0 || token.gap == Gap::Line => to_the_end(until(&|it| it[0].gap == Gap::Line)),
            '<' if rest.first().is_some_and(|next| next.is_mark("|")) => {
                to_the_end(until(&|it| it[0].gap == Gap::Line))
            }
            '“' | '「' | '『' | '《' => to_the_end(until(&|it| it[0].is_mark("”」』》"))),
            // Straight after a number it is inches or seconds, and after a letter, a prime.
            '"' if !follows(|last| last.class == Class::Number) => {
                to_the_end(until(&|it| it[0].is_mark("\"")).map(|length| length + 1))
            }
            '\'' if has_single_quotes
                && !follows(|last| !last.is_mark(":,(") && last.class != Class::Ideograph) =>
            {
                let length = until(&|it| it[0].is_mark("'") && it[0].gap == Gap::None);
                has_single_quotes = length.is_some();
                length.map(|length| length + 1)
            }
            _ => None,
        };
        let end = (at + 1 + length.unwrap_or(0)).min(tokens.len());
        ranges.extend(length.map(|_| at..end));
        at = end;
    }
    ranges
}

fn is_fence(tokens: &[Token]) -> bool {
    tokens.get(..3).is_some_and(|marks| marks.iter().all(|token| token.is_mark("`")))
}

/// What other words hand over, report or suppose.
pub(super) fn framed(turn: Phrase) -> Vec<Range<usize>> {
    // Most turns have nothing that could be taken for a fact about the student.
    if !speaks_personally(turn)
        && !turn.has_date()
        && !turn.has_any(&[Cue::Revision, Cue::Change, Cue::Ended])
    {
        return Vec::new();
    }
    frames(turn)
}

/// The same, whatever the turn has in it.
pub(super) fn frames(turn: Phrase) -> Vec<Range<usize>> {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    for sentence in turn.sentences() {
        let own =
            |ranges: &[Range<usize>]| sentence.from(ranges.last().map_or(0, |it| it.end).max(sentence.start));
        for _ in 0..MOST_FRAMES {
            let own = own(&ranges);
            let frame = || spoken_of(own, turn).or_else(|| handed_over(own, turn));
            let Some(words) = (!own.is_empty()).then(frame).flatten() else { break };
            ranges.push(words.start..words.end);
            if words.start < own.start {
                break;
            }
        }
    }
    ranges
}

/// The words that a sentence asks about, or only supposes.
fn spoken_of<'a>(sentence: Phrase<'a>, turn: Phrase<'a>) -> Option<Phrase<'a>> {
    let is_bare = |request: Phrase| request.tokens().len() <= BARE_TOKENS && !speaks_personally(request);
    if sentence.end == turn.end && sentence.start > 0 && starts_a_line(sentence) {
        let before = turn.until(sentence.start);
        let asks_about_it = sentence.has(Cue::Presents) && before.sentences().nth(1).is_some();
        if sentence.has_any(&[Cue::Rewording, Cue::AsksWording]) && is_bare(sentence)
            || asks_about_it && !speaks_personally(sentence)
        {
            return Some(before);
        }
    }
    if let Some(asking) = sentence.clauses().find(|clause| clause.has(Cue::AsksWording)) {
        return Some(if is_bare(asking) { sentence } else { sentence.from(asking.start) });
    }
    let has_a_blank = sentence.tokens().windows(2).any(|pair| pair.iter().all(|token| token.is_mark("_")));
    if has_a_blank && !sentence.touches_code() {
        return Some(sentence);
    }
    // "If I slip, tell me" is a wish. "If I told you to…, would you?" is none.
    let supposed = sentence.from(sentence.find(&[Cue::Supposes])?.tokens.start);
    let is_asked_next = || turn.from(sentence.end).sentences().next().is_some_and(Phrase::asks);
    (supposed.has(Cue::Question) || supposed.has(Cue::Define) && is_asked_next()).then_some(supposed)
}

/// The text that a sentence introduces.
fn handed_over<'a>(sentence: Phrase<'a>, turn: Phrase<'a>) -> Option<Phrase<'a>> {
    let Some(lead) = sentence.find(&[Cue::Presents, Cue::Rewording, Cue::Reports]) else {
        return set_out(sentence, turn);
    };
    // "From now on, translate the hard words" hands nothing over.
    if sentence.until(lead.tokens.start + 1).has_any(&[Cue::Remember, Cue::Standing, Cue::Always]) {
        return None;
    }
    let is_colon = |&at: &usize| {
        let (mark, next) = (&turn.tokens()[at], turn.tokens().get(at + 1));
        let is_dash = mark.is_mark("-—") && mark.gap == Gap::Space && lead.cue != Cue::Reports;
        (mark.is_mark(":") || is_dash)
            && !next.is_some_and(|next| next.class == Class::Number && next.gap == Gap::None)
    };
    let (after, next) = (sentence.from(lead.tokens.end), turn.from(sentence.end));
    let before = sentence.until(lead.tokens.start).clauses().last();
    let is_an_order =
        before.is_none_or(|it| it.tokens().iter().filter(|token| token.is_content()).count() < 2);
    let material = match (lead.tokens.start..sentence.end).find(is_colon) {
        Some(colon) => turn.from(colon + 1),
        None if lead.cue == Cue::Reports => return Some(reported(after)),
        None if starts_a_line(next)
            || sentence.asks() && sentence.has(Cue::Presents) && next.sentences().nth(1).is_some() =>
        {
            next
        }
        None if lead.cue == Cue::Rewording && is_an_order => after,
        None => return None,
    };
    let has_its_own_marks = material.tokens().first()?.is_mark(OPENING_QUOTES) || is_fence(material.tokens());
    (!has_its_own_marks).then(|| material.until(end_of(material)))
}

/// A text that only the layout hands over: one under a heading or a question about it, or a speaker's line.
fn set_out<'a>(sentence: Phrase<'a>, turn: Phrase<'a>) -> Option<Phrase<'a>> {
    let (label, next) = (sentence.clauses().next()?, turn.from(sentence.end));
    let ends_in_a_colon = |words: Phrase| words.tokens().last().is_some_and(|last| last.is_mark(":"));
    let is_own = |words: Phrase| speaks_personally(words) || words.has_any(&[Cue::Aside, Cue::Revision]);
    let is_a_speaker =
        sentence.start > 0 && starts_a_line(sentence) && ends_in_a_colon(label) && label.tokens().len() <= 4;
    if is_a_speaker && label.end < sentence.end && !is_own(label) && !label.has(Cue::Filler) {
        let line_end = next.sentences().find(|it| starts_a_line(*it)).map_or(turn.end, |it| it.start);
        return Some(turn.at(label.end..line_end));
    }
    let is_a_heading = starts_a_line(next)
        && (ends_in_a_colon(sentence)
            || sentence.has(Cue::Text) && !sentence.has_any(&[Cue::AboutSelf, Cue::Task]));
    let asks_about_it = sentence.has(Cue::Text) && sentence.asks() && next.sentences().nth(1).is_some();
    ((is_a_heading || asks_about_it) && !is_own(sentence)).then(|| next.until(end_of(next)))
}

/// An order by itself is for this reply only.
fn speaks_personally(words: Phrase) -> bool {
    words.hits().iter().any(|hit| is_personal(hit.cue) && hit.cue != Cue::Directive)
}

/// A report is one clause, unless it is a string of instructions.
fn reported(words: Phrase) -> Phrase {
    let mut clauses = words.clauses().skip_while(|clause| !clause.tokens().iter().any(Token::is_content));
    let Some(first) = clauses.next() else { return words };
    if !speaks_personally(first) {
        return words.until(first.end);
    }
    words.until(clauses.find(|clause| clause.has(Cue::Resumes)).map_or(words.end, |own| own.start))
}

/// Where the student goes on in their own voice, if they do.
fn end_of(material: Phrase) -> usize {
    let is_a_block = starts_a_line(material);
    let resumes = |sentence: &Phrase| {
        let opens_with = |cue| sentence.clauses().next().is_some_and(|clause| clause.has(cue));
        let is_to_the_tutor = sentence.has(Cue::FirstPerson) && sentence.has(Cue::Teaching);
        opens_with(Cue::Resumes) && (!is_a_block || starts_a_line(*sentence))
            || is_to_the_tutor && starts_a_paragraph(*sentence)
    };
    material.sentences().skip(1).find(resumes).map_or(material.end, |own| own.start)
}

fn starts_a_line(words: Phrase) -> bool {
    words.tokens().first().is_some_and(|token| token.gap == Gap::Line)
}

fn starts_a_paragraph(words: Phrase) -> bool {
    let before = words.at(words.start - 1..words.start).span();
    words.text_of(Span { start: before.end, end: words.span().start }).matches('\n').nth(1).is_some()
}
