//! The built-in estimate leans high, but not by much.

use wengu::{Counter, Estimate};

use crate::chat::o200k;

const LATEX: &str = r"\begin{align} \nabla\cdot\mathbf{E} &= \frac{\rho}{\varepsilon_0} \\ \oint_{\partial S}
\mathbf{B}\cdot d\boldsymbol{\ell} &= \mu_0 I_{\mathrm{enc}} \\ \sum_{n=1}^{\infty}\frac{1}{n^2} &= \frac{\pi^2}{6}
\end{align} $\lim_{x\to0}\frac{\sin x}{x}=1$, $\hat\beta=(X^\top X)^{-1}X^\top y$, $\Delta G=\Delta H-T\Delta S$ ";
const EMOJI: &str = "🎉👩‍🔬🇨🇳🧪⚡️🫠👨‍👩‍👧‍👦✅❤️‍🔥🤷🏽‍♀️1️⃣ ";
const RARE_CHINESE: &str = "氫氦鋰鈹硼，苯环上的羟基与羧基脱水；魑魅魍魎，𠮷野家。";

/// Consecutive stretches of 200 tokens or more.
fn samples(text: &str) -> Vec<String> {
    let (mut samples, mut sample) = (Vec::new(), String::new());
    for line in text.split_inclusive('\n') {
        sample += line;
        if sample.len() >= 200 && o200k(&sample) >= 200 {
            samples.push(std::mem::take(&mut sample));
        }
    }
    samples
}

#[test]
fn it_is_never_below_o200k() {
    let repeated = [LATEX, EMOJI, RARE_CHINESE].map(|text| text.repeat(20));
    let files =
        [include_str!("laws.rs"), include_str!("../../dev"), include_str!("scenarios/filler.zh.json")];
    for text in repeated.iter().map(String::as_str).chain(files) {
        let samples = samples(text);
        assert!(!samples.is_empty());
        samples.iter().for_each(|sample| assert!(Estimate.count(sample) >= o200k(sample), "{sample}"));
    }
}

#[test]
fn on_prose_it_is_at_most_half_above() {
    for json in [include_str!("scenarios/filler.en.json"), include_str!("scenarios/filler.zh.json")] {
        let prose = serde_json::from_str::<Vec<[String; 2]>>(json).unwrap().concat().join("\n");
        let ratio = Estimate.count(&prose) as f32 / o200k(&prose) as f32;
        assert!((1.0..=1.5).contains(&ratio), "{ratio}");
    }
}
