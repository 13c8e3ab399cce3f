//! Who is stuck. Each flag is a fact that the teacher can check against the student's own words.

use super::{Row, SharedSession, SharedUnit, Standing};

/// Once is learning and twice may be chance.
const PATTERN: usize = 3;

/// A reason to look in on a student. Concepts are indices into [`Class::concepts`](super::Class::concepts).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    /// The student could not answer in their last session, and has got nothing right in it since.
    Stuck {
        /// How often, over that session and those just before it of which the same is true.
        times: usize,
    },
    /// A mistake came back after it was corrected.
    Recurred {
        /// What it was about.
        concept: usize,
    },
    /// Three or more mistakes on one concept are still open.
    Repeated {
        /// What they were about.
        concept: usize,
        /// How many.
        times: usize,
    },
    /// Mistakes are open on three or more concepts.
    ManyOpen {
        /// How many.
        concepts: usize,
    },
    /// The last three or more sessions were not marked solved, and a mistake from them is still open.
    Unsolved {
        /// How many.
        sessions: usize,
    },
    /// The student disputes a correction, and the tutor may be the one who is wrong.
    Disputed {
        /// What it was about.
        concept: usize,
    },
}

impl Flag {
    pub(super) fn urgency(&self) -> usize {
        match self {
            Self::Stuck { times: 1 } => 2,
            Self::Stuck { .. } | Self::Recurred { .. } | Self::Repeated { .. } => 3,
            Self::ManyOpen { .. } | Self::Unsolved { .. } => 2,
            Self::Disputed { .. } => 1,
        }
    }
}

pub(super) fn flags(row: &Row, mistakes: &[(usize, &SharedUnit)], sessions: &[&SharedSession]) -> Vec<Flag> {
    let held = || mistakes.iter().filter(|(_, unit)| Standing::of(unit).is_held());
    let mut flags = Vec::new();
    let stuck = sessions.iter().rev().take_while(|session| session.stuck > 0 && !session.solved);
    let times = stuck.fold(0_usize, |times, session| times.saturating_add(session.stuck as usize));
    if times > 0 {
        flags.push(Flag::Stuck { times });
    }
    for &(concept, standing) in row.cells.iter().filter(|cell| cell.1.is_held()) {
        let times = held().filter(|mistake| mistake.0 == concept).count();
        if standing == Standing::Recurred {
            flags.push(Flag::Recurred { concept });
        } else if times >= PATTERN {
            flags.push(Flag::Repeated { concept, times });
        }
    }
    let concepts = row.cells.iter().filter(|cell| cell.1 >= Standing::Open).count();
    if concepts >= PATTERN {
        flags.push(Flag::ManyOpen { concepts });
    }
    // Many students never mark anything, so unsolved sessions alone say nothing.
    let unsolved = sessions.iter().rev().take_while(|session| !session.solved).count();
    if unsolved >= PATTERN && held().any(|(_, unit)| unit.time >= sessions[sessions.len() - unsolved].start) {
        flags.push(Flag::Unsolved { sessions: unsolved });
    }
    let disputes = mistakes.iter().filter(|(_, unit)| Standing::of(unit) == Standing::Disputed);
    for flag in disputes.map(|&(concept, _)| Flag::Disputed { concept }) {
        if !flags.contains(&flag) {
            flags.push(flag);
        }
    }
    flags
}
