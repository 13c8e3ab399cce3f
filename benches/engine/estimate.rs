//! The built-in estimate against o200k, on consecutive samples of 200 tokens or more.

use wengu::{Counter, Estimate};

use crate::{
    Outcome,
    data::{self, Conversation, o200k},
};

const SAMPLE_TOKENS: usize = 200;

/// A `.jsonl` file is read as conversations, and any other as plain text.
pub fn measure(files: &[String]) -> Outcome {
    println!("samples  below o200k  lowest ratio  whole ratio");
    for file in files {
        let text = if file.ends_with(".jsonl") {
            let turns = data::read_lines::<Conversation>(file)?.into_iter().flat_map(|c| c.turns);
            turns.map(|turn| turn.text + "\n").collect()
        } else {
            data::read(file)?
        };
        let (mut counts, mut sample, mut tokens) = (Vec::new(), String::new(), 0);
        for line in text.split_inclusive('\n') {
            sample += line;
            tokens += o200k(line);
            if tokens >= SAMPLE_TOKENS {
                counts.push((Estimate.count(&sample) as f32, o200k(&sample) as f32));
                (sample, tokens) = (String::new(), 0);
            }
        }
        let below = counts.iter().filter(|(estimate, exact)| estimate < exact).count();
        let lowest = counts.iter().map(|(estimate, exact)| estimate / exact).fold(f32::INFINITY, f32::min);
        let (estimate, exact) =
            counts.iter().fold((0.0, 0.0), |sum, count| (sum.0 + count.0, sum.1 + count.1));
        println!("{:7} {below:12} {lowest:13.2} {:12.2}  {file}", counts.len(), estimate / exact);
    }
    Ok(())
}
