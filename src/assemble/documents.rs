//! L2: what a question asks for by pointing, and not by its words: a document, a page of it or a numbered question.

use std::ops::RangeInclusive;

use super::{Entry, Layer, Reason, select::Selection};
use crate::{
    Record, Span,
    extract::Phrase,
    recall::{Index, Indexed},
    rules::Cue,
    text,
};

/// No more documents than this share the room, and no more places in each are looked up.
const MOST: usize = 4;
/// A document that does not fit is sampled in stretches of this size, which take half of its room.
const SAMPLE_TOKENS: usize = 160;

impl<'a> Selection<'a> {
    pub(super) fn documents_asked_for(&mut self, question: Phrase) {
        let documents = self.documents_meant(question);
        let share = self.room * 3 / 4 / documents.len().max(1);
        for (document, is_wanted_whole) in documents {
            let (passages, floor) = (
                self.renderer.state.index.at(&document.id, document.whole()),
                self.room.saturating_sub(share),
            );
            let places = places_asked_for(question, document, &self.renderer.state.index);
            if !places.is_empty() {
                places.into_iter().for_each(|place| self.quote(place, floor));
            } else if is_wanted_whole && self.fits(passages, share) {
                self.quote(passages, floor);
            } else if is_wanted_whole {
                for stretch in passages.chunks(passages.len().div_ceil((share / 2 / SAMPLE_TOKENS).max(1))) {
                    self.quote(stretch, self.room.saturating_sub(SAMPLE_TOKENS).max(floor));
                }
            }
        }
    }

    /// Those that the question names, or else those added since the last turn, or else the latest. With each, whether
    /// it is meant even if the question gives no place in it.
    fn documents_meant(&self, question: Phrase) -> Vec<(&'a Record, bool)> {
        let state = self.renderer.state;
        let newest_first = || state.documents.iter().rev().map(|document| &**document);
        let points = question.has_any(&[Cue::Document, Cue::Page]);
        let is_named = |document: &&Record| {
            let name = document.visible(document.parts().next().unwrap_or_default());
            let stem = name.rsplit_once('.').filter(|_| points || question.has(Cue::Item));
            !text::find(question.text(), stem.map_or(&name, |(stem, _)| stem)).is_empty()
        };
        let last_turn = state.timeline.turns[..self.end].last().map(|turn| turn.record.clock);
        let mut meant: Vec<_> = newest_first().filter(is_named).take(MOST).collect();
        if meant.is_empty() {
            meant.extend(newest_first().take(MOST).filter(|document| Some(document.clock) > last_turn));
        }
        if meant.is_empty() {
            return newest_first().take(1).map(|latest| (latest, question.has(Cue::Document))).collect();
        }
        meant.into_iter().map(|document| (document, true)).collect()
    }

    fn fits(&self, passages: &[Indexed], room: usize) -> bool {
        // The estimate leans high, but never by half: what it rules out is not worth counting.
        passages.iter().map(|passage| passage.tokens as usize).sum::<usize>() / 2 <= room
            && pages(passages).map(|page| self.cost_of(page)).sum::<usize>() <= room
    }

    fn cost_of(&self, passages: &[Indexed]) -> usize {
        self.request.counter.count(&self.renderer.passage_line(&passages[0].record, span_of(passages), None))
    }

    /// As much of the start of these passages as leaves `floor` of the room.
    fn quote(&mut self, passages: &[Indexed], floor: usize) {
        for page in pages(passages) {
            let left = self.room.saturating_sub(floor);
            let lengths: Vec<_> = (1..=page.len().min(left)).collect();
            let part = &page[..lengths.partition_point(|&length| self.fits(&page[..length], left))];
            if let [first, ..] = part
                && !self.has_quoted(first)
            {
                let entry = Entry::new(
                    &first.record.id,
                    span_of(part),
                    Layer::L2,
                    self.cost_of(part),
                    Reason::PointedAt,
                );
                if self.offer(entry, Some("recalled"), usize::MAX) {
                    self.quoted.push(first.record.place(span_of(part)));
                }
            }
            if part.len() < page.len() {
                break;
            }
        }
    }
}

fn pages(passages: &[Indexed]) -> impl Iterator<Item = &[Indexed]> {
    passages.chunk_by(|one, next| one.page() == next.page())
}

fn span_of(passages: &[Indexed]) -> Span {
    passages[0].span.to(passages[passages.len() - 1].span)
}

/// The pages that the question gives or, failing those, its numbered questions.
fn places_asked_for<'p>(question: Phrase, document: &Record, index: &'p Index) -> Vec<&'p [Indexed]> {
    let passages = index.at(&document.id, document.whole());
    let numbers = |cue| {
        let hits = question.hits().iter().filter(move |hit| hit.cue == cue).take(MOST);
        hits.filter_map(|hit| Some(*hit.captured.values().first()?..=*hit.captured.values().last()?))
    };
    let on_pages = |pages: RangeInclusive<u32>| {
        let from = &passages[passages.partition_point(|it| it.page() < Some(*pages.start()))..];
        &from[..from.partition_point(|it| it.page() <= Some(*pages.end()))]
    };
    let within = |span| index.at(&document.id, span);
    let mut places: Vec<_> = numbers(Cue::Page).map(on_pages).collect();
    if places.is_empty() {
        places.extend(numbers(Cue::Item).flat_map(|it| items(&document.text, *it.start())).map(within));
    }
    places.retain(|place| !place.is_empty());
    places
}

/// Each stretch from a line with this number to the next line with that number or the one after. There may be several,
/// since a paper numbers its instructions, and often each of its parts, from 1.
fn items(text: &str, number: u32) -> Vec<Span> {
    let (mut found, mut start, mut at) = (Vec::new(), None, 0);
    for line in text.split_inclusive(char::is_control) {
        if let Some(label) = label(line).filter(|it| it.wrapping_sub(number) <= 1) {
            found.extend(start.map(|start| Span::new(start..at)));
            start = (label == number).then_some(at);
        }
        at += line.len();
    }
    found.extend(start.map(|start| Span::new(start..at)));
    found.truncate(MOST);
    found
}

/// The number with which a line begins a question: "3.", "3、", "**Question 3**", "第3题".
fn label(line: &str) -> Option<u32> {
    let line = line.trim_start_matches([' ', '#', '*']);
    let named =
        ["Question", "Problem", "Exercise", "Task", "Q", "第"].iter().find_map(|it| line.strip_prefix(it));
    let digits = named.unwrap_or(line).trim_start();
    let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_a_decimal = rest.strip_prefix('.').is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()));
    let is_a_label =
        named.is_some() || rest.trim_start().starts_with(['.', '．', '、', ')']) && !is_a_decimal;
    digits[..digits.len() - rest.len()].parse().ok().filter(|_| is_a_label)
}
