//! Fits each of the classifier's heads, and writes their weights.

use wengu::lab::{self, Features, Head};

use super::{
    regression::{self, Example},
    terms::{self, Starter, Term, Verdict, folded, has},
};
use crate::{Outcome, data};

const WEIGHTS: &str = "src/lesson/classifier/weights.bin";
const GLOSSARY: &str = "src/lesson/glossary.bin";

/// How many weights a head keeps, how hard they are held to zero, and what is added to its log-odds.
fn settings(head: Head) -> (usize, f64, f64) {
    match head {
        Head::Objects => (3200, 3.0, 0.0),
        Head::Rejects => (4200, 3.0, -0.3),
        Head::Right => (1000, 3.0, 0.0),
        Head::Stuck => (250, 3.0, 0.3),
        Head::Brought => (900, 3.0, 0.0),
        Head::Set => (250, 3.0, 0.0),
        Head::Solved => (400, 3.0, 0.0),
        // An attempt that loses its problem is worse than one that gains a problem it does not need.
        Head::Aside => (400, 3.0, -0.8),
        // Few turns lay anything down.
        Head::LaysDown => (700, 3.0, 1.5),
        Head::Correction => (700, 6.0, 0.0),
        // Few phrases are the name, so even the likeliest is seldom more likely than not.
        Head::Concept => (300, 6.0, 2.5),
        Head::LooksBack => (500, 2.0, 0.5),
        Head::Weak | Head::Quiz | Head::Recap | Head::Revisit | Head::Resume => (140, 2.0, 0.0),
    }
}

/// The concept's head is fitted on the glossary's terms, so a change here takes a run of its own first.
pub fn write_glossary() -> Outcome {
    let text = ["en", "zh"].map(|language| data::read(&format!("lessons/glossary/{language}.txt")));
    let text = text.into_iter().collect::<Outcome<String>>()?;
    let terms =
        text.lines().filter_map(|line| line.split_once(": ")).flat_map(|(_, terms)| terms.split(", "));
    std::fs::write(GLOSSARY, lab::encode_glossary(terms))?;
    Ok(())
}

/// `files` have further verdicts to fit on.
pub fn write_weights(files: &[String]) -> Outcome {
    let own = terms::corpus()?;
    let others: Vec<_> = files.iter().map(|file| terms::read(file)).collect::<Outcome<_>>()?;
    let mut heads = Vec::new();
    for head in Head::ALL {
        let judges = matches!(head, Head::Objects | Head::Rejects);
        let terms = || own.iter().chain(others.iter().flatten().filter(|_| judges));
        let examples = |is_held_out: bool| -> Vec<_> {
            terms()
                .filter(|term| term.is_held_out == is_held_out)
                .flat_map(|term| examples(head, term))
                .collect()
        };
        let (most, penalty, lean) = settings(head);
        let (bias, weights) = regression::fit(&examples(false), most, penalty).in_steps(lean);
        report(head, bias, &weights, &examples(true));
        heads.push((bias, weights));
    }
    let bytes = lab::encode(&heads);
    std::fs::write(WEIGHTS, &bytes)?;
    println!("Wrote {WEIGHTS}: {} bytes", bytes.len());
    Ok(())
}

fn report(head: Head, bias: i16, weights: &[(u32, i8)], held_out: &[Example]) {
    let weight =
        |key: &u32| weights.binary_search_by_key(key, |it| it.0).map_or(0, |at| i32::from(weights[at].1));
    let says_yes =
        |example: &&Example| i32::from(bias) + example.features.iter().map(weight).sum::<i32>() > 0;
    let said: Vec<_> = held_out.iter().filter(says_yes).collect();
    let (both, yeses) =
        (said.iter().filter(|it| it.is_yes).count(), held_out.iter().filter(|it| it.is_yes).count());
    let percent = |whole: usize| 100.0 * both as f32 / whole as f32;
    println!(
        "{:<11} {:>4} weights; held out: precision {:.1}%, recall {:.1}% of {yeses}",
        format!("{head:?}"),
        weights.len(),
        percent(said.len()),
        percent(yeses)
    );
}

fn example(features: &Features, is_yes: bool) -> Example {
    Example { features: features.keys(), is_yes }
}

fn examples(head: Head, term: &Term) -> Vec<Example> {
    let kind = match head {
        Head::Weak => "weak",
        Head::Quiz => "quiz",
        Head::Recap => "recap",
        Head::Revisit => "revisit",
        Head::Resume => "resume",
        Head::LooksBack => return looks_back(term),
        _ => return (0..term.exchanges.len()).flat_map(|at| of_exchange(head, term, at)).collect(),
    };
    let asks = term.asks.iter().filter(|ask| is_retrospect(&ask.kind));
    asks.map(|ask| example(&lab::question_features(&ask.text), ask.kind == kind)).collect()
}

fn is_retrospect(kind: &str) -> bool {
    !matches!(kind, "transfer" | "other")
}

/// A turn after which the tutor sets a quiz may well be looking back, so it is no example either way.
fn looks_back(term: &Term) -> Vec<Example> {
    let asks = term.asks.iter().map(|ask| (&ask.text, is_retrospect(&ask.kind)));
    let turns =
        term.exchanges.iter().filter(|it| it.starts != Some(Starter::Tutor)).map(|it| (&it.student, false));
    asks.chain(turns).map(|(text, is_yes)| example(&lab::question_features(text), is_yes)).collect()
}

fn of_exchange(head: Head, term: &Term, at: usize) -> Vec<Example> {
    let (exchange, texts) = (&term.exchanges[at], term.texts(at));
    let Some(verdict) = exchange.verdict else { return Vec::new() };
    let is_wrong = verdict == Verdict::Wrong;
    let is_yes = match head {
        Head::Objects if verdict != Verdict::Right => is_wrong,
        Head::Rejects if is_wrong || verdict == Verdict::Right => is_wrong,
        Head::Right => verdict == Verdict::Right,
        Head::Stuck => verdict == Verdict::Stuck,
        Head::Brought => exchange.starts == Some(Starter::Student),
        Head::Set => exchange.starts == Some(Starter::Tutor),
        Head::Solved if exchange.problem.is_some() => exchange.solved,
        Head::Aside => exchange.problem.is_none(),
        Head::LaysDown => return vec![example(&texts.turn_features(), exchange.lays_down)],
        Head::Correction if let Some(fix) = &exchange.fix => {
            return among(texts.corrections(), |statement| has(statement, fix) || has(fix, statement));
        }
        Head::Concept if let Some(concept) = &exchange.concept => {
            return texts
                .names()
                .iter()
                .map(|(phrase, features)| example(features, names(phrase, concept)))
                .collect();
        }
        _ => return Vec::new(),
    };
    vec![example(&texts.features(), is_yes)]
}

/// An example for each candidate, if any is the right one.
fn among(candidates: Vec<(String, Features)>, is_right: impl Fn(&str) -> bool) -> Vec<Example> {
    let examples: Vec<_> =
        candidates.iter().map(|(text, features)| example(features, is_right(text))).collect();
    if examples.iter().any(|example| example.is_yes) { examples } else { Vec::new() }
}

/// Whether a phrase is a concept's name, or a good part of it that is cut off at no word's middle.
pub fn names(phrase: &str, concept: &str) -> bool {
    if !phrase.is_ascii() {
        let parts: Vec<_> = concept.split(['的', '与', '和', '及', '、', '中']).collect();
        let is_an_end = |part: &&str| {
            let is_cut_between_words =
                (part.chars().count().abs_diff(phrase.chars().count())).is_multiple_of(2);
            is_cut_between_words
                && (part.starts_with(phrase) || part.ends_with(phrase))
                && 2 * phrase.len() >= part.len()
        };
        return phrase == concept || parts.iter().any(is_an_end) && 3 * phrase.len() >= concept.len();
    }
    let words = |text: &str| -> Vec<_> {
        text.split([' ', '-']).map(|word| folded(word).trim_end_matches('s').to_owned()).collect()
    };
    let (phrase, concept) = (words(phrase), words(concept));
    3 * phrase.len() >= concept.len() && concept.windows(phrase.len()).any(|run| run == phrase)
}
