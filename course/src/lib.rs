//! An open course, as the app knows it.
//!
//! The page never touches the engine. It watches [`views`] and sends [`commands`], by the [`calls`] that name
//! them, and `modules/worker` runs those on an [`OpenCourse`] off the page's thread. Nothing here needs a
//! browser, so all of it is tested natively.

mod open;
mod refusal;
mod wire;

pub mod album;
pub mod pictures;
pub mod teaching;

pub mod commands;
pub mod views;

pub mod calls;
pub mod messages;
pub mod reply;
mod watches;

pub use open::{Counting, Host, OpenCourse};
pub use refusal::{Damage, Refusal, Result};
pub use watches::Watches;
