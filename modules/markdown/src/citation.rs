//! The tutor cites a document as `[name p.N]`, or in one of the ways in which models vary that.

use crate::html::escape;

const OPENERS: [char; 5] = ['[', '【', '［', '(', '（'];
const CLOSERS: [char; 5] = [']', '】', '］', ')', '）'];
const SEPARATORS: [char; 6] = [' ', ',', '，', ';', '；', '、'];

pub struct Document<'a> {
    id: &'a str,
    name: &'a str,
    pages: usize,
}

impl Document<'_> {
    pub fn list(fields: &[String]) -> Vec<Document<'_>> {
        let (documents, _) = fields.as_chunks();
        documents
            .iter()
            .map(|[id, name, pages]| Document { id, name, pages: pages.parse().unwrap_or(0) })
            .collect()
    }
}

/// Escapes text, and links each citation that names a real page.
pub fn cite(mut text: &str, documents: &[Document]) -> String {
    let mut html = String::new();
    while let Some((open, bracket)) = text.match_indices(OPENERS).next() {
        let inside = &text[open + bracket.len()..];
        let (links, rest) = links(inside, documents);
        html += &escape(&text[..open]);
        // A link is drawn as a label, which needs no brackets if it was all that they held.
        match rest.strip_prefix(CLOSERS).filter(|_| !links.is_empty()) {
            Some(after) => (html, text) = (html + &links, after),
            None => (html, text) = (html + bracket + &links, rest),
        }
    }
    html + &escape(text)
}

/// The citations with which `text` begins, and what follows them.
fn links<'a>(mut text: &'a str, documents: &[Document]) -> (String, &'a str) {
    let mut links = Vec::new();
    loop {
        let next = text.trim_start_matches(SEPARATORS);
        let Some((id, page, rest)) = documents.iter().find_map(|document| citation(next, document)) else {
            return (links.join(" "), text);
        };
        let (id, words) = (escape(id), escape(&next[..next.len() - rest.len()]));
        links.push(format!(r##"<a class="cite" href="#/documents/{page}/{id}">{words}</a>"##));
        text = rest;
    }
}

/// The document's id, the page and what follows, if `text` begins with a whole citation of `document`.
fn citation<'a, 'd>(text: &'a str, document: &Document<'d>) -> Option<(&'d str, usize, &'a str)> {
    let stem = document.name.rsplit_once('.').map_or(document.name, |(stem, _)| stem);
    let place = text.strip_prefix(document.name).or_else(|| text.strip_prefix(stem))?;
    let place = place.trim_start_matches(SEPARATORS);
    let number =
        ["pages", "page", "Page", "pp", "p", "P", "第"].iter().find_map(|word| place.strip_prefix(word))?;
    let number = number.trim_start_matches(['.', ' ']);
    let digits = number.split(|c: char| !c.is_ascii_digit()).next()?;
    let page = digits.parse().ok().filter(|page| (1..=document.pages).contains(page))?;
    let rest = number.trim_start_matches(|c: char| c.is_ascii_digit() || "-–".contains(c));
    let rest = rest.trim_start_matches(' ').strip_prefix('页').unwrap_or(rest);
    (rest.starts_with(CLOSERS) || rest.starts_with(SEPARATORS)).then_some((document.id, page, rest))
}
