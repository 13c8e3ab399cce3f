//! What a search for forgotten words has found, and how that is shown before anything is erased.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{
    Id, Memory, Place, Record, Role, Span,
    compress::title,
    record::Kind,
    sort::Sort,
    text::{self, Token},
    trace::Likeness,
};

const EXCERPT_BYTES: usize = 600;

/// What forgetting something would do. Both lists are oldest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Erasure {
    /// What would be erased. Whatever a model made of these words goes with them.
    pub erased: Vec<Excerpt>,
    /// What has some of the same words but seems to be about something else, and so stays unless it is named.
    pub doubtful: Vec<Excerpt>,
}

/// Some words of a turn, a document or a note.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Excerpt {
    /// Where they stand.
    pub id: Place,
    /// The words, or the start of them if they are many.
    pub text: String,
    /// For a turn, who said it.
    pub role: Option<Role>,
    /// For a document, its name.
    pub document: Option<String>,
    /// When, in epoch milliseconds.
    pub time: i64,
}

/// Spans by record.
#[derive(Default)]
pub(super) struct Found {
    certain: FxHashMap<Id, Vec<Span>>,
    doubtful: FxHashMap<Id, Vec<Span>>,
}

impl Found {
    pub fn erase(&mut self, record: &Id, span: Span) {
        self.note(record, [(span, Likeness::Certain)].into());
    }

    pub fn note(&mut self, record: &Id, spans: Vec<(Span, Likeness)>) {
        for (span, likeness) in spans {
            let list = if likeness == Likeness::Certain { &mut self.certain } else { &mut self.doubtful };
            list.entry(record.clone()).or_default().push(span);
        }
    }

    pub fn erase_sentences(&mut self, record: &Record, is_concerned: &dyn Fn(Span, &[Token]) -> bool) {
        for (span, sentence) in sentences(&text::tokenize(&record.text)) {
            if is_concerned(span, sentence) {
                self.erase(&record.id, span);
            }
        }
    }

    pub fn erase_phrase(&mut self, record: &Record, phrase: &str) {
        let found = text::find(&record.text, phrase);
        if !found.is_empty() {
            self.erase_sentences(record, &|span, _| {
                found
                    .get(found.partition_point(|at| at.end <= span.start))
                    .is_some_and(|at| at.overlaps(span))
            });
        }
    }

    /// The record as it is once all that is certain has been erased from it.
    pub fn applied_to(&self, record: &Record) -> Option<Record> {
        let (spans, mut record) = (self.certain.get(&record.id)?, record.clone());
        record.erase(spans);
        Some(record)
    }

    pub fn erased_records(&self, memory: &Memory) -> Vec<Record> {
        self.certain.keys().filter_map(|id| self.applied_to(memory.record(id)?)).collect()
    }

    pub fn describe(&self, memory: &Memory) -> Erasure {
        let mut erasure = Erasure::default();
        for record in memory.records().filter(|record| record.kind.basis().is_none()) {
            let after = self.applied_to(record);
            let gaps = after.iter().flat_map(|after| &after.erased);
            erasure.erased.extend(gaps.filter_map(|&span| excerpt(record, span)));
            let mut doubtful = self.doubtful.get(&record.id).cloned().unwrap_or_default();
            doubtful.sort_on(|&span| span);
            doubtful.dedup_by(|next, kept| kept.contains(*next));
            erasure.doubtful.extend(
                doubtful.into_iter().filter_map(|span| excerpt(after.as_ref().unwrap_or(record), span)),
            );
        }
        erasure
    }
}

/// A sentence with no end in sight is cut up, so that one word does not take a page with it.
pub(super) fn sentences(tokens: &[Token]) -> impl Iterator<Item = (Span, &[Token])> {
    let pieces = text::sentences(tokens).into_iter().flat_map(|sentence| text::passages(tokens, &[sentence]));
    pieces.map(|piece| (tokens[piece.start].span.to(tokens[piece.end - 1].span), &tokens[piece]))
}

fn excerpt(record: &Record, span: Span) -> Option<Excerpt> {
    let words = record.visible(span);
    let name = record.parts().next().filter(|_| record.kind == Kind::Document);
    (!words.is_empty()).then(|| Excerpt {
        id: record.place(span),
        text: title(&words, EXCERPT_BYTES),
        role: record.role(),
        document: name.map(|name| record.visible(name).into_owned()),
        time: record.at.ms,
    })
}
