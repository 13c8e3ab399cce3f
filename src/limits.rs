//! The largest inputs that the engine accepts. Each is checked before any work is done.

use crate::{Error, Result};

/// One turn, question, edit or setting, in UTF-8 bytes.
pub const TURN_BYTES: usize = 1 << 20;
/// The text of one document, in UTF-8 bytes.
pub const DOCUMENT_BYTES: usize = 16 << 20;
/// One export, in bytes.
pub const IMPORT_BYTES: usize = 256 << 20;
/// An id, a speaker's name, a document's name or a setting's key, in UTF-8 bytes.
pub const NAME_BYTES: usize = 1024;

pub(crate) fn check(what: &'static str, size: usize, limit: usize) -> Result<()> {
    if size > limit { Err(Error::TooLarge { what, size, limit }) } else { Ok(()) }
}
