//! A text after one pass of the rules, and views of its parts.

use std::{
    ops::{Deref, Range},
    sync::Arc,
};

use super::{
    layout::{Literal, literals},
    voice,
};
use crate::{
    Span,
    rules::{Cue, Hit, find_hits},
    text::{self, Class, Token},
};

pub(crate) struct Reading<'a> {
    text: &'a str,
    analysis: Arc<Analysis>,
}

/// All that a reading found. It borrows nothing, so it can be kept for when the text is wanted again.
pub(crate) struct Analysis {
    pub tokens: Vec<Token>,
    pub sentences: Vec<Range<usize>>,
    clauses: Vec<Range<usize>>,
    /// In order of their starts.
    hits: Vec<Hit>,
    literals: Vec<Literal>,
    /// For each token, whether it is somebody else's. Empty if none is.
    brought: Vec<bool>,
}

impl Analysis {
    /// Takes these tokens for somebody else's, in whose mouth some cues mean nothing.
    fn set_apart(&mut self, ranges: Vec<Range<usize>>, is_silenced: fn(Cue) -> bool) {
        if ranges.is_empty() {
            return;
        }
        self.brought.resize(self.tokens.len(), false);
        ranges.into_iter().for_each(|range| self.brought[range].fill(true));
        self.hits.retain(|hit| !(self.brought[hit.tokens.start] && is_silenced(hit.cue)));
    }
}

impl<'a> Reading<'a> {
    pub fn new(text: &'a str) -> Self {
        let tokens = text::tokenize(text);
        let sentences = text::sentences(&tokens);
        let clauses: Vec<_> = sentences.iter().flat_map(|s| text::clauses(&tokens, s.clone())).collect();
        let mut hits = Vec::new();
        clauses.iter().for_each(|clause| find_hits(&tokens, clause.clone(), &mut hits));
        let analysis =
            Analysis { literals: literals(&tokens), tokens, sentences, clauses, hits, brought: Vec::new() };
        let mut reading = Self::again(text, Arc::new(analysis));
        let (quoted, framed) = (voice::quoted(reading.whole()), voice::framed(reading.whole()));
        if let Some(analysis) = Arc::get_mut(&mut reading.analysis) {
            analysis.set_apart(quoted, |cue| voice::is_personal(cue) || voice::directs_the_work(cue));
            analysis.set_apart(framed, voice::is_personal);
        }
        reading
    }

    /// `analysis` must be that of this very text.
    pub fn again(text: &'a str, analysis: Arc<Analysis>) -> Self {
        Self { text, analysis }
    }

    pub fn analysis(&self) -> Arc<Analysis> {
        self.analysis.clone()
    }

    pub fn phrase(&self, tokens: Range<usize>) -> Phrase<'_> {
        Phrase { reading: self, start: tokens.start, end: tokens.end.max(tokens.start) }
    }

    pub fn whole(&self) -> Phrase<'_> {
        self.phrase(0..self.tokens.len())
    }
}

impl Deref for Reading<'_> {
    type Target = Analysis;

    fn deref(&self) -> &Analysis {
        &self.analysis
    }
}

/// A run of tokens in a [`Reading`].
#[derive(Clone, Copy)]
pub(crate) struct Phrase<'a> {
    reading: &'a Reading<'a>,
    pub start: usize,
    pub end: usize,
}

impl<'a> Phrase<'a> {
    pub fn tokens(self) -> &'a [Token] {
        &self.reading.tokens[self.start..self.end]
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub fn span(self) -> Span {
        let tokens = self.tokens();
        tokens.first().zip(tokens.last()).map_or(Span::default(), |(first, last)| first.span.to(last.span))
    }

    pub fn text(self) -> &'a str {
        self.text_of(self.span())
    }

    pub fn text_of(self, span: Span) -> &'a str {
        span.of(self.reading.text)
    }

    /// Another run of the same reading.
    pub fn at(self, tokens: Range<usize>) -> Self {
        self.reading.phrase(tokens)
    }

    pub fn from(self, start: usize) -> Self {
        self.at(start.min(self.end)..self.end)
    }

    pub fn until(self, end: usize) -> Self {
        self.at(self.start..end)
    }

    /// Its tokens that lie within a span of the text.
    pub fn covering(self, span: Span) -> Self {
        let tokens = self.tokens();
        let first = tokens.partition_point(|token| token.span.end <= span.start);
        self.at(self.start + first..self.start + tokens.partition_point(|token| token.span.start < span.end))
    }

    /// The code and the formulas that it has any part of.
    pub fn literals(self) -> &'a [Literal] {
        let all = &self.reading.literals;
        let from_here = &all[all.partition_point(|literal| literal.tokens.end <= self.start)..];
        &from_here[..from_here.partition_point(|literal| literal.tokens.start < self.end && !self.is_empty())]
    }

    /// Whether it begins in words that are quoted, handed over, reported or supposed.
    pub fn is_brought(self) -> bool {
        self.reading.brought.get(self.start) == Some(&true)
    }

    /// Whether it ends in a question mark, give or take some emphasis or an emoji.
    pub fn asks(self) -> bool {
        self.tokens().iter().rev().take(3).any(|token| token.is_mark("?"))
    }

    /// The hits that begin in it.
    pub fn hits(self) -> &'a [Hit] {
        let hits =
            &self.reading.hits[self.reading.hits.partition_point(|hit| hit.tokens.start < self.start)..];
        &hits[..hits.partition_point(|hit| hit.tokens.start < self.end)]
    }

    /// The first hit of any of these cues, at its longest.
    pub fn find(self, cues: &[Cue]) -> Option<&'a Hit> {
        let matching = self.hits().iter().filter(|hit| cues.contains(&hit.cue));
        matching.min_by_key(|hit| (hit.tokens.start, usize::MAX - hit.tokens.end))
    }

    pub fn has(self, cue: Cue) -> bool {
        self.hits().iter().any(|hit| hit.cue == cue)
    }

    pub fn has_any(self, cues: &[Cue]) -> bool {
        self.hits().iter().any(|hit| cues.contains(&hit.cue))
    }

    pub fn has_date(self) -> bool {
        self.hits().iter().any(|hit| hit.cue.is_date())
    }

    pub fn has_number(self) -> bool {
        self.tokens().iter().any(|token| token.class == Class::Number)
    }

    fn pieces(self, all: &'a [Range<usize>]) -> impl Iterator<Item = Self> {
        let overlapping = all[all.partition_point(|piece| piece.end <= self.start)..].iter();
        overlapping
            .take_while(move |piece| piece.start < self.end)
            .map(move |piece| self.at(piece.start.max(self.start)..piece.end.min(self.end)))
    }

    pub fn sentences(self) -> impl Iterator<Item = Self> {
        self.pieces(&self.reading.sentences)
    }

    /// The whole of the sentence that it begins in.
    pub fn sentence(self) -> Self {
        let all = &self.reading.sentences;
        all.get(all.partition_point(|sentence| sentence.end <= self.start))
            .map_or(self, |it| self.at(it.clone()))
    }

    pub fn clauses(self) -> impl Iterator<Item = Self> {
        self.pieces(&self.reading.clauses)
    }

    /// Its tokens, less those that a hit of the chosen cues covers.
    pub fn without(self, drop: impl Fn(Cue) -> bool) -> Vec<Token> {
        let mut hits = self.hits().iter().filter(|hit| drop(hit.cue)).peekable();
        let mut covered = 0;
        let uncovered = |&i: &usize| {
            while let Some(hit) = hits.next_if(|hit| hit.tokens.start <= i) {
                covered = covered.max(hit.tokens.end);
            }
            i >= covered
        };
        (self.start..self.end).filter(uncovered).map(|i| self.reading.tokens[i]).collect()
    }

    /// Without the separators at either end.
    pub fn trimmed(self) -> Self {
        let kept = |token: &Token| !token.is_mark(",;:、.。!—");
        let first = self.tokens().iter().position(kept).unwrap_or(0);
        self.at(
            self.start + first..self.start + self.tokens().iter().rposition(kept).map_or(0, |last| last + 1)
        )
    }
}
