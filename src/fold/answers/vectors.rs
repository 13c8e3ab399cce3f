//! Gives passages and units their vectors, and joins units that say the same in other words.

use rustc_hash::FxHashMap;

use super::Embedding;
use crate::{
    Author, Place, Record, UnitKind,
    fold::{State, UnitState, rewind::Overwritten},
    snapshot::pack_fields,
};

/// Two units at least this similar are one, unless a value, a name or a negation sets them apart.
const REPEAT: f32 = 0.85;

pub(crate) type VectorsByModel = FxHashMap<String, Vectors>;

/// One model's vectors, by position in the index and in the table of units.
#[derive(Default)]
pub(crate) struct Vectors {
    pub passages: FxHashMap<usize, Embedding>,
    pub units: FxHashMap<usize, Embedding>,
}

pack_fields!(Vectors { passages, units });

/// What one model has for one passage or unit.
pub(crate) struct Vector {
    model: String,
    of: Embedded,
    embedding: Option<Embedding>,
}

#[derive(Clone, Copy)]
enum Embedded {
    Passage(usize),
    Unit(usize),
}

impl UnitState {
    /// Whether a vector may show this to be a repeat. The profile is left to the rules.
    pub fn may_repeat(&self) -> bool {
        use UnitKind::*;
        matches!(self.kind, UserPreference | InstructionContext | ConceptDefinition)
            && self.is_active()
            && self.author != Author::Student
    }

    /// Embeddings barely notice the things that are compared here.
    fn agrees_with(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.subject, &other.subject);
        (self.kind, self.said_by, self.negated) == (other.kind, other.said_by, other.negated)
            && (&ours.symbols, &ours.ordinals, &ours.keys)
                == (&theirs.symbols, &theirs.ordinals, &theirs.keys)
            && self.numbers == other.numbers
            && self.id.record != other.id.record
    }
}

impl State {
    pub(super) fn take_vector(&mut self, record: &Record, of: &Place, model: &str) {
        let passage = self.index.find(of);
        let unit = self.units.find(of).filter(|&unit| self.units[unit].id == *of);

        for of in [passage.map(Embedded::Passage), unit.map(Embedded::Unit)].into_iter().flatten() {
            if let embedding @ Some(_) = Embedding::decode(&record.text) {
                let old = self.set_vector(Vector { model: model.to_owned(), of, embedding });
                self.remember_overwritten(Overwritten::Vector(old));
            }
        }
        if let Some((unit, twin)) = unit.and_then(|unit| Some((unit, self.twin_of(unit, model)?))) {
            // "Long answers" is as close to "short answers" as "brief answers" is, so the later words stand.
            self.units.supersede(unit.min(twin), unit.max(twin));
        }
    }

    /// Returns what was there before.
    pub(in crate::fold) fn set_vector(&mut self, Vector { model, of, embedding }: Vector) -> Vector {
        let vectors = self.vectors.entry(model.clone()).or_default();
        let (table, position) = match of {
            Embedded::Passage(position) => (&mut vectors.passages, position),
            Embedded::Unit(position) => (&mut vectors.units, position),
        };
        let embedding = match embedding {
            Some(embedding) => table.insert(position, embedding),
            None => table.remove(&position),
        };
        Vector { model, of, embedding }
    }

    fn twin_of(&self, index: usize, model: &str) -> Option<usize> {
        let (unit, vectors) = (&self.units[index], &self.vectors.get(model)?.units);
        let vector = vectors.get(&index).filter(|_| unit.may_repeat())?;
        let related = self.units.with_terms(unit.words.iter());
        related.iter().chain(self.units.unasked()).copied().find(|&other| {
            self.units[other].may_repeat()
                && self.units[other].agrees_with(unit)
                && vectors.get(&other).is_some_and(|other| other.similarity(vector) >= REPEAT)
        })
    }
}
