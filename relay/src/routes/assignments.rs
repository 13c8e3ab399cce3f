//! Assignments, and the students' work on them.
//!
//! The teacher's [`Plan`] lies in the roster, which no student reads. A student is sent only the [`Assignment`]
//! inside it, a type that has no place for the answers or for who else was given it.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use wengu_protocol::assignments::{Assigned, Assignment, MOST_ASSIGNMENTS, MOST_PROBLEMS, Plan, TEXT_CHARS};
use wengu_protocol::class::View;

use super::class::{check_filled, check_id, check_length, edit};
use super::extract::{Body, Path};
use crate::class::roster::{self, Opaque, plan_key, seat_key, work_key};
use crate::class::{Audience, Class, Student, Teacher};
use crate::error::{Code, Error, Result};
use crate::state::Relay;
use crate::store::{Store, Write};
use crate::{clock, limits};

type Efforts = BTreeMap<String, Opaque>;

/// `GET /api/class/assignments/{id}`
pub async fn show(
    State(relay): State<Arc<Relay>>,
    student: Student,
    Path(id): Path,
) -> Result<Json<Assignment>> {
    assigned(&relay.store, &student, &id).await.map(Json)
}

/// `PUT /api/class/assignments/{id}`
pub async fn put(
    State(relay): State<Arc<Relay>>,
    teacher: Teacher,
    Path(id): Path,
    Body(mut plan): Body<Plan, { limits::ASSIGNMENT_BYTES }>,
) -> Result<Json<View>> {
    check_id("An assignment", &id)?;
    check(&plan)?;
    let store = &relay.store;
    let (_, class) = Class::load(store, &teacher.class_id).await?;
    if class.assignments.iter().filter(|it| it.assignment.id != id).count() >= MOST_ASSIGNMENTS {
        let message = format!("A class can hold at most {MOST_ASSIGNMENTS} assignments. Delete an old one.");
        return Err(Error::new(Code::Full, message));
    }
    let earlier: Option<Plan> = roster::read(store, &class.id, &plan_key(&id)).await?.1;
    (plan.id, plan.set) = (id.clone(), earlier.map_or_else(clock::now, |earlier| earlier.set));
    let version =
        roster::write(store, &class.id, [Write::json(plan_key(&id), &plan)]).await?.unwrap_or_default();
    let list = |class: &mut Class| {
        let audience = Audience { assignment: Assigned { id: id.clone(), version }, to: plan.to.clone() };
        match class.assignments.iter_mut().find(|it| it.assignment.id == id) {
            Some(listed) if listed.assignment.version > version => {}
            Some(listed) => *listed = audience,
            None => class.assignments.push(audience),
        }
        Ok(None)
    };
    edit(store, teacher, list).await
}

/// `DELETE /api/class/assignments/{id}`
pub async fn remove(State(relay): State<Arc<Relay>>, teacher: Teacher, Path(id): Path) -> Result<Json<View>> {
    check_id("An assignment", &id)?;
    let (store, class_id) = (&relay.store, teacher.class_id.clone());
    let unlist = |class: &mut Class| {
        class.assignments.retain(|it| it.assignment.id != id);
        Ok(None)
    };
    let view = edit(store, teacher, unlist).await?;
    // The plan goes first, so that no work can be stored once the work has been listed.
    roster::write(store, &class_id, [Write::put(plan_key(&id), String::new())]).await?;
    let mut work = store.keys(&roster::shelf(&class_id)).await?;
    work.retain(|key| key.starts_with(&work_key(&id, "")));
    roster::write(store, &class_id, work.into_iter().map(Write::delete)).await?;
    Ok(view)
}

/// `PUT /api/class/assignments/{id}/work`. What it leaves out stays, since another device may have done it.
pub async fn report(
    State(relay): State<Arc<Relay>>,
    student: Student,
    Path(id): Path,
    Body(efforts): Body<Efforts, { limits::WORK_BYTES }>,
) -> Result<StatusCode> {
    if efforts.values().any(|effort| effort.get().len() > limits::EFFORT_BYTES) {
        let message = format!("The work on one problem is larger than {} bytes.", limits::EFFORT_BYTES);
        return Err(Error::new(Code::TooLarge, message));
    }
    let (store, key) = (&relay.store, work_key(&id, &student.id));
    let problems = assigned(store, &student, &id).await?.problems;
    loop {
        // Rewriting the seat makes this conflict with a removal, and with the student's other devices.
        let (seq, seat) = student.seat_now(store).await?;
        let mut held: Efforts = roster::read(store, &student.class_id, &key).await?.1.unwrap_or_default();
        held.extend(efforts.clone());
        held.retain(|problem, _| problems.iter().any(|it| it.id == *problem));
        let writes = [Write::json(seat_key(&student.id), &seat).expecting(seq), Write::json(&key, &held)];
        if roster::write(store, &student.class_id, writes).await?.is_some() {
            break;
        }
    }
    // The teacher may have deleted the assignment meanwhile.
    if roster::read::<Opaque>(store, &student.class_id, &plan_key(&id)).await?.1.is_none() {
        roster::write(store, &student.class_id, [Write::delete(key)]).await?;
    }
    Ok(StatusCode::NO_CONTENT)
}

async fn assigned(store: &Store, student: &Student, id: &str) -> Result<Assignment> {
    check_id("An assignment", id)?;
    let plan: Option<Plan> = roster::read(store, &student.class_id, &plan_key(id)).await?.1;
    let theirs = plan.filter(|plan| plan.is_for(&student.id));
    theirs
        .map(|plan| plan.assignment)
        .ok_or_else(|| Error::new(Code::NotFound, "You have no such assignment."))
}

fn check(plan: &Plan) -> Result<()> {
    let Assignment { title, note, due, problems } = &plan.assignment;
    let invalid = |message: &str| Err(Error::new(Code::BadRequest, message));
    check_filled("The title", title, limits::NAME_CHARS)?;
    check_length("The note", note, TEXT_CHARS)?;
    check_length("The concept", &plan.concept, limits::NAME_CHARS)?;
    if !due.is_empty() && due.replace(|c: char| c.is_ascii_digit(), "0") != "0000-00-00" {
        return invalid("The due date must be YYYY-MM-DD.");
    }
    if problems.is_empty() {
        return invalid("An assignment needs a problem.");
    }
    if problems.len() > MOST_PROBLEMS {
        let message = format!("An assignment can have at most {MOST_PROBLEMS} problems.");
        return Err(Error::new(Code::TooLarge, message));
    }
    let mut ids = HashSet::new();
    for problem in problems {
        check_id("A problem", &problem.id)?;
        check_filled("A problem", &problem.statement, TEXT_CHARS)?;
        if !ids.insert(&problem.id) {
            return invalid("Two problems have the same id.");
        }
    }
    if !plan.answers.keys().all(|problem| ids.contains(problem)) {
        return invalid("An answer belongs to no problem.");
    }
    plan.answers.values().try_for_each(|answer| check_length("An answer", answer, TEXT_CHARS))?;
    match &plan.to {
        Some(to) if to.is_empty() || to.len() > limits::STUDENTS => {
            invalid(&format!("Name 1 to {} students, or leave `to` out.", limits::STUDENTS))
        }
        to => to.iter().flatten().try_for_each(|student| check_id("A student", student)),
    }
}
