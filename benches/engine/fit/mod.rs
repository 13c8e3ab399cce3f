//! Fits the ranker's weights, and measures how well they carry over to data they have not seen.

mod cases;
mod train;

use std::fmt::Write;

use wengu::lab::{SIGNALS, Signals};

use self::{
    cases::{Case, DataSet},
    train::train,
};
use crate::Outcome;

pub fn write_weights(files: &[String]) -> Outcome {
    let sets = load(files)?;
    let weights = train(&sets, |_, _| true, |_| true);
    print_row("fitted on everything", &sets, |_, case| case.recall(&weights));
    Ok(std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/src/recall/weights.rs"), source(&weights)?)?)
}

pub fn validate(files: &[String]) -> Outcome {
    let sets = load(files)?;
    print_row("among the candidates", &sets, |_, case| case.reachable());
    cross_validate("fitted on other conversations", &sets, |_| true);
    let fits: Vec<_> =
        (0..sets.len()).map(|left_out| train(&sets, |set, _| set != left_out, |_| true)).collect();
    print_row("fitted on other data sets", &sets, |set, case| case.recall(&fits[set]));
    Ok(())
}

pub fn ablate(files: &[String]) -> Outcome {
    let sets = load(files)?;
    let mut families = SIGNALS.map(|(_, family)| family).to_vec();
    families.sort_unstable();
    families.dedup();
    cross_validate("all signals", &sets, |_| true);
    // The first guess is made of several families, so it would stand in for the one taken out.
    families.retain(|&family| family != "first guess");
    cross_validate("all but the first guess", &sets, |family| family != "first guess");
    for left_out in &families {
        let is_used = |family: &str| family != *left_out && families.contains(&family);
        cross_validate(&format!("  and without {left_out}"), &sets, is_used);
    }
    cross_validate("words alone", &sets, |family| family == "words");
    Ok(())
}

fn load(files: &[String]) -> Outcome<Vec<DataSet>> {
    let sets = files.iter().map(|file| DataSet::load(file)).collect::<Outcome<Vec<_>>>()?;
    println!("{:32}{}", "", sets.iter().map(|set| format!("{:>15}", set.name)).collect::<String>());
    Ok(sets)
}

/// Scores the odd conversations by weights fitted on the even ones, and the other way round.
fn cross_validate(title: &str, sets: &[DataSet], is_used: impl Fn(&str) -> bool) {
    let fits = [0, 1].map(|half| train(sets, |_, case| case.conversation % 2 != half, &is_used));
    print_row(title, sets, |_, case| case.recall(&fits[case.conversation % 2]));
}

fn print_row(title: &str, sets: &[DataSet], score: impl Fn(usize, &Case) -> f32) {
    print!("{title:32}");
    for (index, DataSet { cases, .. }) in sets.iter().enumerate() {
        print!(
            "{:15.1}",
            100.0 * cases.iter().map(|case| score(index, case)).sum::<f32>() / cases.len() as f32
        );
    }
    println!();
}

fn source(weights: &Signals) -> Outcome<String> {
    let mut out = String::from(
        "//! What each signal adds to a passage's log-odds, as `./dev bench engine fit` wrote it.\n\n\
         #[rustfmt::skip]\n\
         pub(super) const FITTED: super::signals::Signals = [\n",
    );
    for (weight, (name, _)) in weights.iter().zip(SIGNALS) {
        writeln!(out, "    {weight:5.2}, // {name}")?;
    }
    Ok(out + "];\n")
}
