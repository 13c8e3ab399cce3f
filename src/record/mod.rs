//! Records are the inputs: all that is stored, exported and synced. Everything else is derived.
//!
//! Two copies of a record [merge](Record::merge) to the same result in any order and however often,
//! which is what lets tabs, devices and backups be combined without coordination.

mod export;
mod id;
mod kind;
mod log;

use std::{borrow::Cow, cmp::Reverse};

use serde::{Deserialize, Serialize};

#[cfg(feature = "sync")]
pub(crate) use self::export::FORMAT_VERSION;
#[cfg(feature = "class")]
pub(crate) use self::kind::CONSENT_PREFIX;
pub(crate) use self::{
    export::{read_export, write_export},
    id::Ids,
    kind::{Assessor, Basis, Kind, Noted, PART, Summarised, join_parts, pages},
    log::{Log, Merged},
};
pub use self::{
    id::{Id, Place, Span, UnitId},
    kind::{Field, Role},
};
use crate::{Error, Moment, Result, limits, sort::Sort};

/// One input: a turn, a document, an action or a model's answer. Hosts store it as it serialises.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub(crate) id: Id,
    /// A hybrid logical clock: greater than that of every record its maker had seen, and no less than `at`.
    pub(crate) clock: u64,
    pub(crate) at: Moment,
    pub(crate) kind: Kind,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) text: String,
    /// Ordered, apart from each other, and blank in `text`. The set only grows.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) erased: Vec<Span>,
}

impl Record {
    /// The key to store this record under.
    pub fn id(&self) -> &Id {
        &self.id
    }

    /// Takes in another copy of the same record, and says whether that changed this one.
    ///
    /// Whatever either copy has erased is erased. Of two states of a reply, the finished one wins,
    /// then the longer.
    pub fn merge(&mut self, mut other: Self) -> bool {
        if *self == other || self.id != other.id {
            return false;
        }
        let mut ours = self.clone();
        ours.erase(&other.erased);
        other.erase(&ours.erased);
        let merged = if other.rank() > ours.rank() { other } else { ours };
        let changed = merged != *self;
        *self = merged;
        changed
    }

    fn rank(&self) -> impl Ord {
        (!self.is_partial(), self.text.len(), Reverse((self.clock, self.at)), &self.kind, &self.text)
    }

    /// For a turn, who said it.
    pub(crate) fn role(&self) -> Option<Role> {
        if let Kind::Turn { role, .. } = self.kind { Some(role) } else { None }
    }

    /// For a turn, its thread.
    pub(crate) fn thread(&self) -> &Id {
        match &self.kind {
            Kind::Turn { thread: Some(thread), .. } => thread,
            _ => Id::main_thread(),
        }
    }

    /// Whether all that it said has been forgotten.
    pub(crate) fn is_wiped(&self) -> bool {
        !self.erased.is_empty() && self.content().is_empty()
    }

    /// For a turn that asks for practice, what on.
    pub(crate) fn practises(&self) -> Option<&Place> {
        if let Kind::Turn { practises, .. } = &self.kind { practises.as_deref() } else { None }
    }

    pub(crate) fn is_partial(&self) -> bool {
        matches!(self.kind, Kind::Turn { partial: true, .. })
    }

    /// Blanks every character that `spans` touch, byte for byte, so that other spans stay true.
    pub(crate) fn erase(&mut self, spans: &[Span]) {
        self.erased.extend(spans);
        self.erased.retain(|span| span.len() > 0);
        self.erased.sort_on(|&span| span);
        self.erased.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            if touches {
                *kept = kept.to(*next);
            }
            touches
        });
        for span in &self.erased {
            let range = self.text.floor_char_boundary(span.start as usize)
                ..self.text.ceil_char_boundary(span.end as usize);
            let blank = |byte| if byte == PART as u8 { PART } else { ' ' };
            let blanks: String = self.text[range.clone()].bytes().map(blank).collect();
            self.text.replace_range(range, &blanks);
        }
    }

    pub(crate) fn erased_bytes(&self) -> u64 {
        self.erased.iter().map(|span| span.len() as u64).sum()
    }

    /// The text of a span as a reader sees it: trimmed, with the blanks of erasure closed up.
    pub(crate) fn visible(&self, span: Span) -> Cow<'_, str> {
        if self.erased.is_empty() {
            return span.of(&self.text).trim().into();
        }
        let (mut kept, mut start) = (String::new(), span.start);
        for gap in self.erased.iter().filter(|gap| gap.overlaps(span)) {
            kept += Span { start, end: gap.start }.of(&self.text).trim_end_matches(' ');
            start = gap.end;
        }
        kept += Span { start, end: span.end }.of(&self.text);
        kept.trim().to_owned().into()
    }

    pub(crate) fn content(&self) -> Cow<'_, str> {
        if self.erased.is_empty() { self.text.as_str().into() } else { self.visible(self.whole()) }
    }

    pub(crate) fn whole(&self) -> Span {
        Span::whole(&self.text)
    }

    pub(crate) fn place(&self, span: Span) -> Place {
        Place { record: self.id.clone(), span }
    }

    /// Where each [`PART`] of the text lies.
    pub(crate) fn parts(&self) -> impl Iterator<Item = Span> {
        self.text.split(PART).scan(0, |start, part| {
            let span = Span::new(*start..*start + part.len());
            *start += part.len() + PART.len_utf8();
            Some(span)
        })
    }

    /// Refuses what no release could have written.
    pub(crate) fn check(&self) -> Result<()> {
        match &self.kind {
            Kind::Document => limits::check("document", self.text.len(), limits::DOCUMENT_BYTES)?,
            _ => limits::check("text", self.text.len(), limits::TURN_BYTES)?,
        }
        if let Kind::Turn { speaker: Some(name), .. }
        | Kind::Setting(name)
        | Kind::ToolResult { tool: name, .. } = &self.kind
        {
            limits::check("name", name.len(), limits::NAME_BYTES)?;
        }
        if let Kind::Turn { thread: Some(thread), .. } = &self.kind {
            thread.check()?;
        }
        self.id.check()?;
        self.at.check()?;
        if self.erased.iter().any(|span| span.len() == 0) {
            return Err(Error::Damaged(format!("an erased range of record {} has no length", self.id)));
        }
        // Clocks must stay exact as JavaScript numbers, with room to go on counting.
        if self.clock > 1 << 52 {
            return Err(Error::Damaged(format!("the clock of record {} is out of range", self.id)));
        }
        Ok(())
    }
}
