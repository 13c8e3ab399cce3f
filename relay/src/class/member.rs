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
    /// Finds the seat again, for a student who comes back with their [`SeatKey`].
    #[serde(default)]
    pub key: Option<Hash>,
    /// The pass that the teacher last made for it, until that is used.
    #[serde(default)]
    pub pass: Option<Hash>,
}

/// What a student's own secret comes to in one class. A token tells nothing of the secret behind it.
pub struct SeatKey {
    /// The id that a new seat gets, so that a paired device's token is good again when its student rejoins.
    pub id: String,
    secret: String,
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

    /// A student may be removed, or their seat given to another device, while their request waits.
    pub async fn confirm(&self, store: &Store) -> Result<()> {
        match self {
            Self::Student(student) => student.seat_now(store).await.map(drop),
            Self::Teacher(teacher) => teacher.confirm(store).await,
        }
    }
}

impl Teacher {
    /// The school may give the class a new recovery link while a request with the old one waits.
    pub async fn confirm(&self, store: &Store) -> Result<()> {
        let (_, class) = Class::load(store, &self.class_id).await?;
        if class.teacher == Hash::of(&self.token) { Ok(()) } else { Err(unauthorized()) }
    }

    pub fn with_new_token(class_id: String) -> Self {
        Self { token: format!("t.{class_id}.{}", secret::fresh_secret()), class_id }
    }
}

impl SeatKey {
    /// With no `key`, a seat that nobody can come back to.
    pub fn new(class_id: &str, key: Option<String>) -> Self {
        let key = key.unwrap_or_else(secret::fresh_secret);
        let derived = Hash::of(&format!("{class_id}.{key}")).to_string();
        Self { id: derived[..16].to_owned(), secret: derived[32..].to_owned() }
    }

    pub fn hash(&self) -> Hash {
        Hash::of(&self.secret)
    }

    pub fn token(&self, class_id: &str, id: &str) -> String {
        format!("s.{class_id}.{id}.{}", self.secret)
    }
}

impl Student {
    pub fn new(class_id: String, id: String, nickname: String, key: &SeatKey) -> Self {
        let (token, joined) = (Hash::of(&key.token(&class_id, &id)), crate::clock::now());
        let seat = Seat { token, nickname, joined, decided: 0, key: Some(key.hash()), pass: None };
        Self { class_id, id, seat }
    }

    /// The seat and the number of its last write, if it is still this device's.
    pub async fn seat_now(&self, store: &Store) -> Result<(u64, Seat)> {
        let seat = roster::seat(store, &self.class_id, &self.id).await?;
        seat.filter(|(_, seat)| seat.token == self.seat.token).ok_or_else(unauthorized)
    }

    /// Gives the seat to whoever has `key`. The token that it had stops working.
    pub fn rekey(&mut self, key: &SeatKey) {
        self.seat.token = Hash::of(&key.token(&self.class_id, &self.id));
        (self.seat.key, self.seat.pass) = (Some(key.hash()), None);
    }
}
