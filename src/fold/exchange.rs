//! What only the reply can settle: whether a remark was a request, and what a term asked about means.

use std::ops::Range;

use super::{State, TurnState};
use crate::{
    Role, UnitKind,
    extract::{self, Claim, Phrase, Reading, Stance, Subject},
};

/// What the student's last turn left open.
#[derive(Default)]
pub(super) struct Unsettled {
    /// The term whose meaning it asked for.
    pub term: Option<Subject>,
    /// The tokens of what are wishes if the tutor agrees to them.
    pub wishes: Vec<Range<usize>>,
}

impl State {
    /// The student's turn that this reply directly follows.
    pub(super) fn prompting_turn(&self) -> Option<&TurnState> {
        self.timeline.turns.iter().nth_back(1).filter(|turn| turn.role == Role::User)
    }

    pub(super) fn confirm_wishes(&mut self, wishes: Vec<Range<usize>>, reply: Phrase) {
        let student = self.prompting_turn().filter(|_| !wishes.is_empty() && extract::agrees(reply));
        let Some(record) = student.map(|turn| turn.record.clone()) else { return };
        let reading = Reading::new(&record.text);
        for tokens in wishes {
            let claim = Claim::about(reading.phrase(tokens));
            self.wish(UnitKind::UserPreference, &record, &claim, Stance::Standing);
        }
    }
}
