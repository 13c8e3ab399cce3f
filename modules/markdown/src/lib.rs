//! Text to HTML that is safe whoever wrote it, and that a browser can lay out quickly.
//!
//! Each function gives one string for each top-level block, so that a growing text leaves its earlier blocks alone.

use wasm_bindgen::prelude::wasm_bindgen;

use citation::Document;
use html::Writer;
use pieces::{Kind, pieces};

mod aside;
mod citation;
mod html;
mod pieces;
#[cfg(test)]
mod tests;

/// Markdown, as a model writes it.
///
/// `documents` holds the id, name and page count of each document in turn; a citation of one becomes a link
/// to the page. `copy` labels the button on a block of code.
#[wasm_bindgen]
pub fn blocks(text: &str, documents: Vec<String>, copy: &str) -> Vec<String> {
    Writer { documents: &Document::list(&documents), copy: Some(copy) }.markdown(text)
}

/// Markdown with nothing in it that takes the focus, for a screen reader to announce or a button to hold. What stands
/// between U+FFF9 and U+FFFB is highlighted.
#[wasm_bindgen]
pub fn inert(text: &str) -> Vec<String> {
    let ([start, end], blocks) = (html::HIGHLIGHT, Writer { documents: &[], copy: None }.markdown(text));
    blocks.iter().map(|block| block.replace(start, "<mark>").replace(end, "</mark>")).collect()
}

/// What a person typed. It may have formulas and code, but "- 5" is a number and not a list.
#[wasm_bindgen]
pub fn typed(text: &str, copy: &str) -> Vec<String> {
    let writer = Writer { documents: &[], copy: Some(copy) };
    let mut blocks = Vec::new();
    for run in pieces(text).split_inclusive(|piece| matches!(piece.kind, Kind::Fence)) {
        let fence = run.last().filter(|piece| matches!(piece.kind, Kind::Fence));
        let line: String =
            run[..run.len() - fence.iter().len()].iter().map(|piece| writer.piece(piece)).collect();
        if !line.trim().is_empty() {
            blocks.push(format!(r#"<p class="typed">{}</p>"#, line.trim_matches('\n')));
        }
        blocks.extend(fence.into_iter().flat_map(|fence| writer.markdown(fence.typed)));
    }
    blocks
}
