//! Code and mathematics in a turn. Sentences end at every line, and these must stay whole.

use std::ops::Range;

use super::Phrase;
use crate::text::{Class, Gap, Token};

/// No formula is longer, so a mark that nothing closes costs a bounded search.
const LONGEST_FORMULA_TOKENS: usize = 400;

/// A run of tokens that is not prose, with its delimiters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Literal {
    pub tokens: Range<usize>,
    pub is_code: bool,
}

pub(super) fn literals(tokens: &[Token]) -> Vec<Literal> {
    let mut literals = Vec::new();
    let mut at = 0;
    while at < tokens.len() {
        match literal_length(&tokens[at..]) {
            Some(length) => {
                literals.push(Literal { tokens: at..at + length, is_code: tokens[at].is_mark("`") });
                at += length;
            }
            None => at += 1,
        }
    }
    literals
}

/// The length of the literal that `tokens` begin with, if they do.
fn literal_length(tokens: &[Token]) -> Option<usize> {
    if !tokens[0].is_mark("`$\\") {
        return None;
    }
    if starts_with(tokens, "```") {
        // A fence that is never closed runs to the end.
        return Some(closed_by(tokens, "```", "```").unwrap_or(tokens.len()));
    }
    let near = &tokens[..tokens.len().min(LONGEST_FORMULA_TOKENS)];
    for (open, close) in [("$$", "$$"), ("\\[", "\\]"), ("\\(", "\\)")] {
        if starts_with(near, open) {
            return closed_by(near, open, close);
        }
    }
    let line = &near[..1 + near[1..].iter().take_while(|token| token.gap != Gap::Line).count()];
    if starts_with(line, "`") {
        return closed_by(line, "`", "`");
    }
    let length = closed_by(line, "$", "$").filter(|_| starts_with(line, "$"))?;
    // In "$40 less $5" the second sign opens a price, and closes nothing.
    let is_price = line[length - 1].gap != Gap::None
        && line.get(length).is_some_and(|next| next.class == Class::Number && next.gap == Gap::None);
    (!is_price).then_some(length)
}

fn starts_with(tokens: &[Token], marks: &str) -> bool {
    tokens.len() >= marks.len() && marks.chars().zip(tokens).all(|(mark, token)| token.first == mark)
}

fn closed_by(tokens: &[Token], open: &str, close: &str) -> Option<usize> {
    (open.len()..tokens.len()).find(|&at| starts_with(&tokens[at..], close)).map(|at| at + close.len())
}

impl<'a> Phrase<'a> {
    /// Whether any of it is code.
    pub fn touches_code(self) -> bool {
        self.literals().iter().any(|literal| literal.is_code)
    }

    /// Its text without the tutor's plots and diagrams, if it has any. Their source means nothing in a quotation.
    pub fn without_drawings(self) -> Option<String> {
        let parts = self.literals().iter().map(|it| self.at(it.tokens.clone()).text());
        let mut drawings =
            parts.filter(|it| it.starts_with("```svg") || it.starts_with("```plot")).peekable();
        drawings.peek().filter(|first| self.text().contains(**first))?;
        Some(drawings.fold(self.text().to_owned(), |text, drawing| text.replacen(drawing, "", 1)))
    }

    /// Its sentences, each with the formula or code that it introduces and with its list number.
    pub fn statements(self) -> Vec<Phrase<'a>> {
        let mut statements: Vec<Phrase> = Vec::new();
        for sentence in self.sentences() {
            match statements.last_mut() {
                Some(last) if last.runs_on_into(sentence) => *last = last.until(sentence.end),
                _ => statements.push(sentence),
            }
        }
        statements
    }

    fn runs_on_into(self, next: Self) -> bool {
        let is_list_number =
            matches!(self.tokens(), [number, dot] if number.class == Class::Number && dot.is_mark("."));
        let Some(literal) = next.literals().first() else { return is_list_number };
        let is_cut = literal.tokens.start < next.start;
        let is_displayed = literal.tokens.start == next.start && literal.tokens.end >= next.end;
        let is_unfinished = self.tokens().last().is_some_and(|last| !last.is_mark("。.!?"));
        is_list_number || is_cut || (is_displayed && is_unfinished)
    }
}

#[cfg(test)]
mod tests {
    use crate::extract::Reading;

    fn statements(text: &str) -> Vec<String> {
        Reading::new(text).whole().statements().into_iter().map(|it| it.text().to_owned()).collect()
    }

    #[test]
    fn a_formula_or_code_stays_with_what_introduces_it() {
        assert_eq!(
            statements("So:\n$$\na = b\n+ c\n$$\nTry this:\n```\nlo = 0\nhi = 9\n```\n1. Why? Done."),
            ["So:\n$$\na = b\n+ c\n$$", "Try this:\n```\nlo = 0\nhi = 9\n```", "1. Why?", "Done."]
        );
    }

    #[test]
    fn prices_are_not_a_formula() {
        assert_eq!(Reading::new("It was $40. Now it is $35.").whole().literals(), []);
        assert_eq!(Reading::new("So $x = 3$2倍").whole().literals().len(), 1);
    }
}
