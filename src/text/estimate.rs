//! Counting tokens, and guessing the count where the model's tokenizer is not to be had.

use std::sync::LazyLock;

use crate::Role;

/// Says how many tokens a text is to the model. Closures are counters too.
pub trait Counter {
    /// The number of tokens in `text`.
    fn count(&self, text: &str) -> usize;

    /// What the chat template adds around one message, or around the system text for `None`.
    fn framing(&self, _role: Option<Role>) -> usize {
        4
    }

    /// The count of a text whose [`Estimate`] is known, if it follows from that. Pieces are then
    /// chosen without being read, and only the finished prompt is counted.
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

/// Follows how byte-pair tokenizers cut text: a word with its leading space, up to three digits,
/// a run of punctuation. Costs are in hundredths of a token.
fn hundredths(text: &str) -> (u64, u64) {
    let (mut cjk, mut other) = (0, 0);
    let (mut last, mut run, mut is_name) = (' ', 0_u32, false);
    for c in text.chars() {
        let continues = match c {
            'a'..='z' => last.is_ascii_alphabetic(),
            'A'..='Z' => last.is_ascii_uppercase(),
            '0'..='9' => last.is_ascii_digit(),
            _ => c == last,
        };
        run = if continues { run + 1 } else { 0 };
        is_name = c.is_ascii_uppercase() || is_name && continues;
        other += match c {
            'a'..='z' | 'A'..='Z' if run == 0 => 100 + 15 * u64::from(last != ' '),
            // Names are rarer than other words, and fall into more pieces.
            'a'..='z' if is_name && run >= 3 => 30,
            'a'..='z' if run < 4 => 3,
            'a'..='z' if run < 12 => 20,
            'a'..='z' | 'A'..='Z' => 55,
            '0'..='9' if run == 0 && last == ' ' => 200,
            '0'..='9' => 100 * u64::from(run % 3 == 0),
            ' ' => 100 * u64::from(run % 16 == 1),
            _ if c.is_ascii() => [100, 50][usize::from(continues)],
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
        last = c;
    }
    (cjk, other)
}

/// Common characters are a token or less. The rest fall apart into their bytes.
fn is_common(c: char) -> bool {
    static COMMON: LazyLock<Vec<u64>> = LazyLock::new(|| {
        let mut bits = vec![0; 0x1_0000 / 64];
        for c in include_str!("common_characters.txt").chars() {
            bits[c as usize / 64] |= 1 << (c as usize % 64);
        }
        bits
    });
    COMMON[c as usize / 64] >> (c as usize % 64) & 1 == 1
}
