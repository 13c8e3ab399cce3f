//! Which summaries are worth a call, and what each is made from.
//!
//! Only what is about to be sent again and again is summarised, so switching summaries on spends
//! nothing on a term's backlog. The profile, preferences, constraints and mistakes are never
//! reworded: their exact words are the point.

use std::iter::once_with;

use super::Wanted;
use crate::{
    Author, Counter, Estimate, Id, Label, Memory, Role, Status, UnitKind,
    assemble::checkpoint,
    compress::opening,
    fold::{TurnState, UnitState},
    record::{PART, Summarised},
};

/// A summary, and the records that it would be made from.
type Sourced = (Wanted, Vec<Id>);
type Open<'a> = &'a dyn Fn(&Summarised) -> bool;

/// About thirty Chinese characters, or twenty words.
const BRIEF: usize = 32;
/// A quotation shorter than this has too little to save.
const WORDY: usize = 48;
const LATEST_UNITS: usize = 16;
const SOURCE_TOKENS: usize = 3000;
/// A session has shown what it is about after this many turns.
const TOPIC_TURNS: usize = 4;

/// The summaries that are still `open` to a try, the most useful first.
pub(super) fn summaries<'a>(
    memory: &'a Memory,
    budget: usize,
    open: Open<'a>,
) -> impl Iterator<Item = Sourced> + 'a {
    let (units, turns) = (&memory.state.units, &memory.state.timeline.turns);
    // A model on this computer answers one request at a time, and the student's comes first.
    let at_rest = turns.last().is_none_or(|turn| turn.role == Role::Assistant && !turn.record.is_partial());
    let room = SOURCE_TOKENS.min(budget * 2 / 3);
    let latest = (0..units.all().len()).rev().take(LATEST_UNITS);
    let of_units = units.unasked().iter().copied().rev().chain(latest);
    let of_units = of_units.filter_map(move |index| unit(memory, &units[index], room, open));
    let of_session =
        once_with(move || running(memory, budget, room, open)).chain(once_with(move || topic(memory, open)));
    at_rest.then(|| of_units.chain(of_session.flatten())).into_iter().flatten()
}

fn unit(memory: &Memory, unit: &UnitState, room: usize, open: Open) -> Option<Sourced> {
    let of = Summarised::Unit(unit.id.clone());
    let record = memory.record(&unit.id.record)?;
    if unit.author != Author::Rule || !unit.is_active() || !open(&of) {
        return None;
    }
    let size = Estimate.count(&unit.summary);
    let wanted = match unit.kind {
        UnitKind::DocSummary => {
            let (text, most) = (record.content(), memory.state.caps.document);
            let pages = text.split_once(PART).map_or("", |(_, pages)| pages);
            let source = opening(pages, room, &Estimate).replace(PART, "\n");
            let brief = "Say what this document covers.";
            Wanted { of, brief, source, kept: String::new(), aim: most * 2 / 3, most }
        }
        // A pin is in the cached part of the prompt, and is wanted as it was when it was made.
        UnitKind::TaskState | UnitKind::ConceptDefinition if size >= WORDY && !unit.pinned => Wanted {
            of,
            brief: "Shorten this. Keep every number, unit, date, comparison and negation, and what is asked.",
            source: opening(&record.visible(unit.id.span), room, &Estimate).to_owned(),
            kept: unit.summary.clone(),
            aim: BRIEF.max(size / 3),
            most: size * 4 / 5,
        },
        _ => return None,
    };
    Some((wanted, vec![record.id.clone()]))
}

/// The last session, up to where the window of recent turns begins. It is wanted anew each time the
/// window steps forward, and is made from the last one and the turns since.
fn running(memory: &Memory, budget: usize, room: usize, open: Open) -> Option<Sourced> {
    /// The marks around the summary come out of its share of the budget.
    const MARKS: usize = 12;
    let timeline = &memory.state.timeline;
    let history = timeline.history(timeline.current_thread(), timeline.turns.len());
    // A summary of several threads would be sent in none of them.
    let session =
        timeline.sessions.last().filter(|it| history.within(it.turns.clone()).len() == it.turns.len())?;
    let end = checkpoint(history, budget);
    let start = session.summary.as_ref().map_or(session.turns.start, |(_, through)| through + 1);
    let of = Summarised::Running(timeline.turns.get(start..end)?.last()?.record.id.clone());
    let most = (budget / 24).saturating_sub(MARKS).min(200);
    if most < BRIEF || !open(&of) {
        return None;
    }
    let turns: Vec<_> = timeline.turns[start..end].iter().filter(|turn| still_holds(memory, turn)).collect();
    let turns = &turns[turns.len().saturating_sub(room / BRIEF)..];
    let share = room.checked_div(turns.len())?;
    let earlier = session.summary.as_ref().map(|(record, _)| record);
    let mut source = earlier.map_or_else(String::new, |record| format!("{}\n", record.text));
    let mut sources =
        earlier.and_then(|record| record.kind.basis()).map_or_else(Vec::new, |b| b.sources.clone());
    for turn in turns {
        let who = if turn.role == Role::User { "Student: " } else { "Tutor: " };
        source.extend([who, opening(&turn.record.content(), share, &Estimate), "\n"]);
        sources.push(turn.record.id.clone());
    }
    let brief = "Say what this lesson has covered so far.";
    Some((Wanted { of, brief, source, kept: String::new(), aim: most * 2 / 3, most }, sources))
}

/// A claim that was corrected, or a value that has changed, would be summarised as a fact.
fn still_holds(memory: &Memory, turn: &TurnState) -> bool {
    let (state, id) = (&memory.state, &turn.record.id);
    let changed =
        state.units.of_record(id).iter().any(|&unit| state.units[unit].status == Status::Superseded);
    turn.label != Label::Low
        && !turn.record.is_partial()
        && !changed
        && !memory.position(id).is_some_and(|position| state.is_confided(position))
        && state.lesson.attempts_in(id).all(|attempt| attempt.mistake.is_none())
}

/// A topic stands in the list of sessions for anyone nearby to read, so the profile is kept out of it.
fn topic(memory: &Memory, open: Open) -> Option<Sourced> {
    const TURN_TOKENS: usize = 120;
    let timeline = &memory.state.timeline;
    let session = timeline.sessions.last().filter(|session| session.topic.is_none())?;
    let turns = timeline.turns[session.turns.clone()].get(..TOPIC_TURNS)?;
    let of = Some(Summarised::Topic(turns[0].record.id.clone())).filter(open)?;
    let mut source = String::new();
    for turn in turns {
        let exchange = memory.exchange(&turn.record.id)?;
        let said = if turn.role == Role::User { exchange.student } else { exchange.tutor };
        source.extend([opening(&said, TURN_TOKENS, &Estimate), "\n"]);
    }
    let wanted = Wanted {
        of,
        brief: "Name the topic of this lesson.",
        source,
        kept: String::new(),
        aim: 10,
        most: 20,
    };
    Some((wanted, turns.iter().map(|turn| turn.record.id.clone()).collect()))
}
