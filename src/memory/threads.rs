//! A user's several chats.

use super::{Change, Memory};
use crate::{Id, Moment, Record, Result, Thread, Turn, record::Kind, sort::Sort};

impl Memory {
    /// The threads that have turns, oldest first.
    pub fn threads(&self) -> Vec<Thread> {
        let mut all: Vec<_> = self.state.timeline.histories().collect();
        all.sort_on(|history| history.positions[0]);
        let describe = |history: crate::fold::History| {
            Some(Thread {
                id: history.thread.unless_main()?,
                turns: history.positions.len(),
                start: history.turns[history.positions[0]].record.at.ms,
                end: history.last()?.record.at.ms,
            })
        };
        all.into_iter().filter_map(describe).collect()
    }

    /// The turns of one thread, or those that name none, oldest first.
    pub fn turns_of<'a>(&'a self, thread: Option<&'a Id>) -> impl DoubleEndedIterator<Item = Turn> {
        let history = self.state.timeline.history(thread.unwrap_or(Id::main_thread()), usize::MAX);
        history.positions.iter().map(move |&position| self.view(&history.turns[position]))
    }

    /// Whether a thread has ever had a turn, even one that has since been withdrawn or deleted.
    pub fn has_had_thread(&self, thread: &Id) -> bool {
        self.records_of(thread).next().is_some()
    }

    /// Erases a thread's turns for good, with all that came of them. What was said in other threads stays.
    pub fn delete_thread(&mut self, thread: &Id, at: Moment) -> Result<Change> {
        thread.check()?;
        let mut records: Vec<_> = self.records_of(thread).cloned().collect();
        records.retain(|turn| !turn.is_wiped() || self.position(&turn.id).is_some());
        for turn in 0..records.len() {
            let whole = records[turn].whole();
            records[turn].erase(&[whole]);
            records.push(self.draft(Kind::Retract(records[turn].id.clone()), String::new(), at));
        }
        self.merge(records)
    }

    fn records_of(&self, thread: &Id) -> impl Iterator<Item = &Record> {
        self.records().filter(move |record| record.role().is_some() && record.thread() == thread)
    }
}
