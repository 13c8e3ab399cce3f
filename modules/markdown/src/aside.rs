//! Formulas are set aside while Markdown is read, and a numbered mark keeps each one's place.

use std::{cell::Cell, fmt::Write};

use crate::pieces::{Kind, Piece, pieces};

/// Characters for private use. Where a text has the first, that is set aside like a formula.
const OPEN: &str = "\u{e000}";
const CLOSE: char = '\u{e001}';

pub struct Aside<'a> {
    /// The text with its marks.
    pub markdown: String,
    /// Each with whether it has been put back, which happens once however often a text spells out its mark.
    pieces: Vec<(Piece<'a>, Cell<bool>)>,
}

impl<'a> Aside<'a> {
    pub fn of(text: &'a str) -> Self {
        let mut aside = Self { markdown: String::new(), pieces: Vec::new() };
        for piece in pieces(text) {
            if matches!(piece.kind, Kind::Formula { .. } | Kind::Operator) {
                aside.keep(piece);
                continue;
            }
            for (index, words) in piece.typed.split(OPEN).enumerate() {
                if index > 0 {
                    aside.keep(Piece { typed: OPEN, kind: Kind::Words });
                }
                aside.markdown += words;
            }
        }
        aside
    }

    fn keep(&mut self, piece: Piece<'a>) {
        _ = write!(self.markdown, "{OPEN}{}{CLOSE}", self.pieces.len());
        self.pieces.push((piece, Cell::new(false)));
    }

    /// Some of the marked text, with its words and its pieces each written in their own way.
    pub fn put_back(
        &self,
        marked: &str,
        words: &dyn Fn(&str) -> String,
        piece: &dyn Fn(&Piece) -> String,
    ) -> String {
        let mut parts = marked.split(OPEN);
        let mut whole = words(parts.next().unwrap_or_default());
        for part in parts {
            let (number, rest) = part.split_once(CLOSE).unwrap_or(("", part));
            let kept = self.numbered(number).filter(|(_, is_back)| !is_back.replace(true));
            whole.extend(kept.map(|(it, _)| piece(it)));
            whole += &words(rest);
        }
        whole
    }

    pub fn as_typed(&self, marked: &str) -> String {
        self.put_back(marked, &str::to_owned, &|piece| piece.typed.to_owned())
    }

    pub fn starts_with_display(&self, marked: &str) -> bool {
        marked
            .strip_prefix(OPEN)
            .and_then(|it| it.split_once(CLOSE))
            .is_some_and(|(number, _)| self.is_display(number))
    }

    pub fn ends_with_display(&self, marked: &str) -> bool {
        marked
            .strip_suffix(CLOSE)
            .and_then(|it| it.rsplit_once(OPEN))
            .is_some_and(|(_, number)| self.is_display(number))
    }

    fn is_display(&self, number: &str) -> bool {
        self.numbered(number).is_some_and(|(it, _)| matches!(it.kind, Kind::Formula { is_display: true, .. }))
    }

    fn numbered(&self, number: &str) -> Option<&(Piece<'a>, Cell<bool>)> {
        self.pieces.get(number.parse::<usize>().ok()?)
    }
}
