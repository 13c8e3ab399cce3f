//! What must be known of each language to cut it into tokens and terms.

mod en;
mod variants;
mod zh;

pub(super) const VOCABULARIES: &[Vocabulary] = &[en::ENGLISH, zh::CHINESE];

/// Word lists are separated by spaces, with `/` between the forms of one word, and are written folded: lower
/// case, no apostrophes.
pub(super) struct Vocabulary {
    pub stop_words: &'static str,
    /// Reduces a word to its stem, or declines a word that is not of this language.
    pub stem: Option<fn(&str) -> Option<String>>,
    /// Words whose forms the stemmer cannot relate, the plain form first.
    pub irregular: &'static str,
    /// The endings of verbs that tell of an event, and not of how things are.
    pub event_endings: &'static str,
    pub variants: variants::Variants,
    pub abbreviations: &'static str,
    /// Words after which "work" or "force" is a verb, and names no concept.
    pub before_verbs: &'static str,
    pub numerals: &'static [(&'static str, u32)],
    /// Characters after which, and before which, a run of numeral characters is a number.
    pub before_numerals: &'static str,
    pub after_numerals: &'static str,
    /// Characters after which a numeral names a day of the week instead.
    pub before_weekdays: &'static str,
    /// From January, and from Monday.
    pub months: &'static str,
    pub weekdays: &'static str,
}
