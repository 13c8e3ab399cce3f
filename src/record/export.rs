//! The export file: every record, under a name and a version.

use serde::{Deserialize, Serialize};

use super::Record;
use crate::{Error, Result, limits};

/// The version of the records' format, in exports and in every store.
pub(crate) const FORMAT_VERSION: u32 = 1;

const FORMAT: &str = "wengu";

#[derive(Serialize, Deserialize)]
struct Export<Records> {
    format: String,
    version: u32,
    records: Records,
}

#[derive(Deserialize)]
struct Heading {
    format: String,
    version: u32,
}

pub(crate) fn write_export(records: &[impl Serialize]) -> String {
    let export = Export { format: FORMAT.to_owned(), version: FORMAT_VERSION, records };
    serde_json::to_string(&export).expect("records have no map keys or floats that JSON could refuse")
}

pub(crate) fn read_export(json: &str) -> Result<Vec<Record>> {
    limits::check("import", json.len(), limits::IMPORT_BYTES)?;
    let json = json.trim_start_matches('\u{feff}');
    let damaged = |error: serde_json::Error| Error::Damaged(error.to_string());
    // The heading is read alone first, so that a newer file is not mistaken for a damaged one.
    match serde_json::from_str(json).map_err(damaged)? {
        Heading { format, .. } if format != FORMAT => {
            Err(Error::Damaged("it is another program's file".into()))
        }
        Heading { version, .. } if version > FORMAT_VERSION => Err(Error::NewerFormat(version)),
        _ => Ok(serde_json::from_str::<Export<_>>(json).map_err(damaged)?.records),
    }
}
