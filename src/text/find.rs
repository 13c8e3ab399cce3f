//! Finds a phrase however it was typed, for forgetting.

use super::{
    fold,
    token::{is_invisible, is_letter, push_letter},
};
use crate::Span;

/// A shorter word may be an accident inside a longer one: forgetting "Ann" must not erase "announce".
const DISTINCT_LETTERS: usize = 6;

/// A text as it is compared, and where each of its bytes came from.
fn folded(text: &str) -> (String, Vec<usize>) {
    let (mut folded, mut origins) = (String::new(), Vec::new());
    for (at, c) in text.char_indices().map(|(at, c)| (at, fold(c))) {
        if !c.is_whitespace() && !is_invisible(c) {
            push_letter(&mut folded, c);
            origins.resize(folded.len(), at);
        }
    }
    (folded, origins)
}

/// Where `phrase` stands in `text`, ignoring case, width, accents and white space.
pub(crate) fn find(text: &str, phrase: &str) -> Vec<Span> {
    let ((needle, _), (haystack, origins)) = (folded(phrase), folded(text));
    let (Some(first), Some(last)) = (needle.chars().next(), needle.chars().last()) else { return Vec::new() };
    let runs_on = |edge: char, beyond: Option<char>| {
        beyond
            .map(fold)
            .is_some_and(|c| (is_letter(edge) && is_letter(c)) || (edge.is_numeric() && c.is_numeric()))
    };
    let stands_alone = |span: &Span| {
        let (before, after) = (&text[..span.start as usize], &text[span.end as usize..]);
        let after = after.strip_prefix('s').unwrap_or(after);
        let is_visible = |c: &char| !is_invisible(*c);
        !runs_on(first, before.chars().rfind(is_visible)) && !runs_on(last, after.chars().find(is_visible))
    };
    haystack
        .match_indices(&needle)
        .map(|(at, _)| Span::new(origins[at]..text.ceil_char_boundary(origins[at + needle.len() - 1] + 1)))
        .filter(|span| stands_alone(span) || needle.len() >= DISTINCT_LETTERS && !span.of(text).contains(' '))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found<'a>(text: &'a str, phrase: &str) -> Vec<&'a str> {
        find(text, phrase).into_iter().map(|span| span.of(text)).collect()
    }

    #[test]
    fn finds_other_spellings_but_not_other_words() {
        assert_eq!(
            found("ＢＬＵＥＦＩＮ, blue fin, bluefin_v2", "Bluefin"),
            ["ＢＬＵＥＦＩＮ", "blue fin", "bluefin"]
        );
        assert_eq!(found("Ann's plan was announced", "ann"), ["Ann"]);
        assert_eq!(found("43.5分，不是143.5", "43.5"), ["43.5"]);
        assert_eq!(found("代號叫白鷺", "白鹭"), ["白鷺"]);
        assert_eq!(found("in der Hauptstraße", "HAUPTSTRASSE"), ["Hauptstraße"]);
        assert_eq!(found("anything", " "), [""; 0]);
    }
}
