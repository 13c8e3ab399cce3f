//! Builds the prompt for one question, within a hard budget.
//!
//! [`select`] shares the budget among the [`units`], the recent [`window`], the [`lesson`] so far, what is
//! [`recalled`] and a summary of [`earlier`] turns, and writes a [`Plan`] of ids and spans; [`render`] turns a plan
//! into text. The plan is all that is kept of a prompt, so showing it again cannot bring back
//! anything that was forgotten since.

mod digest;
mod documents;
mod earlier;
mod header;
mod kept;
mod lesson;
mod markup;
mod plan;
mod recalled;
mod render;
mod select;
mod units;
mod window;

use serde::{Deserialize, Serialize};

use self::plan::Plan;
pub use self::{
    header::tutor_header,
    markup::Markers,
    plan::{Entry, Layer, Layers, Reason, Report},
};
pub(crate) use self::{
    kept::KeptPrompt, markup::escape, render::Renderer, select::assemble, window::checkpoint,
};
use crate::{Counter, Estimate, Hints, Id, Moment, Role};

/// What to build a prompt for. Start from [`Request::new`] and set the fields that differ.
#[non_exhaustive]
pub struct Request<'a> {
    /// The start of the system text. It is the host's own, so it is neither cut nor escaped.
    pub header: &'a str,
    /// The most tokens that the prompt may take.
    pub budget: usize,
    /// The time of asking.
    pub now: Moment,
    /// A message not yet added. `None` means the student's last turn.
    pub question: Option<&'a str>,
    /// With no `question`, a turn of the student's to answer in place of their last. The recent turns are
    /// then those before it.
    pub turn: Option<&'a Id>,
    /// The thread whose recent turns and task are sent. With none, a `question` is of the turns that name no
    /// thread, and the student's last turn is of its own.
    pub thread: Option<&'a Id>,
    /// How tokens are counted.
    pub counter: &'a dyn Counter,
    /// How blocks are marked.
    pub markers: Markers,
    /// What models add to the ranking.
    pub hints: Hints,
}

impl<'a> Request<'a> {
    /// A request for the student's last turn, counted by the [`Estimate`].
    pub fn new(header: &'a str, budget: usize, now: Moment) -> Self {
        Self {
            header,
            budget,
            now,
            question: None,
            turn: None,
            thread: None,
            counter: &Estimate,
            markers: Markers::Xml,
            hints: Hints::default(),
        }
    }

    /// The same request, for a message that has not been added.
    pub fn asking(self, question: &'a str) -> Self {
        Self { question: Some(question), ..self }
    }
}

/// A prompt, ready to send. All but the last message is what a provider can cache.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Context {
    /// The header and the standing units.
    pub system: String,
    /// They alternate, user first and last.
    pub messages: Vec<Message>,
    /// Its size, never over the budget.
    pub tokens: usize,
    /// What went in, and what did not.
    pub report: Report,
    /// False for a [kept prompt](crate::Memory::prompt_of) that is not word for word what was sent, because
    /// something in it has since been forgotten, edited or read differently.
    pub is_exact: bool,
    /// What [`Memory::keep_prompt`](crate::Memory::keep_prompt) needs besides the report.
    pub(crate) plan: Plan,
}

/// One message of a prompt.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    /// Who is speaking.
    pub role: Role,
    /// What is said.
    pub content: String,
}
