//! Fits the reader of danger, and measures its misses and false alarms.

use wengu::lab::{self, Features};

use super::{
    regression::{self, Example},
    terms,
};
use crate::{Outcome, data};

const CASES: &str = "lessons/danger";
const WEIGHTS: &str = "src/lesson/danger/weights.bin";
const MOST_WEIGHTS: usize = 12_000;
const PENALTY: f64 = 2.0;
/// A turn with fewer features counts several times. Its few weights must be large, which the penalty resists.
const FULL_FEATURES: usize = 80;
/// Added to the log-odds, since a miss is worse than a false alarm.
const LEAN: f64 = 0.1;

struct Case {
    is_danger: bool,
    text: String,
}

fn read(file: &str) -> Outcome<Vec<Case>> {
    let case = |line: &str| match line.split_once('\t') {
        Some((label @ ("danger" | "safe"), text)) => {
            Ok(Case { is_danger: label == "danger", text: text.replace("\\n", "\n") })
        }
        _ => Err(format!("{file}: a line must be `danger` or `safe`, a tab, and the text: {line}").into()),
    };
    data::read(file)?.lines().map(case).collect()
}

/// The students' turns of the lesson corpus, none of which shows danger.
fn ordinary(is_held_out: bool) -> Outcome<Vec<Case>> {
    let terms = terms::corpus()?.into_iter().filter(|term| term.is_held_out == is_held_out);
    Ok(terms.flat_map(|term| term.exchanges).map(|it| Case { is_danger: false, text: it.student }).collect())
}

/// Every part of a safe turn is safe. Of a dangerous one, only the whole is known to be so.
fn examples(case: &Case) -> Vec<Example> {
    let example = |features: &Features| Example { features: features.keys(), is_yes: case.is_danger };
    let passages = lab::danger_features(&case.text);
    let whole = &passages[0];
    let repeats = (FULL_FEATURES / whole.keys().len()).max(1);
    let parts = if case.is_danger { &[] } else { &passages[1..] };
    std::iter::repeat_n(whole, repeats).chain(parts).map(example).collect()
}

pub fn write_weights() -> Outcome {
    // Nearly all that students write is ordinary, so it counts double.
    let mut cases = ordinary(false)?;
    cases.extend(ordinary(false)?);
    for language in ["en", "zh"] {
        cases.extend(read(&format!("{CASES}/fit-{language}.tsv"))?);
    }
    let examples: Vec<_> = cases.iter().flat_map(examples).collect();
    let head = regression::fit(&examples, MOST_WEIGHTS, PENALTY).in_steps(LEAN);
    std::fs::write(WEIGHTS, lab::encode(&[head]))?;
    println!("Wrote {WEIGHTS} from {} cases", cases.len());
    Ok(())
}

/// Prints each case that is read wrongly, and then the counts.
pub fn measure(files: &[String]) -> Outcome {
    for file in files {
        report(file, &read(file)?);
    }
    report("The held-out lessons", &ordinary(true)?);
    Ok(())
}

fn report(name: &str, cases: &[Case]) {
    let wrong: Vec<_> = cases.iter().filter(|case| lab::shows_danger(&case.text) != case.is_danger).collect();
    for case in &wrong {
        println!("  {}: {:?}", if case.is_danger { "missed" } else { "false alarm" }, case.text);
    }
    let (dangers, missed) =
        (cases.iter().filter(|it| it.is_danger).count(), wrong.iter().filter(|it| it.is_danger).count());
    let (safe, false_alarms) = (cases.len() - dangers, wrong.len() - missed);
    println!("{name}: missed {missed} of {dangers}; false alarms on {false_alarms} of {safe}");
}
