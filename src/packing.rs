//! Whole numbers in as few bytes as they need (LEB128), and sets of them in as few bits (Rice codes).

/// The number that `bytes` begin with.
pub(crate) fn read(bytes: &mut impl Iterator<Item = u8>) -> Option<u64> {
    let mut number = 0;
    for shift in (0..64).step_by(7) {
        let byte = bytes.next()?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            break;
        }
    }
    Some(number)
}

pub(crate) fn write(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

/// The rising numbers that `bytes` begin with: their count, a width, and then the gap before each. That many of a
/// gap's low bits are written out, after as many ones as the rest of it comes to, and a zero.
pub(crate) fn read_set(bytes: &mut dyn Iterator<Item = u8>) -> Option<Vec<u32>> {
    let (count, width) = (read(&mut &mut *bytes)?, bytes.next()?);
    let mut bits = bytes.flat_map(|byte| (0..8).map(move |bit| u32::from(byte >> bit & 1)));
    let (mut set, mut least) = (Vec::new(), 0);
    for _ in 0..count {
        let mut gap = 0;
        while bits.next()? == 1 {
            gap += 1;
        }
        for _ in 0..width {
            gap = gap * 2 + bits.next()?;
        }
        set.push(least + gap);
        least += gap + 1;
    }
    Some(set)
}

#[cfg(any(test, feature = "lab"))]
pub(crate) fn write_set(bytes: &mut Vec<u8>, set: impl IntoIterator<Item = u32>) {
    let mut least = 0;
    let gaps = Vec::from_iter(set.into_iter().map(|it| it - std::mem::replace(&mut least, it + 1)));
    let size = |&width: &u8| gaps.iter().map(|gap| u64::from(gap >> width) + u64::from(width)).sum::<u64>();
    let width = (0..32).min_by_key(size).unwrap_or(0);
    let mut bits = Vec::new();
    for gap in &gaps {
        bits.extend((0..gap >> width).map(|_| 1).chain([0]));
        bits.extend((0..width).rev().map(|bit| (gap >> bit & 1) as u8));
    }
    write(bytes, gaps.len() as u64);
    bytes.push(width);
    bytes.extend(bits.chunks(8).map(|bits| bits.iter().rfold(0, |byte, bit| byte * 2 + bit)));
}

#[cfg(test)]
mod tests {
    #[test]
    fn sets_read_back_one_after_another() {
        let sets = [vec![], vec![0], vec![0, 1, 2, 9], vec![7, 4_000_000, (1 << 31) - 1]];
        let mut bytes = Vec::new();
        sets.iter().for_each(|set| super::write_set(&mut bytes, set.iter().copied()));
        let mut bytes = bytes.into_iter();
        assert_eq!(Vec::from_iter(std::iter::from_fn(|| super::read_set(&mut bytes))), sets);
    }
}
