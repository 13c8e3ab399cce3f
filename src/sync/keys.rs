//! What a pairing secret unlocks. Three independent keys come from it by HMAC-SHA-256: one finds the space
//! on the relay, one names records there, and one encrypts them with XChaCha20-Poly1305.
//!
//! Sealed text is base64url of a version byte, the nonce and the ciphertext. The version and the record's
//! name are authenticated, so the relay cannot pass one record off as another.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use chacha20poly1305::XChaCha20Poly1305;
use chacha20poly1305::aead::{Aead, KeyInit, Payload};
use hmac::{Hmac, Mac};
use sha2::Sha256;

use crate::Error;

const VERSION: u8 = 1;
/// Text is padded to a multiple of this, so that its length says little about a short message.
const BLOCK: usize = 256;

/// Fresh randomness that paired devices share and the relay never sees.
pub type Secret = [u8; 32];
/// Fresh randomness for one encryption.
pub type Nonce = [u8; 24];

/// The keys of one pairing.
#[derive(Clone)]
pub struct Keys {
    space: [u8; 32],
    naming: [u8; 32],
    cipher: XChaCha20Poly1305,
}

impl Keys {
    /// Derives the keys.
    pub fn new(secret: &Secret) -> Self {
        Self {
            space: mac(secret, "wengu sync 1 space"),
            naming: mac(secret, "wengu sync 1 naming"),
            cipher: XChaCha20Poly1305::new(&mac(secret, "wengu sync 1 cipher").into()),
        }
    }

    /// What the relay knows this pairing by.
    pub fn space(&self) -> String {
        BASE64.encode(self.space)
    }

    /// What the relay knows a record by. Ids may be the host's own or follow from content, so it sees none.
    pub fn name(&self, id: &str) -> String {
        BASE64.encode(&mac(&self.naming, id)[..18])
    }

    /// Encrypts `text` to be kept under `name`. Spaces at its end do not survive.
    pub fn seal(&self, name: &str, text: &str, nonce: Nonce) -> String {
        let mut padded = text.as_bytes().to_vec();
        padded.resize(text.len().next_multiple_of(BLOCK), b' ');
        let payload = Payload { msg: &padded, aad: &[&[VERSION], name.as_bytes()].concat() };
        let ciphertext = self.cipher.encrypt(&nonce.into(), payload).expect("the cipher takes up to 256 GiB");
        BASE64.encode([&[VERSION][..], &nonce, &ciphertext].concat())
    }

    /// Decrypts what was sealed under `name`.
    pub fn open(&self, name: &str, sealed: &str) -> Result<String, Error> {
        let damaged = || Error::Damaged("a synced record does not match its key".to_owned());
        let bytes = BASE64.decode(sealed).map_err(|_| damaged())?;
        let (&version, rest) = bytes.split_first().ok_or_else(damaged)?;
        if version > VERSION {
            return Err(Error::NewerFormat(version.into()));
        }
        let (nonce, ciphertext): (&Nonce, _) = rest.split_first_chunk().ok_or_else(damaged)?;
        let payload = Payload { msg: ciphertext, aad: &[&[version], name.as_bytes()].concat() };
        let padded = self.cipher.decrypt(&(*nonce).into(), payload).map_err(|_| damaged())?;
        String::from_utf8(padded.trim_ascii_end().to_vec()).map_err(|_| damaged())
    }
}

pub(super) fn mac(key: &[u8; 32], message: &str) -> [u8; 32] {
    let mac = Hmac::<Sha256>::new_from_slice(key).expect("HMAC takes a key of any length");
    mac.chain_update(message).finalize().into_bytes().into()
}
