//! Search over all that was said and uploaded.
//!
//! Passages that hold every word come first, newest first. After them comes what the engine would recall
//! for the same words, which finds other forms of them and the talk around them.

use serde::{Deserialize, Serialize};
use wengu::{Id, Role};

use super::clip;
use crate::OpenCourse;

const RELATED: usize = 8;
/// The characters shown on each side of a match.
const AROUND: usize = 70;

#[derive(Clone, Hash, Serialize, Deserialize)]
pub struct Hit {
    pub source: Id,
    pub place: Place,
    pub time: i64,
    /// The text before the match, the match, and the text after it.
    pub excerpt: [String; 3],
    /// It was recalled, and may not hold the words.
    pub is_related: bool,
}

#[derive(Clone, PartialEq, Hash, Serialize, Deserialize)]
pub enum Place {
    Turn(Role),
    /// A document's name, and the page.
    Page(String, usize),
}

pub(crate) fn search(course: &OpenCourse, query: String, most: usize) -> Vec<Hit> {
    let memory = &course.memory;
    let words: Vec<String> = query.split_whitespace().map(fold).collect();
    let hit = |source, place, time, text: &str| {
        Some(Hit { source, place, time, excerpt: excerpt(text, &words)?, is_related: false })
    };
    let in_turns =
        memory.turns().rev().filter_map(|it| hit(it.id, Place::Turn(it.role), it.time, &it.content));
    let documents = memory.documents();
    let pages = documents.iter().flat_map(|document| (1..=document.pages).map(move |page| (document, page)));
    let in_pages = pages.filter_map(|(it, page)| {
        hit(it.id.clone(), Place::Page(it.name.clone(), page), it.time, &memory.page(&it.id, page)?)
    });
    let mut hits: Vec<_> = in_turns.chain(in_pages).take(most).collect();

    for passage in memory.recall(&query, course.now, RELATED) {
        let place = match passage.role {
            Some(role) => Place::Turn(role),
            None => Place::Page(passage.document.unwrap_or_default(), passage.page.unwrap_or(1) as usize),
        };
        if hits.len() < most && !hits.iter().any(|hit| hit.source == passage.source && hit.place == place) {
            let excerpt = [clip(&passage.text, 2 * AROUND), String::new(), String::new()];
            hits.push(Hit { source: passage.source, place, time: passage.time, excerpt, is_related: true });
        }
    }
    hits
}

/// Lower case, except where that would change a letter's length: places in the result are places in `text`.
fn fold(text: &str) -> String {
    let lower = |c: char| c.to_lowercase().next().filter(|it| it.len_utf8() == c.len_utf8()).unwrap_or(c);
    text.chars().map(lower).collect()
}

/// The surroundings of the first word, if `text` has all the words.
fn excerpt(text: &str, words: &[String]) -> Option<[String; 3]> {
    let folded = fold(text);
    let first = words.first().filter(|_| words.iter().all(|word| folded.contains(word)))?;
    let start = folded.find(first)?;
    let (before, end) = (&text[..start], start + first.len());
    let before = match before.char_indices().nth_back(AROUND) {
        Some((from, _)) => format!("…{}", &before[from..]),
        None => before.into(),
    };
    Some([before, text[start..end].into(), clip(&text[end..], AROUND)])
}
