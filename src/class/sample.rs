//! The sample class: written lessons, run through the real engine each time it is opened.
//!
//! A script is made of an assignment, scenes and a cast. Fields are separated by `|`.
//!
//! | A line that begins | Is |
//! |---|---|
//! | `!` | The assignment: its title, note and concept, and the words that lead to an answer and ask for a hint |
//! | `=` | One of its problems: an id, the statement and the answer |
//! | `#` | The name of the scene that follows |
//! | `S:`, `T:`, `N:` | The student, the tutor, and the tutor's note on that reply |
//! | `A:` | The student takes up a problem: its id, and their answer if they have one |
//! | `@` | A student: their nickname, the teaching style given in the onboarding, and their sessions |
//! | `?` | A question to the teacher: the nickname, the problem's id and the words |
//!
//! Each session, ended by a semicolon, is how many days ago it was, its scenes, and then `solved` or `dispute` if
//! the student did that.

use super::DAY_MS;
use crate::{Action, Caps, Field, Memory, Moment, NewTurn, Result};

/// Two weeks of an electricity course, in English.
pub const ENGLISH: &str = include_str!("sample/en.txt");
/// The same course in Chinese.
pub const CHINESE: &str = include_str!("sample/zh.txt");
/// The assignment's id.
pub const ASSIGNMENT: &str = "sample";
/// How long ago it was set.
pub const SET_AGO_MS: i64 = 3 * DAY_MS / 2;

const TURN_MS: i64 = 90_000;
/// Today's lessons began this long ago.
const LEAD_MS: i64 = 40 * TURN_MS;

/// Plays a script, one student at a time, and gives each nickname with the memory that came of it.
///
/// # Panics
/// If the script is not well formed.
pub fn students(script: &str, now: Moment) -> impl Iterator<Item = (&str, Memory)> {
    lines(script, "@").zip(1..).map(move |([name, style, sessions], seed)| {
        let mut player = Player { memory: Memory::new(seed, Caps::default()), script, at: now };
        player.play(style, sessions, now).expect("the sample is within every limit");
        (name, player.memory)
    })
}

/// The fields of each line that begins with `sign`.
pub fn lines<'a, const N: usize>(script: &'a str, sign: &'a str) -> impl Iterator<Item = [&'a str; N]> {
    script.lines().filter_map(move |line| line.strip_prefix(sign)).map(fields)
}

fn fields<const N: usize>(line: &str) -> [&str; N] {
    let mut fields = line.split('|').map(str::trim);
    std::array::from_fn(|_| fields.next().unwrap_or_default())
}

struct Player<'a> {
    memory: Memory,
    script: &'a str,
    at: Moment,
}

impl Player<'_> {
    fn play(&mut self, style: &str, sessions: &str, now: Moment) -> Result<()> {
        for (number, session) in sessions.split(';').enumerate() {
            let mut words = session.split_whitespace();
            let days: i64 =
                words.next().and_then(|days| days.parse().ok()).expect("a session begins with its day");
            self.at.ms = now.ms - days * DAY_MS - LEAD_MS;
            if number > 0 {
                self.act(Some(Action::NewSession))?;
            } else if !style.is_empty() {
                self.act(Some(Action::Onboard { field: Field::Style, text: style.to_owned() }))?;
            }
            for word in words {
                match word {
                    "solved" => {
                        let session = self.memory.sessions().pop();
                        self.act(session.map(|it| Action::Solve { session: it.id, solved: true }))?;
                    }
                    "dispute" => {
                        let mistake = self.memory.units().into_iter().rfind(|unit| unit.mistake.is_some());
                        self.act(mistake.map(|unit| Action::Dispute { unit: unit.id }))?;
                    }
                    name => self.scene(name)?,
                }
            }
        }
        Ok(())
    }

    fn act(&mut self, action: Option<Action>) -> Result<()> {
        action.map_or(Ok(()), |action| self.memory.act(action, self.at).map(drop))
    }

    fn scene(&mut self, name: &str) -> Result<()> {
        let mut lines = self.script.lines();
        lines.find(|line| line.strip_prefix("# ") == Some(name)).expect("the cast plays only written scenes");
        let mut lines = lines.map_while(|line| line.split_once(": ")).peekable();
        while let Some((speaker, text)) = lines.next() {
            self.at.ms += TURN_MS;
            match speaker {
                "S" => _ = self.memory.add([NewTurn::user(text, self.at)])?,
                "A" => self.take_up(fields(text))?,
                _ => {
                    let reply = self.memory.add([NewTurn::assistant(text, self.at)])?.turns.remove(0);
                    let note = lines.next_if(|line| line.0 == "N").map_or("none", |line| line.1);
                    _ = self.memory.add_notes(&reply, &note.replace(" | ", "\n"), self.at)?;
                }
            }
        }
        Ok(())
    }

    fn take_up(&mut self, [problem, answer]: [&str; 2]) -> Result<()> {
        let [.., answering, asking] = lines::<5>(self.script, "!").next().expect("there is an assignment");
        let [_, statement] =
            lines(self.script, "=").find(|it| it[0] == problem).expect("it has this problem");
        let opening = format!("{statement}\n\n{} ", if answer.is_empty() { asking } else { answering });
        self.act(Some(Action::NewSession))?;
        let turn = self.memory.add([NewTurn::user(format!("{opening}{answer}"), self.at)])?.turns.remove(0);
        let answer_at = (!answer.is_empty()).then_some(opening.len());
        self.memory.take_up_assigned([ASSIGNMENT, problem], &turn, answer_at, self.at).map(drop)
    }
}
