//! A course's dealings with a class.

pub mod following;
pub mod sharing;
pub mod teaching;
