//! What pages read. A view changes nothing, and its size does not grow with the course: a list takes the
//! `most` items that are wanted.

pub mod chat;
pub mod documents;
pub mod forgetting;
pub mod graph;
pub mod insight;
pub mod map;
pub mod notebook;
pub mod overview;
pub mod photos;
pub mod practice;
pub mod reviews;
pub mod search;
pub mod sharing;
pub mod today;
pub mod units;

/// At most `most` characters, with an ellipsis if there were more.
pub fn clip(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text.into(),
    }
}
