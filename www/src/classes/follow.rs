//! Brings what the teacher sets into the student's course, and keeps it current.

use std::cell::Cell;
use std::rc::Rc;

use web_sys::AbortSignal;
use wengu_protocol::class::View;

use super::{CLASS, asking, assigned, call, request};
use crate::prelude::*;
use crate::relay::Error;
use crate::sync;

pub fn attach(course: Course) {
    let token =
        move || seat::token(course).filter(|_| Course::current() == Some(course) && course.is_loaded());
    let take_in = relay::sender(Box::new(move || Box::pin(take_in(course))));
    // A class document that the student has forgotten is fetched again.
    let documents = Memo::new(move |_| course.documents().len());
    let restore = take_in.clone();
    Effect::new(move |before: Option<usize>| {
        if before.is_some_and(|before| documents.get() < before) {
            restore();
        }
        documents.get()
    });
    // The version that was last heard of, and under which token.
    let known = Rc::new(Cell::new(None));
    relay::listen(
        Box::new(token),
        Rc::new(move |signal| Box::pin(round(course, known.clone(), take_in.clone(), signal))),
    );
}

async fn round(
    course: Course,
    known: Rc<Cell<Option<(String, u64)>>>,
    take_in: Rc<dyn Fn()>,
    signal: AbortSignal,
) -> Result<(), Error> {
    let token = untrack(|| seat::token(course)).ok_or_else(Error::default)?;
    let before = known.take().filter(|known| known.0 == token).map(|known| known.1);
    let query = before.map(|version| format!("?after={version}&wait=true")).unwrap_or_default();
    let class: View = call(course, request(course, "GET", &query).signal(&signal)).await?.json().await?;
    if signal.aborted() {
        return Ok(());
    }
    if Some(class.version) != before {
        asking::announce(course, &class);
        course.set_local(CLASS, Some(&class));
        take_in();
    }
    known.set(Some((token, class.version)));
    Ok(())
}

/// The class is read after the other devices' records, so that nothing which they took in is thought withdrawn.
async fn take_in(course: Course) -> Result<(), Error> {
    if untrack(|| seat::token(course)).is_none() || course.is_deleted() {
        return Ok(());
    }
    _ = sync::refresh(course).await;
    let class: View = call(course, request(course, "GET", "")).await?.json().await?;
    take_settings(course, &class);
    assigned::take(course, &class).await?;
    take_documents(course, &class).await
}

pub fn take_settings(course: Course, class: &View) {
    course.request(calls::take_class_settings(class.course.clone(), class.concepts.clone()));
}

async fn take_documents(course: Course, class: &View) -> Result<(), Error> {
    let listed = class.documents.iter().map(|it| it.id.clone()).collect();
    let missing = ui::or_alert(course.run(calls::follow_class_documents(listed)).await);
    for id in missing.unwrap_or_default() {
        let document =
            call(course, request(course, "GET", &format!("/documents/{id}"))).await?.json().await?;
        ui::or_alert(course.run(calls::add_class_document(id, document)).await);
    }
    Ok(())
}
