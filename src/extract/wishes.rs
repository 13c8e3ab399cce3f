//! What the student asks of the tutor: to remember something, or to teach in some way.

use super::{Claim, Finding, Phrase, grammar};
use crate::{rules::Cue, text::Token};

const LASTING: &[Cue] = &[Cue::Standing, Cue::Always];

/// How a wish relates to earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stance {
    /// It holds until withdrawn.
    Standing,
    /// It holds for the work in hand.
    ForNow,
    /// It takes back a wish for something. If there was none, it may be a prohibition itself.
    Withdraws { otherwise_stands: bool },
    /// It is put as a change, and counts only if it is one to an earlier wish.
    Amends,
    /// It takes back a prohibition.
    Permits,
}

/// The words that sentence `i` asks to have remembered. "Remember this" points at a neighbour.
pub(super) fn to_remember<'a>(sentences: &[Phrase<'a>], i: usize) -> Option<Phrase<'a>> {
    let sentence = sentences[i];
    let hit = sentence.find(&[Cue::Remember])?;
    // "Remember I…" is recognised by its pronoun, which belongs to what is remembered.
    let pronoun = sentence.at(hit.tokens.end - 1..hit.tokens.end).has(Cue::FirstPerson);
    let (after, before) =
        (sentence.from(hit.tokens.end - usize::from(pronoun)), sentence.until(hit.tokens.start));
    let announces = sentence.tokens().last().is_some_and(|token| token.is_mark(":"));
    let neighbour = if announces || i == 0 { sentences.get(i + 1) } else { sentences.get(i - 1) };
    let says_something = |phrase: &Phrase| {
        phrase.without(|cue| matches!(cue, Cue::Filler | Cue::Acknowledgement)).iter().any(Token::is_content)
    };
    let content = [after, before].into_iter().chain(neighbour.copied()).find(says_something)?;
    if !is_something_to_keep(content, sentence.has(Cue::BareRemember)) {
        return None;
    }
    // A question that follows in the same breath is not part of it.
    let question = content.clauses().skip(1).find(|clause| clause.has(Cue::Question));
    Some(content.until(question.map_or(content.end, |clause| clause.start)).trimmed())
}

/// "Remember" may only open a remark on remembering. What is to be kept is about the student, or has a value.
fn is_something_to_keep(content: Phrase, is_bare: bool) -> bool {
    let first = content.clauses().next().unwrap_or(content);
    let has_a_value = content.has_number()
        || content.has_date()
        || content.has_any(&[
            Cue::Is,
            Cue::Named,
            Cue::Always,
            Cue::Standing,
            Cue::Prohibition,
            Cue::Directive,
        ]);
    let is_a_statement = !first.has(Cue::Question) || content.has_number() && !is_bare;
    content.has(Cue::FirstPerson) || is_a_statement && (!is_bare || has_a_value && !first.has(Cue::Judgement))
}

/// The words that a message asks to have forgotten, if it is such a request.
pub(crate) fn to_forget(turn: Phrase) -> Option<Phrase> {
    let hit = turn.find(&[Cue::Forget])?;
    let sentence = turn.at(hit.tokens.clone()).sentence();
    // In Chinese the words may stand before the verb, which is two characters.
    let after = sentence.from(hit.tokens.end);
    let before = sentence.until(hit.tokens.end.saturating_sub(2));
    let words = if after.tokens().iter().any(Token::is_content) { after } else { before };
    // "Remove the brackets" is about the work.
    sentence.has(Cue::FirstPerson).then_some(words)
}

pub(super) fn remembered(content: Phrase) -> Vec<Finding> {
    let mut wishes = wishes(content, true);
    wishes.retain(|(_, stance)| *stance != Stance::Amends);
    if !wishes.is_empty() && !content.at(content.start..content.start + 1).has(Cue::FirstPerson) {
        return wishes.into_iter().map(|(claim, stance)| Finding::Preference(claim, stance)).collect();
    }
    // Facts are kept apart when each clause has its own, so that one can change without the other.
    let apart: Vec<_> = content.clauses().map(grammar::claims).collect();
    if apart.iter().all(|claims| !claims.is_empty()) {
        return apart.into_iter().flatten().map(Finding::Profile).collect();
    }
    if content.clauses().nth(1).is_some() && content.clauses().all(Phrase::has_date) {
        let claim =
            |clause| grammar::claims(clause).into_iter().next().unwrap_or_else(|| Claim::about(clause));
        return content.clauses().map(claim).map(Finding::Profile).collect();
    }
    let claim = grammar::claims(content).into_iter().next();
    vec![Finding::Profile(Claim { phrase: content, ..claim.unwrap_or_else(|| Claim::about(content)) })]
}

/// Each wish in a sentence, with the clauses that qualify it.
pub(super) fn wishes(sentence: Phrase, mut standing: bool) -> Vec<(Claim, Stance)> {
    let mut found: Vec<(Phrase, Stance)> = Vec::new();
    // Where the clauses that no wish has taken begin, and whether the last wish may still grow.
    let (mut unused, mut open) = (sentence.start, false);

    for clause in sentence.clauses().take(super::MOST_FINDINGS) {
        standing |= clause.has_any(LASTING);
        let asks = clause.has(Cue::Question);
        match (stance(clause, sentence, standing).filter(|_| !asks), found.last_mut()) {
            // "Never give the answer, just nudge me" is one wish, put both ways.
            (Some(Stance::Standing), Some((last, _)))
                if open && !clause.has_any(&[Cue::Filler, Cue::Standing, Cue::Always, Cue::Prohibition]) =>
            {
                *last = last.until(clause.end);
            }
            (Some(stance), last) => {
                let before = sentence.at(unused..clause.start);
                // "…, so do that every time" says nothing by itself.
                let vague = Claim::about(clause).words().is_empty();
                match last {
                    Some((last, _)) if vague && open => *last = last.until(clause.end),
                    _ if vague || before.has_any(&[Cue::Standing, Cue::Always, Cue::ForNow]) => {
                        found.push((clause.at(unused..clause.end), stance))
                    }
                    _ => found.push((clause, stance)),
                }
                open = true;
            }
            (None, Some((last, _)))
                if open && !asks && !clause.has_any(&[Cue::Task, Cue::Define, Cue::Switch]) =>
            {
                *last = last.until(clause.end);
            }
            (None, _) => open = false,
        }
        if open || asks {
            unused = clause.end;
        }
    }
    found.into_iter().map(|(phrase, stance)| (Claim::about(phrase), stance)).collect()
}

/// `standing` is whether something up to this clause has said that it lasts.
fn stance(clause: Phrase, sentence: Phrase, standing: bool) -> Option<Stance> {
    let for_now = sentence.has(Cue::ForNow) && !sentence.has_any(LASTING);
    let henceforth = sentence.has(Cue::Standing) && !sentence.has_any(&[Cue::AboutSelf, Cue::Question]);
    let standing = standing || henceforth;
    let about_teaching = clause.has(Cue::Teaching);
    let directs = clause.has(Cue::Directive);
    let forbids = clause.has(Cue::Prohibition) && (about_teaching || standing || directs);
    let likes = clause.has(Cue::Liking) && (about_teaching || directs);
    let opens_with_always = clause
        .find(&[Cue::Always])
        .is_some_and(|hit| clause.until(hit.tokens.start).without(|cue| cue == Cue::Filler).is_empty());
    let habit = about_teaching && (henceforth || opens_with_always && !clause.has(Cue::AboutSelf));
    let orders = standing && directs && (clause.has(Cue::Standing) || !clause.has(Cue::AboutSelf));
    if clause.has_any(&[Cue::Hearsay, Cue::Revocation]) {
        None
    } else if for_now {
        (clause.has(Cue::Prohibition) || directs && about_teaching).then_some(Stance::ForNow)
    } else if clause.has(Cue::Withdrawal) {
        Some(Stance::Withdraws {
            otherwise_stands: clause.has(Cue::Prohibition) && (about_teaching || standing),
        })
    } else if clause.has(Cue::Permission) {
        Some(Stance::Permits)
    } else if orders || forbids || likes || habit {
        Some(Stance::Standing)
    } else {
        let is_a_change = sentence.has_any(&[Cue::Revision, Cue::Change, Cue::ChangedTo]);
        (is_a_change && !Claim::about(clause).aspects().is_empty()).then_some(Stance::Amends)
    }
}

/// Whether a sentence that no rule reads as a wish has the makings of one.
pub(super) fn may_be_wish(sentence: Phrase) -> bool {
    // "Magnets always have two poles" has its cue between a subject and a verb.
    let has_subject = |clause: Phrase| {
        clause.find(&[Cue::Always]).is_some_and(|hit| {
            let has_content =
                |side: Phrase| side.without(|cue| cue == Cue::Filler).iter().any(Token::is_content);
            has_content(clause.until(hit.tokens.start)) && has_content(clause.from(hit.tokens.end))
        })
    };
    let instructs = sentence.has_any(&[Cue::Directive, Cue::Prohibition]);
    let describes = (sentence.has(Cue::Is) || !instructs && sentence.clauses().any(has_subject))
        && !sentence.has(Cue::Teaching);
    let lasts = sentence.has(Cue::Standing) || sentence.has(Cue::Always) && !describes;
    let tells = |clause: Phrase| clause.has(Cue::AboutSelf) && clause.has_any(LASTING);
    lasts
        && !sentence.has_any(&[
            Cue::Question,
            Cue::Hearsay,
            Cue::ForNow,
            Cue::Withdrawal,
            Cue::Revocation,
            Cue::Permission,
        ])
        && !sentence.clauses().any(tells)
}

/// A rule that the work must follow: "the essay has to be under 900 words".
pub(super) fn requirement(sentence: Phrase) -> Option<Claim> {
    let requires = |clause: Phrase| clause.has(Cue::Requirement) && !clause.has(Cue::Question);
    sentence.clauses().any(requires).then(|| Claim::about(sentence))
}
