//! The table of units, with the look-ups that keep a turn's cost independent of the history's length.

use std::ops::Index;

use rustc_hash::FxHashMap;

use super::State;
use crate::{
    Author, Event, EventKind, Id, Mistake, Moment, Origin, Place, Record, Role, Span, Status, Unit, UnitId,
    UnitKind,
    extract::{Days, Shape, Subject},
    text::{Bag, Sym},
};

/// How fast an unused unit loses weight, per round.
const DECAY: f32 = 0.3;
/// Under one term, only the latest units are looked at. A telling term has fewer than this.
const LATEST_PER_TERM: usize = 12;

#[derive(Clone)]
pub(crate) struct UnitState {
    pub id: UnitId,
    pub kind: UnitKind,
    pub summary: String,
    pub status: Status,
    pub pinned: bool,
    pub author: Author,
    pub origin: Option<Origin>,
    pub mistake: Option<Box<Mistake>>,

    pub said_by: Role,
    pub at: Moment,
    /// What "tomorrow" or "next week" in it meant.
    pub meant: Option<Days>,
    pub session: Option<usize>,
    pub round: u32,
    pub last_referenced: u32,
    /// How many turns there were when it was made, or pinned.
    pub since: usize,
    /// Where else it was said.
    pub repeats: Vec<Place>,
    pub replaces: Option<usize>,
    pub replaced_by: Option<usize>,

    // What tells a repeat from a change.
    pub subject: Subject,
    pub words: Bag,
    pub numbers: Vec<Sym>,
    pub negated: bool,
    pub shape: Shape,
    pub stipulated: bool,
    /// The part of its record that gives the value.
    pub value: Span,
}

impl UnitState {
    pub fn is_active(&self) -> bool {
        self.status == Status::Active
    }

    fn is_sent_unasked(&self) -> bool {
        self.is_active() && (self.pinned || self.kind.is_standing() || self.kind.is_topical())
    }
}

#[derive(Default)]
pub(crate) struct Units {
    all: Vec<UnitState>,
    /// The active units that go into prompts without being recalled, oldest first.
    unasked: Vec<usize>,
    by_record: FxHashMap<Id, Vec<usize>>,
    by_term: FxHashMap<Sym, Vec<usize>>,
    /// What changed, and what is worth telling the student, since the host last heard.
    pub touched: Vec<usize>,
    pub events: Vec<Event>,
}

impl Index<usize> for Units {
    type Output = UnitState;

    fn index(&self, unit: usize) -> &UnitState {
        &self.all[unit]
    }
}

impl Units {
    pub fn all(&self) -> &[UnitState] {
        &self.all
    }

    pub fn unasked(&self) -> &[usize] {
        &self.unasked
    }

    /// The units that came from a record, or were repeated in it.
    pub fn of_record(&self, record: &Id) -> &[usize] {
        self.by_record.get(record).map_or(&[], Vec::as_slice)
    }

    /// The unit that an id names. Under other rules its span may have shifted, so an overlap will do.
    pub fn find(&self, id: &UnitId) -> Option<usize> {
        let own =
            || self.of_record(&id.record).iter().copied().filter(|&unit| self[unit].id.record == id.record);
        own()
            .find(|&unit| self[unit].id == *id)
            .or_else(|| own().find(|&unit| self[unit].id.span.overlaps(id.span)))
    }

    pub fn latest_version(&self, unit: usize) -> usize {
        std::iter::successors(Some(unit), |&unit| self[unit].replaced_by).last().unwrap_or(unit)
    }

    /// Active units that have one of these terms, newest first.
    pub fn with_terms(&self, terms: impl Iterator<Item = Sym>) -> Vec<usize> {
        let lists = terms.filter_map(|term| self.by_term.get(&term));
        let mut found: Vec<_> =
            lists.flat_map(|units| units.iter().rev().take(LATEST_PER_TERM)).copied().collect();
        found.sort_unstable();
        found.reverse();
        found.dedup();
        found.retain(|&unit| self[unit].is_active());
        found
    }

    /// Adds a unit, unless its words already made one.
    pub(super) fn insert(&mut self, unit: UnitState) -> Option<usize> {
        if self.of_record(&unit.id.record).iter().any(|&other| self[other].id == unit.id) {
            return None;
        }
        let index = self.all.len();
        for term in unit.words.with(&unit.subject.words).with(&unit.subject.symbols).iter() {
            self.by_term.entry(term).or_default().push(index);
        }
        self.by_record.entry(unit.id.record.clone()).or_default().push(index);
        self.all.push(unit);
        self.change(index, |_| {});
        Some(index)
    }

    pub(crate) fn change(&mut self, unit: usize, change: impl FnOnce(&mut UnitState)) {
        change(&mut self.all[unit]);
        self.touched.push(unit);
        match (self.unasked.binary_search(&unit), self.all[unit].is_sent_unasked()) {
            (Err(position), true) => self.unasked.insert(position, unit),
            (Ok(position), false) => drop(self.unasked.remove(position)),
            _ => {}
        }
    }

    pub(super) fn tell(&mut self, kind: EventKind, unit: usize, cause: &Id) {
        self.events.push(Event { kind, unit: self[unit].id.clone(), cause: cause.clone() });
    }

    /// The same thing was said again at `place`.
    pub(crate) fn repeat(&mut self, unit: usize, place: Place, round: u32) {
        self.by_record.entry(place.record.clone()).or_default().push(unit);
        self.change(unit, |unit| {
            unit.repeats.push(place);
            unit.last_referenced = round;
        });
    }

    /// A pin passes to the new version.
    pub(crate) fn supersede(&mut self, old: usize, new: usize) {
        let pinned = self[old].pinned;
        self.change(old, |unit| {
            (unit.status, unit.replaced_by, unit.pinned) = (Status::Superseded, Some(new), false)
        });
        self.change(new, |unit| (unit.replaces, unit.pinned) = (Some(old), unit.pinned || pinned));
    }

    pub(super) fn archive(&mut self, unit: usize, cause: &Id) {
        self.change(unit, |unit| unit.status = Status::Archived);
        self.tell(EventKind::Archived, unit, cause);
    }
}

impl State {
    /// A unit made now, that nothing is yet known about but its summary.
    pub(super) fn draft(&self, kind: UnitKind, record: &Record, span: Span, summary: String) -> UnitState {
        let timeline = &self.timeline;
        UnitState {
            id: record.place(span),
            kind,
            summary,
            status: Status::Active,
            pinned: false,
            author: Author::Rule,
            origin: (kind == UnitKind::UserPreference).then_some(Origin::Discovered),
            mistake: None,
            said_by: timeline.get(&record.id).map_or(Role::User, |turn| turn.role),
            at: record.at,
            meant: None,
            session: timeline.open_session(record.at.ms),
            round: timeline.round,
            last_referenced: timeline.round,
            since: timeline.turns.len(),
            repeats: Vec::new(),
            replaces: None,
            replaced_by: None,
            subject: Subject::default(),
            words: Bag::default(),
            numbers: Vec::new(),
            negated: false,
            shape: Shape::default(),
            stipulated: false,
            value: span,
        }
    }

    /// Adds a unit, as a new version of another or not, and tells the host.
    pub(super) fn store(&mut self, unit: UnitState, replaces: Option<usize>) -> Option<usize> {
        let cause = unit.id.record.clone();
        let stored = self.units.insert(unit)?;
        if let Some(old) = replaces {
            self.units.supersede(old, stored);
        }
        self.units.tell(
            if replaces.is_some() { EventKind::Replaced } else { EventKind::Stored },
            stored,
            &cause,
        );
        self.links.announce(stored, &self.units[stored]);
        Some(stored)
    }

    /// The unit as hosts see it.
    pub fn unit(&self, unit: usize) -> Unit {
        let unit = &self.units[unit];
        Unit {
            id: unit.id.clone(),
            kind: unit.kind,
            summary: unit.summary.clone(),
            subject: self.concept_of(unit).unwrap_or(&unit.subject).label.clone(),
            status: unit.status,
            pinned: unit.pinned,
            author: unit.author,
            origin: unit.origin,
            turn: self.answers.replies.get(&unit.id.record).unwrap_or(&unit.id.record).clone(),
            session: unit.session.map(|session| self.timeline.session_id(session).clone()),
            time: unit.at.ms,
            source_round: unit.round,
            last_referenced: unit.last_referenced,
            weight: (-DECAY * (self.timeline.round - unit.last_referenced) as f32).exp(),
            replaces: unit.replaces.map(|old| self.units[old].id.clone()),
            mistake: unit.mistake.as_deref().cloned(),
        }
    }

    /// The class's concept that a unit is about: one in its subject, or failing that in its words.
    fn concept_of(&self, unit: &UnitState) -> Option<&Subject> {
        if !unit.kind.is_learning() || self.concepts.is_empty() {
            return None;
        }
        let summary = crate::text::keys(&crate::text::tokenize(&unit.summary));
        [&unit.subject.keys, &summary].into_iter().find_map(|keys| {
            let named = self.concepts.iter().filter(|concept| concept.keys.is_within(keys));
            named.rev().max_by_key(|concept| concept.keys.len())
        })
    }
}
