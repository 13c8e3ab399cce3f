//! What forgetting something would erase.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use wengu::{Erasure, Excerpt, Forget};

use crate::album::photos_of;
use crate::{OpenCourse, Result};

/// Of each list, this many are shown.
const MOST: usize = 50;

#[derive(Clone, Serialize, Deserialize)]
pub struct Preview {
    pub erased: Vec<Excerpt>,
    /// How many more would be erased than are listed.
    pub more: usize,
    /// How many photos would go with their turns' words.
    pub photos: usize,
    /// The latest of them, if there are many.
    pub doubtful: Vec<Excerpt>,
}

pub(crate) fn forget_preview(course: &OpenCourse, what: Forget) -> Result<Preview> {
    let Erasure { mut erased, mut doubtful, .. } = course.memory.preview_forget(&what)?;
    let photos = erased.iter().flat_map(|it| photos_of(&course.memory, &it.id.record));
    let photos = photos.map(|photo| photo.id).collect::<BTreeSet<_>>().len();
    let more = erased.drain(MOST.min(erased.len())..).count();
    doubtful.drain(..doubtful.len().saturating_sub(MOST));
    Ok(Preview { erased, more, photos, doubtful })
}
