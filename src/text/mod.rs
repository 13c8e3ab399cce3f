//! Text as the engine sees it: tokens, search terms, sentences and sizes. Nothing here knows about
//! records or units, and what differs between languages comes from [`crate::rules`].

mod estimate;
mod find;
mod lexicon;
mod split;
mod terms;
mod token;
mod vocabulary;

pub use self::estimate::{Counter, Estimate};
pub(crate) use self::{
    find::find,
    lexicon::{fold, names_an_event},
    split::{clauses, passages, sentences},
    terms::{Bag, TermKind, digest, each_term, keys, numbers, words},
    token::{Class, Gap, Sym, Token, tokenize},
};
