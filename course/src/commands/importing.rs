//! Bringing an export in, without merging two courses by accident or bringing back what was forgotten.

use serde::Deserialize;
use serde::de::IgnoredAny;
use wengu::{Caps, Id, Memory, Record};

use crate::{Damage, OpenCourse, Refusal, Result};

/// Says whether anything in the export was new.
pub(crate) fn import(course: &mut OpenCourse, export: String) -> Result<bool> {
    let change = course.apply(|memory, _| memory.import(&export));
    Ok(!change.map_err(|refusal| diagnosed(refusal, &export))?.records.is_empty())
}

/// Whether both have a history, and no record in common.
pub(crate) fn is_of_another_course(course: &mut OpenCourse, export: String) -> bool {
    let (memory, ids) = (&course.memory, ids_in(&export));
    let has_history = memory.turns().len() > 0 || !memory.documents().is_empty();
    has_history && !ids.is_empty() && ids.iter().all(|id| memory.record(id).is_none())
}

/// The export, less what this course has since forgotten of it. One that could not be imported is refused.
pub(crate) fn without_forgotten(course: &mut OpenCourse, export: String) -> Result<String> {
    let mut copy = read_export(&export)?;
    let ours: Vec<Record> = copy.records().filter_map(|it| course.memory.record(it.id())).cloned().collect();
    _ = copy.merge(ours)?;
    Ok(copy.export())
}

pub(super) fn read_export(export: &str) -> Result<Memory> {
    let mut memory = Memory::new(0, Caps::default());
    _ = memory.import(export).map_err(|error| diagnosed(error.into(), export))?;
    Ok(memory)
}

/// Says how a file is damaged, in terms that its owner can act on.
fn diagnosed(refusal: Refusal, export: &str) -> Refusal {
    let export = export.trim_start_matches('\u{feff}').trim();
    let is_cut = || serde_json::from_str::<IgnoredAny>(export).is_err_and(|error| error.is_eof());
    Refusal::Damaged(match refusal {
        Refusal::Damaged(_) if export.is_empty() => Damage::Empty,
        Refusal::Damaged(_) if !export.starts_with('{') || !export.contains("\"wengu\"") => Damage::Foreign,
        Refusal::Damaged(_) if is_cut() => Damage::CutShort,
        Refusal::Damaged(_) | Refusal::Other(_) => Damage::Altered,
        other => return other,
    })
}

/// None, if the export is damaged. Importing it then says how.
fn ids_in(export: &str) -> Vec<Id> {
    #[derive(Deserialize)]
    struct Export {
        records: Vec<Named>,
    }
    #[derive(Deserialize)]
    struct Named {
        id: Id,
    }
    let export = serde_json::from_str(export.trim_start_matches('\u{feff}'));
    export.map(|Export { records }| records.into_iter().map(|it| it.id).collect()).unwrap_or_default()
}
