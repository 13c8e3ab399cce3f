//! The kinds of record. This is a stored format: nothing here changes, and an addition needs a new version.
//!
//! Whatever a person or a model wrote is in the record's `text` and not here, so that one
//! mechanism erases it all.

use serde::{Deserialize, Serialize};

use super::{Id, Place, Span, UnitId};

/// Separates the parts of a text that has several. Erasing leaves it standing.
pub(crate) const PART: char = '\u{c}';

/// Begins the key of each choice about sharing, which goes on `STUDENT/ITEM`.
pub(crate) const CONSENT_PREFIX: &str = "wengu.share/";

/// Joins parts, none of which may then be mistaken for two.
pub(crate) fn join_parts<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    parts.into_iter().map(|part| part.replace(PART, "\n")).collect::<Vec<_>>().join(&PART.to_string())
}

/// A document's text without its name.
pub(crate) fn pages(text: &str) -> Option<&str> {
    text.split_once(PART).map(|(_, pages)| pages)
}

/// Who is speaking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// The student.
    User,
    /// The tutor.
    Assistant,
}

/// A question of the onboarding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Field {
    /// The course being studied.
    Course,
    /// The kind of help wanted.
    Need,
    /// How the student likes to be taught.
    Style,
    /// The day of the next exam, as `YYYY-MM-DD`.
    Exam,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Turn {
        role: Role,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        speaker: Option<String>,
        /// Still arriving, or cut off.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        partial: bool,
        /// For a reply, its question. With none, it answers the student's last turn before it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        answers: Option<Id>,
        /// For a question, the one that it is a new version of.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        revises: Option<Id>,
        /// The chat that it was said in, if the user has several.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        thread: Option<Id>,
        /// What it says of the user in passing joins the profile.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        facts: bool,
        /// For a question that asks for practice, the mistake or the attempt that it is on.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        practises: Option<Box<Place>>,
    },
    /// The text is what a tool gave while this question was being answered.
    ToolResult {
        question: Id,
        tool: String,
    },
    /// A fact for the profile: the text, or else what was `said` at a place in one of the user's turns.
    Fact {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        said: Option<Place>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        replaces: Option<UnitId>,
    },
    /// The text is the name, then each page, as [`PART`]s.
    Document,
    /// A document that is held was given again, so it is wanted again.
    Reopen(Id),

    // The student's actions.
    Onboard(Field),
    Pin(UnitId),
    Unpin(UnitId),
    Edit(UnitId),
    Dispute(UnitId),
    Review {
        unit: UnitId,
        rating: u8,
    },
    /// The student says that these words are a unit, whatever any reader made of them.
    Keep {
        unit: UnitId,
        mistake: bool,
    },
    /// A card of the notebook: a new one, or the parts that change in this one. The text is the concept, the
    /// question, the wrong answer and what is right, as [`PART`]s.
    Card(Option<UnitId>),
    /// A mistake that was resolved is open again.
    Revive(UnitId),
    /// Shows this version of a question or a reply.
    Choose(Id),
    Retract(Id),
    Undo(Id),
    NewSession,
    Solve {
        session: Id,
        solved: bool,
    },

    // The host's.
    /// The class's concepts, as [`PART`]s.
    Concepts,
    /// The text is the value of this key.
    Setting(String),
    /// The marks on a turn or a fact, as [`PART`]s.
    Tags(Id),
    /// A header that kept prompts were sent with.
    Header,
    /// The text is the plan of the prompt that this reply answered: ids and spans, no words.
    Prompt(Id),

    // Models' answers.
    /// What a model made of an exchange, whose two turns are the sources. The text is the lines of a note, a
    /// [`PART`] for each item, or empty if the call failed. `tokens` is what asking for it cost.
    Assessment {
        by: Assessor,
        basis: Basis,
        #[serde(default, skip_serializing_if = "is_zero")]
        tokens: u32,
    },
    /// One item of a note, as format 1 has it. `quote` is in the first source, the student's turn. The text
    /// is the concept, then the correction or the task, as [`PART`]s.
    Note {
        about: Noted,
        quote: Span,
        basis: Basis,
    },
    /// The text is a summary that passed the check against its source, or empty if none did.
    /// `tokens` is what asking for it cost.
    Summary {
        of: Summarised,
        basis: Basis,
        tokens: u32,
    },
    /// The text is the embedding of a passage or a unit, in Base64.
    Vector {
        of: Place,
        model: String,
        basis: Basis,
    },
}

fn is_zero(tokens: &u32) -> bool {
    *tokens == 0
}

/// How an assessment was got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Assessor {
    /// It rode on the reply.
    Note,
    /// It was asked for afterwards.
    Call,
    /// The student marked their own answer.
    Student,
}

/// What a note of format 1 reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Noted {
    Mistake,
    Task,
    Mastered,
}

/// What a model summarised.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Summarised {
    /// A unit, a document's included.
    Unit(UnitId),
    /// A session, up to and including this turn.
    Running(Id),
    /// The topic of the session that holds this turn.
    Topic(Id),
}

/// What a model's answer was made from. The answer is erased when more of that is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Basis {
    pub sources: Vec<Id>,
    /// How many of their bytes were already erased.
    pub erased: u64,
}

impl Kind {
    pub fn basis(&self) -> Option<&Basis> {
        match self {
            Self::Assessment { basis, .. }
            | Self::Note { basis, .. }
            | Self::Summary { basis, .. }
            | Self::Vector { basis, .. } => Some(basis),
            _ => None,
        }
    }

    /// The reply that this is a model's assessment of.
    pub fn assessed_reply(&self) -> Option<&Id> {
        match self {
            Self::Assessment { basis, .. } | Self::Note { basis, .. } => basis.sources.get(1),
            _ => None,
        }
    }

    /// The item that this setting holds the student's choice about sharing for, if it is a unit.
    pub fn consented_unit(&self) -> Option<UnitId> {
        let Self::Setting(key) = self else { return None };
        key.strip_prefix(CONSENT_PREFIX)?.split_once('/')?.1.parse().ok()
    }

    /// The oldest format that has this kind.
    pub fn version(&self) -> u32 {
        match self {
            Self::Turn { answers: Some(_), .. } | Self::Turn { revises: Some(_), .. } => 2,
            Self::Turn { thread: Some(_), .. } | Self::Turn { facts: true, .. } => 2,
            Self::ToolResult { .. } | Self::Fact { .. } | Self::Tags(_) => 2,
            Self::Turn { practises: Some(_), .. } | Self::Onboard(Field::Exam) => 2,
            Self::Assessment { .. } | Self::Keep { .. } | Self::Choose(_) => 2,
            Self::Card(_) | Self::Revive(_) => 2,
            _ => 1,
        }
    }

    /// Whether the text is words, as opposed to data in which a forgotten word could only be an accident.
    pub fn holds_words(&self) -> bool {
        !matches!(self, Self::Setting(_) | Self::Tags(_) | Self::Prompt(_) | Self::Vector { .. })
    }

    /// Whether it makes no difference to the fold if this comes before or after a turn.
    pub fn is_inert(&self) -> bool {
        matches!(self, Self::Setting(_) | Self::Tags(_) | Self::Header | Self::Prompt(_))
            && self.consented_unit().is_none()
    }
}
