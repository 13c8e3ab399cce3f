//! Memory units: the facts worth keeping, as the fold derives them from the records.

use serde::{Deserialize, Serialize};

use crate::{Id, UnitId};

/// One thing that the memory knows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Unit {
    /// The words it came from.
    pub id: UnitId,
    /// What sort of thing it is.
    #[serde(rename = "type")]
    pub kind: UnitKind,
    /// A quotation that keeps its qualifiers, unless a model or the student rewrote it.
    pub summary: String,
    /// What it is about: one of the class's concepts where one matches. May be empty.
    pub subject: String,
    /// Whether it still holds.
    pub status: Status,
    /// Whether it goes into every prompt, whatever its kind.
    pub pinned: bool,
    /// Who wrote the summary.
    pub author: Author,
    /// For a preference, how it was learnt. A fact that was said in passing is discovered too.
    #[serde(rename = "source")]
    pub origin: Option<Origin>,
    /// The turn, document or action that it came from.
    pub turn: Id,
    /// The session it was made in, if one had begun.
    pub session: Option<Id>,
    /// When it was made, in epoch milliseconds.
    pub time: i64,
    /// The round it was made in. Each turn of the student's starts a round.
    pub source_round: u32,
    /// The last round that repeated, used or referred to it.
    pub last_referenced: u32,
    /// `e^(-0.3 Δ)`, Δ being the rounds since `last_referenced`.
    pub weight: f32,
    /// The earlier version that it superseded.
    pub replaces: Option<UnitId>,
    /// For a correction, its parts and its history.
    pub mistake: Option<Mistake>,
    /// For a problem, how it stands.
    #[serde(default)]
    pub outcome: Option<Outcome>,
    /// Whether it is only the classifier's guess, which the student has not [kept](crate::Action::Keep).
    #[serde(default)]
    pub suggested: bool,
}

/// The eight kinds of unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum UnitKind {
    /// The course and the need, from the onboarding, and an exam that the tutor noted.
    UserContext,
    /// What the student asked to have remembered or, [by choice](crate::NewTurn::facts), said in passing.
    UserProfile,
    /// A standing wish or prohibition about teaching.
    UserPreference,
    /// A constraint on the work in hand.
    InstructionContext,
    /// What a term means, a general formula, or a value that the student laid down.
    ConceptDefinition,
    /// A wrong answer and the tutor's correction.
    ErrorCorrection,
    /// A problem.
    TaskState,
    /// An uploaded document.
    DocSummary,
}

impl UnitKind {
    /// The kind's name in JSON and in prompts.
    pub fn name(self) -> &'static str {
        match self {
            Self::UserContext => "user_context",
            Self::UserProfile => "user_profile",
            Self::UserPreference => "user_preference",
            Self::InstructionContext => "instruction_context",
            Self::ConceptDefinition => "concept_definition",
            Self::ErrorCorrection => "error_correction",
            Self::TaskState => "task_state",
            Self::DocSummary => "doc_summary",
        }
    }

    /// Whether it is about the subject being learnt, rather than about the student.
    pub fn is_learning(self) -> bool {
        matches!(self, Self::ConceptDefinition | Self::ErrorCorrection | Self::TaskState)
    }

    /// Whether it is sent with every question, whatever the topic.
    pub(crate) fn is_standing(self) -> bool {
        matches!(self, Self::UserContext | Self::UserProfile | Self::UserPreference)
    }

    /// Whether it is sent while the topic lasts.
    pub(crate) fn is_topical(self) -> bool {
        matches!(self, Self::TaskState | Self::InstructionContext | Self::DocSummary)
    }
}

/// Whether a unit still holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// It holds.
    Active,
    /// A later version replaced it.
    Superseded,
    /// It was withdrawn, or its topic was left.
    Archived,
}

/// Who wrote a unit's summary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Author {
    /// A rule quoted it from the conversation.
    Rule,
    /// A model wrote it, and it passed the check against its source.
    Model,
    /// The student typed it, in the onboarding or as an edit.
    Student,
}

/// How a preference was learnt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Origin {
    /// The onboarding asked.
    Guided,
    /// The student said so in conversation.
    Discovered,
}

/// How a problem stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// It is being worked on.
    Open,
    /// It was finished.
    Solved,
    /// The student went on to something else first.
    Left,
}

/// An entry in the notebook of mistakes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Mistake {
    /// The problem, and the question that the wrong answer was given to. Empty if the claim stood by itself.
    #[serde(default)]
    pub question: String,
    /// What the student said.
    pub claim: String,
    /// What the tutor answered.
    pub correction: String,
    /// The student's turn.
    pub claim_turn: Id,
    /// Where it stands.
    pub state: MistakeState,
    /// Whether the student has since got it right. Just after a hint, that does not resolve it.
    #[serde(default)]
    pub corrected: bool,
    /// Each time it was reviewed, oldest first.
    pub reviews: Vec<Review>,
}

/// A mistake in the student's own words.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Card {
    /// What it is filed under.
    pub concept: String,
    /// The problem.
    pub question: String,
    /// The wrong answer.
    pub claim: String,
    /// What is right.
    pub correction: String,
}

/// Where a mistake stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MistakeState {
    /// Made once.
    Open,
    /// Made again after a correction.
    Recurred,
    /// Got right on a later day, or reviewed well.
    Resolved,
    /// The student says that it was no mistake.
    Disputed,
}

/// One spaced review of a mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Review {
    /// When, in epoch milliseconds.
    pub time: i64,
    /// 1 again, 2 hard, 3 good, 4 easy.
    pub rating: u8,
}

/// The tokens that a quotation aims to stay within. Qualifiers outrank length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Caps {
    /// For a profile unit or a preference.
    pub profile: usize,
    /// For a task, a definition or a correction.
    pub task: usize,
    /// For a document.
    pub document: usize,
}

impl Default for Caps {
    fn default() -> Self {
        Self { profile: 64, task: 96, document: 128 }
    }
}
