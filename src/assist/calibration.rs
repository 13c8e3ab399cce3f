//! Fits the estimate to one model, from the prompt sizes that its provider reports.
//!
//! A prompt's size is linear in three unknowns: how far the estimate is off for Chinese, how far for
//! everything else, and what the chat template adds to each message. A Kalman filter tracks them. It
//! learns only from a report that surprises it, so counts soon stop moving, and with them the prefix
//! that the provider has cached.

use std::{array::from_fn, ops::RangeInclusive};

use crate::{Change, Counter, Estimate, Memory, Moment, Result, Role, record::Kind};

impl Memory {
    /// The counter for `model`: the plain estimate, until [`calibrate`](Self::calibrate) knows better.
    pub fn calibration(&self, model: &str) -> Calibration {
        self.setting(&key(model)).and_then(Calibration::decode).unwrap_or_default()
    }

    /// Learns that a prompt took `reported` tokens, those read from or written to a cache included.
    /// `texts` are its system text and each of its messages.
    pub fn calibrate(&mut self, model: &str, texts: &[&str], reported: usize, at: Moment) -> Result<Change> {
        let better = self.calibration(model).after(texts, reported);
        self.write(better.map(|better| (Kind::Setting(key(model)), better.encode())), at)
    }
}

/// The number is the version of the stored form.
fn key(model: &str) -> String {
    format!("wengu.calibration.1/{model}")
}

/// The estimate, scaled by script to what one model was seen to count.
#[derive(Clone, Debug)]
pub struct Calibration {
    /// The factor for Chinese, the factor for the rest, and the tokens around a message.
    rates: [f32; 3],
    covariance: [[f32; 3]; 3],
}

/// Figures are stored as whole millionths.
const STORED_UNIT: f32 = 1e-6;
/// No tokenizer has rates outside these. A report that would need them comes from a server that cut
/// the prompt short or left its cache out.
const LOWEST: [f32; 3] = [0.5, 0.65, 3.0];
const HIGHEST: [f32; 3] = [4.0, 3.0, 16.0];
/// How far each rate may be from its default at first, and how far it may drift between reports.
const DOUBT: [f32; 3] = [0.6, 0.25, 1.5];
const DRIFT: [f32; 3] = [0.03, 0.03, 0.1];
/// Counts aim this far above the truth, and are left alone while they are within `SETTLED` of it.
const AIM: f32 = 1.01;
const SETTLED: RangeInclusive<f32> = 1.0..=1.02;
/// The noise in one report, as a share of it.
const NOISE: f32 = 0.005;

impl Default for Calibration {
    fn default() -> Self {
        let covariance = from_fn(|i| from_fn(|j| if i == j { DOUBT[i] * DOUBT[i] } else { 0.0 }));
        Self { rates: [1.0, 1.0, 4.0], covariance }
    }
}

impl Counter for Calibration {
    fn count(&self, text: &str) -> usize {
        let estimate = Estimate::by_script(text);
        (estimate.cjk * self.rates[0] + estimate.other * self.rates[1]).ceil() as usize
    }

    fn framing(&self, _: Option<Role>) -> usize {
        self.rates[2].round() as usize
    }
}

impl Calibration {
    /// What this becomes once a prompt of `texts` is known to take `reported` tokens, if it changes.
    fn after(&self, texts: &[&str], reported: usize) -> Option<Self> {
        let reported = reported as f32;
        let counted = self.prompt(texts) as f32;
        let amounts = texts.iter().map(|text| Estimate::by_script(text));
        let amounts = amounts.fold([0.0; 3], |[c, o, n], text| [c + text.cjk, o + text.other, n + 1.0]);
        let dot = |row: [f32; 3]| row.iter().zip(amounts).map(|(a, b)| a * b).sum::<f32>();
        if !(dot(LOWEST)..=dot(HIGHEST)).contains(&reported) || SETTLED.contains(&(counted / reported)) {
            return None;
        }

        let mut doubt = self.covariance;
        for (i, drift) in DRIFT.iter().enumerate() {
            doubt[i][i] += drift * drift;
        }
        let pull = doubt.map(dot);
        let variance = dot(pull) + (NOISE * reported).powi(2) + 1.0;
        let step = (AIM * reported - counted) / variance;
        Some(Self {
            rates: from_fn(|i| within_bounds(i, self.rates[i] + pull[i] * step)),
            covariance: from_fn(|i| from_fn(|j| doubt[i][j] - pull[i] * pull[j] / variance)),
        })
    }

    fn prompt(&self, texts: &[&str]) -> usize {
        texts.iter().map(|text| self.count(text) + self.framing(None)).sum()
    }

    /// The rates, then the covariance by rows.
    fn encode(&self) -> String {
        let figures = self.rates.iter().chain(self.covariance.as_flattened());
        figures
            .map(|figure| ((figure / STORED_UNIT).round() as i32).to_string())
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// Settings arrive by import and sync too, so the rates are not taken on trust.
    fn decode(stored: &str) -> Option<Self> {
        let figures = stored.split(' ').map(|figure| Some(figure.parse::<i32>().ok()? as f32 * STORED_UNIT));
        let figures: Vec<f32> = figures.collect::<Option<_>>()?;
        let (&[rates, a, b, c], []) = figures.as_chunks() else { return None };
        Some(Self { rates: from_fn(|i| within_bounds(i, rates[i])), covariance: [a, b, c] })
    }
}

/// The message with which `clamp` may panic would bring 6 KB of float formatting into the wasm.
fn within_bounds(index: usize, rate: f32) -> f32 {
    rate.max(LOWEST[index]).min(HIGHEST[index])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stored_form_is_read_and_a_damaged_one_is_not() {
        let stored = "2000000 1100000 5000000 900 0 0 0 900 -40 0 -40 2250000";
        let calibration = Calibration::decode(stored).unwrap();
        assert_eq!(
            (calibration.count("大的"), calibration.framing(None)),
            ((2.0 * Estimate::by_script("大的").cjk).ceil() as usize, 5)
        );
        assert_eq!(calibration.encode(), stored);
        assert!(
            ["", "1 2 3", &stored.replace("900", "NaN")].iter().all(|it| Calibration::decode(it).is_none())
        );
    }
}
