//! Each thing that the student has met, with its chain from definition to mistake to later work.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Attempt, Verdict};
use crate::{
    EdgeKind, Memory, Progress, Role, UnitId, UnitKind,
    extract::{Reading, Subject},
    fold::{Node, UnitState},
    lesson::topic::{self, Name},
    sort::Sort,
};

/// A concept that was attempted, or a term that was only defined.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Topic {
    /// Where no reader could name it, the first words of its problem.
    pub name: String,
    /// Whether that is a name.
    pub is_named: bool,
    /// Nothing while there is too little to go by.
    pub progress: Option<Progress>,
    /// Oldest first, as are the other lists.
    pub attempts: Vec<Attempt>,
    /// Where it was defined.
    pub definitions: Vec<UnitId>,
    /// The problems that used it with no mistake on it.
    pub later: Vec<UnitId>,
}

/// The units that each unit was built on by, or used in.
type Uses = FxHashMap<usize, Vec<usize>>;

impl Memory {
    /// Weakest first. Those with no standing yet come last, the latest first.
    pub fn topics(&self) -> Vec<Topic> {
        let (state, uses) = (&self.state, self.uses());
        let all = 0..state.lesson.concepts.all.len();
        let standing = state.progress(all.clone());
        let has_standing: FxHashSet<_> = standing.iter().map(|(concept, _)| *concept).collect();
        let unsettled = all.rev().filter(|concept| !has_standing.contains(concept));
        let concepts = standing
            .into_iter()
            .map(|(it, progress)| (it, Some(progress)))
            .chain(unsettled.map(|it| (it, None)));

        let mut topics: Vec<_> =
            concepts.map(|(concept, progress)| self.concept_topic(concept, progress, &uses)).collect();
        topics.retain(|topic| !topic.attempts.is_empty());
        let placed: FxHashSet<_> = topics.iter().flat_map(|topic| topic.definitions.clone()).collect();
        let mut names: FxHashSet<_> = topics.iter().filter_map(|topic| Name::new(&topic.name)).collect();
        for (unit, definition) in state.units.all().iter().enumerate().rev() {
            if defines_a_term(definition)
                && !placed.contains(&definition.id)
                && let Some(term) = term_of(definition)
                && let Some(name) = Name::new(&term)
                && names.insert(name)
            {
                topics.push(Topic {
                    name: term,
                    is_named: true,
                    definitions: vec![definition.id.clone()],
                    later: self.ids(uses.get(&unit).cloned().unwrap_or_default()),
                    ..Topic::default()
                });
            }
        }
        topics
    }

    fn concept_topic(&self, concept: usize, progress: Option<Progress>, uses: &Uses) -> Topic {
        let (state, concept) = (&self.state, &self.state.lesson.concepts.all[concept]);
        let attempts = || concept.attempts.iter().map(|&attempt| &state.lesson.attempts[attempt]);
        let subject = if concept.is_named() { Subject::named(&concept.label) } else { Subject::default() };
        let mut definitions = state.units.with_terms(subject.words.iter());
        definitions.retain(|&unit| {
            defines_a_term(&state.units[unit]) && state.units[unit].subject.keys.is_within(&subject.keys)
        });

        let foundations = definitions.iter().copied().chain(attempts().filter_map(|attempt| attempt.mistake));
        let built_on = foundations.filter_map(|unit| uses.get(&unit)).flatten().copied();
        let problems = |is_right: bool| {
            attempts()
                .filter(move |it| (it.verdict == Verdict::Right) == is_right)
                .filter_map(|it| it.problem)
        };
        let troubled: FxHashSet<_> = problems(false).collect();
        let later = built_on.chain(problems(true)).filter(|task| !troubled.contains(task)).collect();
        Topic {
            name: concept.label.clone(),
            is_named: concept.is_named(),
            progress,
            attempts: attempts().filter_map(|attempt| self.attempt(attempt)).collect(),
            definitions: self.ids(definitions),
            later: self.ids(later),
        }
    }

    fn uses(&self) -> Uses {
        let mut uses = Uses::default();
        for (link, _) in &self.state.links.edges {
            match (link.kind, link.from) {
                (EdgeKind::ExtendedBy, Node::Unit(earlier)) => uses.entry(earlier).or_default().push(link.to),
                (EdgeKind::DefinedAs, Node::Unit(task)) => uses.entry(link.to).or_default().push(task),
                _ => {}
            }
        }
        uses
    }

    fn ids(&self, mut units: Vec<usize>) -> Vec<UnitId> {
        units.sort_on(|&unit| unit);
        units.dedup();
        units.into_iter().map(|unit| self.state.units[unit].id.clone()).collect()
    }
}

/// A value that the student laid down is no topic, and nor is a formula that goes by a letter.
fn defines_a_term(unit: &UnitState) -> bool {
    unit.kind == UnitKind::ConceptDefinition
        && unit.is_active()
        && unit.said_by == Role::Assistant
        && !unit.subject.words.is_empty()
}

/// A subject may have stray words in it, so the school term that ends it is the better name.
fn term_of(definition: &UnitState) -> Option<String> {
    let reading = Reading::new(&definition.subject.label);
    match topic::terms(reading.whole()).pop().filter(|term| term.end == reading.tokens.len()) {
        Some(term) => Some(reading.phrase(term).text().to_owned()),
        None => definition.stipulated.then(|| definition.subject.label.clone()),
    }
}
