//! The rules on real tutors' words: what they must not find in MathDial, and what they should in CIMA.

use std::collections::BTreeMap;

use serde::Deserialize;
use wengu::{Caps, Memory, Moment, NewTurn, Role, UnitKind, lab};

use crate::{Outcome, data};

#[derive(Deserialize)]
struct Lesson {
    question: String,
    student_incorrect_solution: String,
    conversation: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Exercise {
    #[serde(rename = "past_convo")]
    turns: Vec<String>,
    tutor_responses: Vec<String>,
    /// Question, hint, correction, confirmation, other.
    tutor_actions: Vec<[bool; 5]>,
}

fn play<'a>(turns: impl IntoIterator<Item = (Role, &'a str)>) -> Outcome<Memory> {
    let mut memory = Memory::new(1, Caps::default());
    _ = memory.add(turns.into_iter().map(|(role, text)| NewTurn::new(role, text, Moment::utc(0))))?;
    Ok(memory)
}

fn count(memory: &Memory, kind: UnitKind) -> usize {
    memory.units().iter().filter(|unit| unit.kind == kind).count()
}

pub fn mathdial(file: &str) -> Outcome {
    let lessons: Vec<Lesson> = data::read_lines(file)?;
    let mut found = [("a profile unit", 0), ("a topic switch", 0), ("a preference", 0), ("a correction", 0)];
    for lesson in &lessons {
        let spoken = lesson.conversation.split("|EOM|").filter_map(|turn| match turn.split_once(':')? {
            // A teacher's turn begins with the name of its move, in brackets.
            ("Teacher", text) => Some((Role::Assistant, text.split_once(')')?.1)),
            (_, text) => Some((Role::User, text)),
        });
        let opening = [(Role::User, &*lesson.question), (Role::User, &lesson.student_incorrect_solution)];
        let turns: Vec<_> = opening.into_iter().chain(spoken).collect();
        let memory = play(turns.iter().copied())?;
        let has = |kind| count(&memory, kind) > 0;
        let switches = turns.iter().any(|&(role, text)| role == Role::User && lab::switches_topic(text));
        let holds = [
            has(UnitKind::UserProfile),
            switches,
            has(UnitKind::UserPreference),
            has(UnitKind::ErrorCorrection),
        ];
        found.iter_mut().zip(holds).for_each(|((_, lessons), holds)| *lessons += usize::from(holds));
    }
    for (what, count) in found {
        println!("{count} of {} lessons gain {what} ({:.1}%)", lessons.len(), percent(count, lessons.len()));
    }
    Ok(())
}

pub fn cima(file: &str) -> Outcome {
    let parts: BTreeMap<String, BTreeMap<String, Exercise>> = serde_json::from_str(&data::read(file)?)?;
    let (mut replies, mut flagged, mut found, mut both) = (0, 0, 0, 0);
    for exercise in parts.values().flat_map(BTreeMap::values) {
        let history = || {
            [Role::Assistant, Role::User].into_iter().cycle().zip(exercise.turns.iter().map(String::as_str))
        };
        let before = count(&play(history())?, UnitKind::ErrorCorrection);
        for (reply, &[_, _, is_flagged, ..]) in exercise.tutor_responses.iter().zip(&exercise.tutor_actions) {
            let memory = play(history().chain([(Role::Assistant, reply.as_str())]))?;
            let is_found = count(&memory, UnitKind::ErrorCorrection) > before;
            replies += 1;
            flagged += usize::from(is_flagged);
            found += usize::from(is_found);
            both += usize::from(is_found && is_flagged);
        }
    }
    println!("{replies} replies, {flagged} flagged as corrections, {found} found");
    println!("precision {:.1}%, recall {:.1}%", percent(both, found), percent(both, flagged));
    Ok(())
}

fn percent(part: usize, whole: usize) -> f32 {
    100.0 * part as f32 / whole as f32
}
