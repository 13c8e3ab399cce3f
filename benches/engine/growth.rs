//! Time and peak memory at a usual size, and at ten and a hundred times that. The file's turns are the text.

use std::time::Instant;

use wengu::class::{Class, Curation, Period, Share, Student, sample};
use wengu::{Caps, Forget, Memory, Moment, NewTurn, Request, Role};

use crate::{
    HEAP, Outcome,
    data::{self, Conversation},
};

const NOW: Moment = Moment { ms: 1_767_571_200_000, offset: 0 };
const RUNS: usize = 5;

pub fn measure(file: &str) -> Outcome {
    let conversations: Vec<Conversation> = data::read_lines(file)?;
    let texts: Vec<_> = conversations.iter().flat_map(|c| &c.turns).map(|turn| &turn.text).collect();
    let lines = || texts.iter().cycle().zip(0..).map(|(text, i)| format!("{text} ({i})\n"));
    let text =
        |bytes| lines().flat_map(|line| line.chars().collect::<Vec<_>>()).take(bytes).collect::<String>();
    let blank = || Memory::new(1, Caps::default());
    let export = |turns| -> Outcome<String> {
        let turn = |(line, i): (String, usize)| NewTurn::new([Role::User, Role::Assistant][i % 2], line, NOW);
        let mut memory = blank();
        _ = memory.add(lines().zip(0..turns).map(turn))?;
        Ok(memory.export())
    };
    let shares: Vec<_> = sample::students(sample::ENGLISH, NOW).map(|(_, it)| Share::of(&it)).collect();

    println!("{:44} {:>18} {:>18} {:>18}", "ms, peak MB", "1×", "10×", "100×");
    row(
        "A message of 5,000 characters, and its prompt",
        |times| Ok(text(5000 * times)),
        |message| {
            let mut memory = blank();
            _ = memory.add([NewTurn::user(message, NOW)])?;
            memory.context(&Request::new("You are a tutor.", 1_000_000, NOW)).map(drop)
        },
    )?;
    row(
        "A document of 20 pages",
        |times| Ok(vec![text(3000); 20 * times]),
        |pages| blank().add_document("notes.txt", pages, NOW).map(drop),
    )?;
    row("An import of 1,000 turns", |times| export(1000 * times), |json| blank().import(json).map(drop))?;
    row(
        "That, and forgetting a common word",
        |times| export(1000 * times),
        |json| {
            let mut memory = blank();
            _ = memory.import(json)?;
            memory.forget(Forget::Text("really".into())).map(drop)
        },
    )?;
    row(
        "The report on a class of 20",
        |times| Ok(20 * times),
        |&size| {
            let student =
                |(share, i): (&Share, usize)| Student::new(&i.to_string(), "", share.clone()).into();
            let students = shares.iter().cycle().zip(0..size).map(student).collect();
            std::hint::black_box(Class::new(students, &[], &Curation::default()).report(Period::ALL));
            Ok(())
        },
    )
}

fn row<T>(
    name: &str,
    input: impl Fn(usize) -> Outcome<T>,
    work: impl Fn(&T) -> wengu::Result<()>,
) -> Outcome {
    print!("{name:44}");
    for times in [1, 10, 100] {
        let (input, mut least) = (input(times)?, f64::MAX);
        let before = HEAP.current_usage_as_mb();
        HEAP.reset_peak_usage();
        for _ in 0..RUNS {
            let start = Instant::now();
            work(&input)?;
            least = least.min(start.elapsed().as_secs_f64() * 1000.0);
        }
        print!(" {least:10.1} {:7.2}", HEAP.peak_usage_as_mb() - before);
    }
    println!();
    Ok(())
}
