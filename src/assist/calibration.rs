//! Fits the estimate to one model, from the prompt sizes that its provider reports.
//!
//! A prompt's size is linear in three unknowns: how far the estimate is off for Chinese, how far for
//! everything else, and what the chat template adds to each message. A Kalman filter tracks them. It
//! learns only from a report that surprises it, so counts soon stop moving, and with them the prefix
//! that the provider has cached.

use std::array::from_fn;
use std::iter::once;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::{Action, Change, Counter, Estimate, Memory, Message, Moment, Result, Role};

impl Memory {
    /// The counter for `model`: the plain estimate, until [`calibrate`](Self::calibrate) knows better.
    pub fn calibration(&self, model: &str) -> Calibration {
        let stored = self.setting(&key(model)).and_then(|json| serde_json::from_str(json).ok());
        stored.filter(Calibration::is_sound).unwrap_or_default()
    }

    /// Learns that a prompt took `reported` tokens, those read from or written to a cache included.
    pub fn calibrate(
        &mut self,
        model: &str,
        system: &str,
        messages: &[Message],
        reported: usize,
        at: Moment,
    ) -> Result<Change> {
        let texts: Vec<&str> = once(system).chain(messages.iter().map(|m| m.content.as_str())).collect();
        let Some(better) = self.calibration(model).after(&texts, reported) else {
            return Ok(Change::default());
        };
        let value = serde_json::to_string(&better).expect("numbers always serialise");
        self.act(Action::Set { key: key(model), value }, at)
    }
}

fn key(model: &str) -> String {
    format!("calibration/{model}")
}

/// The estimate, scaled by script to what one model was seen to count.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Calibration {
    version: u32,
    /// The factor for Chinese, the factor for the rest, and the tokens around a message.
    rates: [f32; 3],
    covariance: [[f32; 3]; 3],
}

const VERSION: u32 = 1;
/// No tokenizer has rates outside these. A report that would need them comes from a server that cut
/// the prompt short or left its cache out.
const LOWEST: [f32; 3] = [0.5, 0.65, 3.0];
const HIGHEST: [f32; 3] = [4.0, 3.0, 16.0];
/// How far each rate may be from its default at first, and how far it may drift between reports.
const DOUBT: [f32; 3] = [0.6, 0.25, 1.5];
const DRIFT: [f32; 3] = [0.03, 0.03, 0.1];
/// Counts aim this far above the truth, and are left alone while they are within `SETTLED` of it.
const AIM: f32 = 1.02;
const SETTLED: RangeInclusive<f32> = 1.005..=1.035;
/// The noise in one report, as a share of it.
const NOISE: f32 = 0.005;

impl Default for Calibration {
    fn default() -> Self {
        let covariance = from_fn(|i| from_fn(|j| if i == j { DOUBT[i] * DOUBT[i] } else { 0.0 }));
        Self { version: VERSION, rates: [1.0, 1.0, 4.0], covariance }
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
        let better = Self {
            version: VERSION,
            rates: from_fn(|i| (self.rates[i] + pull[i] * step).clamp(LOWEST[i], HIGHEST[i])),
            covariance: from_fn(|i| from_fn(|j| doubt[i][j] - pull[i] * pull[j] / variance)),
        };
        better.is_sound().then_some(better)
    }

    fn prompt(&self, texts: &[&str]) -> usize {
        texts.iter().map(|text| self.count(text) + self.framing(None)).sum()
    }

    /// Settings arrive by import and sync too, so a stored calibration is not taken on trust.
    fn is_sound(&self) -> bool {
        self.version == VERSION
            && (0..3).all(|i| (LOWEST[i]..=HIGHEST[i]).contains(&self.rates[i]))
            && self.covariance.as_flattened().iter().all(|value| value.abs() < 1e4)
    }
}
