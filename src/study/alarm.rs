//! Signs that the student is in danger.

use crate::{Id, Memory, Role, Turn};

/// An alarm stands for this many turns.
const TURNS_LOOKED_AT: usize = 20;

impl Memory {
    /// The latest of the student's last few turns that shows signs of danger.
    pub fn alarm(&self) -> Option<Turn> {
        let turns = &self.state.timeline.turns;
        let mut latest = (0..turns.len()).rev().take(TURNS_LOOKED_AT);
        let position = latest.find(|&it| turns[it].role == Role::User && self.state.raises_alarm(it))?;
        self.turn(&turns[position].record.id)
    }

    /// Whether a turn raised the alarm, or is part of the talk that followed.
    pub fn is_confided(&self, turn: &Id) -> bool {
        self.position(turn).is_some_and(|position| self.state.is_confided(position))
    }
}
