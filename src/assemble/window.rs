//! Which recent turns are sent word for word.
//!
//! A provider reuses its work on a prompt's start only if that start is unchanged, so the window
//! must not slide. It begins at a checkpoint that depends on the history and the budget alone,
//! grows as the chat goes on, and then jumps forward in one large step.

use crate::{Role, fold::Timeline};

/// Providers cache no shorter prompt, so below it there is no prefix worth protecting.
const SMALLEST_CACHED: usize = 1024;

/// The position of the first turn in the window that ends before `end`.
pub(crate) fn checkpoint(timeline: &Timeline, end: usize, budget: usize) -> usize {
    let (least, step) =
        if budget < SMALLEST_CACHED { (budget / 6, budget / 6) } else { (budget * 2 / 5, budget / 4) };
    let skipped = timeline.tokens_before(end).saturating_sub(least) / step.max(1) * step;
    let turns = &timeline.turns[..end];
    let start = turns.partition_point(|turn| turn.tokens_through <= skipped) + usize::from(skipped > 0);
    let opening = turns
        .iter()
        .skip(start)
        .position(|turn| turn.role == Role::User)
        .map_or(end, |skipped| start + skipped);
    opening.min(timeline.question_before(end).unwrap_or(end))
}
