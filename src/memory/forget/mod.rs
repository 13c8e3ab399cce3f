//! Forgetting erases words from the records themselves. Everything else is derived from those, and erased
//! ranges only grow when records merge, so no backup or device brings them back.

mod awaited;
mod erasure;
mod search;

use serde::{Deserialize, Serialize};

pub use self::erasure::{Erasure, Excerpt};
pub(super) use self::{awaited::Awaited, search::echoes_in_reply};
use super::{Change, Memory};
use crate::{Error, Id, Place, Result, UnitId};

/// What to forget.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Forget {
    /// Every sentence that holds this text, however it was typed.
    Text(String),
    /// A unit in all its versions, wherever it was repeated, and the tutor's echoes of it.
    Unit(UnitId),
    /// A whole turn in all its versions, what retracted turns share with it, and the echoes of its units. Or a
    /// document, and the sentences in which replies quoted it.
    Turn(Id),
    /// Whatever this message asks to have forgotten, such as "please forget that I have asthma". Most ask nothing.
    Request(String),
}

impl Memory {
    /// What [`forget`](Self::forget) would erase, and what it would leave in doubt. Nothing changes.
    pub fn preview_forget(&self, what: &Forget) -> Result<Erasure> {
        Ok(self.search_for(what)?.describe(self))
    }

    /// Erases words for good: from turns, units, summaries, the index and all later exports.
    pub fn forget(&mut self, what: Forget) -> Result<Change> {
        self.forget_with(what, &[])
    }

    /// The same, and `also` these of the [doubtful](Erasure::doubtful) excerpts.
    pub fn forget_with(&mut self, what: Forget, also: &[Place]) -> Result<Change> {
        let mut found = self.search_for(&what)?;
        for place in also {
            let record = self.record(&place.record).filter(|record| record.kind.holds_words());
            record
                .filter(|record| record.whole().contains(place.span))
                .ok_or_else(|| Error::not_found(place))?;
            found.erase(&place.record, place.span);
        }
        if let Forget::Text(phrase) = what
            && self.awaits_a_reply()
        {
            self.awaited.phrases.push(phrase);
        }
        self.merge(found.erased_records(self))
    }
}
