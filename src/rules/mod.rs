//! The rules, as data. Each language is one folder that fills in a [`Language`]; the logic in
//! [`crate::extract`] sees only the [`Cue`]s they produce. All languages are read at once, since
//! students mix them within a sentence.
//!
//! A rule's patterns are written in the small language of [`pattern`], and its examples and near
//! misses stand beside it and are run as tests.

mod cue;
mod pattern;

pub(crate) use self::{
    cue::{Aspect, Cue, Life, When},
    pattern::{Hit, find_hits},
};

/// One rule: `Cue: patterns; unless patterns; yes examples; no near misses;`
macro_rules! rule {
    ($cue:expr, $($pattern:literal),+; $(unless $($unless:literal),+;)? yes $($yes:literal),+; $(no $($no:literal),+;)?) => {
        $crate::rules::Rule {
            cue: $cue,
            patterns: concat!($($pattern, "\n"),+),
            unless: concat!($($($unless, "\n"),+)?),
            #[cfg(test)]
            examples: &[$($yes),+],
            #[cfg(test)]
            near_misses: &[$($($no),+)?],
        }
    };
}

mod en;
mod zh;

const LANGUAGES: &[Language] = &[en::ENGLISH, zh::CHINESE];

/// One language's rules. Its words are in [`crate::text`].
struct Language {
    rules: &'static [&'static [Rule]],
    /// Named alternatives, which patterns use as `<name>`.
    lists: &'static [(&'static str, &'static str)],
}

/// A kind of phrasing, and what it signals.
pub(crate) struct Rule {
    cue: Cue,
    /// One to a line.
    patterns: &'static str,
    /// If one of these is in the same clause, the rule does not apply.
    unless: &'static str,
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
