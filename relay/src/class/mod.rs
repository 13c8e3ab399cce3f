//! Classes. The relay keeps what the teacher sets and what students choose to share, and checks who may
//! read which. It looks inside neither shares nor documents.
//!
//! A class lies on three shelves: its own, which all members read; the [`roster`], which only the teacher
//! reads; and one named after its join [`code`], which leads to it.

pub mod code;
mod member;
pub mod roster;

use serde::{Deserialize, Serialize};
use wengu_protocol::assignments::Assigned;
use wengu_protocol::class::{Listing, Settings};

pub use self::code::JoinCode;
pub use self::member::{Member, Seat, SeatKey, Student, Teacher};
use crate::error::{Result, unauthorized};
use crate::secret::Hash;
use crate::store::Store;

/// A class as it is stored, under [`KEY`] on its shelf.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Class {
    pub id: String,
    pub teacher: Hash,
    pub code: Hash,
    pub code_number: u32,
    pub settings: Settings,
    /// Counts the changes to the settings.
    #[serde(default)]
    pub revision: u64,
    /// Whether the code admits nobody new.
    #[serde(default)]
    pub closed: bool,
    pub documents: Vec<Listing>,
    /// Oldest first. Each lies whole in the roster.
    #[serde(default)]
    pub assignments: Vec<Audience>,
}

/// Who an assignment is for: everyone, unless students are named.
#[derive(Serialize, Deserialize)]
pub struct Audience {
    pub assignment: Assigned,
    pub to: Option<Vec<String>>,
}

pub const KEY: &str = "class";

pub fn shelf(class_id: &str) -> String {
    format!("class:{class_id}")
}

impl Class {
    /// The class and its version. Once it is gone, so is the worth of every token that named it.
    pub async fn load(store: &Store, id: &str) -> Result<(u64, Self)> {
        store.get_json(&shelf(id), KEY).await?.ok_or_else(unauthorized)
    }

    pub fn assigned_to<'a>(&'a self, student: &'a str) -> impl Iterator<Item = &'a Assigned> {
        let is_theirs =
            move |it: &&Audience| it.to.as_ref().is_none_or(|to| to.iter().any(|id| id == student));
        self.assignments.iter().filter(is_theirs).map(|audience| &audience.assignment)
    }

    /// The one that admits the teacher comes last, so that a deletion cut short can be repeated.
    pub fn shelves(&self) -> [String; 3] {
        [code::shelf(&self.code), roster::shelf(&self.id), shelf(&self.id)]
    }
}
