//! How later turns connect to earlier units: by mentioning their subjects, or by referring back.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{AttemptState, State, TurnState, UnitState};
use crate::{
    EdgeKind, EventKind, Id, Label, Role, UnitKind,
    compress::quote,
    extract::{self, Phrase, Reading, Subject},
    rules::Cue,
    snapshot::{Pack, Reader, Writer, pack_fields},
    text::{self, Bag, Sym},
};

/// Under one key, only the latest subjects are looked at.
const LATEST_PER_KEY: usize = 6;
/// A bare "as above" reaches this many rounds back.
const ABOVE_ROUNDS: u32 = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    Session(usize),
    Unit(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Link {
    pub kind: EdgeKind,
    pub from: Node,
    pub to: usize,
}

#[derive(Default)]
pub(crate) struct Links {
    /// Each with the turn that made it. Membership of a session is read off the units instead.
    pub edges: Vec<(Link, Id)>,
    made: FxHashSet<Link>,
    by_key: FxHashMap<Sym, Vec<usize>>,
    /// The keys of `by_key`, in the order that units were added under them.
    announced: Vec<Sym>,
}

pack_fields!(Link { kind, from, to });
pack_fields!(Links { edges, made, by_key, announced });

impl Pack for Node {
    fn pack(&self, writer: &mut Writer) {
        let (Self::Session(position) | Self::Unit(position)) = *self;
        (matches!(self, Self::Unit(_)), position).pack(writer);
    }

    fn unpack(reader: &mut Reader) -> Self {
        let (is_unit, position) = Pack::unpack(reader);
        if is_unit { Self::Unit(position) } else { Self::Session(position) }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Mark {
    edges: usize,
    announced: usize,
}

impl Links {
    /// Makes a new unit findable by its subject.
    pub(super) fn announce(&mut self, index: usize, unit: &UnitState) {
        if matches!(unit.kind, UnitKind::ConceptDefinition | UnitKind::ErrorCorrection) {
            for key in unit.subject.keys.iter().take(1).chain(unit.subject.symbols.iter().take(1)) {
                self.by_key.entry(key).or_default().push(index);
                self.announced.push(key);
            }
        }
    }

    pub(super) fn mark(&self) -> Mark {
        Mark { edges: self.edges.len(), announced: self.announced.len() }
    }

    pub(super) fn rewind(&mut self, mark: Mark) {
        for (link, _) in self.edges.drain(mark.edges..) {
            self.made.remove(&link);
        }
        for key in self.announced.drain(mark.announced..) {
            self.by_key.get_mut(&key).and_then(Vec::pop);
        }
    }

    fn add(&mut self, kind: EdgeKind, from: Node, to: usize, said_in: &Id) {
        let link = Link { kind, from, to };
        if from != Node::Unit(to) && self.made.insert(link) {
            self.edges.push((link, said_in.clone()));
        }
    }
}

impl State {
    /// The active definitions and corrections whose subjects a phrase names, newest first.
    pub(super) fn mentioned(&self, phrase: Phrase) -> Vec<usize> {
        if self.links.announced.is_empty() {
            return Vec::new();
        }
        let keys = text::keys(phrase.tokens());
        let symbols: Bag =
            phrase.tokens().iter().filter(|token| token.symbol).map(|token| token.sym).collect();
        let lists = keys.iter().chain(symbols.iter()).filter_map(|key| self.links.by_key.get(&key));
        let mut found: Vec<_> =
            lists.flat_map(|units| units.iter().rev().take(LATEST_PER_KEY)).copied().collect();
        found.retain(|&unit| {
            let unit = &self.units[unit];
            // Letters are reused from problem to problem, so one alone names a subject only in its own session.
            let same_session = unit.session == self.timeline.turns.last().map(|turn| turn.session);
            let by_symbol = unit.subject.symbols.is_within(&symbols)
                && (same_session || symbols.len() > 1 && unit.stipulated);
            unit.is_active() && (by_symbol || unit.subject.keys.is_within(&keys))
        });
        found.sort_unstable();
        found.reverse();
        found.dedup();
        found
    }

    /// Records that a turn used these units. If it stated a task, that is the work which builds on them.
    pub(super) fn link_uses(&mut self, turn: &TurnState, used: &[usize]) {
        const MOST: usize = 8;
        let (task, round, said_in) = (self.task_of_this_round(), self.timeline.round, &turn.record.id);
        for &unit in used.iter().take(MOST) {
            if self.units[unit].round == round {
                continue;
            }
            self.units.change(unit, |unit| unit.last_referenced = round);
            if self.units[unit].kind == UnitKind::ConceptDefinition {
                self.links.add(
                    EdgeKind::DefinedAs,
                    task.map_or(Node::Session(turn.session), Node::Unit),
                    unit,
                    said_in,
                );
            }
            if let Some(task) = task {
                self.links.add(EdgeKind::ExtendedBy, Node::Unit(unit), task, said_in);
                if self.units[task].subject.is_empty() {
                    let subject = self.units[unit].subject.clone();
                    self.units.change(task, |task| task.subject = subject);
                }
            }
        }
    }

    /// Ties an attempt to what came before it on its concept: the definition, and mistakes in other problems.
    pub(super) fn link_attempt(&mut self, attempt: &AttemptState, reply: &Id) {
        const EARLIER_ATTEMPTS: usize = 8;
        let Some(concept) =
            attempt.concept.map(|concept| &self.lesson.concepts.all[concept]).filter(|it| it.is_named())
        else {
            return;
        };
        let subject = Subject::named(&concept.label);
        let latest = concept
            .attempts
            .iter()
            .rev()
            .take(EARLIER_ATTEMPTS)
            .map(|&earlier| &self.lesson.attempts[earlier]);
        let elsewhere: Vec<_> =
            latest.filter(|earlier| earlier.problem != attempt.problem).filter_map(|it| it.mistake).collect();
        let defines_it = |&unit: &usize| {
            let unit = &self.units[unit];
            unit.kind == UnitKind::ConceptDefinition && unit.subject.keys.is_within(&subject.keys)
        };
        if let Some(definition) = self.units.with_terms(subject.words.iter()).into_iter().find(defines_it) {
            if let Some(mistake) = attempt.mistake {
                self.links.add(EdgeKind::CorrectedTo, Node::Unit(definition), mistake, reply);
            }
            if let Some(task) = attempt.problem {
                self.links.add(EdgeKind::DefinedAs, Node::Unit(task), definition, reply);
            }
        }
        for mistake in elsewhere {
            self.link_later_work(mistake, attempt, reply);
        }
        if let Some(task) = attempt.problem.filter(|&task| self.units[task].subject.is_empty()) {
            self.units.change(task, |task| task.subject = subject);
        }
    }

    /// The problem of a later attempt on a mistake's concept is work that builds on the correction.
    pub(super) fn link_later_work(&mut self, mistake: usize, attempt: &AttemptState, reply: &Id) {
        if let Some(task) = attempt.problem {
            self.links.add(EdgeKind::ExtendedBy, Node::Unit(mistake), task, reply);
        }
    }

    /// Pins the unit that a sentence refers back to.
    pub(super) fn follow_reference(&mut self, turn: &TurnState, sentence: Phrase) {
        let Some(unit) = self
            .referent(sentence, Some(&turn.record.id), turn.record.thread())
            .or_else(|| self.promote_passage(sentence))
        else {
            return;
        };
        let (round, since) = (self.timeline.round, self.timeline.turns.len());
        self.links.add(EdgeKind::RefersTo, Node::Session(turn.session), unit, &turn.record.id);
        self.units.change(unit, |unit| unit.last_referenced = round);
        // A task or a document is sent anyway, and a pin would outlast the topic.
        if !self.units[unit].pinned && !self.units[unit].kind.is_topical() {
            self.units.change(unit, |unit| (unit.pinned, unit.since) = (true, since));
            self.units.tell(EventKind::Pinned, unit, &turn.record.id);
        }
    }

    /// The unit that "the fence you mentioned" or "that variable" means.
    pub fn referent(&self, sentence: Phrase, said_in: Option<&Id>, thread: &Id) -> Option<usize> {
        let tokens = sentence.without(|cue| matches!(cue, Cue::Question | Cue::Filler));
        let (words, keys) = (text::words(&tokens), text::keys(&tokens));
        let symbols: Bag = tokens.iter().filter(|token| token.symbol).map(|token| token.sym).collect();
        let can_be_meant = |unit: &UnitState| {
            !unit.kind.is_standing()
                && unit.is_active()
                && unit.bears_on(thread)
                && Some(&unit.id.record) != said_in
        };
        let fit = |unit: &UnitState| {
            let own = text::keys(&text::tokenize(&unit.summary));
            let in_subject = keys.shared(&unit.subject.keys) + symbols.shared(&unit.subject.symbols);
            // One shared word outside the subject is chance, unless the unit was only just made.
            let is_fresh = self.timeline.round - unit.round <= 1 && unit.said_by == Role::User;
            Some(3 * in_subject + keys.shared(&own)).filter(|&fit| fit + usize::from(is_fresh) >= 2)
        };
        let candidates = self.units.with_terms(words.iter().chain(symbols.iter())).into_iter().take(64).rev();
        let fitting = candidates
            .filter(|&unit| can_be_meant(&self.units[unit]))
            .filter_map(|unit| Some((fit(&self.units[unit])?, unit)));
        let named = fitting.max().map(|(_, unit)| unit);
        let all = self.units.all();
        let just_given = all
            .last()
            .is_some_and(|last| self.timeline.round - last.round <= 1 && last.said_by == Role::User);
        if named.is_some() || !(sentence.has(Cue::Placeholder) || keys.len() <= 1 || just_given) {
            return named;
        }
        // With no name to go by, it is what was just defined, or else what was pointed at or laid down last.
        let latest = |wanted: &dyn Fn(&UnitState) -> bool| {
            let is_it = |unit: &UnitState| {
                unit.kind == UnitKind::ConceptDefinition
                    && unit.thread == *thread
                    && can_be_meant(unit)
                    && wanted(unit)
            };
            (0..all.len()).rev().take(256).find(|&unit| is_it(&all[unit]))
        };
        latest(&|unit| {
            self.timeline.round - unit.round <= ABOVE_ROUNDS
                && (unit.stipulated || unit.said_by == Role::User)
        })
        .or_else(|| latest(&|unit| unit.pinned))
        .or_else(|| {
            latest(&|unit| unit.stipulated && unit.said_by == Role::User && sentence.has(Cue::Placeholder))
        })
        .or_else(|| latest(&|unit| self.timeline.round - unit.round <= ABOVE_ROUNDS))
    }

    /// Where no rule made a unit of the words meant, the reference itself does.
    fn promote_passage(&mut self, reference: Phrase) -> Option<usize> {
        let clause = reference.clauses().find(|clause| clause.has(Cue::Reference))?;
        // What is meant may stand beside the words that refer, or among them: "the margin you described".
        let passage = [Cue::Reference, Cue::AsksTutor].into_iter().find_map(|referring| {
            self.index.only_passage_about(
                &clause.without(|cue| [referring, Cue::Question, Cue::Filler].contains(&cue)),
            )
        })?;
        let record = passage.0.clone();
        let (span, label) = (passage.1, self.timeline.get(&record.id)?.label);
        let reading = Reading::new(span.of(&record.text));
        let is_spoken_for = |&unit: &usize| {
            let unit = &self.units[unit];
            (!unit.is_active() || unit.kind.is_standing()) && unit.id.span.overlaps(span)
        };
        if label != Label::High && !reading.whole().has_number()
            || self.units.of_record(&record.id).iter().any(is_spoken_for)
        {
            return None;
        }
        let mut unit =
            self.draft(UnitKind::ConceptDefinition, &record, span, quote(reading.whole(), self.caps.task));
        unit.subject = Subject::named(extract::shared_topic(clause, reading.whole()));
        unit.words = text::words(&reading.tokens);
        self.units.insert(unit)
    }
}
