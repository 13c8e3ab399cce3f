//! Counting tokens, and guessing the count where the model's tokenizer is not to be had.

use std::sync::LazyLock;

use super::token::char_at;
use crate::Role;

/// Says how many tokens a text is to the model. Closures are counters too.
pub trait Counter {
    /// The number of tokens in `text`.
    fn count(&self, text: &str) -> usize;

    /// What the chat template adds around one message, or around the system text for `None`.
    fn framing(&self, _role: Option<Role>) -> usize {
        4
    }

    /// The count of a text whose [`Estimate`] is known, if it follows from that. Stored text is
    /// then chosen and sent without being counted again.
    #[doc(hidden)]
    fn of_estimate(&self, _estimate: usize) -> Option<usize> {
        None
    }
}

impl<F: Fn(&str) -> usize> Counter for F {
    fn count(&self, text: &str) -> usize {
        self(text)
    }
}

/// The built-in count. It leans high, so that a prompt which fits by it fits in fact.
#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate;

/// An estimate in two parts, since tokenizers differ most in how they treat Chinese.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ByScript {
    /// Tokens of Chinese, Japanese and Korean.
    pub cjk: f32,
    /// Tokens of everything else.
    pub other: f32,
}

impl Counter for Estimate {
    fn count(&self, text: &str) -> usize {
        let (cjk, other) = hundredths(text);
        (cjk + other).div_ceil(100) as usize
    }

    fn of_estimate(&self, estimate: usize) -> Option<usize> {
        Some(estimate)
    }
}

impl Estimate {
    /// The estimate for `text`, split by script.
    pub(crate) fn by_script(text: &str) -> ByScript {
        let (cjk, other) = hundredths(text);
        ByScript { cjk: cjk as f32 / 100.0, other: other as f32 / 100.0 }
    }
}

/// Costs are in hundredths of a token. Every prompt is counted whole, and branching on each letter
/// would be a sixth of the time it takes to build one, so [`Run::then`] is looked up in a table.
fn hundredths(text: &str) -> (u64, u64) {
    static STEPS: LazyLock<Vec<[(u8, u8); Kind::ALL.len()]>> = LazyLock::new(|| {
        let step = |(next, cost): (Run, u8)| (next.index(), cost);
        Run::all().map(|run| Kind::ALL.map(|kind| step(run.then(kind)))).collect()
    });
    static KINDS: LazyLock<[Kind; 128]> = LazyLock::new(|| std::array::from_fn(|byte| Kind::of(byte as u8)));
    let (steps, kinds) = (&STEPS[..], &*KINDS);
    let (mut cjk, mut other) = (0, 0);
    let (mut last, mut run) = (' ', Run::of(Kind::Space).index());
    let mut at = 0;
    while let Some(c) = char_at(text, at) {
        at += c.len_utf8();
        let kind = match kinds.get(c as usize) {
            Some(&kind) if (kind == Kind::Mark) & (c == last) => Kind::SameMark,
            Some(&kind) => kind,
            None => {
                other += match c {
                    '\u{80}'..='\u{7ff}' => 130,
                    '\u{3000}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{ff00}'..='\u{ffef}' => {
                        cjk += if is_common(c) { 98 } else { 230 } + 50 * u64::from(last == ' ');
                        0
                    }
                    '\u{2010}'..='\u{2026}' => 100,
                    '\u{800}'..='\u{ffff}' => 230,
                    '\u{1f000}'..='\u{1faff}' => 300,
                    _ => 400,
                };
                Kind::Beyond
            }
        };
        let (next, cost) = steps[usize::from(run)][kind as usize];
        (last, run, other) = (c, next, other + u64::from(cost));
    }
    (cjk, other)
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Lower,
    Upper,
    Digit,
    Space,
    Mark,
    SameMark,
    /// Not ASCII, and priced by its code point.
    Beyond,
}

impl Kind {
    const ALL: [Self; 7] =
        [Self::Lower, Self::Upper, Self::Digit, Self::Space, Self::Mark, Self::SameMark, Self::Beyond];

    fn of(ascii: u8) -> Self {
        match ascii {
            b'a'..=b'z' => Self::Lower,
            b'A'..=b'Z' => Self::Upper,
            b'0'..=b'9' => Self::Digit,
            b' ' => Self::Space,
            _ => Self::Mark,
        }
    }
}

/// Follows how byte-pair tokenizers cut text: a word with its leading space, up to three digits,
/// a run of punctuation.
#[derive(Clone, Copy)]
struct Run {
    last: Kind,
    /// It has a capital letter.
    is_name: bool,
    /// How many characters came before the last, as far as it matters: under 16.
    before: u8,
}

impl Run {
    fn of(last: Kind) -> Self {
        Self { last, is_name: last == Kind::Upper, before: 0 }
    }

    /// In the order of [`index`](Self::index).
    fn all() -> impl Iterator<Item = Self> {
        let of = |last| (0..32).map(move |bits| Self { last, is_name: bits >= 16, before: bits % 16 });
        Kind::ALL.into_iter().flat_map(of)
    }

    fn index(self) -> u8 {
        (self.last as u8) << 5 | u8::from(self.is_name) << 4 | self.before
    }

    /// The run after one more character, and what that character costs.
    fn then(self, kind: Kind) -> (Self, u8) {
        use Kind::*;
        let next = match (self.last, kind) {
            (Lower | Upper, Lower) | (Upper, Upper) => {
                Self { last: kind, before: (self.before + 1).min(12), ..self }
            }
            (Digit, Digit) => Self { before: (self.before + 1) % 3, ..self },
            (Space, Space) => Self { before: (self.before + 1) % 16, ..self },
            _ => Self::of(kind),
        };
        let cost = match (kind, next.before) {
            (Lower | Upper, 0) => 100 + 15 * u8::from(self.last != Space),
            // Names are rarer than other words, and fall into more pieces.
            (Lower, before) if next.is_name && before >= 3 => 30,
            (Lower, ..4) => 3,
            (Lower, ..12) => 20,
            (Lower | Upper, _) => 55,
            (Digit, 0) => 100 + 100 * u8::from(self.last == Space),
            (Space, 1) | (Mark, _) => 100,
            (SameMark, _) => 50,
            (Digit | Space | Beyond, _) => 0,
        };
        (next, cost)
    }
}

/// Common characters are a token or less. The rest fall apart into their bytes.
fn is_common(c: char) -> bool {
    static COMMON: [u8; 0x1_0000 / 8] = bit_for_each_character(include_bytes!("common_characters.txt"));
    COMMON[c as usize / 8] >> (c as usize % 8) & 1 == 1
}

/// Runs in the compiler, since the bits compress to a third of what the text does. It takes only the
/// characters of three bytes.
const fn bit_for_each_character(mut utf8: &[u8]) -> [u8; 0x1_0000 / 8] {
    let mut bits = [0; 0x1_0000 / 8];
    while let [first, rest @ ..] = utf8 {
        if let (0xE0..=0xEF, [second, third, ..]) = (*first, rest) {
            let code =
                (*first as usize & 0x0F) << 12 | (*second as usize & 0x3F) << 6 | *third as usize & 0x3F;
            bits[code / 8] |= 1 << (code % 8);
        }
        utf8 = rest;
    }
    bits
}
