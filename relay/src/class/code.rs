//! Join codes: short enough to copy from a blackboard.
//!
//! A code is derived from the teacher's token and a running number. So the store needs only its hash,
//! and yet the teacher can see it again on any computer.

use std::fmt;

use ring::digest::{SHA256, digest};
use ring::hmac;
use unicode_normalization::UnicodeNormalization;

use super::member::Teacher;
use crate::error::Result;
use crate::secret::{self, Hash};
use crate::store::{Batch, Store, Write};

/// Without 0, 1, I, L and O, which are mistaken for each other.
const ALPHABET: &[u8] = b"23456789ABCDEFGHJKMNPQRSTUVWXYZ";
const LENGTH: usize = 8;
const KEY: &str = "class";

pub struct JoinCode(String);

pub fn shelf(code: &Hash) -> String {
    format!("code:{code}")
}

impl JoinCode {
    pub fn derive(teacher: &Teacher, number: u32) -> Self {
        let tag =
            hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, teacher.token.as_bytes()), &number.to_be_bytes());
        Self::spelling(tag.as_ref())
    }

    /// What follows the class's code in a pass.
    pub fn random() -> Self {
        Self::spelling(digest(&SHA256, secret::fresh_secret().as_bytes()).as_ref())
    }

    fn spelling(bytes: &[u8]) -> Self {
        let letters = bytes[..LENGTH].iter().map(|&byte| ALPHABET[usize::from(byte) % ALPHABET.len()]);
        Self(letters.map(char::from).collect())
    }

    /// A code as a student types it: in either case, perhaps full-width, with any spaces or dashes.
    /// A pass has a second after it.
    pub fn typed(text: &str) -> (Self, Option<Self>) {
        let mut code: String =
            text.nfkc().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_uppercase()).collect();
        let pass = (code.len() > LENGTH).then(|| Self(code.split_off(LENGTH)));
        (Self(code), pass)
    }

    pub fn hash(&self) -> Hash {
        Hash::of(&self.0)
    }

    /// The id of the class that claimed this code.
    pub async fn owner(&self, store: &Store) -> Result<Option<String>> {
        Ok(store.get(&shelf(&self.hash()), KEY).await?.map(|(_, id)| id))
    }

    /// Claims the teacher's first code after `number` that no other class has.
    pub async fn claim_next(store: &Store, teacher: &Teacher, mut number: u32) -> Result<(u32, Hash)> {
        loop {
            number += 1;
            let code = Self::derive(teacher, number);
            let shelf = shelf(&code.hash());
            store.create(&shelf).await?;
            store.write(&shelf, Batch::of([Write::put(KEY, teacher.class_id.clone()).expecting(0)])).await?;
            if code.owner(store).await?.as_ref() == Some(&teacher.class_id) {
                return Ok((number, code.hash()));
            }
        }
    }
}

impl fmt::Display for JoinCode {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (first, second) = self.0.split_at(self.0.len() / 2);
        write!(formatter, "{first}-{second}")
    }
}
