//! Which sentences quote a document.

use rustc_hash::FxHashSet;

use super::fact::half_words;
use crate::{
    Record,
    text::{self, Class, Sym, Token},
};

/// A quotation is a run of five words or ten ideographs, counted in halves of a word.
const RUN: usize = 10;
/// Stock phrases have less content than this.
const LEAST_CONTENT: usize = 6;

/// The runs of words that some texts have in common with some documents.
pub(crate) struct Quotations(FxHashSet<Sym>);

impl Quotations {
    /// A document may be long, so it is the texts' runs that are kept while it is read.
    pub fn new<'a>(texts: impl Iterator<Item = &'a str>, documents: &[&Record]) -> Self {
        let said: FxHashSet<_> =
            texts.take_while(|_| !documents.is_empty()).flat_map(|it| runs(&text::tokenize(it))).collect();
        Self(runs_of(documents, &said))
    }

    /// Leaves out what these other documents have too.
    pub fn except_from(mut self, documents: &[&Record]) -> Self {
        for run in runs_of(documents, &self.0) {
            self.0.remove(&run);
        }
        self
    }

    pub fn are_in(&self, sentence: &[Token]) -> bool {
        !self.0.is_empty() && runs(sentence).iter().any(|run| self.0.contains(run))
    }
}

fn runs_of(documents: &[&Record], wanted: &FxHashSet<Sym>) -> FxHashSet<Sym> {
    let mut found = FxHashSet::default();
    for document in documents.iter().filter(|_| !wanted.is_empty()) {
        for page in document.parts().skip(1) {
            found.extend(
                runs(&text::tokenize(page.of(&document.text))).into_iter().filter(|run| wanted.contains(run)),
            );
        }
    }
    found
}

/// Marks are passed over, since a quotation seldom keeps them.
fn runs(tokens: &[Token]) -> Vec<Sym> {
    let words: Vec<_> = tokens.iter().copied().filter(|token| token.class != Class::Mark).collect();
    let run_from = |start: usize| {
        let mut length = 0;
        let last = words[start..].iter().position(|word| {
            length += if word.class == Class::Ideograph { 1 } else { 2 };
            length >= RUN
        })?;
        let run = &words[start..=start + last];
        (half_words(run) >= LEAST_CONTENT).then(|| text::digest(run))
    };
    (0..words.len()).filter_map(run_from).collect()
}
