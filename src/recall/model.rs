//! Logistic regression with one small hidden layer, for the few signals that matter only together.

use super::signals::{SIGNALS, Signals};

/// The first of the sums goes straight to the output; the others pass through a rectifier.
pub const SUMS: usize = 16;

/// The ranker's parameters.
#[derive(Clone, Debug)]
pub struct Model {
    /// What each signal adds to each sum.
    pub inputs: [[f32; SUMS]; SIGNALS.len()],
    /// Where each sum starts.
    pub biases: [f32; SUMS],
    /// What each sum adds to the log-odds.
    pub outputs: [f32; SUMS],
}

impl Model {
    /// The sums for one passage, rectified.
    pub fn sums(&self, signals: &Signals) -> [f32; SUMS] {
        let mut sums = self.biases;
        for (&signal, weights) in signals.iter().zip(&self.inputs).filter(|(signal, _)| **signal != 0.0) {
            for i in 0..SUMS {
                sums[i] += signal * weights[i];
            }
        }
        sums[1..].iter_mut().for_each(|sum| *sum = if *sum > 0.0 { *sum } else { 0.0 });
        sums
    }

    /// The log-odds that a passage with these signals is needed.
    pub fn log_odds(&self, signals: &Signals) -> f32 {
        self.sums(signals).iter().zip(&self.outputs).map(|(sum, weight)| sum * weight).sum()
    }
}
