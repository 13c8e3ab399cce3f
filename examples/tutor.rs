//! A fact from long ago reaches a small prompt: `cargo run --example tutor`.

use wengu::{Caps, Memory, Moment, NewTurn, Request};

fn main() -> wengu::Result<()> {
    // The engine has no clock or randomness. A real host passes the time and a random seed.
    let minute = |n: i64| Moment::utc(1_772_400_000_000 + n * 60_000);
    let mut memory = Memory::new(0x5eed, Caps::default());

    let mut stored =
        memory.add([NewTurn::user("Variable X ranges from -20 ℃ to 80 ℃, ±0.5 ℃.", minute(0))])?.records;
    for n in 1..=200 {
        let question = NewTurn::user(format!("What is {n} squared?"), minute(n));
        let reply = NewTurn::assistant(format!("It is {}.", n * n), minute(n));
        stored.extend(memory.add([question, reply])?.records);
    }

    // The stored records are all that it takes to carry on.
    let mut memory = Memory::new(0xf00d, Caps::default());
    _ = memory.merge(stored)?;

    let context =
        memory.context(&Request::new("You are a tutor.", 300, minute(201)).asking("What is X's range?"))?;
    println!("system: {}", context.system);
    context.messages.iter().for_each(|message| println!("{:?}: {}", message.role, message.content));
    println!("\n{} tokens, in place of {}", context.tokens, context.report.history_tokens);
    Ok(())
}
