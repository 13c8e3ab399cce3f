//! Pairs of characters, the first being read as the second.
//!
//! They are written as text, and the compiler turns them into the steps from each pair to the next, which
//! compress to half as much.

pub(in crate::text) struct Variants(pub &'static [[i16; 2]]);

impl Variants {
    pub fn pairs(&self) -> impl Iterator<Item = (char, char)> {
        let mut codes = [0_u16; 2];
        self.0.iter().filter_map(move |steps| {
            codes = [0, 1].map(|i| codes[i].wrapping_add_signed(steps[i]));
            char::from_u32(codes[0].into()).zip(char::from_u32(codes[1].into()))
        })
    }
}

/// The [`Variants`] of a text, in which anything ASCII that is not a letter only separates them.
macro_rules! variants {
    ($text:expr) => {{
        const COUNT: usize = super::variants::steps::<0>($text).1 / 2;
        super::variants::Variants(&const { super::variants::steps::<COUNT>($text).0 })
    }};
}
pub(super) use variants;

/// The first `N` pairs, and the number of characters in all of them. None takes more than three bytes.
pub(super) const fn steps<const N: usize>(text: &str) -> ([[i16; 2]; N], usize) {
    let (mut utf8, mut steps, mut last, mut count) = (text.as_bytes(), [[0; 2]; N], [0_u16; 2], 0);
    while let [first, rest @ ..] = utf8 {
        utf8 = rest;
        let code = match (*first, rest) {
            (b'a'..=b'z', _) => *first as u16,
            (0xC0..=0xDF, [second, ..]) => (*first as u16 & 0x1F) << 6 | *second as u16 & 0x3F,
            (0xE0..=0xEF, [second, third, ..]) => {
                (*first as u16 & 0x0F) << 12 | (*second as u16 & 0x3F) << 6 | *third as u16 & 0x3F
            }
            _ => continue,
        };
        if count / 2 < N {
            steps[count / 2][count % 2] = code.wrapping_sub(last[count % 2]).cast_signed();
        }
        last[count % 2] = code;
        count += 1;
    }
    (steps, count)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_pairs_are_those_that_were_written() {
        let written = include_str!("traditional.txt").split_whitespace();
        let read = super::super::zh::CHINESE.variants.pairs().map(|(from, to)| format!("{from}{to}"));
        assert!(read.eq(written));
    }
}
