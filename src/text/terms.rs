//! What a text is about, as terms that can be counted and compared.

use super::{
    Class, Gap, Sym, Token,
    token::{LONGEST_NUMERAL, numeral},
};
use crate::snapshot::pack_fields;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TermKind {
    /// A stem or a number.
    Word,
    /// One ideograph, which says less than a word does.
    Character,
    /// Two ideographs in a row: the stand-in for a word where no spaces show one.
    Bigram,
    /// A number or symbol with its neighbour, so that `problem 3` is not `set 3`.
    Identifier,
    /// Two words in a row.
    Collocation,
}

/// Calls `emit` with each search term, and the position of the last token in it.
pub(crate) fn each_term(tokens: &[Token], mut emit: impl FnMut(Sym, TermKind, usize)) {
    let stem = |token: &Token| match token.lexeme.numeral {
        Some(value) if token.class == Class::Word => Sym::number(value),
        _ => token.lexeme.stem,
    };
    let identifies = |t: &Token| t.symbol || t.class == Class::Number || stem(t) != t.lexeme.stem;
    for (i, token) in tokens.iter().enumerate().filter(|(_, token)| token.class != Class::Mark) {
        let ideograph = token.class == Class::Ideograph;
        if token.is_content() {
            emit(stem(token), if ideograph { TermKind::Character } else { TermKind::Word }, i);
        }
        let Some(before) = tokens[..i].last().filter(|t| t.class != Class::Mark && token.gap != Gap::Line)
        else {
            continue;
        };
        let kind = match (before.is_content(), token.is_content()) {
            (false, false) => continue,
            _ if ideograph && before.class == Class::Ideograph => TermKind::Bigram,
            (true, true) if identifies(token) || (ideograph && identifies(before)) => TermKind::Identifier,
            (true, true) if token.class == Class::Word && before.class == Class::Word => {
                TermKind::Collocation
            }
            _ => continue,
        };
        emit(stem(before).pair(stem(token)), kind, i);
    }
    spelt_identifiers(tokens, &mut emit);
}

/// `例十二` and `七床` are also found as `例12` and `7床`.
fn spelt_identifiers(tokens: &[Token], emit: &mut impl FnMut(Sym, TermKind, usize)) {
    let mut end = 0;
    for run in tokens.chunk_by(|a, b| a.digit().is_some() == b.digit().is_some()) {
        let start = end;
        end += run.len();
        let Some(value) = (run.len() <= LONGEST_NUMERAL).then(|| numeral(run)).filter(|&value| value > 1)
        else {
            continue;
        };
        let (before, after) = (tokens[..start].last(), tokens.get(end));
        let before =
            before.filter(|token| token.is_content()).map(|token| token.sym.pair(Sym::number(value)));
        let after = after.filter(|token| token.is_content()).map(|token| Sym::number(value).pair(token.sym));
        before.into_iter().chain(after).for_each(|term| emit(term, TermKind::Identifier, end - 1));
    }
}

/// A small set of terms.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bag(Vec<Sym>);

pack_fields!(Bag { 0 });

impl FromIterator<Sym> for Bag {
    fn from_iter<I: IntoIterator<Item = Sym>>(syms: I) -> Self {
        Self::of(syms.into_iter().map(|sym| sym.0).collect())
    }
}

impl Bag {
    /// Sorting bare numbers lets the wasm use a sort that it has already.
    fn of(mut hashes: Vec<u64>) -> Self {
        hashes.sort_unstable();
        hashes.dedup();
        Self(hashes.into_iter().map(Sym).collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = Sym> {
        self.0.iter().copied()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, sym: Sym) -> bool {
        self.0.binary_search(&sym).is_ok()
    }

    pub fn shared(&self, other: &Self) -> usize {
        self.iter().filter(|&sym| other.has(sym)).count()
    }

    /// Whether this has terms, and `other` has them all.
    pub fn is_within(&self, other: &Self) -> bool {
        !self.is_empty() && self.iter().all(|sym| other.has(sym))
    }

    /// The share of the smaller bag that the other has too.
    pub fn overlap(&self, other: &Self) -> f32 {
        self.shared(other) as f32 / self.len().min(other.len()).max(1) as f32
    }

    pub fn with(&self, other: &Self) -> Self {
        self.iter().chain(other.iter()).collect()
    }
}

/// Stems and single ideographs: for telling whether two short names can mean the same.
pub(crate) fn words<'a>(tokens: impl IntoIterator<Item = &'a Token>) -> Bag {
    let is_word = |token: &&Token| token.is_content() && token.class != Class::Number && !token.symbol;
    tokens.into_iter().filter(is_word).map(|token| token.lexeme.stem).collect()
}

/// Stems and pairs of ideographs: for telling whether a text mentions something.
pub(crate) fn keys(tokens: &[Token]) -> Bag {
    let joins = |token: &Token| token.class == Class::Ideograph && token.is_content();
    let mut keys = Vec::new();
    for run in tokens.chunk_by(|a, b| joins(a) && joins(b) && a.span.end == b.span.start) {
        match run {
            [token] if token.is_content() && token.class != Class::Number && !token.symbol => {
                keys.push(token.lexeme.stem);
            }
            _ => keys.extend(run.windows(2).map(|pair| pair[0].sym.pair(pair[1].sym))),
        }
    }
    keys.into_iter().collect()
}

/// The numbers with their signs, in order. A month's name counts as one.
pub(crate) fn numbers(tokens: &[Token]) -> impl Iterator<Item = Sym> {
    tokens.iter().enumerate().filter_map(|(i, token)| match (&tokens[..i], token.class) {
        ([.., sign], Class::Number) if sign.is_mark("-±") && token.gap == Gap::None => {
            Some(sign.sym.pair(token.sym))
        }
        (_, Class::Number) => Some(token.sym),
        _ => (token.lexeme.month > 0).then(|| Sym::char('@').pair(Sym::number(token.lexeme.month.into()))),
    })
}

/// The same for two runs of tokens that differ only in case, width and plain punctuation.
pub(crate) fn digest(tokens: &[Token]) -> Sym {
    let said = tokens.iter().filter(|token| !token.is_mark(".,!?。"));
    said.fold(Sym::default(), |digest, token| digest.pair(token.sym))
}
