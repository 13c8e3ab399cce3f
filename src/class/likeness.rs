//! Two names that may be of one thing, for the teacher to merge or keep apart.

use std::cmp::Reverse;

use super::{Class, Curation, Report};
use crate::{
    sort::Sort,
    text::{self, Bag},
};

/// Each name is compared with each other, so only the most widely held and the first listed take part.
const MOST_NAMES: usize = 80;
/// The cosines from which an embedder's two names are offered: in two scripts, and both in the Latin one.
const TRANSLATION: f32 = 0.7;
const SYNONYM: f32 = 0.8;
/// The share of their pairs of letters that two spellings of one name have in common.
const SAME_SPELLING: f32 = 0.8;

struct Name {
    words: Bag,
    letters: Vec<char>,
    initials: Vec<char>,
}

impl Class {
    /// The concepts whose names are worth comparing.
    pub fn comparable(&self, report: &Report) -> Vec<usize> {
        let held = report.findings.iter().map(|finding| finding.concept).take(MOST_NAMES);
        let mut concepts: Vec<usize> = held.collect();
        let is_unused =
            |&at: &usize| self.concepts[at].listed && !self.concepts[at].dismissed && !concepts.contains(&at);
        let listed: Vec<usize> = (0..self.concepts.len()).filter(is_unused).take(MOST_NAMES).collect();
        concepts.extend(listed);
        concepts
    }

    /// Pairs of a concept and the one to merge it into, which is the listed or the more widely held.
    /// `meaning` gives a name's vector, where an embedder has made one.
    pub fn likely_merges<'a>(
        &self,
        report: &Report,
        curation: &Curation,
        meaning: &dyn Fn(&str) -> Option<&'a [f32]>,
    ) -> Vec<(usize, usize)> {
        let mut concepts = self.comparable(report);
        concepts.sort_on(|&at| !self.concepts[at].listed);
        let names: Vec<Name> = concepts.iter().map(|&at| Name::new(&self.concepts[at].name)).collect();
        let vectors: Vec<_> = concepts.iter().map(|&at| meaning(&self.concepts[at].name)).collect();
        let likeness = |own: usize, other: usize| {
            if names[own].is_a_form_of(&names[other]) || names[other].is_a_form_of(&names[own]) {
                return Some(1.0);
            }
            let cosine = cosine(vectors[own]?, vectors[other]?);
            (cosine >= names[own].cosine_needed(&names[other])?).then_some(cosine)
        };
        let mut alike = Vec::new();
        for (own, &concept) in concepts.iter().enumerate().filter(|&(_, &at)| !self.concepts[at].listed) {
            for (other, &into) in concepts[..own].iter().enumerate() {
                let is_open = |_: &f32| !curation.keeps_apart(&self.concepts[concept], &self.concepts[into]);
                alike.extend(likeness(own, other).filter(is_open).map(|likeness| (likeness, concept, into)));
            }
        }
        // Each name is offered with its likest, and with no other until that has been answered.
        alike.sort_on(|&(likeness, ..)| Reverse(likeness.to_bits()));
        let mut pairs: Vec<(usize, usize)> = Vec::new();
        for (_, concept, into) in alike {
            if pairs.iter().all(|&(a, b)| ![a, b].contains(&concept) && ![a, b].contains(&into)) {
                pairs.push((concept, into));
            }
        }
        pairs
    }
}

impl Name {
    fn new(name: &str) -> Self {
        let name = name.to_lowercase();
        let words = name.split(|c: char| !c.is_alphanumeric() && !"'’".contains(c));
        Self {
            words: text::words(&text::tokenize(&name)),
            letters: name.chars().filter(|c| c.is_alphanumeric()).collect(),
            initials: words
                .filter(|word| !["of", "the"].contains(word))
                .flat_map(|it| it.chars().next())
                .collect(),
        }
    }

    /// Whether it is the other's short form, its initials, or another spelling of it.
    fn is_a_form_of(&self, other: &Self) -> bool {
        let is_short_form = !self.words.is_empty()
            && self.words.is_within(&other.words)
            && 2 * self.words.len() > other.words.len();
        let is_acronym = self.letters.len() > 1 && self.letters == other.initials;
        let numbers =
            |name: &Self| name.letters.iter().copied().filter(|c| c.is_numeric()).collect::<Vec<_>>();
        (is_short_form || is_acronym || self.is_spelt_like(other)) && numbers(self) == numbers(other)
    }

    fn is_spelt_like(&self, other: &Self) -> bool {
        let shared = self.letters.windows(2).filter(|pair| other.letters.windows(2).any(|it| it == *pair));
        let most = self.letters.len().max(other.letters.len()).saturating_sub(1);
        self.initials == other.initials && most > 0 && shared.count() as f32 >= SAME_SPELLING * most as f32
    }

    /// Nothing, where an embedder is not to be believed. It finds two short Chinese terms of one subject, such as
    /// 电流 and 电压, more alike than any translation. So too "series circuit" and "parallel circuit", which are
    /// meant to differ in just the word that they do not share.
    fn cosine_needed(&self, other: &Self) -> Option<f32> {
        let is_chinese = |name: &Self| name.letters.iter().any(|c| ('\u{3400}'..='\u{9fff}').contains(c));
        let is_contrast = self.words.shared(&other.words) > 0
            && !self.words.is_within(&other.words)
            && !other.words.is_within(&self.words);
        match (is_chinese(self), is_chinese(other)) {
            (true, true) => None,
            (false, false) => (!is_contrast).then_some(SYNONYM),
            _ => Some(TRANSLATION),
        }
    }
}

fn cosine(a: &[f32], b: &[f32]) -> f32 {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
}
