//! Which photos belong to which turn. The pictures themselves are the page's to keep, so that a course opens as
//! quickly with them as without. A turn's text holds their transcription, which stands for them in the memory.

use serde::{Deserialize, Serialize};
use wengu::class::Share;
use wengu::{Id, Memory, UnitKind};

use crate::OpenCourse;

/// Begins the key of the setting that lists a turn's photos, which goes on with the turn's id.
const KEY: &str = "wengu.photos/";
/// A photo stays in hand for this many turns at most, and for the fewer if no problem was recognised in it.
const MOST_TURNS: usize = 40;
const FEWER_TURNS: usize = 8;
/// With more, a share could pass the size that the relay takes.
const MOST_SHARED: usize = 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Photo {
    pub id: String,
    pub width: u32,
    pub height: u32,
}

/// The ids of all the photos that a course has had.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Album {
    pub kept: Vec<String>,
    pub forgotten: Vec<String>,
}

pub(crate) fn key(turn: &Id) -> String {
    format!("{KEY}{turn}")
}

/// A photo shows what its turn says, so it goes as soon as any of that is forgotten.
pub(crate) fn photos_of(memory: &Memory, turn: &Id) -> Vec<Photo> {
    memory.setting(&key(turn)).filter(|_| !memory.has_erasures(turn)).map(listed).unwrap_or_default()
}

/// The photos in hand at a turn: the latest of its session, unless another problem has begun since.
pub(crate) fn photos_at(course: &OpenCourse, turn: &Id) -> Option<Vec<Photo>> {
    let memory = &course.memory;
    let end = memory.position(turn)? + 1;
    let turns = memory.turns_in(end.saturating_sub(MOST_TURNS)..end);
    let session = &turns.last()?.session;
    // One that has been forgotten still counts, or an earlier photo would take its place, in a share too.
    let at = turns.iter().rposition(|it| it.session == *session && memory.setting(&key(&it.id)).is_some())?;
    let since = &turns[at..];
    let problems = course.units().iter().filter(|unit| unit.kind == UnitKind::TaskState);
    let is_in_hand = match problems.filter_map(|unit| since.iter().position(|it| it.id == unit.turn)).max() {
        // The student stated it with the photo, or the tutor did in the reply.
        Some(begun) => begun <= 1,
        None => since.len() <= FEWER_TURNS,
    };
    is_in_hand.then(|| photos_of(memory, &since[0].id))
}

/// Puts in each ticked exchange the ids of its photos. A share has its latest mistakes first.
pub(crate) fn name_photos(course: &OpenCourse, share: &mut Share) {
    let mut room = MOST_SHARED;
    for exchange in &mut share.exchanges {
        let photos = photos_at(course, &exchange.turn).into_iter().flatten();
        exchange.photos = photos.take(room).map(|photo| photo.id).collect();
        room -= exchange.photos.len();
    }
}

pub(crate) fn album(memory: &Memory) -> Album {
    let mut album = Album::default();
    for (turn, photos) in memory.settings_under(KEY) {
        let list = if memory.has_erasures(&turn.into()) { &mut album.forgotten } else { &mut album.kept };
        list.extend(listed(photos).into_iter().map(|photo| photo.id));
    }
    // The versions of a question share its photos.
    for list in [&mut album.kept, &mut album.forgotten] {
        list.sort();
        list.dedup();
    }
    album.kept.retain(|id| album.forgotten.binary_search(id).is_err());
    album
}

fn listed(setting: &str) -> Vec<Photo> {
    serde_json::from_str(setting).unwrap_or_default()
}
