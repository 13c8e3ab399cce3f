//! The lesson classifier: fitting it, and measuring what the engine makes of whole terms.

pub mod danger;
pub mod fit;
pub mod measure;
mod regression;
mod terms;
