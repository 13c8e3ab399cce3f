//! Knows words again where they are repeated, so that forgetting them, or keeping them from a teacher, is not
//! undone by the tutor having said them too.

mod fact;
mod quotation;

pub(crate) use self::{
    fact::{Likeness, Trace},
    quotation::Quotations,
};
