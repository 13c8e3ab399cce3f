//! Cuts text into words, numbers, ideographs and marks, folding away what a reader would not notice.

use super::lexicon::{self, Lexeme, fold};
use crate::{
    Span,
    snapshot::{Pack, Reader, Writer},
};

/// A folded string, by its 64-bit FNV-1a hash.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Sym(pub u64);

impl Sym {
    const EMPTY: Self = Self(0xcbf2_9ce4_8422_2325);

    const fn mix(self, value: u64) -> Self {
        Self((self.0 ^ value).wrapping_mul(0x100_0000_01b3))
    }

    pub const fn char(c: char) -> Self {
        Self::EMPTY.mix(c as u64)
    }

    /// `text` must be folded already.
    pub fn of(text: &str) -> Self {
        let (mut sym, mut at) = (Self::EMPTY, 0);
        while let Some(c) = char_at(text, at) {
            sym = sym.mix(c as u64);
            at += c.len_utf8();
        }
        sym
    }

    pub fn number(value: u32) -> Self {
        Self::of(&value.to_string())
    }

    /// A shorter hash. The top bits of this product depend on all of the name's.
    pub fn top_bits(self, bits: u32) -> u32 {
        (self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - bits)) as u32
    }

    /// The name of this followed by `next`.
    pub fn pair(self, next: Self) -> Self {
        Self(self.0.rotate_left(23)).mix(next.0)
    }

    /// The same for bytes, which are taken eight at a time.
    pub fn followed_by(self, bytes: &[u8]) -> Self {
        let (words, rest) = bytes.as_chunks();
        let sym = words.iter().fold(self, |sym, &word| sym.pair(Self(u64::from_le_bytes(word))));
        rest.iter().fold(sym, |sym, &byte| sym.mix(byte.into())).pair(Self(bytes.len() as u64))
    }
}

impl Pack for Sym {
    fn pack(&self, writer: &mut Writer) {
        writer.bytes(&self.0.to_le_bytes());
    }

    fn unpack(reader: &mut Reader) -> Self {
        Self(u64::from_le_bytes(reader.bytes(8).try_into().unwrap_or_default()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    /// Letters, and any digits that follow them: `R10` is one word.
    Word,
    Number,
    /// One character of a script that is written without spaces.
    Ideograph,
    /// One character of anything else.
    Mark,
}

/// The white space before a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Gap {
    None,
    Space,
    Line,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub sym: Sym,
    pub lexeme: Lexeme,
    pub span: Span,
    pub class: Class,
    pub gap: Gap,
    /// The first character, folded.
    pub first: char,
    pub capital: bool,
    /// A name in mathematics or on a diagram: `x`, `μ`, `R10`.
    pub symbol: bool,
}

impl Token {
    pub fn is_mark(&self, any_of: &str) -> bool {
        self.class == Class::Mark && any_of.contains(self.first)
    }

    /// Its value, if it is a numeral ideograph.
    pub(super) fn digit(&self) -> Option<u32> {
        self.lexeme.numeral.filter(|_| self.class == Class::Ideograph)
    }

    /// Whether it carries meaning of its own.
    pub fn is_content(&self) -> bool {
        self.class != Class::Mark && !self.lexeme.stop
    }
}

fn is_ideograph(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{3007}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}'
        | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
}

pub(super) fn is_letter(c: char) -> bool {
    c.is_ascii_alphabetic() || (!c.is_ascii() && !is_ideograph(c) && c.is_alphabetic())
}

/// Combining accents, the vowel marks of Arabic and Hebrew, joiners and the like, which belong to their neighbours.
pub(super) fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{300}'..='\u{36f}' | '\u{200b}'..='\u{200f}' | '\u{fe0f}' | '\u{feff}')
        || matches!(c, '\u{5b0}'..='\u{5bd}' | '\u{5c1}' | '\u{5c2}' | '\u{640}' | '\u{64b}'..='\u{65f}' | '\u{670}')
}

/// Appends a folded letter. One letter folds into two.
pub(super) fn push_letter(spelling: &mut String, letter: char) {
    if letter == 'ß' { spelling.push_str("ss") } else { spelling.push(letter) }
}

/// The character that begins at this byte. The package is built for size, where `chars` costs a call for each.
#[inline(always)]
pub(super) fn char_at(text: &str, at: usize) -> Option<char> {
    match *text.as_bytes().get(at)? {
        byte @ ..0x80 => Some(byte.into()),
        _ => text[at..].chars().next(),
    }
}

pub(crate) fn tokenize(text: &str) -> Vec<Token> {
    let mut tokens = Vec::with_capacity(text.len() / 4);
    let (mut at, mut gap, mut spelling) = (0, Gap::None, String::with_capacity(32));
    while let Some(raw) = char_at(text, at) {
        let start = at;
        at += raw.len_utf8();
        let first = fold(raw);
        if first.is_whitespace() {
            gap = gap.max(if matches!(first, '\n' | '\r' | '\u{c}') { Gap::Line } else { Gap::Space });
            continue;
        } else if is_invisible(first) {
            continue;
        }
        let class = match first {
            '0'..='9' => Class::Number,
            c if is_letter(c) => Class::Word,
            c if is_ideograph(c) => Class::Ideograph,
            _ => Class::Mark,
        };
        spelling.clear();
        push_letter(&mut spelling, first);
        if matches!(class, Class::Word | Class::Number) {
            at += spell(class, &text[at..], &mut spelling);
        }
        let span = Span::new(start..at);
        let sym = Sym::of(&spelling);
        let lexeme = lexicon::look_up(class, sym, &spelling);
        let symbol = class == Class::Word && looks_like_a_symbol(&spelling, span.of(text));
        tokens.push(Token { sym, lexeme, span, class, gap, first, capital: raw.is_uppercase(), symbol });
        gap = Gap::None;
    }
    settle_symbols(&mut tokens);
    join_numerals(&mut tokens);
    tokens
}

/// `x`, `R10`, `batch_size`.
fn looks_like_a_symbol(spelling: &str, typed: &str) -> bool {
    let rest = &spelling.as_bytes()[char_at(spelling, 0).map_or(0, char::len_utf8)..];
    let numbered = spelling.len() <= 6 && rest.last().is_some_and(u8::is_ascii_digit);
    numbered || typed.bytes().any(|byte| byte == b'_') || rest.iter().all(u8::is_ascii_digit)
}

/// Reads the rest of a word or a number, and returns its length. `don't` is spelt `dont`, and `v_1` is spelt `v1`.
fn spell(class: Class, rest: &str, spelling: &mut String) -> usize {
    let mut at =
        if class == Class::Word { rest.bytes().take_while(u8::is_ascii_lowercase).count() } else { 0 };
    spelling.push_str(&rest[..at]);
    while let Some(raw) = char_at(rest, at) {
        let c = fold(raw);
        let after = || char_at(rest, at + raw.len_utf8()).map_or(' ', fold);
        match (class, c) {
            (_, '0'..='9') => spelling.push(c),
            (Class::Number, '.') if after().is_ascii_digit() => spelling.push(c),
            (_, c) if is_invisible(c) => {}
            (Class::Word, c) if is_letter(c) => push_letter(spelling, c),
            (Class::Word, '\'') if is_letter(after()) => {}
            (Class::Word, '_') if after().is_ascii_alphanumeric() => {}
            _ => break,
        }
        at += raw.len_utf8();
    }
    at
}

/// Tells the variable `A` from the article, and the variable `m` from the metre.
fn settle_symbols(tokens: &mut [Token]) {
    for i in 0..tokens.len() {
        let token = tokens[i];
        let (before, after) = (i.checked_sub(1).map(|i| tokens[i]), tokens.get(i + 1));
        let equated = after.is_some_and(|next| next.is_mark("="));
        // `Ka = 1.8`, `pH = 7`. A longer or plainer word before the sign describes, as in `mass = 2`.
        let abbreviated = || {
            token.class == Class::Word
                && token.span.len() <= 2 + usize::from(token.capital)
                && token.first.is_ascii()
                && !token.lexeme.stop
        };
        if !(token.symbol || equated && abbreviated()) {
            continue;
        }
        let in_formula = |t: &Token| t.class == Class::Ideograph || t.is_mark("=<>+*/^$|");
        let is_unit = before.is_some_and(|t| t.class == Class::Number || t.is_mark("°"));
        let named = token.capital && token.first != 'i' && before.is_some_and(|t| t.class == Class::Word);
        let meant = !token.lexeme.stop || named || before.iter().chain(after).any(in_formula);
        tokens[i].symbol = equated || (meant && (!is_unit || token.span.len() > 1));
        tokens[i].lexeme.stop &= !tokens[i].symbol;
    }
}

pub(super) const LONGEST_NUMERAL: usize = 4;

/// The value of a run of numeral ideographs.
pub(super) fn numeral(run: &[Token]) -> u32 {
    let (total, units) = run.iter().filter_map(Token::digit).fold((0, 0), |(total, units), n| {
        if n >= 10 { (total + units.max(1) * n, 0) } else { (total, units * 10 + n) }
    });
    total + units
}

/// Reads `第十三题` as `第13题`. Numerals elsewhere stay characters, as most are parts of words.
fn join_numerals(tokens: &mut Vec<Token>) {
    let (mut read, mut written) = (0, 0);
    while read < tokens.len() {
        let run = tokens[read..].iter().take(LONGEST_NUMERAL).map_while(Token::digit).count();
        let mut token = tokens[read];
        let introduced = written > 0 && tokens[written - 1].lexeme.before_numeral;
        // The 五 of `周五月考` is Friday, and not May.
        let is_weekday = run == 1 && written > 0 && tokens[written - 1].lexeme.before_weekday;
        if run > 0
            && !is_weekday
            && (introduced || tokens.get(read + run).is_some_and(|next| next.lexeme.after_numeral))
        {
            let value = numeral(&tokens[read..read + run]);
            token.span = token.span.to(tokens[read + run - 1].span);
            (token.class, token.sym) = (Class::Number, Sym::number(value));
            token.lexeme = Lexeme { numeral: Some(value), ..Lexeme::plain(token.sym) };
            read += run - 1;
        }
        tokens[written] = token;
        (read, written) = (read + 1, written + 1);
    }
    tokens.truncate(written);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn syms(text: &str) -> Vec<Sym> {
        tokenize(text).iter().map(|token| token.sym).collect()
    }

    #[test]
    fn spellings_that_read_alike_are_alike() {
        for (typed, plain) in [
            ("第十三題", "第13题"),
            ("Ｒ１＝４．８７", "r1=4.87"),
            ("Don’t", "dont"),
            ("cafe\u{301} CAFÉ", "cafe cafe"),
            ("v_1 v₁", "v1 v1"),
            ("Straße GROẞ", "strasse gross"),
            ("Ёлка ещё", "елка еще"),
            ("كَتَبَ أَحْمَدُ الكـتاب", "كتب احمد الكتاب"),
            ("שָׁלוֹם", "שלום"),
        ] {
            assert_eq!(syms(typed), syms(plain), "{typed}");
        }
        assert_ne!(syms("第三题"), syms("第13题"));
    }

    #[test]
    fn symbols_are_told_from_words_and_units() {
        let text = "a cart with variable A, 5 m long, and m = 2 or R10";
        let symbols: Vec<_> = tokenize(text).iter().filter(|t| t.symbol).map(|t| t.span.of(text)).collect();
        assert_eq!(symbols, ["A", "m", "R10"]);
    }
}
