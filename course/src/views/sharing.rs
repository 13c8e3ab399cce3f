//! What the student could share with their class, exactly as the teacher would get it.

use serde::{Deserialize, Serialize};
use wengu::class::{Choice, Consent, Share, SharedSession, SharedUnit};

use crate::OpenCourse;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Shelf {
    Mistakes,
    DefinitionsAndTasks,
    Preferences,
    Sessions,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Offer {
    pub id: String,
    pub item: Item,
    pub is_shared: bool,
    pub is_exchange_shared: bool,
}

#[derive(Clone, Hash, Serialize, Deserialize)]
pub enum Item {
    /// With the student's and the tutor's side of its exchange.
    Unit(SharedUnit, [String; 2]),
    Preference(String),
    Session(SharedSession),
}

/// Newest first.
pub(crate) fn offers(course: &OpenCourse, student: String, shelf: Shelf, most: usize) -> Vec<Offer> {
    let all = course.shareable();
    let offer = |id: &str, item| {
        let consent = Consent { student: &student };
        let is_shared = consent.choice(&course.memory, id) == Choice::Shared;
        Offer {
            id: id.to_owned(),
            item,
            is_shared,
            is_exchange_shared: consent.shares_exchange(&course.memory, id),
        }
    };
    let unit = |unit: &SharedUnit| {
        let exchange = course.memory.exchange(&unit.turn).unwrap_or_default();
        offer(&unit.id, Item::Unit(unit.clone(), [exchange.student, exchange.tutor]))
    };
    let units =
        |mistakes| all.units.iter().rev().filter(move |it| it.mistake.is_some() == mistakes).take(most);
    match shelf {
        Shelf::Mistakes => units(true).map(unit).collect(),
        Shelf::DefinitionsAndTasks => units(false).map(unit).collect(),
        Shelf::Preferences => {
            let preferences = all.preferences.iter().take(most);
            preferences.map(|it| offer(&it.id, Item::Preference(it.text.clone()))).collect()
        }
        Shelf::Sessions => {
            let sessions = all.sessions.iter().rev().take(most);
            sessions.map(|it| offer(it.id.as_str(), Item::Session(it.clone()))).collect()
        }
    }
}

/// How many mistakes wait for the student's decision.
pub(crate) fn undecided(course: &OpenCourse, student: String) -> usize {
    let mistakes = course.units().iter().filter(|unit| unit.mistake.is_some());
    let choices = mistakes.map(|it| Consent { student: &student }.choice(&course.memory, &it.id.to_string()));
    choices.filter(|&choice| choice == Choice::Undecided).count()
}

pub(crate) fn is_automatic(course: &OpenCourse, student: String) -> bool {
    Consent { student: &student }.is_automatic(&course.memory)
}

/// Exactly what goes to the teacher, but that each photo is given by its id.
pub(crate) fn share(course: &OpenCourse, student: String) -> Share {
    let mut share = Consent { student: &student }.share(&course.memory);
    crate::album::name_photos(course, &mut share);
    share
}
