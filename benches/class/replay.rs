//! Replays each MathDial dialogue through the engine as one student, and prints their shares, one a line.
//! `main.mjs` runs this.

use std::error::Error;

use wengu::class::Share;
use wengu::{Action, Caps, Memory, Moment, NewTurn};

const STUDENTS: usize = 600;
const DAY_MS: i64 = 86_400_000;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("name a MathDial file")?;
    let text = std::fs::read_to_string(path)?;
    let now = i64::try_from(std::time::UNIX_EPOCH.elapsed()?.as_millis())?;
    for (student, line) in
        (1..).zip(text.lines().filter(|line| !line.trim().is_empty()).cycle().take(STUDENTS))
    {
        let dialogue: serde_json::Value = serde_json::from_str(line)?;
        let field = |name: &str| dialogue[name].as_str().ok_or(format!("a dialogue has no {name}"));
        // The data has no dates, so the class is spread over four weeks.
        let at = Moment { ms: now - student % 28 * DAY_MS, offset: 0 };
        let mut turns = vec![
            NewTurn::user(field("question")?, at),
            NewTurn::user(field("student_incorrect_solution")?, at),
        ];
        turns.extend(field("conversation")?.split("|EOM|").filter_map(|turn| match turn.split_once(':')? {
            // A teacher's turn opens with the annotators' label for it, in brackets.
            ("Teacher", said) => Some(NewTurn::assistant(said.split_once(')').map_or(said, |it| it.1), at)),
            (_, said) => Some(NewTurn::user(said, at)),
        }));
        let mut memory = Memory::new(student.try_into()?, Caps::default());
        _ = memory.add(turns)?;
        if let Some(session) = memory.sessions().pop().filter(|_| dialogue["self-correctness"] == "Yes") {
            _ = memory.act(Action::Solve { session: session.id, solved: true }, at)?;
        }
        println!("{}", serde_json::to_string(&Share::of(&memory))?);
    }
    Ok(())
}
