//! The table of units, with the look-ups that keep a turn's cost independent of the history's length.

use std::ops::Index;

use rustc_hash::FxHashMap;

use super::{State, lesson::Problem};
use crate::{
    Author, Event, EventKind, Id, Mistake, Moment, Origin, Place, Record, Role, Span, Status, Unit, UnitId,
    UnitKind,
    extract::{Days, Shape, Subject},
    snapshot::pack_fields,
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
    pub problem: Option<Problem>,
    pub suggested: bool,
    /// Another unit may contradict it, and nothing says which holds. Both are then sent with their dates.
    pub is_contested: bool,
    /// It tells of a life's main facts, such as health or home, and so is sent before others that were said in passing.
    pub is_vital: bool,

    pub said_by: Role,
    pub at: Moment,
    /// What "tomorrow" or "next week" in it meant.
    pub meant: Option<Days>,
    pub session: Option<usize>,
    pub thread: Id,
    /// The problem that was in hand when it was made.
    pub scope: Option<usize>,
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
    pub topic: Bag,
    pub owner: Bag,
    pub aspects: Bag,
    pub numbers: Vec<Sym>,
    pub negated: bool,
    pub shape: Shape,
    pub stipulated: bool,
    /// The part of its record that gives the value.
    pub value: Span,
}

pack_fields!(UnitState {
    id,
    kind,
    summary,
    status,
    pinned,
    author,
    origin,
    mistake,
    problem,
    suggested,
    is_contested,
    is_vital,
    said_by,
    at,
    meant,
    session,
    thread,
    scope,
    round,
    last_referenced,
    since,
    repeats,
    replaces,
    replaced_by,
    subject,
    words,
    topic,
    owner,
    aspects,
    numbers,
    negated,
    shape,
    stipulated,
    value
});

impl UnitState {
    pub fn is_active(&self) -> bool {
        self.status == Status::Active
    }

    /// Whether it is about the student's life, and not their studies.
    pub fn is_personal(&self) -> bool {
        self.kind == UnitKind::UserProfile
    }

    /// Whether the student has rewritten what was said in the chat.
    pub fn is_edited(&self) -> bool {
        self.author == Author::Student
            && self.kind != UnitKind::UserContext
            && self.origin != Some(Origin::Guided)
    }

    /// Whether it has any bearing on a thread. A task and its constraints are their own thread's.
    pub fn bears_on(&self, thread: &Id) -> bool {
        !matches!(self.kind, UnitKind::TaskState | UnitKind::InstructionContext) || self.thread == *thread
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
    /// Those of them that last only as long as their topic. They are few, however long the profile grows.
    topical: Vec<usize>,
    by_record: FxHashMap<Id, Vec<usize>>,
    by_term: FxHashMap<Sym, Vec<usize>>,
    pub news: News,
    journal: Journal,
}

pack_fields!(Units { all, unasked, topical, by_record, by_term; news, journal });

/// What has changed since the host last heard.
#[derive(Default)]
pub(crate) struct News {
    /// How many units it knows of.
    pub known: usize,
    pub touched: Vec<usize>,
    /// Ids that it knows, and that may no longer name a unit.
    pub dropped: Vec<UnitId>,
    /// What is worth telling the student.
    pub events: Vec<Event>,
}

/// What it takes to put the table back as it was at the last [mark](Units::mark).
#[derive(Default)]
pub(super) struct Journal {
    length: usize,
    /// Older units as they were, less their repeats, with the number of those.
    changed: Vec<(usize, UnitState, usize)>,
    filed_by_record: Vec<Id>,
    filed_by_term: Vec<Sym>,
    events: Vec<Event>,
    /// Events that the host heard before a rewind, and must not hear again.
    heard: Vec<Event>,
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
        for term in
            unit.words.with(&unit.subject.words).with(&unit.subject.symbols).with(&unit.aspects).iter()
        {
            self.by_term.entry(term).or_default().push(index);
            self.journal.filed_by_term.push(term);
        }
        self.file(index, &unit.id.record);
        self.all.push(unit);
        self.change(index, |_| {});
        Some(index)
    }

    fn file(&mut self, unit: usize, record: &Id) {
        self.by_record.entry(record.clone()).or_default().push(unit);
        self.journal.filed_by_record.push(record.clone());
    }

    pub(super) fn rename(&mut self, unit: usize, id: UnitId) {
        if self[unit].id.record != id.record {
            self.file(unit, &id.record);
        }
        if unit < self.news.known {
            self.news.dropped.push(self[unit].id.clone());
        }
        self.change(unit, |unit| unit.id = id);
    }

    pub(crate) fn change(&mut self, unit: usize, change: impl FnOnce(&mut UnitState)) {
        if unit < self.journal.length {
            let repeats = std::mem::take(&mut self.all[unit].repeats);
            self.journal.changed.push((unit, self.all[unit].clone(), repeats.len()));
            self.all[unit].repeats = repeats;
        }
        change(&mut self.all[unit]);
        self.note_change(unit);
    }

    fn note_change(&mut self, unit: usize) {
        self.news.touched.push(unit);
        let state = &self.all[unit];
        set_membership(&mut self.unasked, unit, state.is_sent_unasked());
        set_membership(&mut self.topical, unit, state.is_sent_unasked() && state.kind.is_topical());
    }

    pub(super) fn tell(&mut self, kind: EventKind, unit: usize, cause: &Id) {
        let event = Event { kind, unit: self[unit].id.clone(), cause: cause.clone() };
        if !self.journal.heard.contains(&event) {
            self.journal.events.push(event.clone());
            self.news.events.push(event);
        }
    }

    /// Starts a new journal, and returns the last.
    pub(super) fn mark(&mut self) -> Journal {
        std::mem::replace(&mut self.journal, Journal { length: self.all.len(), ..Journal::default() })
    }

    /// Takes up the journal before one that has just been rewound.
    pub(super) fn resume(&mut self, journal: Journal) {
        self.journal = journal;
    }

    /// The units that were made or changed under these journals, oldest first, and under the present one.
    pub(super) fn touched_in<'a>(&'a self, earlier: impl Iterator<Item = &'a Journal>) -> Vec<usize> {
        let journals: Vec<_> = earlier.chain([&self.journal]).collect();
        let changed = journals.iter().flat_map(|journal| &journal.changed).map(|&(unit, ..)| unit);
        changed.chain(journals[0].length..self.all.len()).collect()
    }

    /// Undoes every change since the mark, and returns how many units that drops.
    pub(super) fn rewind(&mut self) -> usize {
        let Journal { length, changed, filed_by_record, filed_by_term, mut events, mut heard } =
            std::mem::take(&mut self.journal);
        for record in filed_by_record {
            self.by_record.get_mut(&record).and_then(Vec::pop);
        }
        for term in filed_by_term {
            self.by_term.get_mut(&term).and_then(Vec::pop);
        }
        for (unit, mut earlier, repeats) in changed.into_iter().rev() {
            earlier.repeats = std::mem::take(&mut self.all[unit].repeats);
            earlier.repeats.truncate(repeats);
            self.all[unit] = earlier;
            self.note_change(unit);
        }
        let dropped = self.all.split_off(length);
        for list in [&mut self.unasked, &mut self.topical] {
            list.truncate(list.partition_point(|&unit| unit < length));
        }
        self.news
            .dropped
            .extend(dropped.iter().take(self.news.known.saturating_sub(length)).map(|unit| unit.id.clone()));
        self.news.known = self.news.known.min(length);
        while self.news.events.pop_if(|unheard| events.last() == Some(unheard)).is_some() {
            events.pop();
        }
        heard.extend(events);
        self.journal = Journal { length, heard, ..Journal::default() };
        dropped.len()
    }

    /// What has changed since this was last called.
    pub fn take_news(&mut self) -> News {
        let mut news = std::mem::replace(&mut self.news, News { known: self.all.len(), ..News::default() });
        news.touched.retain(|&unit| unit < self.all.len());
        news.touched.sort_unstable();
        news.touched.dedup();
        news.dropped.retain(|id| self.find(id).is_none_or(|unit| self[unit].id != *id));
        news
    }

    /// The same thing was said again at `place`.
    pub(crate) fn repeat(&mut self, unit: usize, place: Place, round: u32) {
        self.file(unit, &place.record);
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

fn set_membership(sorted: &mut Vec<usize>, unit: usize, is_member: bool) {
    match sorted.binary_search(&unit) {
        Err(position) if is_member => sorted.insert(position, unit),
        Ok(position) if !is_member => _ = sorted.remove(position),
        _ => {}
    }
}

impl State {
    /// Whether a unit bears on the thread that is being read.
    pub(super) fn is_at_hand(&self, unit: usize) -> bool {
        self.units[unit].bears_on(self.timeline.current_thread())
    }

    /// The units that last as long as that thread's topic, oldest first.
    pub(super) fn topical(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.units.topical.iter().copied().filter(|&unit| self.is_at_hand(unit))
    }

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
            problem: None,
            suggested: false,
            is_contested: false,
            is_vital: false,
            said_by: timeline.get(&record.id).map_or(Role::User, |turn| turn.role),
            at: record.at,
            meant: None,
            session: timeline
                .get(&record.id)
                .map(|turn| turn.session)
                .or(timeline.open_session(record.at.ms)),
            thread: record.thread().clone(),
            scope: self.current_task(),
            round: timeline.round,
            last_referenced: timeline.round,
            since: timeline.turns.len(),
            repeats: Vec::new(),
            replaces: None,
            replaced_by: None,
            subject: Subject::default(),
            words: Bag::default(),
            topic: Bag::default(),
            owner: Bag::default(),
            aspects: Bag::default(),
            numbers: Vec::new(),
            negated: false,
            shape: Shape::default(),
            stipulated: false,
            value: span,
        }
    }

    /// Adds a unit, as a new version of another or not, and tells the host.
    pub(super) fn store(&mut self, unit: UnitState, replaces: Option<usize>) -> Option<usize> {
        let cause = self.turn_of(&unit).clone();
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
        let (subject, unit) = (self.subject_of(unit).to_owned(), &self.units[unit]);
        Unit {
            id: unit.id.clone(),
            kind: unit.kind,
            summary: unit.summary.clone(),
            subject,
            status: unit.status,
            pinned: unit.pinned,
            author: unit.author,
            origin: unit.origin,
            turn: self.turn_of(unit).clone(),
            session: unit.session.map(|session| self.timeline.session_id(session).clone()),
            time: unit.at.ms,
            source_round: unit.round,
            last_referenced: unit.last_referenced,
            weight: (-DECAY * (self.timeline.round - unit.last_referenced) as f32).exp(),
            replaces: unit.replaces.map(|old| self.units[old].id.clone()),
            mistake: unit.mistake.as_deref().cloned(),
            outcome: unit.outcome(),
            suggested: unit.suggested,
        }
    }

    /// The record that a unit came from, or for a model's assessment, the reply that it is of.
    fn turn_of<'a>(&'a self, unit: &'a UnitState) -> &'a Id {
        self.books.assessed_replies.get(&unit.id.record).unwrap_or(&unit.id.record)
    }

    /// A mistake is filed when it is made. A definition or a problem goes under the class's concept that it names.
    fn subject_of(&self, unit: usize) -> &str {
        let unit = &self.units[unit];
        let is_filed_by_its_words = matches!(unit.kind, UnitKind::ConceptDefinition | UnitKind::TaskState);
        let listed = is_filed_by_its_words.then(|| self.lesson.concepts.listed_name_of(unit)).flatten();
        listed.unwrap_or(&unit.subject.label)
    }
}
