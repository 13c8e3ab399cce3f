//! The rules, as data. Each language is one folder that fills in a [`Language`]; the logic in
//! [`crate::extract`] sees only the [`Cue`]s they produce. All languages are read at once, since
//! students mix them within a sentence.
//!
//! A rule's patterns are written in the small language of [`pattern`], and its examples and near
//! misses stand beside it and are run as tests.

mod cue;
mod pattern;

pub(crate) use self::{
    cue::{Cue, When},
    pattern::{Hit, find_hits},
};

/// One rule: `Cue: patterns; unless patterns; yes examples; no near misses;`
macro_rules! rule {
    ($cue:expr, $($pattern:literal),+; $(unless $($unless:literal),+;)? yes $($yes:literal),+; $(no $($no:literal),+;)?) => {
        $crate::rules::Rule {
            cue: $cue,
            patterns: &[$($pattern),+],
            unless: &[$($($unless),+)?],
            #[cfg(test)]
            examples: &[$($yes),+],
            #[cfg(test)]
            near_misses: &[$($($no),+)?],
        }
    };
}

mod en;
mod zh;

pub(crate) const LANGUAGES: &[Language] = &[en::ENGLISH, zh::CHINESE];

/// All that the engine knows about one language. Word lists are separated by spaces, with `/`
/// between the forms of one word, and are written folded: lower case, no apostrophes.
pub(crate) struct Language {
    pub rules: &'static [&'static [Rule]],
    /// Named alternatives, which patterns use as `<name>`.
    pub lists: &'static [(&'static str, &'static str)],
    pub stop_words: &'static str,
    /// Reduces a word to its stem, or declines a word that is not of this language.
    pub stem: Option<fn(&str) -> Option<String>>,
    /// Words whose forms the stemmer cannot relate, the plain form first.
    pub irregular: &'static str,
    /// Pairs of characters, the first being read as the second.
    pub variants: &'static str,
    pub abbreviations: &'static str,
    pub numerals: &'static [(&'static str, u32)],
    /// Characters after which, and before which, a run of numeral characters is a number.
    pub before_numerals: &'static str,
    pub after_numerals: &'static str,
    /// From January, and from Monday.
    pub months: &'static str,
    pub weekdays: &'static str,
}

/// A kind of phrasing, and what it signals.
pub(crate) struct Rule {
    cue: Cue,
    patterns: &'static [&'static str],
    /// If one of these is in the same clause, the rule does not apply.
    unless: &'static [&'static str],
    #[cfg(test)]
    examples: &'static [&'static str],
    #[cfg(test)]
    near_misses: &'static [&'static str],
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::extract::Reading;

    #[test]
    fn every_rule_takes_its_examples_and_leaves_its_near_misses() {
        let mut wrong = Vec::new();
        for rule in LANGUAGES.iter().flat_map(|language| language.rules).copied().flatten() {
            for (texts, expected) in [(rule.examples, true), (rule.near_misses, false)] {
                let differs = |text: &&&str| Reading::new(text).whole().has(rule.cue) != expected;
                wrong.extend(texts.iter().filter(differs).map(|text| (rule.cue, text, expected)));
            }
        }
        assert_eq!(wrong, []);
    }
}
