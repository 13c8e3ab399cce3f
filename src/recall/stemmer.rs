//! A host's own stemmer, for a language that the engine has none for. It decides only which words find each
//! other: the rules read as they always do.

use std::{borrow::Cow, panic::RefUnwindSafe, sync::Arc};

use super::Index;
use crate::{
    Span,
    text::{self, Class, Token},
};

type Stem = dyn Fn(&str) -> Option<String> + Send + Sync + RefUnwindSafe;

/// Reduces words to their stems, for [`Memory::set_stemmer`](crate::Memory::set_stemmer).
#[derive(Clone)]
pub struct Stemmer {
    pub(crate) name: String,
    stem: Arc<Stem>,
}

impl Stemmer {
    /// `stem` gets a word in lower case, with its accents, and gives `None` to leave it to the built-in English
    /// stemmer. An index that was stored under another `name` is made again.
    pub fn new(
        name: impl Into<String>,
        stem: impl Fn(&str) -> Option<String> + Send + Sync + RefUnwindSafe + 'static,
    ) -> Self {
        Self { name: name.into(), stem: Arc::new(stem) }
    }
}

impl Index {
    /// Tokens with the stems that they are found by. `typed` gives the text of a span.
    pub(super) fn stemmed<'a, 'b>(
        &self,
        tokens: &'a [Token],
        typed: &dyn Fn(Span) -> &'b str,
    ) -> Cow<'a, [Token]> {
        let Some(stemmer) = &self.stemmer else { return tokens.into() };
        let mut tokens = tokens.to_vec();
        for token in tokens.iter_mut().filter(|it| it.class == Class::Word && it.is_content() && !it.symbol) {
            let word: String = typed(token.span).chars().flat_map(char::to_lowercase).collect();
            if let Some(stem) = (stemmer.stem)(&word).and_then(|stem| text::tokenize(&stem).first().copied())
            {
                token.lexeme.stem = stem.sym;
            }
        }
        tokens.into()
    }
}
