//! How the state is written as bytes. It is not serde's work, because the state points into the log, and
//! because the package has no room for a second set of derived code.
//!
//! Reading cannot fail: a state is read only once its checksum has matched, and missing bytes read as zeros.

use std::{hash::Hash, ops::Range, sync::Arc};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Id, Record, packing};

pub(crate) trait Pack {
    fn pack(&self, writer: &mut Writer);
    fn unpack(reader: &mut Reader) -> Self;
}

/// Packs a struct as the fields that are listed. Those after `;` are left out, and read as their defaults.
macro_rules! pack_fields {
    ($name:ident { $($field:tt),* $(; $($skipped:ident),*)? }) => {
        impl $crate::snapshot::Pack for $name {
            fn pack(&self, writer: &mut $crate::snapshot::Writer) {
                $($crate::snapshot::Pack::pack(&self.$field, writer);)*
            }

            fn unpack(reader: &mut $crate::snapshot::Reader) -> Self {
                Self {
                    $($field: $crate::snapshot::Pack::unpack(reader),)*
                    $($($skipped: Default::default(),)*)?
                }
            }
        }
    };
}

/// Packs an enum whose variants hold nothing. They are listed in the order they were declared in.
macro_rules! pack_variants {
    ($name:ident { $($variant:ident),* }) => {
        impl $crate::snapshot::Pack for $name {
            fn pack(&self, writer: &mut $crate::snapshot::Writer) {
                const { assert!({ let mut at = 0; $(({ at += 1; $name::$variant as u8 + 1 == at }))&&* }) };
                let ($(Self::$variant)|*) = self;
                writer.number(*self as u64);
            }

            fn unpack(reader: &mut $crate::snapshot::Reader) -> Self {
                [$(Self::$variant),*][reader.number() as usize]
            }
        }
    };
}

pub(crate) use {pack_fields, pack_variants};

pub(crate) struct Writer {
    bytes: Vec<u8>,
    sources: FxHashMap<Id, usize>,
}

impl Writer {
    /// Each of `sources` is written as its position among them.
    pub fn new(sources: &[Arc<Record>]) -> Self {
        Self { bytes: Vec::new(), sources: sources.iter().map(|record| record.id.clone()).zip(0..).collect() }
    }

    pub fn number(&mut self, number: u64) {
        packing::write(&mut self.bytes, number);
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    pub fn finish(self) -> Vec<u8> {
        self.bytes
    }
}

pub(crate) struct Reader<'a> {
    bytes: &'a [u8],
    sources: &'a [Arc<Record>],
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8], sources: &'a [Arc<Record>]) -> Self {
        Self { bytes, sources }
    }

    pub fn number(&mut self) -> u64 {
        let mut bytes = std::iter::from_fn(|| self.bytes.split_off_first().copied());
        packing::read(&mut bytes).unwrap_or(0)
    }

    pub fn bytes(&mut self, length: usize) -> &'a [u8] {
        self.bytes.split_off(..length).unwrap_or_default()
    }

    pub fn rest(self) -> &'a [u8] {
        self.bytes
    }

    /// Every item takes a byte at least, so a damaged length cannot ask for more than there is.
    fn length(&mut self) -> usize {
        (self.number() as usize).min(self.bytes.len())
    }
}

macro_rules! pack_as_number {
    ($($number:ty as $unsigned:ty),*) => {$(
        impl Pack for $number {
            fn pack(&self, writer: &mut Writer) {
                writer.number(*self as $unsigned as u64);
            }

            fn unpack(reader: &mut Reader) -> Self {
                reader.number() as Self
            }
        }
    )*};
}

pack_as_number!(u8 as u8, i8 as u8, i16 as u16, u32 as u32, i32 as u32, i64 as u64, usize as u64);

impl Pack for bool {
    fn pack(&self, writer: &mut Writer) {
        writer.number((*self).into());
    }

    fn unpack(reader: &mut Reader) -> Self {
        reader.number() != 0
    }
}

/// Most are small whole numbers, whose bytes are few when the last comes first.
impl Pack for f32 {
    fn pack(&self, writer: &mut Writer) {
        self.to_bits().swap_bytes().pack(writer);
    }

    fn unpack(reader: &mut Reader) -> Self {
        Self::from_bits(u32::unpack(reader).swap_bytes())
    }
}

impl Pack for String {
    fn pack(&self, writer: &mut Writer) {
        self.len().pack(writer);
        writer.bytes(self.as_bytes());
    }

    fn unpack(reader: &mut Reader) -> Self {
        let length = reader.length();
        str::from_utf8(reader.bytes(length)).unwrap_or_default().to_owned()
    }
}

impl Pack for Id {
    fn pack(&self, writer: &mut Writer) {
        match writer.sources.get(self) {
            Some(position) => (position + 1).pack(writer),
            None => (0_usize, self.as_str().to_owned()).pack(writer),
        }
    }

    fn unpack(reader: &mut Reader) -> Self {
        let source = usize::unpack(reader).checked_sub(1).and_then(|position| reader.sources.get(position));
        source.map_or_else(|| String::unpack(reader).into(), |source| source.id.clone())
    }
}

impl Pack for Arc<Record> {
    fn pack(&self, writer: &mut Writer) {
        writer.number(writer.sources[&self.id] as u64);
    }

    fn unpack(reader: &mut Reader) -> Self {
        reader.sources[usize::unpack(reader)].clone()
    }
}

impl<T: Pack> Pack for Option<T> {
    fn pack(&self, writer: &mut Writer) {
        self.is_some().pack(writer);
        if let Some(value) = self {
            value.pack(writer);
        }
    }

    fn unpack(reader: &mut Reader) -> Self {
        bool::unpack(reader).then(|| T::unpack(reader))
    }
}

impl<T: Pack> Pack for Box<T> {
    fn pack(&self, writer: &mut Writer) {
        T::pack(self, writer);
    }

    fn unpack(reader: &mut Reader) -> Self {
        Self::new(T::unpack(reader))
    }
}

impl<A: Pack, B: Pack> Pack for (A, B) {
    fn pack(&self, writer: &mut Writer) {
        self.0.pack(writer);
        self.1.pack(writer);
    }

    fn unpack(reader: &mut Reader) -> Self {
        (A::unpack(reader), B::unpack(reader))
    }
}

impl<T: Pack> Pack for Range<T> {
    fn pack(&self, writer: &mut Writer) {
        self.start.pack(writer);
        self.end.pack(writer);
    }

    fn unpack(reader: &mut Reader) -> Self {
        T::unpack(reader)..T::unpack(reader)
    }
}

impl<T: Pack> Pack for [T; 3] {
    fn pack(&self, writer: &mut Writer) {
        for item in self {
            item.pack(writer);
        }
    }

    fn unpack(reader: &mut Reader) -> Self {
        [T::unpack(reader), T::unpack(reader), T::unpack(reader)]
    }
}

impl<T: Pack> Pack for Vec<T> {
    fn pack(&self, writer: &mut Writer) {
        self.len().pack(writer);
        for item in self {
            item.pack(writer);
        }
    }

    fn unpack(reader: &mut Reader) -> Self {
        let length = reader.length();
        let mut items = Self::with_capacity(length);
        for _ in 0..length {
            items.push(T::unpack(reader));
        }
        items
    }
}

impl<K: Pack + Eq + Hash, V: Pack> Pack for FxHashMap<K, V> {
    fn pack(&self, writer: &mut Writer) {
        self.len().pack(writer);
        for (key, value) in self {
            key.pack(writer);
            value.pack(writer);
        }
    }

    fn unpack(reader: &mut Reader) -> Self {
        let length = reader.length();
        let mut map = Self::with_capacity_and_hasher(length, Default::default());
        for _ in 0..length {
            map.entry(K::unpack(reader)).or_insert(V::unpack(reader));
        }
        map
    }
}

impl<T: Pack + Eq + Hash> Pack for FxHashSet<T> {
    fn pack(&self, writer: &mut Writer) {
        self.len().pack(writer);
        for item in self {
            item.pack(writer);
        }
    }

    fn unpack(reader: &mut Reader) -> Self {
        let mut set = Self::default();
        for _ in 0..reader.length() {
            set.insert(T::unpack(reader));
        }
        set
    }
}
