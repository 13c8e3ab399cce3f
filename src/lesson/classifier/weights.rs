//! The fitted weights.
//!
//! `weights.bin` has, for each [`Head`] in turn: its bias as an `i16`, the number of its weights as a `u16`,
//! and then each weight as the [packed](packing) distance of its feature's key from the last, and an `i8`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Features, Head};
use crate::packing;

const HEADS: usize = Head::ALL.len();

struct Weights {
    biases: [i32; HEADS],
    by_feature: FxHashMap<u32, [i8; HEADS]>,
}

static FITTED: LazyLock<Weights> =
    LazyLock::new(|| decode(include_bytes!("weights.bin")).expect("a test reads the fitted weights"));

pub(super) fn scores(features: &Features) -> [i32; HEADS] {
    let mut scores = FITTED.biases;
    for weights in features.keys().iter().filter_map(|key| FITTED.by_feature.get(key)) {
        for (score, &weight) in scores.iter_mut().zip(weights) {
            *score += i32::from(weight);
        }
    }
    scores
}

fn decode(bytes: &[u8]) -> Option<Weights> {
    let mut bytes = bytes.iter().copied();
    let mut weights = Weights { biases: [0; HEADS], by_feature: FxHashMap::default() };
    for head in 0..HEADS {
        weights.biases[head] = i16::from_le_bytes([bytes.next()?, bytes.next()?]).into();
        let mut key = 0;
        for _ in 0..u16::from_le_bytes([bytes.next()?, bytes.next()?]) {
            key += packing::read(&mut bytes)? as u32;
            weights.by_feature.entry(key).or_default()[head] = bytes.next()?.cast_signed();
        }
    }
    Some(weights)
}

/// One head's part of the file. The weights are by feature, in the order of their keys.
#[cfg(any(test, feature = "lab"))]
pub fn encode(bias: i16, weights: &[(u32, i8)]) -> Vec<u8> {
    let count = u16::try_from(weights.len()).expect("a head has a few thousand weights");
    let mut bytes = [bias.to_le_bytes(), count.to_le_bytes()].concat();
    let mut last = 0;
    for &(key, weight) in weights {
        packing::write(&mut bytes, (key - last).into());
        bytes.push(weight.cast_unsigned());
        last = key;
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_read_back_as_they_were_written() {
        let weights = decode(&encode(-300, &[(5, -128), (4_000_000, 7)]).repeat(HEADS)).unwrap();
        assert_eq!(weights.biases, [-300; HEADS]);
        assert_eq!((weights.by_feature[&5], weights.by_feature[&4_000_000]), ([-128; HEADS], [7; HEADS]));
    }

    #[test]
    fn every_head_is_fitted() {
        assert!((0..HEADS).all(|head| FITTED.by_feature.values().any(|weights| weights[head] != 0)));
    }
}
