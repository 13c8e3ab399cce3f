//! Facts that people give about themselves without asking to have them remembered.
//!
//! Such a fact is stated in the speaker's [own voice](super::voice), has them or someone of theirs for its
//! subject, and lasts: it is one of the main facts of a life, or else it says how things are, and is neither an
//! event nor about the moment or the conversation.

use std::ops::Range;

use super::{Claim, Finding, MOST_FINDINGS, Phrase, Stance, first_claim, voice};
use crate::{
    Span,
    rules::{Cue, Life, When},
    text::{self, Token},
};

/// The rest of a list, as in "nuts, milk and eggs", is at most this many tokens.
const FRAGMENT_TOKENS: usize = 6;
/// Anything longer is a story.
const LONGEST_FACT_BYTES: usize = 300;

/// Adds a turn's passing facts to its other findings. What was asked for outranks them, and a bare value does not.
pub(crate) fn add_passing_facts<'a>(turn: Phrase<'a>, findings: &mut Vec<Finding<'a>>) {
    for statement in statements(turn) {
        let overlaps = |claim: &Claim| claim.phrase.span().overlaps(statement.span());
        let is_asked_for = |finding: &Finding| match finding {
            Finding::Profile(claim) | Finding::Preference(claim, Stance::Standing) => overlaps(claim),
            _ => false,
        };
        if !findings.iter().any(is_asked_for) {
            findings
                .retain(|it| !matches!(it, Finding::Fact(claim) | Finding::Remark(claim) if overlaps(claim)));
            findings.push(Finding::Passing(personal_claim(statement)));
        }
    }
}

/// A claim that has all of these words, and their subject and value if those can be told apart.
pub(crate) fn personal_claim(words: Phrase) -> Claim {
    let claim = first_claim(words).unwrap_or_else(|| Claim::about(words));
    Claim { phrase: words.trimmed(), ..claim }
}

/// The main facts of a life that some words speak of.
pub(crate) fn life_facts(words: Phrase) -> impl Iterator<Item = Life> {
    words.hits().iter().filter_map(|hit| if let Cue::Life(fact) = hit.cue { Some(fact) } else { None })
}

/// The whole of the thoughts that a span of a turn touches, if the speaker states them in their own voice.
pub(crate) fn own_statement(turn: Phrase, span: Span) -> Option<Phrase> {
    let touched: Vec<_> = thoughts(turn).into_iter().filter(|it| it.span().overlaps(span)).collect();
    let statement = touched.first()?.until(touched.last()?.end);
    let is_stated = is_own(statement, &voice::frames(turn)) && !statement.has(Cue::Question);
    (is_stated && turn.covering(span).tokens().iter().any(Token::is_content)).then(|| statement.trimmed())
}

fn statements(turn: Phrase) -> Vec<Phrase> {
    let mut found: Vec<Phrase> = Vec::new();
    if !turn.has(Cue::Speaker) {
        return found;
    }
    let frames = voice::frames(turn);
    for sentence in turn.sentences().take(MOST_FINDINGS) {
        // Whether the thought before was a fact, which the next may go on with.
        let mut is_open = false;
        for thought in thoughts(sentence).into_iter().take(MOST_FINDINGS) {
            match (from_its_subject(thought), found.last_mut()) {
                (Some(statement), _) => {
                    is_open = is_own(statement, &frames) && lasts(statement, turn);
                    found.extend(is_open.then_some(statement));
                }
                // "I live in Porto and work as a nurse" is two facts, since either may change alone.
                (None, Some(last)) if is_open && has_one_value(*last) && lasts(thought, turn) => {
                    found.push(thought.from(thought.start + usize::from(is_a_connective(thought))));
                }
                (None, Some(last)) if is_open && goes_on(thought, turn) => *last = last.until(thought.end),
                (None, _) => is_open = false,
            }
        }
    }
    found.truncate(MOST_FINDINGS);
    found
}

/// Clauses, cut again wherever another subject or a request begins.
fn thoughts(words: Phrase) -> Vec<Phrase> {
    let mut thoughts = Vec::new();
    for mut rest in words.clauses() {
        let (clause, mut taken) = (rest, rest.start);
        for hit in clause.hits().iter().filter(|hit| matches!(hit.cue, Cue::Speaker | Cue::Break)) {
            if hit.tokens.start >= taken && hit.tokens.start > rest.start {
                thoughts.push(rest.until(hit.tokens.start));
                rest = rest.from(hit.tokens.start);
            }
            taken = taken.max(hit.tokens.end);
        }
        thoughts.push(rest);
    }
    thoughts
}

/// A thought that opens with the speaker, without the "because" before that.
fn from_its_subject(thought: Phrase) -> Option<Phrase> {
    let opening = thought.find(&[Cue::Speaker]).filter(|hit| hit.tokens.start == thought.start)?;
    let subject = thought.at(opening.tokens.clone()).find(&[Cue::FirstPerson]);
    let statement = thought.from(subject.map_or(thought.start, |hit| hit.tokens.start));
    // A reason is stated, even where it ends a question.
    let is_a_reason = statement.start > thought.start && statement.tokens().last()?.is_mark("?");
    Some(statement.until(statement.end - usize::from(is_a_reason)))
}

fn is_a_connective(thought: Phrase) -> bool {
    thought.find(&[Cue::Break]).is_some_and(|hit| hit.tokens.start == thought.start)
}

/// Whether it is neither brought, reported, supposed nor to be forgotten.
fn is_own(statement: Phrase, frames: &[Range<usize>]) -> bool {
    let so_far = statement.sentence().until(statement.end);
    !statement.is_brought()
        && !statement.touches_code()
        && !frames.iter().any(|frame| frame.contains(&statement.start))
        && !so_far.has_any(&[Cue::Supposes, Cue::Forget])
        && !statement.has_any(&[Cue::Hearsay, Cue::Reports])
}

fn lasts(statement: Phrase, turn: Phrase) -> bool {
    if statement.has_any(&[Cue::Question, Cue::Intention]) || statement.span().len() > LONGEST_FACT_BYTES {
        return false;
    }
    let is_a_state = || {
        let Some(state) = statement.find(&[Cue::State]) else { return false };
        let Some(head) = statement.from(state.tokens.end).tokens().iter().find(|it| it.is_content()) else {
            return false;
        };
        let is_dated = statement.hits().iter().any(|hit| hit.cue.is_date())
            && !statement.has_any(&[Cue::Always, Cue::Date(When::Recurring)]);
        let is_a_sum = statement.sentence().has_number() && turn.has(Cue::AsksAmount);
        !(text::names_an_event(statement.text_of(head.span))
            || statement.has_any(&[Cue::Fleeting, Cue::Past, Cue::Task])
            || is_dated
            || is_a_sum)
    };
    life_facts(statement).next().is_some() || is_a_state()
}

fn has_one_value(statement: Phrase) -> bool {
    life_facts(statement).any(|fact| fact != Life::Circumstance)
}

/// Whether a thought with no subject of its own says more of the fact before it.
fn goes_on(thought: Phrase, turn: Phrase) -> bool {
    use Cue::*;
    let is_a_fragment = thought.tokens().len() <= FRAGMENT_TOKENS
        && !thought.has_any(&[Question, Fleeting, Intention, Break, Directive, Filler, Acknowledgement]);
    is_a_fragment || lasts(thought, turn)
}
