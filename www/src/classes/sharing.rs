//! Keeps the relay's copy of the share equal to what the student has agreed to.
//!
//! After every change, and once on each visit, the relay is asked what it holds, and is sent the share whole if
//! that differs. So whatever was unshared or forgotten while offline leaves it as soon as it can be reached,
//! whichever course is then on screen. A device that has not heard of a later decision sends nothing.

use std::cell::OnceCell;
use std::rc::Rc;

use wengu_course::commands::class::sharing::{Decision, Jpegs, Owed};
use wengu_protocol::class::Held;

use super::{assigned, call, described, request};
use crate::course::catalog;
use crate::course::pictures::Pictures;
use crate::prelude::*;
use crate::relay::Error;
use crate::sync;

/// How the relay's copy stands to what the student chose.
#[derive(Clone, Default, PartialEq)]
pub enum Delivery {
    Done,
    #[default]
    Waiting,
    /// Another device has had the last word.
    Overruled,
    Failed(String),
}

/// A course's local value, set while the relay may have more than the student agrees to.
const OWED: &str = "class-share-unsent";

/// Opens the courses that were closed with their share or a message unsent, which then send it.
pub fn resume() {
    let has_messages = Course::ids_where(seat::OUTBOX, |_: serde::de::IgnoredAny| true);
    for id in Course::ids_where(OWED, |owed: bool| owed).into_iter().chain(has_messages) {
        catalog::open(&id);
    }
}

/// The student's id in the class. Tracked.
pub fn student(course: Course) -> Option<String> {
    Some(described(course)?.student?.id)
}

/// Tracked.
pub fn delivery(course: Course) -> Delivery {
    course.state::<RwSignal<Delivery>>().get()
}

/// Has the relay asked again, soon.
#[derive(Clone, Default)]
struct Check(Rc<OnceCell<Rc<dyn Fn()>>>);

/// Another device may have changed the relay's copy.
pub fn check(course: Course) {
    course.state::<Check>().0.get().inspect(|check| check());
}

pub fn attach(course: Course) {
    let send = relay::sender(Box::new(move || {
        Box::pin(async move {
            let outcome = send(course).await;
            let outcome = assigned::report(course).await.and(outcome);
            note(course, outcome.clone().unwrap_or_else(|error| Delivery::Failed(error.sentence())));
            outcome.map(drop)
        })
    }));
    _ = course.state::<Check>().0.set(send);
    Effect::new(move || {
        if student(course).is_some() && course.is_loaded() {
            course.revision();
            assigned::all(course);
            note(course, Delivery::Waiting);
            check(course);
        }
    });
}

/// Unticks everything, for paired devices too, and says whether the relay is rid of it.
pub async fn take_back(course: Course) -> bool {
    let Some(student) = untrack(|| student(course)) else { return true };
    _ = course.run(calls::decide(student, Decision::TakeAllBack)).await;
    send(course).await.map_or_else(|error| error.status == 401, |delivery| delivery == Delivery::Done)
}

async fn send(course: Course) -> Result<Delivery, Error> {
    let mut may_be_behind = untrack(|| sync::is_paired(course));
    loop {
        let Some(student) = untrack(|| student(course)).filter(|_| !course.is_deleted()) else {
            return Ok(Delivery::Done);
        };
        let held = call(course, request(course, "GET", "/share")).await?.json().await?;
        let request = match owed(course, student, held).await {
            Owed::Photos(_) => unreachable!("the photos have been given"),
            Owed::Nothing => return Ok(Delivery::Done),
            Owed::Share(_) | Owed::Overruled if std::mem::take(&mut may_be_behind) => {
                sync::refresh(course).await?;
                continue;
            }
            Owed::Overruled => return Ok(Delivery::Overruled),
            Owed::Deletion(decided) => request(course, "DELETE", &format!("/share?decided={decided}")),
            Owed::Share(decided) => request(course, "PUT", &format!("/share?decided={decided}"))
                .json_text(course.run_unread(calls::outgoing_share()).await),
        };
        let revision = untrack(|| course.revision());
        match call(course, request).await {
            Err(error) if error.code != Some(relay::Code::StaleState) => return Err(error),
            Ok(_) if revision == untrack(|| course.revision()) => return Ok(Delivery::Done),
            _ => {}
        }
    }
}

async fn owed(course: Course, student: String, held: Held) -> Owed {
    let owed = course.run(calls::owed(student.clone(), held.clone(), None)).await;
    let Owed::Photos(wanted) = owed else { return owed };
    let mut photos = Jpegs::new();
    for id in wanted {
        photos.extend(Pictures(course).photo(&id).await.map(|jpeg| (id, jpeg)));
    }
    course.run(calls::owed(student, held, Some(photos))).await
}

fn note(course: Course, delivery: Delivery) {
    course.set_local(OWED, matches!(delivery, Delivery::Waiting | Delivery::Failed(_)).then_some(&true));
    course.state::<RwSignal<Delivery>>().set(delivery);
}
