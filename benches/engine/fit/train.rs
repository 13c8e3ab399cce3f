//! Logistic regression by Newton's method.

use wengu::lab::{SIGNALS, Signals, chance};

use super::{Case, DataSet};

const STEPS: usize = 8;
/// The pull of each weight towards nothing. Small weights carry over to other data better.
const RIDGE: f32 = 4.0;
const N: usize = SIGNALS.len();

/// Fits weights on the chosen cases, for the chosen families of signals.
pub fn train(
    sets: &[DataSet],
    is_chosen: impl Fn(usize, &Case) -> bool,
    is_used: impl Fn(&str) -> bool,
) -> Signals {
    // The first signal is the constant, which is free. An unused one is held at nothing.
    let pull: Signals = std::array::from_fn(|i| {
        if i == 0 {
            0.0
        } else if is_used(SIGNALS[i].1) {
            RIDGE
        } else {
            1e9
        }
    });
    let mut weights = [0.0; N];
    weights[0] = -3.0;
    for _ in 0..STEPS {
        let (mut slopes, mut curvature) = ([0.0; N], [[0.0; N]; N]);
        for (index, set) in sets.iter().enumerate() {
            for case in set.cases.iter().filter(|case| is_chosen(index, case)) {
                // A large data set, or a question with much evidence, counts for more only by the root of its size.
                let importance = (300.0 / (set.cases.len() * case.evidence) as f32).sqrt();
                for candidate in &case.candidates {
                    let (signals, target) =
                        (&candidate.signals, candidate.part.map_or(0.0, |(_, share)| share.sqrt()));
                    let chance = chance(signals, &weights, 0.0);
                    add(&mut slopes, importance * (chance - target), signals);
                    for (row, signal) in
                        curvature.iter_mut().zip(signals).filter(|(_, signal)| **signal != 0.0)
                    {
                        add(row, importance * chance * (1.0 - chance) * signal, signals);
                    }
                }
            }
        }
        for i in 0..N {
            slopes[i] += pull[i] * weights[i];
            curvature[i][i] += pull[i];
        }
        let step = solve(curvature, slopes);
        // Far from the answer, a whole step overshoots.
        let longest = step.iter().fold(1.0_f32, |longest, part| longest.max(part.abs() / 1.5));
        add(&mut weights, -1.0 / longest, &step);
    }
    weights
}

fn add(sum: &mut Signals, factor: f32, terms: &Signals) {
    sum.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
}

/// Gauss–Jordan elimination. The matrix is positive definite, so it needs no pivoting.
fn solve(mut matrix: [Signals; N], mut right: Signals) -> Signals {
    for i in 0..N {
        let pivot = matrix[i];
        for row in (0..N).filter(|&row| row != i) {
            let factor = -matrix[row][i] / pivot[i];
            add(&mut matrix[row], factor, &pivot);
            right[row] += factor * right[i];
        }
    }
    std::array::from_fn(|i| right[i] / matrix[i][i])
}
