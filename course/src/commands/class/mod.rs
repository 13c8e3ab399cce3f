//! A course's dealings with a class.

pub mod assigned;
pub mod following;
pub mod joining;
pub mod sharing;
pub mod teaching;
