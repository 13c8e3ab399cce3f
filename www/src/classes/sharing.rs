//! Keeps the relay's copy of the share equal to what the student has agreed to.
//!
//! It is sent whole, after every change that alters it and once on each visit. So whatever was unshared or
//! forgotten while offline leaves the relay as soon as it can be reached, whichever course is then on screen.

use std::cell::RefCell;
use std::rc::Rc;

use wengu::class::{Consent, Share};

use super::{call, described, request};
use crate::course::catalog;
use crate::prelude::*;
use crate::relay::Error;
use crate::sync;

/// The courses whose share may differ from the relay's, each with the reason if sending it failed.
static UNSENT: Global<Vec<(Course, Option<String>)>> = global();

/// A course's local value, set while the relay may have more than the student agrees to.
const OWED: &str = "class-share-unsent";

/// Opens the courses that were closed with their share unsent, which then send it.
pub async fn resume() {
    for id in Course::ids_where(OWED, |owed: bool| owed) {
        catalog::open(&id).await;
    }
}

/// The student's id in the class. Tracked.
pub fn student(course: Course) -> Option<String> {
    described(course, "/student/id")
}

/// `None` once the teacher has exactly what the student chose. Tracked.
pub fn unsent(course: Course) -> Option<Option<String>> {
    UNSENT.with(|all| all.iter().find(|it| it.0 == course).map(|it| it.1.clone()))
}

pub fn attach(course: Course) {
    let sent = Rc::new(RefCell::new(None));
    let send = relay::sender(Box::new(move || {
        let sent = sent.clone();
        Box::pin(async move {
            let outcome = send(course, &sent).await;
            note(course, outcome.as_ref().err().map(|error| Some(error.sentence())));
            outcome
        })
    }));
    let wake = Rc::new(move || {
        if student(course).is_some() {
            note(course, Some(None));
            send();
        }
    });
    let on_change = wake.clone();
    course.on_change(move |_| on_change());
    Effect::new(move || wake());
}

async fn send(course: Course, sent: &RefCell<Option<(String, Share)>>) -> Result<(), Error> {
    let unsent = || {
        let student = untrack(|| student(course)).filter(|_| course.is_loaded() && !course.is_deleted())?;
        let share = course.peek(|memory| Consent { student: &student }.share(memory));
        Some((student, share)).filter(|due| sent.borrow().as_ref() != Some(due))
    };
    if untrack(|| sync::is_paired(course))
        && unsent().is_some_and(|(_, share)| share.items().next().is_some())
    {
        // This device must not put back what another has just withdrawn.
        sync::refresh(course).await?;
    }
    while let Some((student, share)) = unsent() {
        let request = match share.items().next() {
            Some(_) => request(course, "PUT", "/share").json(&share),
            None => request(course, "DELETE", "/share"),
        };
        // A request that fails may still have arrived.
        sent.take();
        call(course, request).await?;
        sent.replace(Some((student, share)));
    }
    Ok(())
}

fn note(course: Course, state: Option<Option<String>>) {
    course.set_local(OWED, state.is_some().then_some(&true));
    UNSENT.update(|all| {
        all.retain(|it| it.0 != course);
        all.extend(state.map(|why| (course, why)));
    });
}
