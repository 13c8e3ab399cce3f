//! The tokens of a class: `t.CLASS.SECRET` for its teacher, `s.CLASS.STUDENT.SECRET` for a student.
//!
//! Routes take the class and the student from the token and never from the address, so there is no way
//! to ask for someone else's.

use serde::{Deserialize, Serialize};

use super::{Class, roster};
use crate::error::{Result, unauthorized};
use crate::secret::{self, Hash, is_id};
use crate::store::Store;

pub enum Member {
    Teacher(Teacher),
    Student(Student),
}

pub struct Teacher {
    pub class_id: String,
    pub token: String,
}

pub struct Student {
    pub class_id: String,
    pub id: String,
    pub seat: Seat,
}

/// A student as they are stored.
#[derive(Serialize, Deserialize)]
pub struct Seat {
    token: Hash,
    pub nickname: String,
    pub joined: i64,
    /// Orders the student's decisions about sharing, which may come from several devices.
    #[serde(default)]
    pub decided: u64,
}

impl Member {
    pub async fn find(store: &Store, token: &str) -> Result<Option<Self>> {
        Ok(match token.splitn(5, '.').collect::<Vec<_>>()[..] {
            ["t", class_id, _] if is_id(class_id) => {
                let class = store.get_json::<Class>(&super::shelf(class_id), super::KEY).await?;
                let genuine = class.is_some_and(|(_, class)| class.teacher == Hash::of(token));
                genuine.then(|| {
                    Self::Teacher(Teacher { class_id: class_id.to_owned(), token: token.to_owned() })
                })
            }
            ["s", class_id, id, _] if is_id(class_id) && is_id(id) => {
                let seat = roster::seat(store, class_id, id).await?;
                let seat = seat.filter(|(_, seat)| seat.token == Hash::of(token));
                seat.map(|(_, seat)| {
                    Self::Student(Student { class_id: class_id.to_owned(), id: id.to_owned(), seat })
                })
            }
            _ => None,
        })
    }

    pub fn class_id(&self) -> &str {
        let (Self::Teacher(Teacher { class_id, .. }) | Self::Student(Student { class_id, .. })) = self;
        class_id
    }

    /// The name under which this member's use is counted.
    pub fn account(&self) -> String {
        match self {
            Self::Teacher(teacher) => format!("{}:teacher", teacher.class_id),
            Self::Student(student) => format!("{}:{}", student.class_id, student.id),
        }
    }

    /// A student may be removed while their request waits.
    pub async fn confirm(&self, store: &Store) -> Result<()> {
        if let Self::Student(student) = self {
            roster::seat(store, &student.class_id, &student.id).await?.ok_or_else(unauthorized)?;
        }
        Ok(())
    }
}

impl Teacher {
    pub fn of_new_class(class_id: String) -> Self {
        Self { token: format!("t.{class_id}.{}", secret::fresh_secret()), class_id }
    }
}

impl Student {
    /// A new student, and their token.
    pub fn new(class_id: String, nickname: String) -> (Self, String) {
        let id = secret::fresh_id();
        let token = format!("s.{class_id}.{id}.{}", secret::fresh_secret());
        (
            Self {
                class_id,
                id,
                seat: Seat { token: Hash::of(&token), nickname, joined: crate::clock::now(), decided: 0 },
            },
            token,
        )
    }
}
