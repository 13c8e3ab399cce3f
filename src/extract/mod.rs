//! Reads one turn by the [rules](crate::rules) and reports what it finds. Extraction sees no
//! history: deciding what a finding repeats, replaces or refers to is the [fold](crate::fold)'s job.

mod claim;
mod dates;
mod definitions;
mod facts;
mod grammar;
mod layout;
mod passing;
mod reading;
mod reply;
mod voice;
mod wishes;

pub(crate) use self::{
    claim::{Claim, Shape, Subject},
    dates::{Days, dates},
    definitions::tutor_definitions,
    facts::first_claim,
    passing::{add_passing_facts, life_facts, own_statement, personal_claim},
    reading::{Analysis, Phrase, Reading},
    reply::{agrees, is_students_claim, shared_topic},
    wishes::{Stance, to_forget},
};
use crate::{Label, rules::Cue, text::Class};

/// No real message states more, and a pasted file must not flood the memory.
const MOST_FINDINGS: usize = 64;

/// Something a student's turn tells the memory.
pub(crate) enum Finding<'a> {
    Profile(Claim<'a>),
    /// It is about the student, who did not ask to have it remembered.
    Passing(Claim<'a>),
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
        let mut wishes = wishes::wishes(sentence, false);
        let amendments = wishes.extract_if(.., |(_, stance)| *stance == Stance::Amends);
        findings.extend(amendments.map(|(claim, stance)| Finding::Preference(claim, stance)));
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
    let before = sentence.until(clause.start).clauses().filter(is_other_business).last();
    let after = turn
        .from(sentence.end)
        .sentences()
        .take(MOST_FINDINGS)
        .take_while(|next| !is_other_business(next))
        .last();
    let task = turn.at(before.map_or(sentence.start, |clause| clause.end)..after.unwrap_or(sentence).end);
    task.without(|cue| cue == Cue::Task).iter().any(|token| token.is_content()).then(|| task.trimmed())
}

fn is_other_business(phrase: &Phrase) -> bool {
    phrase.has_any(&[Cue::Switch, Cue::GivingUp, Cue::Remember, Cue::Standing, Cue::Always])
}

/// A turn that states a problem or an answer, less any other business before and after that.
pub(crate) fn without_other_business(turn: Phrase) -> Phrase {
    let is_apart =
        |phrase: &Phrase| phrase.has_any(&[Cue::Switch, Cue::GivingUp, Cue::Remember, Cue::Standing]);
    let opening = turn.clauses().take(MOST_FINDINGS).take_while(is_apart).last();
    let rest = turn.from(opening.map_or(turn.start, |clause| clause.end));
    let last = rest.sentences().filter(|sentence| !is_apart(sentence)).last();
    last.map_or(turn, |last| rest.until(last.end)).trimmed()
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
