//! The teacher's merges, names and dismissals.
//!
//! They name wordings by hash. So they still apply when new students arrive, and keep no student's words
//! on the relay after that student has withdrawn them.

use serde::{Deserialize, Serialize};

use super::{Concept, share::read_versioned};
use crate::Result;

const VERSION: u32 = 1;

/// What the teacher changed about the automatic grouping.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Curation {
    version: u32,
    pub(super) groups: Vec<Group>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Group {
    /// The first one that is present names the group, unless the teacher has.
    pub wordings: Vec<String>,
    pub name: Option<String>,
    pub dismissed: bool,
}

impl Default for Curation {
    fn default() -> Self {
        Self { version: VERSION, groups: Vec::new() }
    }
}

impl Curation {
    /// Reads what a teacher's browser stored.
    pub fn read(json: serde_json::Value) -> Result<Self> {
        read_versioned(json, VERSION)
    }

    /// Makes `concept` part of `into`, which keeps its name.
    pub fn merge(&mut self, concept: &Concept, into: &Concept) {
        let merged = self.take(concept);
        self.edit(into).wordings.extend(merged.wordings);
    }

    /// Gives `concept` a name. An empty one brings the automatic name back.
    pub fn rename(&mut self, concept: &Concept, name: &str) {
        self.edit(concept).name = Some(name.trim().to_owned()).filter(|name| !name.is_empty());
    }

    /// Leaves `concept` out of every figure, or takes it back in.
    pub fn dismiss(&mut self, concept: &Concept, dismissed: bool) {
        self.edit(concept).dismissed = dismissed;
    }

    /// Undoes all that was done to `concept`: what was merged comes apart again.
    pub fn reset(&mut self, concept: &Concept) {
        self.take(concept);
    }

    fn edit(&mut self, concept: &Concept) -> &mut Group {
        let group = self.take(concept);
        self.groups.push_mut(group)
    }

    /// Removes the concept's group and returns it, with the wordings that have joined it since.
    fn take(&mut self, concept: &Concept) -> Group {
        let known = self.groups.iter().position(|g| g.wordings.iter().any(|w| concept.wordings.contains(w)));
        let mut group = match known {
            Some(index) => self.groups.remove(index),
            None => Group { wordings: Vec::new(), name: None, dismissed: false },
        };
        for wording in &concept.wordings {
            if !group.wordings.contains(wording) {
                group.wordings.push(wording.clone());
            }
        }
        group
    }
}
