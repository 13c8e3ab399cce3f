//! What a turn and a question cost as the history grows. The file's turns are repeated to reach each size.

use std::time::Instant;

use wengu::{Caps, Memory, Moment, NewTurn, Request, Role};

use crate::{
    HEAP, Outcome,
    data::{self, Conversation},
};

const TIMED_TURNS: usize = 1000;

pub fn measure(file: &str) -> Outcome {
    let conversations: Vec<Conversation> = data::read_lines(file)?;
    let texts: Vec<_> = conversations.iter().flat_map(|c| &c.turns).map(|turn| &turn.text).collect();
    let questions: Vec<_> = conversations.iter().flat_map(|c| &c.questions).collect();
    let at = |i: usize| Moment::utc(1_767_571_200_000 + 30_000 * i as i64);
    let role = |i: usize| [Role::User, Role::Assistant][i % 2];
    let turn = |i: usize| NewTurn::new(role(i), format!("{} ({i})", texts[i % texts.len()]), at(i));
    println!("  turns   load ms   heap MB   add p50, p99 ms   ask p50, p99 ms");
    for size in [1000, 10_000, 100_000] {
        let (before, mut memory) = (HEAP.current_usage_as_mb(), Memory::new(1, Caps::default()));
        let load = timed(|| memory.add((0..size).map(turn)))?;
        let heap = HEAP.current_usage_as_mb() - before;
        let request = |question| Request::new("You are a tutor.", 4000, at(size)).asking(question);
        let ask =
            percentiles(questions.iter().map(|question| timed(|| memory.context(&request(&question.text)))))?;
        let add = percentiles((size..size + TIMED_TURNS).map(|i| timed(|| memory.add([turn(i)]))))?;
        println!("{size:7} {load:9.0} {heap:9.1} {:9.3} {:7.3} {:9.3} {:7.3}", add.0, add.1, ask.0, ask.1);
    }
    Ok(())
}

fn timed<T>(work: impl FnOnce() -> wengu::Result<T>) -> Outcome<f64> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed().as_secs_f64() * 1000.0)
}

fn percentiles(times: impl Iterator<Item = Outcome<f64>>) -> Outcome<(f64, f64)> {
    let mut times = times.collect::<Outcome<Vec<_>>>()?;
    times.sort_by(f64::total_cmp);
    let at =
        |percent: usize| times.get(times.len() * percent / 100).copied().ok_or("the file has no questions");
    Ok((at(50)?, at(99)?))
}
