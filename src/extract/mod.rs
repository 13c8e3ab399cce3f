//! Reads one turn by the [rules](crate::rules) and reports what it finds. Extraction sees no
//! history: deciding what a finding repeats, replaces or refers to is the [fold](crate::fold)'s job.

mod claim;
mod dates;
mod facts;
mod grammar;
mod reading;
mod verdict;
mod wishes;

pub(crate) use self::{
    claim::{Claim, Shape, Subject},
    dates::{Days, dates},
    facts::tutor_facts,
    reading::{Phrase, Reading},
    verdict::{Verdict, agrees, is_students_claim, shared_topic, verdict},
    wishes::Stance,
};
use crate::{Label, rules::Cue, text::Class};

/// No real message states more, and a pasted file must not flood the memory.
const MOST_FINDINGS: usize = 64;

/// Something a student's turn tells the memory.
pub(crate) enum Finding<'a> {
    Profile(Claim<'a>),
    Preference(Claim<'a>, Stance),
    /// It is a preference if the tutor takes it as one.
    PossibleWish(Phrase<'a>),
    /// The student asks what it means.
    Term(Subject),
    /// It takes back whichever wish it speaks of.
    Revocation(Phrase<'a>),
    Constraint(Claim<'a>),
    Fact(Claim<'a>),
    /// It is worth no unit of its own, but may overturn one.
    Remark(Claim<'a>),
    Task {
        claim: Claim<'a>,
        builds_on_last: bool,
    },
    Switch,
    Reference(Phrase<'a>),
}

pub(crate) fn student_findings(turn: Phrase) -> Vec<Finding> {
    let mut findings = Vec::new();
    let sentences: Vec<_> = turn.sentences().collect();
    let (mut remembered_until, mut has_task) = (0, false);
    for (i, &sentence) in sentences.iter().enumerate() {
        if findings.len() >= MOST_FINDINGS {
            break;
        } else if sentence.start < remembered_until {
            continue;
        }
        if let Some(content) = wishes::to_remember(&sentences, i) {
            remembered_until = content.end;
            findings.extend(wishes::remembered(content));
            continue;
        }
        if (sentence.has(Cue::Switch) || gives_up(sentence, turn)) && !turn.has(Cue::BuildOn) && !has_task {
            findings.push(Finding::Switch);
        }
        if sentence.has(Cue::Reference) {
            findings.push(Finding::Reference(sentence));
        }
        if sentence.has(Cue::Revocation) && !sentence.has_any(&[Cue::Question, Cue::Hearsay]) {
            findings.push(Finding::Revocation(sentence));
        }
        let wishes = wishes::wishes(sentence, false);
        let unclaimed =
            |phrase: Phrase| !wishes.iter().any(|(claim, _)| claim.phrase.span().contains(phrase.span()));
        let task = task(sentence, turn).filter(|task| !has_task && unclaimed(task.until(task.start + 1)));
        let (mut facts, remarks) = facts::student_facts(sentence, turn.has(Cue::Revision));
        facts.retain(|fact| unclaimed(fact.phrase));
        findings.extend(remarks.into_iter().map(Finding::Remark));
        if wishes.is_empty() && facts.is_empty() && task.is_none() {
            let possible = || wishes::may_be_wish(sentence).then_some(Finding::PossibleWish(sentence));
            findings.extend(wishes::requirement(sentence).map(Finding::Constraint).or_else(possible));
            findings.extend(facts::term_asked_about(sentence).map(Finding::Term));
        }
        if let Some(task) = task {
            has_task = true;
            findings
                .push(Finding::Task { claim: Claim::about(task), builds_on_last: turn.has(Cue::BuildOn) });
        }
        findings.extend(wishes.into_iter().map(|(claim, stance)| match stance {
            Stance::ForNow => Finding::Constraint(claim),
            _ => Finding::Preference(claim, stance),
        }));
        findings.extend(facts.into_iter().map(Finding::Fact));
    }
    findings.truncate(MOST_FINDINGS);
    findings
}

/// "Forget it" leaves the topic if it is all that is said, or if other work is asked for.
fn gives_up(sentence: Phrase, turn: Phrase) -> bool {
    sentence.find(&[Cue::GivingUp]).is_some_and(|hit| {
        let rest = turn.from(hit.tokens.end);
        !turn.has(Cue::Detail) && (rest.has_any(&[Cue::Task, Cue::NewRequest]) || label(rest) == Label::Low)
    })
}

/// A task runs from the clause that announces it through the sentences that state it.
fn task<'a>(sentence: Phrase<'a>, turn: Phrase<'a>) -> Option<Phrase<'a>> {
    let clause = sentence.clauses().find(|clause| clause.has(Cue::Task))?;
    let other_business = |phrase: &Phrase| {
        phrase.has_any(&[Cue::Switch, Cue::GivingUp, Cue::Remember, Cue::Standing, Cue::Always])
    };
    let before = sentence.until(clause.start).clauses().filter(other_business).last();
    let after = turn
        .from(sentence.end)
        .sentences()
        .take(MOST_FINDINGS)
        .take_while(|next| !other_business(next))
        .last();
    let task = turn.at(before.map_or(sentence.start, |clause| clause.end)..after.unwrap_or(sentence).end);
    task.without(|cue| cue == Cue::Task).iter().any(|token| token.is_content()).then(|| task.trimmed())
}

pub(crate) fn label(turn: Phrase) -> Label {
    let tokens = turn.tokens();
    let is_chatter = |cue| matches!(cue, Cue::Filler | Cue::Acknowledgement);
    let states_value = turn.has_number() && turn.has_any(&[Cue::Is, Cue::ChangedTo, Cue::Define]);
    if states_value
        || tokens.iter().any(|token| token.is_mark("=≈"))
        || turn.has_any(&[Cue::DefinedAs, Cue::Principle])
    {
        Label::High
    } else if tokens.len() <= 24 && turn.without(is_chatter).iter().all(|token| token.class == Class::Mark) {
        Label::Low
    } else {
        Label::Neutral
    }
}
