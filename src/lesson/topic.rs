//! Naming the concept of an exchange with no model: by a name that is known, or by the term that stands out.

use std::ops::Range;

use super::{
    classifier::{Features, Head},
    glossary,
};
use crate::{
    extract::Phrase,
    snapshot::pack_fields,
    text::{self, Class, Gap, Sym, Token},
};

/// Only this much of each text is searched for terms.
const TOKENS_READ: usize = 200;
const LONGEST_TERM_TOKENS: usize = 8;

/// A concept's name, as it is compared: by its stems, its numbers and their order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Name(Vec<Sym>);

pack_fields!(Name { 0 });

impl Name {
    pub fn new(label: &str) -> Option<Self> {
        let stems: Vec<_> = named_by(&text::tokenize(label)).map(|(_, stem)| stem).collect();
        (!stems.is_empty()).then_some(Self(stems))
    }

    pub fn first(&self) -> Sym {
        self.0[0]
    }

    /// In words, two ideographs counting as one. A name of one word also comes up by chance.
    pub fn words(&self, label: &str) -> usize {
        if label.is_ascii() { self.0.len() } else { self.0.len().div_ceil(2) }
    }
}

/// The tokens that can be part of a name, each with the stem that it is compared by.
fn named_by(tokens: &[Token]) -> impl Iterator<Item = (usize, Sym)> {
    let stem = |token: &Token| match token.lexeme.numeral {
        Some(value) => Sym::number(value),
        None => token.lexeme.stem,
    };
    let is_kept = |token: &Token| {
        token.is_content() || token.capital && token.class == Class::Word && token.span.len() == 1
    };
    tokens
        .iter()
        .enumerate()
        .filter(move |(_, token)| is_kept(token))
        .map(move |(at, token)| (at, stem(token)))
}

/// A text, ready to be searched for names.
pub(crate) struct Mentions {
    stems: Vec<Sym>,
    /// Whether each follows a word such as "let's" or "you", and so is a verb.
    is_verb: Vec<bool>,
}

impl Mentions {
    pub fn new(tokens: &[Token]) -> Self {
        let (is_verb, stems) =
            named_by(tokens).map(|(at, stem)| (at > 0 && tokens[at - 1].lexeme.before_verb, stem)).unzip();
        Self { stems, is_verb }
    }

    pub fn stems(&self) -> &[Sym] {
        &self.stems
    }

    pub fn has(&self, name: &Name) -> bool {
        let mut runs = self.stems.windows(name.0.len()).zip(&self.is_verb);
        runs.any(|(run, &is_verb)| run == name.0 && !(is_verb && run.len() == 1))
    }
}

/// The texts in which a concept's name is looked for.
#[derive(Clone, Copy)]
pub(crate) struct Sources<'a> {
    pub problem: Phrase<'a>,
    pub before: Phrase<'a>,
    pub answer: Phrase<'a>,
    pub reply: Phrase<'a>,
}

/// The term that most likely names what the exchange is about, if any is likely.
pub(crate) fn key_term(sources: Sources<'_>) -> Option<&str> {
    let scored =
        candidates(sources).into_iter().map(|(term, features)| (Head::Concept.score(&features), term));
    scored.rev().filter(|(score, _)| *score > 0).max_by_key(|(score, _)| *score).map(|(_, term)| term)
}

struct Candidate<'a> {
    text: &'a str,
    term: &'a [Token],
    stems: Sym,
    /// How often each of the sources has it.
    counts: [usize; 4],
    features: Features,
}

/// Each of the glossary's terms that the exchange has, with what tells for and against its being the name.
pub(crate) fn candidates(sources: Sources<'_>) -> Vec<(&str, Features)> {
    let mut candidates: Vec<Candidate> = Vec::new();
    for (source, phrase) in
        [sources.reply, sources.before, sources.problem, sources.answer].into_iter().enumerate()
    {
        let tokens = phrase.tokens();
        for found in terms(phrase.until(phrase.end.min(phrase.start + TOKENS_READ))) {
            let term = &tokens[found.clone()];
            let stems = term.iter().fold(Sym::default(), |stems, token| stems.pair(token.lexeme.stem));
            let index = candidates.iter().position(|known| known.stems == stems).unwrap_or_else(|| {
                let text = phrase.text_of(term[0].span.to(term[term.len() - 1].span));
                candidates.push(Candidate {
                    text,
                    term,
                    stems,
                    counts: [0; 4],
                    features: Features::default(),
                });
                candidates.len() - 1
            });
            let Candidate { counts, features, .. } = &mut candidates[index];
            counts[source] += 1;
            features.token("after", tokens[..found.start].last());
            features.token("before", tokens.get(found.end));
        }
    }
    let rivals = candidates.len();
    let describe = |(rank, Candidate { text, term, stems, counts, mut features }): (usize, _)| {
        let script = usize::from(term[0].class == Class::Ideograph);
        features.term(stems);
        features.token("last", term.last());
        features.flag("tokens", 2 * term.len() + script);
        features.flag("letters", 2 * (text.len() / 3).min(8) + script);
        features.flag("sources", counts.iter().fold(0, |bits, &count| 2 * bits + usize::from(count > 0)));
        features.flag("times in reply", counts[0].min(3));
        features.flag("times", counts.iter().sum::<usize>().min(5));
        features.size("rank", rank);
        features.size("rivals", rivals);
        (text, features)
    };
    candidates.into_iter().enumerate().map(describe).collect()
}

/// The terms in a phrase's prose, as ranges of its tokens. Of terms that overlap, the first and longest is taken.
pub(crate) fn terms(phrase: Phrase) -> Vec<Range<usize>> {
    let tokens = phrase.tokens();
    let is_part = |token: &Token| token.class != Class::Mark || token.is_mark("-–");
    let (mut terms, mut start) = (Vec::new(), 0);
    while start < tokens.len() {
        let is_verb = start > 0 && tokens[start - 1].lexeme.before_verb;
        let is_prose = phrase.at(phrase.start + start..phrase.start + start + 1).literals().is_empty();
        let run = tokens[start..].iter().take(LONGEST_TERM_TOKENS).take_while(|token| is_part(token)).count();
        let is_term = |&length: &usize| {
            let term = &tokens[start..start + length];
            [&term[0], &term[length - 1]].iter().all(|end| end.class != Class::Mark)
                && term[1..].iter().all(|token| token.gap != Gap::Line)
                && !(is_verb && length == 1)
                && glossary::has(term, phrase.text_of(term[0].span.to(term[length - 1].span)))
        };
        let length = (1..=run).rev().filter(|_| is_prose).find(is_term);
        terms.extend(length.map(|length| start..start + length));
        start += length.unwrap_or(1);
    }
    terms
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mentions(text: &str, name: &str) -> bool {
        Mentions::new(&text::tokenize(text)).has(&Name::new(name).unwrap())
    }

    #[test]
    fn names_differ_by_their_numbers_and_not_by_their_forms() {
        assert_ne!(Name::new("牛顿第三定律"), Name::new("牛顿第一定律"));
        assert_ne!(Name::new("SN1 reactions"), Name::new("SN2 reactions"));
        assert_eq!(Name::new("Newton's Third Law"), Name::new("newtons third laws"));
        assert_eq!(Name::new("牛顿第3定律"), Name::new("牛頓第三定律"));
    }

    #[test]
    fn a_verb_is_no_mention() {
        assert!(mentions("The work done is zero.", "Work") && mentions("根据牛顿第三定律", "牛顿第三定律"));
        assert!(!mentions("Let's work it out", "Work") && !mentions("can you force it", "Force"));
    }
}
