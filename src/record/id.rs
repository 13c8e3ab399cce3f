//! Names for records, and for places in their text.

use std::{
    fmt,
    ops::Range,
    str::FromStr,
    sync::{Arc, LazyLock},
};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Error, limits};

/// The name of a record: random, unless the host chose it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Id(Arc<str>);

impl Id {
    /// The id as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The thread of the turns that name none. No host can choose it, since it is empty.
    pub(crate) fn main_thread() -> &'static Self {
        static MAIN: LazyLock<Id> = LazyLock::new(|| "".into());
        &MAIN
    }

    /// A thread as hosts know it.
    pub(crate) fn unless_main(&self) -> Option<Self> {
        (!self.0.is_empty()).then(|| self.clone())
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        limits::check("id", self.0.len(), limits::NAME_BYTES)?;
        if self.0.is_empty() { Err(Error::invalid("an id cannot be empty")) } else { Ok(()) }
    }
}

impl From<&str> for Id {
    fn from(id: &str) -> Self {
        Self(id.into())
    }
}

impl From<String> for Id {
    fn from(id: String) -> Self {
        Self(id.into())
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Makes ids from the randomness that the host gave once.
pub(crate) struct Ids(pub u128);

impl Ids {
    /// Eighteen consonants: 77 bits that never spell a word or a number.
    pub fn fresh(&mut self) -> Id {
        const LETTERS: &[u8; 20] = b"bcdfghjklmnpqrstvwxz";
        // A full-period linear congruential step, whose high bits are the good ones.
        self.0 = self.0.wrapping_add(1).wrapping_mul(0x2360_ed05_1fc6_5da4_4385_df64_9fcc_f645);
        let mut bits = self.0 >> 40;
        let letter = |_| {
            let digit = bits % 20;
            bits /= 20;
            char::from(LETTERS[digit as usize])
        };
        (0..18).map(letter).collect::<String>().into()
    }
}

/// A range of UTF-8 bytes in a record's text. Erasing keeps lengths, so a span never moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// One past the last byte.
    pub end: u32,
}

impl Span {
    pub(crate) fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    pub(crate) fn whole(text: &str) -> Self {
        Self::new(0..text.len())
    }

    /// The span's text; empty if the span does not belong to `text`.
    pub(crate) fn of(self, text: &str) -> &str {
        text.get(self.start as usize..self.end as usize).unwrap_or_default()
    }

    pub(crate) fn len(self) -> usize {
        self.end.saturating_sub(self.start) as usize
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }

    pub(crate) fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    pub(crate) fn to(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }
}

/// A span of one record, written `record:start-end`.
#[derive(Clone, Debug, Eq, PartialOrd, Ord, Hash)]
#[allow(clippy::derived_hash_with_manual_eq, reason = "the same fields are compared, the cheaper first")]
pub struct Place {
    /// The record.
    pub record: Id,
    /// The part of its text.
    pub span: Span,
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        self.span == other.span && self.record == other.record
    }
}

/// A unit is named by the words it came from, so an action on it outlives a change of rules.
pub type UnitId = Place;

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}-{}", self.record, self.span.start, self.span.end)
    }
}

impl FromStr for Place {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parse = || {
            let (record, span) = text.rsplit_once(':')?;
            let (start, end) = span.split_once('-')?;
            Some(Self {
                record: record.into(),
                span: Span { start: start.parse().ok()?, end: end.parse().ok()? },
            })
        };
        parse().ok_or_else(|| Error::not_found(&text))
    }
}

impl Serialize for Place {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Place {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
