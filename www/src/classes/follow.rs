//! Brings the teacher's course, concepts and documents into the student's memory, and keeps them current.

use std::cell::Cell;
use std::rc::Rc;

use web_sys::AbortSignal;
use wengu_protocol::class::View;

use super::{CLASS, call, request};
use crate::prelude::*;
use crate::relay::Error;
use crate::sync;

pub fn attach(course: Course) {
    // The version that has been taken in whole, and under which token.
    let known = Rc::new(Cell::new(None));
    relay::listen(
        Box::new(move || {
            seat::token(course).filter(|_| Course::current() == Some(course) && course.is_loaded())
        }),
        Rc::new(move |signal| Box::pin(round(course, known.clone(), signal))),
    );
}

async fn round(
    course: Course,
    known: Rc<Cell<Option<(String, u64)>>>,
    signal: AbortSignal,
) -> Result<(), Error> {
    let token = untrack(|| seat::token(course)).ok_or_else(Error::default)?;
    let before = known.take().filter(|known| known.0 == token).map(|known| known.1);
    let query = before.map(|version| format!("?after={version}&wait=true")).unwrap_or_default();
    let class: View = call(course, request(course, "GET", &query).signal(&signal)).await?.json().await?;
    let version = Some(class.version);
    if version != before && !signal.aborted() {
        course.set_local(CLASS, Some(&class));
        _ = sync::refresh(course).await;
        take_settings(course, &class);
        take_documents(course, &class).await?;
    }
    known.set(version.map(|version| (token, version)));
    Ok(())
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
