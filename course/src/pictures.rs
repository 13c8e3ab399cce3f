//! The pictures that go with a prompt: the photos of the problem in hand, and pages whose text is not whole.

use serde::{Deserialize, Serialize};
use wengu::{Context, Id, Memory, Reason};

use crate::OpenCourse;
use crate::album::{Photo, photos_at};

/// How the readers of documents begin the mark of a part that they could not read.
pub const UNREAD: &str = "[unread ";

/// Anthropic's rate, which is above what other providers document.
const PIXELS_A_TOKEN: usize = 750;
const MOST_PICTURES: usize = 8;
const PAGE_TOKENS: usize = 1500;
/// With fewer, print cannot be read.
const FEWEST_TOKENS: usize = 400;

/// What a model that sees can be shown.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Sight {
    /// The documents whose files this device has.
    pub originals: Vec<Id>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub source: Source,
    /// It is to be shrunk to this many.
    pub pixels: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Source {
    Photo(String),
    Page(Id, usize),
}

/// What is kept of a prompt's pictures.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sent {
    pub count: usize,
    pub tokens: usize,
}

/// They take two thirds of the budget at most. Those that would be too small to read are left out.
pub(crate) fn choose(course: &OpenCourse, question: &Id, context: &Context, sight: &Sight) -> Vec<Picture> {
    let photos = photos_at(course, question).into_iter().flatten().map(|Photo { id, width, height }| {
        Picture { source: Source::Photo(id), pixels: (width as usize).saturating_mul(height as usize) }
    });
    let mut wanted: Vec<_> = photos.chain(unread_pages(&course.memory, context, sight)).collect();
    let room = context.report.budget * 2 / 3;
    wanted.truncate(MOST_PICTURES.min(room / FEWEST_TOKENS));
    let share = room / wanted.len().max(1) * PIXELS_A_TOKEN;
    wanted.into_iter().map(|it| Picture { pixels: it.pixels.min(share), ..it }).collect()
}

pub(crate) fn tokens(pictures: &[Picture]) -> usize {
    pictures.iter().map(|picture| picture.pixels.div_ceil(PIXELS_A_TOKEN)).sum()
}

/// The key of the setting that holds what was [`Sent`] for a reply.
pub(crate) fn sent_key(reply: &Id) -> String {
    format!("wengu.pictures-sent/{reply}")
}

fn unread_pages(memory: &Memory, context: &Context, sight: &Sight) -> Vec<Picture> {
    let asked_for = context.report.included.iter().filter(|entry| {
        entry.reason == Reason::PointedAt
            && sight.originals.contains(&entry.id.record)
            && memory.describe(&entry.id).is_some_and(|text| text.contains(UNREAD))
    });
    let pages = asked_for.filter_map(|it| Some(Source::Page(it.id.record.clone(), memory.page_at(&it.id)?)));
    let mut pictures: Vec<_> =
        pages.map(|source| Picture { source, pixels: PAGE_TOKENS * PIXELS_A_TOKEN }).collect();
    pictures.dedup();
    pictures
}
