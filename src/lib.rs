//! The Wengu engine.
