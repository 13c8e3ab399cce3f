//! What the tutor saw. A prompt is rendered again from stored places, so what has been forgotten stays gone.

use serde::{Deserialize, Serialize};
use wengu::{Context, Entry, Id, Layer, Layers, Message, Reason};

use crate::OpenCourse;
use crate::pictures::{Sent, sent_key};

const LINE_CHARS: usize = 240;

#[derive(Clone, Serialize, Deserialize)]
pub struct Size {
    pub tokens: usize,
    pub budget: usize,
    /// What sending the whole history would have taken.
    pub history_tokens: usize,
    pub layers: Layers,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Insight {
    pub size: Size,
    /// Whether this is word for word what was sent.
    pub is_exact: bool,
    pub pictures: Option<Sent>,
    pub included: Vec<Line>,
    pub left_out: Vec<Line>,
    pub system: String,
    pub messages: Vec<Message>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Line {
    pub layer: Layer,
    pub reason: Reason,
    pub tokens: usize,
    pub text: String,
}

pub(crate) fn insight(course: &OpenCourse, reply: Id) -> Option<Insight> {
    let context = course.memory.prompt_as_sent(&reply, &*course.counter())?;
    let line = |entry: &Entry| {
        let text = super::clip(&course.memory.describe(&entry.id)?, LINE_CHARS);
        Some(Line { layer: entry.layer, reason: entry.reason, tokens: entry.tokens, text })
    };
    Some(Insight {
        size: size(&context),
        is_exact: context.is_exact,
        pictures: course.memory.setting(&sent_key(&reply)).and_then(|it| serde_json::from_str(it).ok()),
        included: context.report.included.iter().filter_map(line).collect(),
        left_out: context.report.left_out.iter().filter_map(line).collect(),
        system: context.system,
        messages: context.messages,
    })
}

fn size(Context { tokens, report, .. }: &Context) -> Size {
    Size {
        tokens: *tokens,
        budget: report.budget,
        history_tokens: report.history_tokens,
        layers: report.layers,
    }
}
