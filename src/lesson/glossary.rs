//! The names of school concepts. Knowing them is what tells "静摩擦力" from "心力", and a term from any other
//! word that a reply repeats. Only their hashes are kept.

use std::sync::LazyLock;

use crate::{
    packing,
    text::{Class, Sym, Token},
};

/// An exchange has a thousand phrases to look up, so that one exchange in some hundreds meets a term by chance.
const KEY_BITS: u32 = 31;

static KEYS: LazyLock<Vec<u32>> = LazyLock::new(|| {
    packing::read_set(&mut include_bytes!("glossary.bin").iter().copied()).expect("a test reads the glossary")
});

/// The same for a term in the singular and the plural, with a hyphen or without. The stem of "relativity" is
/// also that of "relative", so the length of the last word counts too.
fn key(term: &[Token], spelling: &str) -> u32 {
    let words = term.iter().filter(|token| token.class != Class::Mark);
    let last_word = spelling.rsplit([' ', '-']).next().filter(|word| word.is_ascii()).unwrap_or_default();
    let length = Sym(last_word.trim_end_matches('s').len() as u64);
    words.fold(length, |key, token| key.pair(token.lexeme.stem)).top_bits(KEY_BITS)
}

pub(crate) fn has(term: &[Token], spelling: &str) -> bool {
    KEYS.binary_search(&key(term, spelling)).is_ok()
}

/// The contents of `glossary.bin`.
#[cfg(feature = "lab")]
pub fn encode<'a>(terms: impl Iterator<Item = &'a str>) -> Vec<u8> {
    let keys: std::collections::BTreeSet<_> =
        terms.map(|term| key(&crate::text::tokenize(term), term)).collect();
    let mut bytes = Vec::new();
    packing::write_set(&mut bytes, keys);
    bytes
}

#[cfg(test)]
mod tests {
    fn has(term: &str) -> bool {
        super::has(&crate::text::tokenize(term), term)
    }

    #[test]
    fn every_term_of_the_glossary_is_packed() {
        let text =
            [include_str!("../../lessons/glossary/en.txt"), include_str!("../../lessons/glossary/zh.txt")]
                .concat();
        let mut terms =
            text.lines().filter_map(|line| line.split_once(": ")).flat_map(|(_, terms)| terms.split(", "));
        assert_eq!(terms.find(|term| !has(term)), None);
        assert!(has("Common Denominators") && !has("心力") && !has("relative"));
    }
}
