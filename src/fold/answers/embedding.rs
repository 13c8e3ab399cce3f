//! A vector as it is stored: one signed byte for each dimension, in Base64.
//!
//! Only its direction matters, so the largest component is scaled to 127. That is a quarter of the
//! size of floats, and moves a cosine by about a thousandth.

use base64::{Engine, prelude::BASE64_STANDARD_NO_PAD as BASE64};

use crate::snapshot::pack_fields;

pub(crate) struct Embedding {
    components: Vec<i8>,
    length: f32,
}

pack_fields!(Embedding { components, length });

impl Embedding {
    /// Several times the widest model's, and few enough that a dot product fits an `i32`.
    const MOST_DIMENSIONS: usize = 1 << 14;

    /// `None` unless the values are all finite.
    pub fn new(values: &[f32]) -> Option<Self> {
        let largest = values.iter().fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
        let quantise = |value: &f32| value.is_finite().then(|| (value / largest * 127.0).round() as i8);
        Self::of(values.iter().map(quantise).collect::<Option<_>>()?)
    }

    pub fn decode(text: &str) -> Option<Self> {
        Self::of(BASE64.decode(text).ok()?.into_iter().map(u8::cast_signed).collect())
    }

    pub fn encode(&self) -> String {
        BASE64.encode(self.components.iter().map(|component| component.cast_unsigned()).collect::<Vec<_>>())
    }

    fn of(components: Vec<i8>) -> Option<Self> {
        (1..=Self::MOST_DIMENSIONS)
            .contains(&components.len())
            .then(|| Self { length: dot(&components, &components).sqrt().max(1.0), components })
    }

    /// The cosine, or 0 for a vector of another width.
    pub fn similarity(&self, other: &Self) -> f32 {
        if self.components.len() != other.components.len() {
            return 0.0;
        }
        dot(&self.components, &other.components) / (self.length * other.length)
    }
}

fn dot(a: &[i8], b: &[i8]) -> f32 {
    a.iter().zip(b).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum::<i32>() as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn storing_keeps_the_direction() {
        let stored = Embedding::new(&[0.03, -0.04]).unwrap().encode();
        assert_eq!(stored, "X4E");
        let similarity =
            Embedding::decode(&stored).unwrap().similarity(&Embedding::new(&[9.0, 0.0]).unwrap());
        assert!((similarity - 0.6).abs() < 0.002);
        assert!(Embedding::new(&[]).is_none() && Embedding::new(&[f32::NAN, 1.0]).is_none());
    }
}
