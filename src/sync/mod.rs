//! One memory on several devices, through a relay that cannot read it.
//!
//! Paired devices hold one secret, from which come the [`Keys`]. The relay keeps one [`Sealed`] record for
//! each record of the memory, and replaces it only for a device that has seen the one it holds. A
//! [`Replica`] is a device's account of what the relay has. Like the rest of the engine it only computes:
//! the host carries each [`Push`] and [`Pull`].

mod keys;
mod recovery;
mod replica;
#[cfg(test)]
mod tests;

pub use keys::{Keys, Nonce, Secret};
pub use recovery::{BackedUp, Backup, Mistyped, RecoveryCode};
pub use replica::{Bookmark, Pull, Push, Receipt, Replica, Sealed};
