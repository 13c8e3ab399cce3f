//! The way back from a full disk.
//!
//! SQLite needs room even to erase. So a spare file holds some, and is given up when a write finds the disk
//! full. From then on nothing large may grow, until there is room to take the spare again.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use rusqlite::{Connection, ErrorCode, Result, ffi};

use crate::limits::MIB;
use crate::store::Room;

/// Enough to erase a page of entries that ends with the largest record.
const SPARE_BYTES: u64 = 32 * MIB as u64;
/// How many unused pages are given back to the disk in one transaction.
const VACUUM_PAGES: i64 = 2048;

pub struct Disk {
    folder: PathBuf,
    is_full: AtomicBool,
}

pub fn ran_out(error: &rusqlite::Error) -> bool {
    error.sqlite_error_code() == Some(ErrorCode::DiskFull)
}

pub fn no_room() -> rusqlite::Error {
    rusqlite::Error::SqliteFailure(ffi::Error::new(ffi::SQLITE_FULL), None)
}

impl Disk {
    /// Opening the store needs a little room too, so the spare is given up until the first [`Disk::tidy`].
    pub fn new(folder: &Path) -> Self {
        let disk = Self { folder: folder.to_owned(), is_full: AtomicBool::new(false) };
        let _ = fs::remove_file(disk.spare());
        disk
    }

    pub fn is_full(&self) -> bool {
        self.is_full.load(Ordering::Relaxed)
    }

    /// The file's unused pages count as free.
    pub fn room(&self, db: &Connection) -> Result<Option<Room>> {
        let Ok(disk) = fs4::statvfs(&self.folder) else { return Ok(None) };
        let is_full = self.is_full() || disk.available_space() == 0;
        let free = if is_full { 0 } else { disk.available_space() + unused_bytes(db)? };
        Ok(Some(Room { free, total: disk.total_space() }))
    }

    /// Runs `job`, and once more with the spare's room if it finds the disk full.
    pub fn making_room<T>(
        &self,
        db: &mut Connection,
        job: impl Fn(&mut Connection) -> Result<T>,
    ) -> Result<T> {
        match job(db) {
            Err(error) if ran_out(&error) => {}
            outcome => return outcome,
        }
        if !self.is_full.swap(true, Ordering::Relaxed) {
            log!(
                "The disk is full. Questions and erasing go on, but nothing large is stored until there is room."
            );
            let _ = fs::remove_file(self.spare());
        }
        empty_log(db)?;
        job(db)
    }

    /// Empties the log, gives unused pages back to the disk, and takes the spare if there is room for it.
    pub fn tidy(&self, db: &mut Connection) -> Result<()> {
        self.making_room(db, |db| {
            empty_log(db)?;
            // Each step of this statement gives back one page.
            db.pragma(None, "incremental_vacuum", VACUUM_PAGES, |_| Ok(()))?;
            empty_log(db)
        })?;
        let Ok(disk) = fs4::statvfs(&self.folder) else { return Ok(()) };
        let spare = SPARE_BYTES.min(disk.total_space() / 8);
        if disk.available_space() + unused_bytes(db)? > 2 * spare
            && self.is_full.swap(false, Ordering::Relaxed)
        {
            log!("There is room on the disk again.");
        }
        if disk.available_space() > 2 * spare && !self.spare().exists() {
            // A file system that cannot set room aside goes without.
            let _ = File::create(self.spare()).and_then(|file| fs4::FileExt::allocate(&file, spare));
        }
        Ok(())
    }

    fn spare(&self) -> PathBuf {
        self.folder.join("spare")
    }
}

fn empty_log(db: &Connection) -> Result<()> {
    db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")
}

fn unused_bytes(db: &Connection) -> Result<u64> {
    db.prepare_cached("SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size")?
        .query_row([], |row| row.get(0))
}
