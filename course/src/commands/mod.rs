//! What pages ask a course to do. All that one command changes is stored together, and shown at once.

pub mod assist;
pub mod class;
pub mod edit;
pub mod exchange;
pub(crate) mod importing;
pub(crate) mod study;
pub mod sync;
