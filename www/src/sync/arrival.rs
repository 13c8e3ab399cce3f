//! A look at where a pairing link leads, before any course is made for it.

use wengu::sync::Secret;

use super::SECRET;
use super::link::{self, BOOKMARK};
use crate::course::{Worker, catalog};
use crate::prelude::*;
use crate::relay::Request;

/// Says why the link is no good, if it is not. A copy of its course that is here already is given the secret, so
/// that pairing again does not make a second.
pub async fn prepare(secret: &str, credential: &str) -> Result<(), String> {
    let is_paired = !Course::ids_where(SECRET, |held: String| held == secret).is_empty();
    let Some(decoded) = link::decode(secret).filter(|_| !is_paired) else { return Ok(()) };
    let names = held_by_the_relay(decoded, credential).await?;
    for entry in untrack(catalog::list).iter().rev() {
        let course = catalog::open(&entry.id);
        if course.look(calls::has_any_of(decoded, names.clone())).await {
            course.set_local::<String>(BOOKMARK, None);
            course.set_local(SECRET, Some(&secret));
            break;
        }
    }
    Ok(())
}

/// The names of the first records that were synced.
async fn held_by_the_relay(secret: Secret, credential: &str) -> Result<Vec<String>, String> {
    let credential =
        Some(credential.to_owned()).filter(|it| !it.is_empty()).or_else(|| untrack(seat::any_credential));
    let space = Worker::run_once(calls::space_of(secret)).await;
    let request = Request::new("GET", "/api/sync").bearer(credential).header("x-sync-key", &space);
    let records = match async { request.send().await?.json::<wengu::sync::Pull>().await }.await {
        Ok(pull) => pull.records,
        Err(error) if error.status == 401 => Vec::new(),
        Err(error) => return Err(error.sentence()),
    };
    let outdated = t!(
        "This link is out of date, or the other device has not sent the course yet. Open Settings there, wait for “Up to date”, and make a new link.",
        "这个链接已经失效，或者另一台设备还没有上传这门课。请在那台设备上打开“设置”，等到显示“已同步”，再生成新的链接。"
    );
    Some(records.into_iter().map(|record| record.id).collect::<Vec<_>>())
        .filter(|it| !it.is_empty())
        .ok_or(outdated.into())
}
