//! The term survives the browser. With a backup on, every course is paired, so the relay has its ciphertext, and
//! the [`list`] of their secrets is sealed under a recovery code.

use wengu::sync::RecoveryCode;

use crate::course::catalog;
use crate::prelude::*;
use crate::sync;

mod enclosure;
mod list;
mod offer;
mod panel;
mod restore;

pub use enclosure::warning as enclosure_warning;
pub use offer::{is_offered, offer};
pub use panel::panel;
pub use restore::restore_page;

/// The learner's local value that holds the code.
const CODE: &str = "recovery-code";
/// A course's local value, once the backup has taken it in: whether it was paired for that alone.
const PAIRED_FOR_BACKUP: &str = "paired-for-backup";

/// Tracked.
fn code() -> Option<RecoveryCode> {
    RecoveryCode::parse(&local::get::<String>(CODE)?).ok()
}

/// Tracked.
pub fn is_on() -> bool {
    local::get::<String>(CODE).is_some()
}

pub fn start() {
    list::keep_current();
}

/// A course joins the backup with its first record. One that then stops syncing has left it.
pub fn attach(course: Course) {
    Effect::new(move || {
        if is_on()
            && course.overview(|it| it.has_records) == Some(true)
            && course.local::<bool>(PAIRED_FOR_BACKUP).is_none()
        {
            take_in(course);
        }
    });
}

fn take_in(course: Course) {
    course.set_local(PAIRED_FOR_BACKUP, Some(&!untrack(|| sync::is_paired(course))));
    sync::begin(course);
}

fn all_courses() -> Vec<Course> {
    untrack(catalog::list).iter().map(|entry| catalog::open(&entry.id)).collect()
}

/// Shows the code. Nothing is changed if the server would refuse the courses.
async fn turn_on(course: Course) {
    if untrack(lacks_credential) && !ui::enter_access_key().await {
        return;
    }
    if !untrack(is_on) {
        // Other tabs find the courses paired by the time they hear of the code.
        for course in all_courses() {
            if course.look(calls::overview()).await.has_records {
                take_in(course);
            }
        }
        local::set(CODE, Some(&RecoveryCode::new(browser::random()).to_string()));
    }
    panel::show_code(course);
}

/// Tracked.
fn lacks_credential() -> bool {
    relay::info().is_some_and(|info| info.needs_credential) && seat::any_credential().is_none()
}

/// Erases the list, and the courses that were at the relay only for its sake.
async fn turn_off() -> Result<(), relay::Error> {
    list::erase().await?;
    forget_code();
    for course in all_courses() {
        withdraw(course).await;
    }
    Ok(())
}

/// Whether the relay has this course only because it is backed up.
pub fn is_sole_reason_to_sync(course: Course) -> bool {
    untrack(|| course.local(PAIRED_FOR_BACKUP)) == Some(true)
}

/// Takes a course out of the backup.
pub async fn withdraw(course: Course) {
    if is_sole_reason_to_sync(course) {
        sync::end(course).await;
    }
    if !untrack(is_on) {
        course.set_local::<bool>(PAIRED_FOR_BACKUP, None);
    }
}

/// From here on, nothing that happens on this device changes the list.
pub fn forget_code() {
    local::set::<String>(CODE, None);
    list::forget();
}
