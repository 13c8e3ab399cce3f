//! The student's work on the problems that the teacher set.

use wengu::class::Efforts;
use wengu::{Action, Id, Status, UnitKind};

use crate::commands::exchange::add_question;
use crate::{OpenCourse, Result};

/// Starts a session with a question that is `opening` and then the student's `answer`, if they have one.
/// `ids` are those of the assignment and the problem.
pub(crate) fn take_up_assigned(
    course: &mut OpenCourse,
    ids: [String; 2],
    opening: String,
    answer: String,
) -> Result<Id> {
    course.act(Action::NewSession)?;
    let answer_at = (!answer.is_empty()).then_some(opening.len());
    let question = add_question(course, opening + &answer, Vec::new(), None)?;
    _ = course.apply(|memory, now| memory.take_up_assigned([&ids[0], &ids[1]], &question, answer_at, now))?;
    Ok(question)
}

pub(crate) fn efforts(course: &OpenCourse) -> Efforts {
    course.memory.efforts()
}

pub(crate) fn shared_efforts(course: &OpenCourse) -> Efforts {
    course.memory.shared_efforts()
}

pub(crate) fn start_of_assigned(course: &OpenCourse, ids: [String; 2]) -> Option<Id> {
    course.memory.start_of_assigned([&ids[0], &ids[1]]).cloned()
}

/// The statement of the problem that is being worked on, assigned or not.
pub(crate) fn problem_in_hand(course: &OpenCourse) -> Option<String> {
    let mut units = course.units().iter();
    Some(units.rfind(|it| it.kind == UnitKind::TaskState && it.status == Status::Active)?.summary.clone())
}
