//! A text after one pass of the rules, and views of its parts.

use std::ops::Range;

use crate::{
    Span,
    rules::{Cue, Hit, find_hits},
    text::{self, Class, Gap, Token},
};

pub(crate) struct Reading<'a> {
    text: &'a str,
    pub tokens: Vec<Token>,
    pub sentences: Vec<Range<usize>>,
    clauses: Vec<Range<usize>>,
    /// In order of their starts.
    hits: Vec<Hit>,
}

impl<'a> Reading<'a> {
    pub fn new(text: &'a str) -> Self {
        let tokens = text::tokenize(text);
        let sentences = text::sentences(&tokens);
        let clauses: Vec<_> = sentences.iter().flat_map(|s| text::clauses(&tokens, s.clone())).collect();
        let mut hits = Vec::new();
        clauses.iter().for_each(|clause| find_hits(&tokens, clause.clone(), &mut hits));
        if text.contains(['`', '"', '“', '「', '《', '<', '>']) {
            let pasted = pasted(&tokens);
            hits.retain(|hit| !(pasted[hit.tokens.start] && speaks_for_the_student(hit.cue)));
        }
        Self { text, tokens, sentences, clauses, hits }
    }

    pub fn phrase(&self, tokens: Range<usize>) -> Phrase<'_> {
        Phrase { reading: self, start: tokens.start, end: tokens.end.max(tokens.start) }
    }

    pub fn whole(&self) -> Phrase<'_> {
        self.phrase(0..self.tokens.len())
    }
}

/// Cues that only count in the student's own voice.
fn speaks_for_the_student(cue: Cue) -> bool {
    use Cue::*;
    matches!(
        cue,
        Remember
            | Standing
            | Always
            | GivingUp
            | Directive
            | Liking
            | Prohibition
            | Withdrawal
            | Revocation
            | Permission
            | Requirement
            | Switch
    )
}

/// Which tokens are somebody else's: in a code fence, in quotation marks, on a `>` line, or after
/// a chat-template token.
fn pasted(tokens: &[Token]) -> Vec<bool> {
    let (mut fenced, mut quoted, mut rest_of_line) = (false, false, false);
    let mark = |i: usize| {
        let (token, starts_line) = (&tokens[i], i == 0 || tokens[i].gap == Gap::Line);
        if starts_line {
            rest_of_line = token.is_mark(">");
        }
        match &tokens[i..] {
            [a, b, c, ..] if [a, b, c].iter().all(|t| t.is_mark("`")) => fenced = !fenced,
            [a, b, ..] if a.is_mark("<") && b.is_mark("|") && !fenced && !quoted => rest_of_line = true,
            _ if token.is_mark("“「《") => quoted = true,
            _ if token.is_mark("”」》") => quoted = false,
            // A straight mark straight after a number is inches or seconds.
            _ if token.is_mark("\"") => {
                quoted = !quoted && (i == 0 || token.gap != Gap::None || tokens[i - 1].class != Class::Number)
            }
            _ => {}
        }
        fenced || quoted || rest_of_line
    };
    (0..tokens.len()).map(mark).collect()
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
