//! Sparse logistic regression over features that are present or absent.
//!
//! A feature's weight is penalised less the more lopsided it is between the classes, as in Wang and Manning's
//! NBSVM ("Baselines and Bigrams", 2012). With a few thousand examples that is worth about two points.

use std::collections::BTreeMap;

const SWEEPS: usize = 40;
/// A rarer feature is chance.
const FEWEST_EXAMPLES: usize = 3;

pub struct Example {
    pub features: Vec<u32>,
    pub is_yes: bool,
}

pub struct Model {
    pub bias: f64,
    pub weights: Vec<(u32, f64)>,
}

impl Model {
    /// The bias, with `lean` added to it, and the weights that are not zero, in the engine's steps.
    pub fn in_steps(&self, lean: f64) -> (i16, Vec<(u32, i8)>) {
        let steps = |log_odds: f64| (log_odds * f64::from(wengu::lab::ONE_LOG_ODDS)).round();
        let weights = self.weights.iter().map(|&(key, weight)| (key, steps(weight) as i8));
        (steps(self.bias + lean) as i16, weights.filter(|&(_, weight)| weight != 0).collect())
    }
}

struct Column {
    key: u32,
    examples: Vec<usize>,
    penalty: f64,
    weight: f64,
}

/// Fits every feature, keeps the `most` that matter most, and fits those again.
pub fn fit(examples: &[Example], most: usize, penalty: f64) -> Model {
    let mut columns = columns(examples, penalty);
    descend(examples, &mut columns);
    let worth =
        |column: &Column| column.weight.powi(2) * (column.penalty + 0.02 * column.examples.len() as f64);
    columns.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    columns.truncate(most);
    columns.sort_by_key(|column| column.key);
    let bias = descend(examples, &mut columns);
    Model { bias, weights: columns.iter().map(|column| (column.key, column.weight)).collect() }
}

fn columns(examples: &[Example], penalty: f64) -> Vec<Column> {
    let mut by_key = BTreeMap::<u32, Vec<usize>>::new();
    for (at, example) in examples.iter().enumerate() {
        for &key in &example.features {
            by_key.entry(key).or_default().push(at);
        }
    }
    let yeses = examples.iter().filter(|example| example.is_yes).count() as f64;
    let prior = yeses / examples.len() as f64;
    let column = |(key, with_it): (u32, Vec<usize>)| {
        let (count, yes) =
            (with_it.len() as f64, with_it.iter().filter(|&&at| examples[at].is_yes).count() as f64);
        let odds = (yes + 2.0 * prior) / (count - yes + 2.0 * (1.0 - prior));
        let lopsidedness = (odds * (1.0 - prior) / prior).ln().abs();
        // A common feature can tell little by itself, and much beside the others.
        let scale = lopsidedness.min(3.0) + (count / examples.len() as f64).sqrt();
        Column { key, examples: with_it, penalty: penalty / scale.powi(2), weight: 0.0 }
    };
    by_key.into_iter().filter(|(_, with_it)| with_it.len() >= FEWEST_EXAMPLES).map(column).collect()
}

/// Newton steps on one weight at a time, from zero. Returns the bias.
fn descend(examples: &[Example], columns: &mut [Column]) -> f64 {
    let mut scores = vec![0.0; examples.len()];
    let mut bias = Column { key: 0, examples: (0..examples.len()).collect(), penalty: 1e-6, weight: 0.0 };
    columns.iter_mut().for_each(|column| column.weight = 0.0);
    for _ in 0..SWEEPS {
        for column in std::iter::once(&mut bias).chain(&mut *columns) {
            let (mut slope, mut curvature) = (column.penalty * column.weight, column.penalty);
            for &at in &column.examples {
                let chance = 1.0 / (1.0 + f64::exp(-scores[at]));
                slope += chance - f64::from(u8::from(examples[at].is_yes));
                curvature += chance * (1.0 - chance);
            }
            let step = (-slope / curvature).clamp(-1.0, 1.0);
            column.weight += step;
            column.examples.iter().for_each(|&at| scores[at] += step);
        }
    }
    bias.weight
}
