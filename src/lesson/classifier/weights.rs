//! Fitted weights.
//!
//! A file has the [set](packing::read_set) of all features' keys; for each head, the set of the places in it of its
//! own features; and for each head again, its bias as an `i16` and its weights as `i8`s.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Features, Head};
use crate::packing;

pub(crate) struct Weights<const HEADS: usize> {
    biases: [i32; HEADS],
    by_feature: FxHashMap<u32, [i8; HEADS]>,
}

const HEADS: usize = Head::ALL.len();

static FITTED: LazyLock<Weights<HEADS>> = LazyLock::new(|| {
    Weights::decode(include_bytes!("weights.bin")).expect("a test reads the fitted weights")
});

/// The score of each [`Head`].
pub(super) fn scores(features: &Features) -> [i32; HEADS] {
    FITTED.scores(features)
}

impl<const HEADS: usize> Weights<HEADS> {
    pub fn scores(&self, features: &Features) -> [i32; HEADS] {
        let mut scores = self.biases;
        for weights in features.keys().iter().filter_map(|key| self.by_feature.get(key)) {
            for (score, &weight) in scores.iter_mut().zip(weights) {
                *score += i32::from(weight);
            }
        }
        scores
    }

    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let mut bytes = bytes.iter().copied();
        let mut weights = Self { biases: [0; HEADS], by_feature: FxHashMap::default() };
        let keys = packing::read_set(&mut bytes)?;
        let places = [(); HEADS].map(|()| packing::read_set(&mut bytes));
        for (head, places) in places.into_iter().enumerate() {
            weights.biases[head] = i16::from_le_bytes([bytes.next()?, bytes.next()?]).into();
            for place in places? {
                weights.by_feature.entry(keys[place as usize]).or_insert([0; HEADS])[head] =
                    bytes.next()?.cast_signed();
            }
        }
        Some(weights)
    }
}

/// The file, from each head's bias and weights. Those are by feature, in the order of their keys.
#[cfg(any(test, feature = "lab"))]
pub fn encode(heads: &[(i16, Vec<(u32, i8)>)]) -> Vec<u8> {
    let mut keys: Vec<_> = heads.iter().flat_map(|(_, weights)| weights).map(|&(key, _)| key).collect();
    keys.sort_unstable();
    keys.dedup();
    let mut bytes = Vec::new();
    packing::write_set(&mut bytes, keys.iter().copied());
    for (_, weights) in heads {
        let places = weights.iter().map(|(key, _)| keys.partition_point(|other| other < key) as u32);
        packing::write_set(&mut bytes, places);
    }
    for (bias, weights) in heads {
        bytes.extend(bias.to_le_bytes());
        bytes.extend(weights.iter().map(|(_, weight)| weight.cast_unsigned()));
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_read_back_as_they_were_written() {
        let weights =
            Weights::<HEADS>::decode(&encode(&vec![(-300, vec![(5, -128), (4_000_000, 7)]); HEADS])).unwrap();
        assert_eq!(weights.biases, [-300; HEADS]);
        assert_eq!((weights.by_feature[&5], weights.by_feature[&4_000_000]), ([-128; HEADS], [7; HEADS]));
    }

    #[test]
    fn every_head_is_fitted() {
        assert!((0..HEADS).all(|head| FITTED.by_feature.values().any(|weights| weights[head] != 0)));
    }
}
