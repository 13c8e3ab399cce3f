//! The student's assignments, kept on this device, and the relay's copy of their work on them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use wengu::class::{Efforts, Stage};
use wengu_protocol::assignments::{Assigned, Assignment};
use wengu_protocol::class::View;

use super::{call, request};
use crate::course::seat::{ASSIGNMENTS, REPORTED};
use crate::prelude::*;
use crate::relay::Error;
use crate::sync;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Kept {
    pub listed: Assigned,
    pub assignment: Assignment,
}

impl Kept {
    pub fn stage(&self, efforts: &Efforts, problem: &str) -> Option<Stage> {
        Some(efforts.get(&self.listed.id)?.get(problem)?.stage)
    }

    /// How many of its problems the student has got right.
    pub fn right(&self, efforts: &Efforts) -> usize {
        let problems = self.assignment.problems.iter();
        problems.filter(|it| self.stage(efforts, &it.id).is_some_and(Stage::is_right)).count()
    }

    pub fn is_done(&self, efforts: &Efforts) -> bool {
        self.right(efforts) == self.assignment.problems.len()
    }

    pub fn path(&self) -> String {
        format!("assignment/{}", self.listed.id)
    }
}

/// Oldest first. Tracked.
pub fn all(course: Course) -> Vec<Kept> {
    course.local(ASSIGNMENTS).unwrap_or_default()
}

/// Fetches those that are new or have been edited.
pub(super) async fn take(course: Course, class: &View) -> Result<(), Error> {
    let (before, token) = untrack(|| (all(course), seat::token(course)));
    let mut kept = Vec::new();
    for listed in class.assignments.iter().cloned() {
        let assignment = match before.iter().find(|known| known.listed == listed) {
            Some(known) => known.assignment.clone(),
            None => {
                match call(course, request(course, "GET", &format!("/assignments/{}", listed.id))).await {
                    Err(error) if error.status == 404 => continue,
                    answer => answer?.json().await?,
                }
            }
        };
        kept.push(Kept { listed, assignment });
    }
    if token == untrack(|| seat::token(course)) {
        course.set_local(ASSIGNMENTS, Some(&kept));
    }
    Ok(())
}

/// Sends the work that has changed since it was last sent from this device.
pub(super) async fn report(course: Course) -> Result<(), Error> {
    let mut may_be_behind = untrack(|| sync::is_paired(course));
    loop {
        let assignments = untrack(|| all(course));
        if assignments.is_empty() || course.is_deleted() {
            return Ok(());
        }
        let mut sent: BTreeMap<String, String> = untrack(|| course.local(REPORTED)).unwrap_or_default();
        let mut efforts = course.look(calls::shared_efforts()).await.into_iter();
        let Some((id, problems)) = efforts.find(|(id, problems)| {
            assignments.iter().any(|it| it.listed.id == *id) && sent.get(id) != Some(&ui::digest(problems))
        }) else {
            return Ok(());
        };
        if std::mem::take(&mut may_be_behind) {
            sync::refresh(course).await?;
            continue;
        }
        let request = request(course, "PUT", &format!("/assignments/{id}/work")).json(&problems);
        match call(course, request).await {
            Err(error) if error.status != 404 => return Err(error),
            _ => sent.insert(id, ui::digest(&problems)),
        };
        course.set_local(REPORTED, Some(&sent));
    }
}
