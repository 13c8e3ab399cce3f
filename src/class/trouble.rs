//! What a share says of a student who gives no answer to correct, and of lessons that no model read.

use super::{Share, clip, gather::SUBJECT_CHARS};
use crate::{
    Id, Memory, Role,
    fold::AttemptState,
    lesson::Verdict,
    record::{Assessor, Kind},
};

/// One reply may simply be waiting to be read.
const UNREAD_REPLIES: usize = 2;

impl Share {
    /// For a share that still has all of the memory's sessions.
    pub(super) fn note_trouble(&mut self, memory: &Memory) {
        let (state, lesson) = (&memory.state, &memory.state.lesson);
        for (shared, session) in self.sessions.iter_mut().zip(&state.timeline.sessions) {
            let turns = &state.timeline.turns[session.turns.clone()];
            for turn in turns {
                let has = |verdict| lesson.attempts_in(&turn.record.id).any(|it| it.verdict == verdict);
                if has(Verdict::Stuck) {
                    shared.stuck += 1;
                } else if has(Verdict::Right) {
                    shared.stuck = 0;
                }
            }
            let mut replies = turns.iter().filter(|turn| turn.role == Role::Assistant);
            shared.unread = replies.clone().count() >= UNREAD_REPLIES
                && !replies.any(|reply| memory.was_read_by_a_model(&reply.record.id));
        }
        for unit in self.units.iter_mut().filter(|unit| unit.mistake.is_none()) {
            let task = unit.id.parse().ok().and_then(|id| state.units.find(&id));
            let last = task.and_then(|task| state.attempts_on(task).last());
            let Some(stuck) = last.filter(|last| last.verdict == Verdict::Stuck) else { continue };
            let concept = stuck.concept.map(|concept| &lesson.concepts.all[concept]);
            let is_later_and_right = |it: &AttemptState| it.verdict == Verdict::Right && it.turn > stuck.turn;
            let mut attempts = concept.iter().flat_map(|concept| &concept.attempts);
            unit.stuck = !attempts.any(|&attempt| is_later_and_right(&lesson.attempts[attempt]));
            if let Some(concept) = concept.filter(|concept| unit.stuck && concept.is_named()) {
                unit.subject = clip(&concept.label, SUBJECT_CHARS);
            }
        }
    }
}

impl Memory {
    pub(super) fn was_read_by_a_model(&self, reply: &Id) -> bool {
        let mut assessments = self.state.books.assessments.get(reply).into_iter().flatten();
        assessments.any(|record| match record.kind {
            // A call that failed leaves an empty record.
            Kind::Assessment { by, .. } => {
                matches!(by, Assessor::Note | Assessor::Call) && !record.text.is_empty()
            }
            _ => true,
        })
    }
}
