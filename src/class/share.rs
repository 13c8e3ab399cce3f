//! The share: all that ever leaves a student's memory for the teacher.

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{Author, EdgeKind, Error, Id, MistakeState, Moment, Origin, Result, UnitKind};

const VERSION: u32 = 1;
// These bound the work that one student's share can cause in the teacher's browser.
pub(super) const MAX_UNITS: usize = 1_000;
pub(super) const MAX_SESSIONS: usize = 2_000;
pub(super) const MAX_PREFERENCES: usize = 100;
pub(super) const MAX_EDGES: usize = 5_000;

/// Learning units, some with their source exchanges, teaching preferences and session outcomes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Share {
    version: u32,
    /// Oldest first.
    pub sessions: Vec<SharedSession>,
    /// Oldest first.
    pub units: Vec<SharedUnit>,
    /// Links to units. `HAS_MEMORY` is not among them: a unit names its session itself.
    pub edges: Vec<SharedEdge>,
    /// The exchanges that the units came from, where the student has ticked those too.
    pub exchanges: Vec<SharedExchange>,
    /// How the student asked to be taught.
    pub preferences: Vec<SharedPreference>,
}

/// When a session took place and how it ended. It has no text: its topic is that of its shared units.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct SharedSession {
    /// The session's id in the student's memory.
    pub id: Id,
    /// Epoch milliseconds.
    pub start: i64,
    /// Epoch milliseconds.
    pub end: i64,
    /// Whether the student marked it solved.
    pub solved: bool,
    /// How often the student could not answer, since their last right answer in it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stuck: u32,
    /// Whether it had several replies, and no model read any of them for mistakes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unread: bool,
}

/// A definition, a mistake or a task.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct SharedUnit {
    /// The unit's id in the student's memory.
    pub id: String,
    /// Which of the three it is.
    #[serde(rename = "type")]
    pub kind: UnitKind,
    /// What was said. Of a mistake, what the student said.
    pub summary: String,
    /// Who wrote it down.
    pub author: Author,
    /// What it is about. It may be empty.
    pub subject: String,
    /// The turn it came from, which names its exchange.
    pub turn: Id,
    /// The session it belongs to.
    pub session: Option<Id>,
    /// Epoch milliseconds.
    pub time: i64,
    /// Present on a correction.
    pub mistake: Option<SharedMistake>,
    /// Of a problem: the student could not do it, and has got nothing right on its subject since.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stuck: bool,
}

/// How the tutor corrected a claim.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct SharedMistake {
    /// The problem, and the question that was put. It may be empty.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub question: String,
    /// The tutor's words.
    pub correction: String,
    /// Where it stands now.
    pub state: MistakeState,
}

/// A link to a shared unit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SharedEdge {
    /// How they are linked.
    pub kind: EdgeKind,
    /// A unit's or a session's id.
    pub from: String,
    /// A unit's id.
    pub to: String,
}

/// One message and its reply, without the sentences that went into the profile.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SharedExchange {
    /// The turn by which units name it.
    pub turn: Id,
    /// What the student wrote.
    pub student: String,
    /// What the tutor replied.
    pub tutor: String,
    /// The photos that were in hand, as JPEGs in Base64. The host, which keeps them, puts them in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub photos: Vec<String>,
}

/// A standing wish about teaching.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SharedPreference {
    /// The unit's id in the student's memory.
    pub id: String,
    /// The student's own words.
    pub text: String,
    /// Whether it was asked for in the onboarding or came up in conversation.
    pub source: Origin,
    /// Epoch milliseconds.
    pub time: i64,
}

impl Default for Share {
    fn default() -> Self {
        Self {
            version: VERSION,
            sessions: Vec::new(),
            units: Vec::new(),
            edges: Vec::new(),
            exchanges: Vec::new(),
            preferences: Vec::new(),
        }
    }
}

impl Share {
    /// Reads a share that came from someone else's browser.
    pub fn read(json: Value) -> Result<Self> {
        let share: Self = read_versioned(json, VERSION)?;
        for (what, count, limit) in [
            ("units", share.units.len(), MAX_UNITS),
            ("exchanges", share.exchanges.len(), MAX_UNITS),
            ("sessions", share.sessions.len(), MAX_SESSIONS),
            ("preferences", share.preferences.len(), MAX_PREFERENCES),
            ("links", share.edges.len(), MAX_EDGES),
        ] {
            if count > limit {
                return Err(Error::Damaged(format!("a share holds at most {limit} {what}")));
            }
        }
        let sessions = share.sessions.iter().flat_map(|session| [session.start, session.end]);
        share
            .units
            .iter()
            .map(|unit| unit.time)
            .chain(sessions)
            .try_for_each(|ms| Moment::utc(ms).check())?;
        Ok(share)
    }

    /// The ids of all that a student decides on: units, preferences and sessions.
    pub fn items(&self) -> impl Iterator<Item = &str> {
        (self.units.iter().map(|unit| unit.id.as_str()))
            .chain(self.preferences.iter().map(|preference| preference.id.as_str()))
            .chain(self.sessions.iter().map(|session| session.id.as_str()))
    }

    /// The exchange that `turn` names, if it was shared and fitted.
    pub fn exchange(&self, turn: &Id) -> Option<&SharedExchange> {
        self.exchanges.iter().find(|exchange| exchange.turn == *turn)
    }
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The version is read first, so that a newer format is not mistaken for damage.
pub(super) fn read_versioned<T: DeserializeOwned>(json: Value, known: u32) -> Result<T> {
    if let Some(version) = json["version"].as_u64().filter(|&version| version > known.into()) {
        return Err(Error::NewerFormat(version.try_into().unwrap_or(u32::MAX)));
    }
    serde_json::from_value(json).map_err(|error| Error::Damaged(error.to_string()))
}
