//! The export file: every record, under a name and a version.

use serde::{Deserialize, Serialize};

use super::Record;
use crate::{Error, Result, limits};

/// The latest version of the records' format. What is written bears the oldest version that has all its kinds
/// of record, so that an older release reads whatever it can.
pub(crate) const FORMAT_VERSION: u32 = 2;

const FORMAT: &str = "wengu";

#[derive(Serialize, Deserialize)]
pub(crate) struct Export<Records> {
    format: String,
    version: u32,
    pub records: Records,
    /// In Base64. Only a custom store has one, in an entry of its own, which an older release reads as empty.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub snapshot: String,
}

pub(crate) fn write_export(records: &[&Record], snapshot: String) -> String {
    let version = records.iter().map(|record| record.kind.version()).max().unwrap_or(1);
    let export = Export { format: FORMAT.to_owned(), version, records, snapshot };
    serde_json::to_string(&export).expect("records have no map keys or floats that JSON could refuse")
}

pub(crate) fn read_export(json: &str) -> Result<Export<Vec<Record>>> {
    #[derive(Deserialize)]
    struct Heading {
        format: String,
        version: u32,
    }
    limits::check("import", json.len(), limits::IMPORT_BYTES)?;
    let json = json.trim_start_matches('\u{feff}');
    let damaged = |error: serde_json::Error| Error::Damaged(error.to_string());
    match crate::json::read::<Export<_>>(json) {
        Ok(export) => check_heading(&export.format, export.version).map(|()| export),
        // A newer file must not be mistaken for a damaged one.
        Err(error) => {
            let Heading { format, version } = crate::json::read(json).map_err(damaged)?;
            check_heading(&format, version).and(Err(damaged(error)))
        }
    }
}

fn check_heading(format: &str, version: u32) -> Result<()> {
    if format != FORMAT {
        return Err(Error::Damaged("it is another program's file".into()));
    }
    if version > FORMAT_VERSION { Err(Error::NewerFormat(version)) } else { Ok(()) }
}
