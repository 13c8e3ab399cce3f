//! What the engine, with no model, makes of labelled terms.

use std::collections::BTreeMap;

use wengu::{Memory, Request, Status, Unit, UnitKind};

use super::{
    fit::names,
    terms::{self, Starter, Term, Verdict, evening, has},
};
use crate::{Outcome, data};

const HEADER: &str = "You are a patient tutor. Use what you remember of the conversation.";
const BUDGET: usize = 1200;
/// A clause this long that stands in a prompt is not there by chance.
const TELLING_BYTES: usize = 20;

/// Means, by what they are of.
#[derive(Default)]
struct Tally(BTreeMap<String, (f64, usize)>);

impl Tally {
    fn add(&mut self, name: &str, value: f64) {
        let (sum, count) = self.0.entry(name.to_owned()).or_default();
        *sum += value;
        *count += 1;
    }

    fn share(&mut self, name: &str, holds: bool) {
        self.add(name, if holds { 100.0 } else { 0.0 });
    }
}

/// The held-out part of the corpus.
pub fn corpus() -> Outcome {
    measure(terms::corpus()?.iter().filter(|term| term.is_held_out))
}

/// A file's terms: all of them, or only those that `fit` holds out.
pub fn file(file: &str, held_out_only: bool) -> Outcome {
    measure(terms::read(file)?.iter().filter(|term| term.is_held_out || !held_out_only))
}

/// Prints the units, the progress and the prompts of each term, to be read.
pub fn show(file: &str) -> Outcome {
    terms::read(file)?.iter().try_for_each(show_term)
}

fn show_term(term: &Term) -> Outcome {
    println!("# {}", term.id);
    let memory = term.remembered()?;
    for Unit { kind, status, subject, summary, outcome, mistake, .. } in memory.units() {
        let standing = mistake
            .map(|it| format!("{:?} ? {:?}", it.state, it.question))
            .or(outcome.map(|it| format!("{it:?}")));
        println!("{} {status:?} [{subject}] {summary:?} {}", kind.name(), standing.unwrap_or_default());
    }
    memory.progress().iter().for_each(|progress| println!("{progress:?}"));
    for ask in &term.asks {
        println!("\n== {} {:?}\n{}", ask.kind, ask.needs, prompt(&memory, &ask.text, ask.day)?);
    }
    Ok(())
}

fn measure<'a>(terms: impl Iterator<Item = &'a Term>) -> Outcome {
    let mut tally = Tally::default();
    for term in terms {
        let memory = term.remembered()?;
        score_units(term, &memory.units(), &mut tally);
        for ask in term.asks.iter().filter(|ask| !ask.needs.is_empty()) {
            let prompt = prompt(&memory, &ask.text, ask.day)?;
            let met =
                ask.needs.iter().filter(|spellings| spellings.iter().any(|it| conveys(&prompt, it, term)));
            let share = 100.0 * met.count() as f64 / ask.needs.len() as f64;
            tally.add("needs in the prompt, %", share);
            tally.add(&format!("needs in the prompt, %: {}", ask.kind), share);
        }
    }
    for (name, (sum, count)) in tally.0 {
        println!("{:6.1}  {name} (of {count})", sum / count as f64);
    }
    Ok(())
}

fn score_units(term: &Term, units: &[Unit], tally: &mut Tally) {
    let facts: Vec<_> = units
        .iter()
        .filter(|it| it.kind == UnitKind::ConceptDefinition && it.status == Status::Active)
        .collect();
    if term.exchanges.last().is_some_and(|last| last.day > 0) {
        tally.add("definitions in a term", facts.len() as f64);
    }
    let marks_problems = term.exchanges.iter().any(|exchange| exchange.starts.is_some());
    for (at, exchange) in term.exchanges.iter().enumerate().filter(|(_, exchange)| exchange.verdict.is_some())
    {
        let turn = format!("s{at}").into();
        let found = units
            .iter()
            .find_map(|unit| Some((unit, unit.mistake.as_ref().filter(|it| it.claim_turn == turn)?)));
        let is_wrong = exchange.verdict == Some(Verdict::Wrong);
        let is_brought = exchange.starts == Some(Starter::Student);
        let seems_brought = units.iter().any(|unit| unit.kind == UnitKind::TaskState && unit.turn == turn);
        if is_brought {
            tally.share("problems found, %", seems_brought);
        }
        if seems_brought && marks_problems {
            tally.share("problems sound, %", is_brought);
        }
        if found.is_some() {
            tally.share("mistakes sound, %", is_wrong);
        }
        if !is_wrong {
            continue;
        }
        tally.share("mistakes found, %", found.is_some());
        tally.share(&format!("mistakes found, %: {}", term.lang), found.is_some());
        tally.share("wrong answers kept as facts, %", facts.iter().any(|fact| fact.turn == turn));
        let Some((unit, mistake)) = found else { continue };
        if let Some(asked) = &exchange.asked {
            let key = exchange.problem.as_ref().and_then(|problem| term.problems.get(problem));
            let is_whole =
                has(&mistake.question, asked) || key.is_some_and(|it| has(&mistake.question, &it.key));
            tally.share("mistakes with their question, %", is_whole);
        }
        if let Some(fix) = &exchange.fix {
            tally.share("mistakes with the labelled correction, %", has(&mistake.correction, fix));
        }
        if let Some(concept) = &exchange.concept {
            tally.share("mistakes with a concept, %", !unit.subject.is_empty());
            if !unit.subject.is_empty() {
                tally
                    .share("mistakes' concepts that are part of the label, %", names(&unit.subject, concept));
            }
        }
    }
}

fn prompt(memory: &Memory, question: &str, day: i64) -> Outcome<String> {
    let mut request = Request::new(HEADER, BUDGET, evening(day)).asking(question);
    request.counter = &data::o200k;
    let context = memory.context(&request)?;
    Ok(context.messages.iter().fold(context.system, |text, message| text + "\n" + &message.content))
}

/// The words of a wrong answer count only beside some of the reply to them.
fn conveys(prompt: &str, spelling: &str, term: &Term) -> bool {
    let mut sources =
        term.exchanges.iter().filter(|it| has(&it.student, spelling) || has(&it.tutor, spelling)).peekable();
    let is_answered = |source: &terms::Exchange| {
        let mut clauses = source.tutor.split(|c| "，。！？；：,.!?;:\n*".contains(c));
        source.verdict != Some(Verdict::Wrong)
            || has(&source.tutor, spelling)
            || clauses.any(|clause| clause.trim().len() >= TELLING_BYTES && has(prompt, clause))
    };
    has(prompt, spelling) && (sources.peek().is_none() || sources.any(is_answered))
}
