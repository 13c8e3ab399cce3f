//! The teacher's merges, moves, names and dismissals.
//!
//! They name wordings by hash. So they still apply when new students arrive, and keep no student's words
//! on the relay after that student has withdrawn them. A mistake that is moved becomes a wording of its own.

use serde::{Deserialize, Serialize};

use super::{Class, Concept, Evidence, share::read_versioned};
use crate::Result;

const VERSION: u32 = 1;

/// What the teacher changed about the automatic grouping.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Curation {
    version: u32,
    pub(super) groups: Vec<Group>,
    /// Pairs of concepts that are not to be offered for merging.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    apart: Vec<[String; 2]>,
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
        Self { version: VERSION, groups: Vec::new(), apart: Vec::new() }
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

    /// Notes that two concepts are not the same.
    pub fn keep_apart(&mut self, one: &Concept, other: &Concept) {
        self.apart.push([one, other].map(|concept| concept.key().to_owned()));
    }

    pub(super) fn keeps_apart(&self, one: &Concept, other: &Concept) -> bool {
        let names = |concept: &Concept, key: &String| concept.wordings.contains(key);
        self.apart.iter().any(|[a, b]| names(one, a) && names(other, b) || names(one, b) && names(other, a))
    }

    /// Moves `mistakes` from one concept `into` another.
    pub fn move_to(&mut self, class: &Class, from: &Concept, mistakes: &[Evidence], into: &Concept) {
        let moved = self.take_out(class, from, mistakes);
        self.edit(into).wordings.extend(moved);
    }

    /// Makes a new concept called `name` of some `mistakes`.
    pub fn split(&mut self, class: &Class, from: &Concept, mistakes: &[Evidence], name: &str) {
        let wordings = self.take_out(class, from, mistakes);
        if let Some(key) = wordings.first() {
            self.apart.push([from.key().to_owned(), key.clone()]);
        }
        self.groups.push(Group { wordings, name: Some(name.trim().to_owned()), dismissed: false });
    }

    /// What stays is held together, or it would be drawn after what has left.
    fn take_out(&mut self, class: &Class, from: &Concept, mistakes: &[Evidence]) -> Vec<String> {
        let wordings = class.wordings_of(from, mistakes);
        self.edit(from).wordings.retain(|wording| !wordings.contains(wording));
        self.groups.retain(|group| !group.wordings.is_empty());
        wordings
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
