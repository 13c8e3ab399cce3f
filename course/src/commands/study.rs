//! What the student does on Today and in a review.

use wengu::{Action, Id, NewTurn, Place, UnitId};

use crate::views::today::ASIDE;
use crate::{OpenCourse, Refusal, Result};

/// Adds a question that asks for a problem like the one at `source`.
pub(crate) fn add_practice_request(course: &mut OpenCourse, text: String, source: Place) -> Result<Id> {
    let mut request = NewTurn::user(text, course.now);
    request.practises = Some(source);
    course.apply(|memory, _| memory.add([request]))?.turns.pop().ok_or(Refusal::NotFound)
}

/// Knowing a mistake twice in a day counts once, in whichever tabs it is rated.
pub(crate) fn rate(course: &mut OpenCourse, unit: UnitId, rating: u8) -> Result<()> {
    let mistake = course.memory.unit(&unit).and_then(|unit| unit.mistake).ok_or(Refusal::NotFound)?;
    if mistake.takes_review(rating, course.now) {
        course.act(Action::Review { unit, rating })
    } else {
        Ok(())
    }
}

/// Stops Today from suggesting a problem, by its id, or an idea, by its key.
pub(crate) fn put_aside(course: &mut OpenCourse, key: String) -> Result<()> {
    course.act(Action::Set { key: format!("{ASIDE}{key}"), value: course.now.ms.to_string() })
}
