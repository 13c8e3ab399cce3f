//! The host's own marks on turns and facts. The engine only keeps and compares them.

use super::Memory;
use crate::{
    Id, Moment, Record,
    record::{Kind, PART, join_parts},
};

impl Memory {
    /// The tags that a turn or a fact was given.
    pub fn tags(&self, of: &Id) -> impl Iterator<Item = &str> {
        let record = self.state.books.tags.get(of).filter(|record| record.erased.is_empty());
        record.into_iter().flat_map(|record| record.text.split(PART))
    }

    /// The record that puts these tags on another, unless there are none or it has some.
    pub(super) fn draft_tags(&mut self, of: &Id, tags: &[String], at: Moment) -> Option<Record> {
        let is_new = !tags.is_empty() && !self.state.books.tags.contains_key(of);
        is_new.then(|| self.draft(Kind::Tags(of.clone()), join_parts(tags.iter().map(String::as_str)), at))
    }
}
