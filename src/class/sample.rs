//! The sample class: written conversations, run through the real engine each time it is opened.
//!
//! A script is made of scenes and a cast. `# name` opens a scene, whose lines begin `S:` for the student
//! and `T:` for the tutor. `@ nickname | style | sessions` adds a student, with the teaching style given in
//! the onboarding. Each session, ended by a semicolon, is how many days ago it was, its scenes, and then
//! `solved` or `dispute` if the student did that.

use super::DAY_MS;
use crate::{Action, Caps, Error, Field, Memory, Moment, NewTurn};

/// Two weeks of an electricity course, in English.
pub const ENGLISH: &str = include_str!("sample/en.txt");
/// The same course in Chinese.
pub const CHINESE: &str = include_str!("sample/zh.txt");

const TURN_MS: i64 = 90_000;

/// Plays a script, one student at a time, and gives each nickname with the memory that came of it.
///
/// # Panics
/// If the script is not well formed.
pub fn students(script: &str, now: Moment) -> impl Iterator<Item = (&str, Memory)> {
    script.lines().filter_map(|line| line.strip_prefix("@ ")).zip(1..).map(move |(line, seed)| {
        let [name, style, sessions] = line.split('|').map(str::trim).collect::<Vec<_>>()[..] else {
            panic!("a student of the sample has a nickname, a style and sessions");
        };
        let mut memory = Memory::new(seed, Caps::default());
        play(&mut memory, script, style, sessions, now).expect("the sample is within every limit");
        (name, memory)
    })
}

fn play(memory: &mut Memory, script: &str, style: &str, sessions: &str, now: Moment) -> Result<(), Error> {
    for (number, session) in sessions.split(';').enumerate() {
        let mut words = session.split_whitespace();
        let days: i64 =
            words.next().and_then(|days| days.parse().ok()).expect("a session begins with its day");
        let mut at = Moment { ms: now.ms - days * DAY_MS - 40 * TURN_MS, ..now };
        if number > 0 {
            _ = memory.act(Action::NewSession, at)?;
        } else if !style.is_empty() {
            _ = memory.act(Action::Onboard { field: Field::Style, text: style.to_owned() }, at)?;
        }
        for word in words {
            let action = match word {
                "solved" => memory.sessions().pop().map(|s| Action::Solve { session: s.id, solved: true }),
                "dispute" => (memory.units().into_iter().rfind(|unit| unit.mistake.is_some()))
                    .map(|unit| Action::Dispute { unit: unit.id }),
                name => {
                    for (speaker, text) in scene(script, name) {
                        at.ms += TURN_MS;
                        _ = memory.add([if speaker == "S" {
                            NewTurn::user(text, at)
                        } else {
                            NewTurn::assistant(text, at)
                        }])?;
                    }
                    None
                }
            };
            if let Some(action) = action {
                _ = memory.act(action, at)?;
            }
        }
    }
    Ok(())
}

fn scene<'a>(script: &'a str, name: &str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let mut lines = script.lines();
    lines.find(|line| line.strip_prefix("# ") == Some(name)).expect("the cast plays only written scenes");
    lines.map_while(|line| line.split_once(": "))
}
