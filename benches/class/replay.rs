//! Replays MathDial dialogues through the engine as a class, and prints each student's share on a line.
//! `main.mjs` runs this.

use std::error::Error;

use serde_json::Value;
use wengu::{Action, Caps, Memory, Moment, NewTurn, class::Share};

const DAY_MS: i64 = 86_400_000;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, path, students, each] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("give a MathDial file, a number of students, and how many dialogues each has".into());
    };
    let (text, each) = (std::fs::read_to_string(path)?, each.parse::<i64>()?);
    let mut dialogues = text.lines().filter(|line| !line.trim().is_empty()).cycle();
    let now = i64::try_from(std::time::UNIX_EPOCH.elapsed()?.as_millis())?;
    for student in 1..=students.parse::<i64>()? {
        let mut memory = Memory::new(student.try_into()?, Caps::default());
        for (earlier, line) in (0..each).rev().zip(&mut dialogues) {
            // The data has no dates, so the class is spread over four weeks, and a student works once a day.
            replay(&mut memory, &line.parse()?, Moment::utc(now - (student % 28 + earlier) * DAY_MS))?;
        }
        println!("{}", serde_json::to_string(&Share::of(&memory))?);
    }
    Ok(())
}

fn replay(memory: &mut Memory, dialogue: &Value, at: Moment) -> Result<(), Box<dyn Error>> {
    let field = |name: &str| dialogue[name].as_str().ok_or(format!("a dialogue has no {name}"));
    let opening = [field("question")?, field("student_incorrect_solution")?].map(|it| NewTurn::user(it, at));
    let turns = field("conversation")?.split("|EOM|").filter_map(|turn| match turn.split_once(':')? {
        // A teacher's turn opens with the annotators' label for it, in brackets.
        ("Teacher", said) => Some(NewTurn::assistant(said.split_once(')').map_or(said, |it| it.1), at)),
        (_, said) => Some(NewTurn::user(said, at)),
    });
    _ = memory.add(opening.into_iter().chain(turns))?;
    if let Some(session) = memory.sessions().pop().filter(|_| dialogue["self-correctness"] == "Yes") {
        _ = memory.act(Action::Solve { session: session.id, solved: true }, at)?;
    }
    Ok(())
}
