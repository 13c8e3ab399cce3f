//! Shortens by quoting: whole clauses, in their order. No word is changed, so no fact can be.

use crate::{
    Counter, Estimate,
    extract::{Phrase, Reading},
    rules::Cue,
    sort::Sort,
    text::{self, Bag, Class, Gap},
};

/// Stands where clauses were left out.
pub(crate) const ELLIPSIS: &str = " … ";
/// Qualifiers outrank length, up to this many times the cap.
const STRETCH: usize = 3;

/// A quotation of about `cap` tokens. The opening clause stays, then those with a number, a
/// negation or a comparison, then the others while there is room.
pub(crate) fn quote(phrase: Phrase, cap: usize) -> String {
    if let Some(words) = phrase.without_drawings() {
        return quote(Reading::new(&words).whole(), cap);
    }
    if phrase.span().len() <= 16 * cap && Estimate.count(phrase.text()) <= cap {
        return phrase.text().to_owned();
    }
    let clauses: Vec<_> = phrase.clauses().collect();
    let qualifies =
        |i: usize| i == 0 || clauses[i].has_number() || clauses[i].has_any(&[Cue::Negation, Cue::Comparison]);
    let (first, rest): (Vec<_>, Vec<_>) = (0..clauses.len()).partition(|&i| qualifies(i));
    let allowances = first.into_iter().map(|i| (i, STRETCH * cap)).chain(rest.into_iter().map(|i| (i, cap)));
    join(&clauses, allowances)
        .unwrap_or_else(|| opening(phrase.text(), cap, &Estimate).to_owned() + ELLIPSIS.trim_end())
}

/// A problem is kept as it was put, lines and all, unless it is far past `cap`.
pub(crate) fn statement(phrase: Phrase, cap: usize) -> String {
    let most = STRETCH * cap;
    let fits = phrase.span().len() <= 16 * most && Estimate.count(phrase.text()) <= most;
    if fits {
        phrase.without_drawings().unwrap_or_else(|| phrase.text().to_owned())
    } else {
        quote(phrase, cap)
    }
}

/// The start of `text` within `cap` tokens, with a mark if there was more.
pub(crate) fn excerpt(text: &str, cap: usize) -> String {
    if text.len() <= 16 * cap && Estimate.count(text) <= cap {
        return text.to_owned();
    }
    format!("{}…", opening(text, cap, &Estimate))
}

/// The first words of a text on one line, within about `bytes`.
pub(crate) fn title(text: &str, bytes: usize) -> String {
    let text = text.trim();
    let end = text.floor_char_boundary(bytes);
    // A Latin word or a number is not cut in two.
    let start = text[..end].trim_end_matches(|c: char| end < text.len() && c.is_ascii_alphanumeric());
    let start = if start.is_empty() { &text[..end] } else { start };
    start.split_whitespace().collect::<Vec<_>>().join(" ") + if end < text.len() { "…" } else { "" }
}

/// What a document is about: its opening line, and the sentences richest in its recurring terms.
pub(crate) fn gist<'a>(document: Phrase<'a>, cap: usize) -> String {
    // A heading is quoted without its marks, and apart from what follows.
    let unmarked = |sentence: Phrase<'a>| {
        let marks = sentence.tokens().iter().take_while(|token| token.is_mark("#")).count();
        sentence.from(sentence.start + marks)
    };
    let sentences: Vec<_> =
        document.sentences().map(unmarked).filter(|sentence| !sentence.is_empty()).collect();
    let keys: Vec<Bag> = sentences.iter().map(|sentence| text::keys(sentence.tokens())).collect();
    let mut counts = rustc_hash::FxHashMap::<_, f32>::default();
    keys.iter().flat_map(Bag::iter).for_each(|key| *counts.entry(key).or_default() += 1.0);
    let worth = |&i: &usize| {
        let recurrence: f32 = keys[i].iter().map(|key| counts[&key].ln()).sum();
        let early = 1.0 + 2.0 / (1.0 + i as f32 / 4.0);
        if i == 0 { 0 } else { u32::MAX - (100.0 * early * recurrence / (keys[i].len() + 8) as f32) as u32 }
    };
    let mut ranked: Vec<_> = (0..sentences.len()).collect();
    ranked.sort_on(worth);
    join(&sentences, ranked.into_iter().take(24).map(|i| (i, cap))).unwrap_or_else(|| quote(document, cap))
}

/// Takes each piece that keeps the total within that piece's allowance, and joins them in order.
fn join(pieces: &[Phrase], allowances: impl Iterator<Item = (usize, usize)>) -> Option<String> {
    let (mut kept, mut used) = (vec![false; pieces.len()], 0);
    for (i, allowance) in allowances {
        let cost = Estimate.count(pieces[i].text()) + 1;
        kept[i] = used + cost <= allowance;
        used += if kept[i] { cost } else { 0 };
    }
    let mut runs: Vec<Phrase> = Vec::new();
    for (&piece, _) in pieces.iter().zip(kept).filter(|(_, kept)| *kept) {
        match runs.last_mut() {
            Some(run) if run.end == piece.start && !ends_a_heading(*run, piece) => {
                *run = run.until(piece.end)
            }
            _ => runs.push(piece),
        }
    }
    (!runs.is_empty()).then(|| runs.iter().map(|run| run.trimmed().text()).collect::<Vec<_>>().join(ELLIPSIS))
}

fn ends_a_heading(line: Phrase, next: Phrase) -> bool {
    let is_unfinished = line.tokens().last().is_some_and(|token| token.class != Class::Mark);
    is_unfinished
        && next
            .tokens()
            .first()
            .is_some_and(|token| token.gap == Gap::Line && (token.capital || !token.first.is_ascii()))
}

/// The longest start of `text` within `cap` tokens. It ends between tokens, so never inside a
/// number or a character.
pub(crate) fn opening<'a>(text: &'a str, cap: usize, counter: &dyn Counter) -> &'a str {
    let bounded = &text[..text.floor_char_boundary(cap.saturating_mul(16))];
    let mut ends: Vec<_> = text::tokenize(bounded).iter().map(|token| token.span.end as usize).collect();
    if bounded.len() < text.len() {
        ends.pop();
    }
    let fitting = ends.partition_point(|&end| counter.count(&text[..end]) <= cap);
    ends[..fitting].last().map_or("", |&end| &text[..end])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn qualifiers_outrank_length() {
        let text = "We set up the bath, which took the whole of a rather dull morning, at -20 ℃ to 80 ℃, \
                    then chatted about lunch for a good while, and never went above ±0.5 ℃";
        assert_eq!(
            quote(Reading::new(text).whole(), 24),
            "We set up the bath … at -20 ℃ to 80 ℃ … and never went above ±0.5 ℃"
        );
    }

    #[test]
    fn a_drawing_is_left_out() {
        let text =
            "Look:\n```svg\n<svg viewBox=\"0 0 9 9\"/>\n```\nand\n```plot\ny = x\n```\nWhich is steeper?";
        for quotation in [quote, statement].map(|shorten| shorten(Reading::new(text).whole(), 90)) {
            assert_eq!(quotation, "Look:\n\nand\n\nWhich is steeper?");
        }
    }

    #[test]
    fn every_cap_cuts_between_characters() {
        let text = "a电𠮷👩‍🔬é\u{200c} 3.14159";
        for cap in 0..40 {
            let cut = opening(text, cap, &Estimate);
            assert!(text.starts_with(cut) && Estimate.count(cut) <= cap);
            assert!(!cut.contains('3') || cut.ends_with("3.14159"));
        }
    }
}
