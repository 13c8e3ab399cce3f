//! Two names that may be of one thing, for the teacher to merge or keep apart.

use super::{Class, Curation, Report};
use crate::{
    sort::Sort,
    text::{self, Bag},
};

/// Each name is compared with each other, so only the most widely held and the first listed take part.
const MOST_NAMES: usize = 80;
/// The cosine from which an embedder's two names are offered.
const SAME_MEANING: f32 = 0.7;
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
        let mut pairs = Vec::new();
        for (own, &concept) in concepts.iter().enumerate().filter(|&(_, &at)| !self.concepts[at].listed) {
            let likeness = |other: usize| {
                if names[own].is_a_form_of(&names[other]) || names[other].is_a_form_of(&names[own]) {
                    return Some(1.0);
                }
                let cosine = cosine(vectors[own]?, vectors[other]?);
                (cosine >= SAME_MEANING && !names[own].contrasts_with(&names[other])).then_some(cosine)
            };
            let others = (0..own).filter(|&other| {
                !curation.keeps_apart(&self.concepts[concept], &self.concepts[concepts[other]])
            });
            let alike = others.filter_map(|other| Some((other, likeness(other)?)));
            let best = alike.max_by(|a, b| a.1.total_cmp(&b.1).then(b.0.cmp(&a.0)));
            pairs.extend(best.map(|(other, _)| (concept, concepts[other])));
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

    /// An embedder finds "series circuit" and "parallel circuit" alike. Names that differ in just the part that
    /// they do not share are usually meant to.
    fn contrasts_with(&self, other: &Self) -> bool {
        self.words.shared(&other.words) > 0
            && !self.words.is_within(&other.words)
            && !other.words.is_within(&self.words)
    }
}

fn cosine(a: &[f32], b: &[f32]) -> f32 {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
}
