//! Classes. The relay keeps what the teacher sets and what students choose to share, and checks who may
//! read which. It looks inside neither shares nor documents.
//!
//! A class lies on three shelves: its own, which all members read; the [`roster`], which only the teacher
//! reads; and one named after its join [`code`], which leads to it.

pub mod code;
mod member;
pub mod roster;

use serde::{Deserialize, Serialize};
use wengu_protocol::class::{Listing, Settings};

pub use self::code::JoinCode;
pub use self::member::{Member, Seat, Student, Teacher};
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
    pub documents: Vec<Listing>,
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

    /// The one that admits the teacher comes last, so that a deletion cut short can be repeated.
    pub fn shelves(&self) -> [String; 3] {
        [code::shelf(&self.code), roster::shelf(&self.id), shelf(&self.id)]
    }
}
