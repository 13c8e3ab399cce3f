//! What the student agreed to share. Nothing is, until they say so.
//!
//! Choices are settings in the memory, one for each item, so they reach paired devices and two devices
//! choosing at once both count. A yes names the *round* it was given in, and withdrawing everything starts
//! a new round: one record then cancels every yes, while every no still stands.

use super::Share;
use crate::{Action, Change, Memory, Moment, Origin, Result, record::CONSENT_PREFIX};

const NO: &str = "-";
const FIRST_ROUND: &str = "+";
// No item has an id like these.
const ROUND: &str = "(round)";
const AUTOMATIC: &str = "(automatic)";
const DECIDED: &str = "(decided)";

/// One student's choices in one class.
#[derive(Clone, Copy, Debug)]
pub struct Consent<'a> {
    /// The student's id in the class. Joining again gives a new one, and so starts from nothing.
    pub student: &'a str,
}

/// Whether one of a share's [items](Share::items) goes to the teacher.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// It does.
    Shared,
    /// The student said no.
    Private,
    /// The student has not said, so it does not.
    Undecided,
}

impl Consent<'_> {
    /// Exactly what goes to the teacher.
    pub fn share(self, memory: &Memory) -> Share {
        let is_chosen = |item: &str| self.choice(memory, item) == Choice::Shared;
        Share::chosen(memory, &is_chosen, &|item| self.shares_exchange(memory, item))
    }

    /// Whether the whole exchange that a unit came from goes with it. That always takes a tick of its own.
    pub fn shares_exchange(self, memory: &Memory, item: &str) -> bool {
        memory.setting(&self.exchange_key(item)) == Some(self.round(memory))
    }

    /// Shares that exchange, or stops.
    pub fn choose_exchange(
        self,
        memory: &mut Memory,
        item: &str,
        shared: bool,
        at: Moment,
    ) -> Result<Change> {
        let value = if shared { self.round(memory) } else { NO }.to_owned();
        memory.act(Action::Set { key: self.exchange_key(item), value }, at)
    }

    /// Grows with each decision that this device knows of, so that the relay can tell whose word is the later.
    pub fn decided(self, memory: &Memory) -> u64 {
        memory.setting(&self.key(DECIDED)).and_then(|it| it.parse().ok()).unwrap_or(0)
    }

    /// Raises that, to `at_least` if it is less.
    pub fn note_decision(self, memory: &mut Memory, at_least: u64, at: Moment) -> Result<Change> {
        let value = self.decided(memory).saturating_add(1).max(at_least).to_string();
        memory.act(Action::Set { key: self.key(DECIDED), value }, at)
    }

    /// What the student chose for `item`.
    pub fn choice(self, memory: &Memory, item: &str) -> Choice {
        match memory.setting(&self.key(item)) {
            Some(NO) => Choice::Private,
            Some(round) if round == self.round(memory) => Choice::Shared,
            _ if needs_a_tick(memory, item) => Choice::Undecided,
            _ if self.is_automatic(memory) && memory.setting(&self.turn_key(item)) != Some(NO) => {
                Choice::Shared
            }
            _ => Choice::Undecided,
        }
    }

    /// Whether new items are shared without asking.
    pub fn is_automatic(self, memory: &Memory) -> bool {
        memory.setting(&self.key(AUTOMATIC)) == Some(self.round(memory))
    }

    /// Shares `items`, or keeps them private.
    pub fn choose(self, memory: &mut Memory, items: &[String], shared: bool, at: Moment) -> Result<Change> {
        let value = if shared { self.round(memory) } else { NO }.to_owned();
        let mut change = Change::default();
        for item in items {
            let keys = [Some(self.key(item)), (!shared && item.contains(':')).then(|| self.turn_key(item))];
            for key in keys.into_iter().flatten() {
                change.records.extend(memory.act(Action::Set { key, value: value.clone() }, at)?.records);
            }
        }
        Ok(change)
    }

    /// Starts or stops sharing new items without asking. What is shared already stays so.
    pub fn set_automatic(self, memory: &mut Memory, on: bool, at: Moment) -> Result<Change> {
        let shared: Vec<String> =
            if on { Vec::new() } else { self.share(memory).items().map(Into::into).collect() };
        let mut change = self.choose(memory, &shared, true, at)?;
        change.records.extend(self.choose(memory, &[AUTOMATIC.into()], on, at)?.records);
        Ok(change)
    }

    /// Takes everything back, and stops sharing new items.
    pub fn withdraw(self, memory: &mut Memory, at: Moment) -> Result<Change> {
        let value = memory.fresh_id().to_string();
        memory.act(Action::Set { key: self.key(ROUND), value }, at)
    }

    fn round(self, memory: &Memory) -> &str {
        memory.setting(&self.key(ROUND)).unwrap_or(FIRST_ROUND)
    }

    /// A unit's id names a span, which moves when words are forgotten or the rules change. So a no is also
    /// noted against the unit's turn, and nothing from that turn is then shared unasked.
    fn turn_key(self, item: &str) -> String {
        self.key(&format!("(turn){}", item.rsplit_once(':').map_or("", |(turn, _)| turn)))
    }

    fn exchange_key(self, item: &str) -> String {
        self.key(&format!("{item}(exchange)"))
    }

    fn key(self, item: &str) -> String {
        format!("{CONSENT_PREFIX}{}/{item}", self.student)
    }
}

/// What goes unasked is the work: problems that were attempted, and the mistakes made on them. The classifier's
/// guesses do not, nor anything else that was said in the chat.
fn needs_a_tick(memory: &Memory, item: &str) -> bool {
    let Some(index) = item.parse().ok().and_then(|id| memory.state.units.find(&id)) else { return false };
    let unit = &memory.state.units[index];
    let is_work = unit.mistake.is_some() || memory.state.attempts_on(index).next().is_some();
    unit.suggested || !is_work && unit.origin != Some(Origin::Guided)
}
