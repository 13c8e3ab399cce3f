//! Sentences, clauses and passages, each as a range of tokens.

use std::ops::Range;

use super::{Class, Gap, Token};

/// A passage is about a short paragraph: 450 letters, or 150 Chinese characters.
const PASSAGE_BYTES: usize = 450;
/// Pieces of one endless sentence share this many tokens, so that no short fact is cut in two.
const OVERLAP: usize = 12;

/// Cuts `range` before each position for which `starts` holds.
fn cut(range: Range<usize>, mut starts: impl FnMut(usize) -> bool) -> Vec<Range<usize>> {
    let mut pieces = Vec::new();
    let mut start = range.start;
    for end in range.start + 1..=range.end {
        if end == range.end || starts(end) {
            pieces.push(start..end);
            start = end;
        }
    }
    pieces
}

pub(crate) fn sentences(tokens: &[Token]) -> Vec<Range<usize>> {
    cut(0..tokens.len(), |i| {
        let next = &tokens[i];
        if next.gap == Gap::Line {
            return true;
        } else if next.gap == Gap::None && next.is_mark("。!?.”」)\"'*") {
            return false;
        }
        let apart = next.gap == Gap::Space || next.class == Class::Ideograph;
        match &tokens[..i] {
            [.., stop] if stop.is_mark("。") || (stop.is_mark("!?") && stop.span.len() > 1) => true,
            [.., word, stop] if stop.is_mark(".") && word.lexeme.abbreviation => false,
            // The dotted letters of `e.g.`
            [.., dot, letter, stop] if stop.is_mark(".") && dot.is_mark(".") && letter.gap == Gap::None => {
                false
            }
            [.., stop, quote] if quote.is_mark("”」\"") => {
                stop.is_mark("。") || (stop.is_mark(".!?") && apart)
            }
            [.., stop] => stop.is_mark(".!?") && apart,
            [] => false,
        }
    })
}

/// Splits at commas and the like, and at the spaces that people type instead of them in Chinese.
/// Brackets, dates and lists of numbers stay whole.
pub(crate) fn clauses(tokens: &[Token], sentence: Range<usize>) -> Vec<Range<usize>> {
    let mut depth = 0_u32;
    cut(sentence, |i| {
        let (last, next) = (&tokens[i - 1], &tokens[i]);
        if last.is_mark("([{") {
            depth += 1;
        } else if last.is_mark(")]}") {
            depth = depth.saturating_sub(1);
        }
        let typed_apart = next.gap == Gap::Space || next.class == Class::Ideograph || last.span.len() > 1;
        let spaced =
            next.gap == Gap::Space && last.class == Class::Ideograph && next.class == Class::Ideograph;
        let before_year = last.is_mark(",") && matches!(next.lexeme.numeral, Some(1900..2100));
        depth == 0 && (spaced || (last.is_mark(",;:—") && typed_apart && !before_year))
    })
}

/// Groups whole sentences into passages of about even size.
pub(crate) fn passages(tokens: &[Token], sentences: &[Range<usize>]) -> Vec<Range<usize>> {
    let bytes = |range: Range<usize>| tokens[range.start].span.to(tokens[range.end - 1].span).len();
    let mut passages: Vec<Range<usize>> = Vec::new();
    for sentence in sentences {
        match passages.last_mut() {
            Some(last) if bytes(last.start..sentence.end) <= PASSAGE_BYTES => last.end = sentence.end,
            _ if bytes(sentence.clone()) <= PASSAGE_BYTES * 3 / 2 => passages.push(sentence.clone()),
            _ => {
                let mut start = sentence.start;
                let pieces = cut(sentence.clone(), |i| {
                    let full = bytes(start..i + 1) > PASSAGE_BYTES * 2 / 3;
                    start = if full { i } else { start };
                    full
                });
                let overlapping = |piece: Range<usize>| {
                    let end = (piece.end..=sentence.end.min(piece.end + OVERLAP))
                        .take_while(|&end| end == piece.end || bytes(piece.start..end) <= PASSAGE_BYTES)
                        .last();
                    piece.start..end.unwrap_or(piece.end)
                };
                passages.extend(pieces.into_iter().map(overlapping));
            }
        }
    }
    passages
}

#[cfg(test)]
mod tests {
    use super::{super::tokenize, *};

    fn texts(text: &str, split: impl Fn(&[Token]) -> Vec<Range<usize>>) -> Vec<&str> {
        let tokens = tokenize(text);
        split(&tokens).into_iter().map(|r| tokens[r.start].span.to(tokens[r.end - 1].span).of(text)).collect()
    }

    #[test]
    fn sentences_end_where_a_reader_would_stop() {
        assert_eq!(
            texts("Take g = 9.8, e.g. on Fig. 2. Ready?! 好的。电容呢？x\nNext", sentences),
            ["Take g = 9.8, e.g. on Fig. 2.", "Ready?!", "好的。", "电容呢？", "x", "Next"]
        );
    }

    #[test]
    fn clauses_keep_lists_and_brackets_whole() {
        assert_eq!(
            texts("插入5,8,2，求f(a, b) 好吗 快点", |tokens| clauses(tokens, 0..tokens.len())),
            ["插入5,8,2，", "求f(a, b) 好吗", "快点"]
        );
    }
}
