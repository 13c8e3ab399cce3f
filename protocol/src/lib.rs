//! What the relay and the app say to each other, so that neither can drift from the other.
//!
//! The chat is in Anthropic's protocol, and the bodies of sync belong to the engine's replica.

pub mod assignments;
pub mod class;
pub mod info;
pub mod messages;
pub mod refusal;
pub mod school;
