//! Reading the memory. Nothing here changes it.

use super::Memory;
use crate::{
    Document, Edge, EdgeKind, Estimate, Graph, Id, Label, Progress, Record, Role, Session, Turn, Unit,
    UnitId,
    compress::opening,
    fold::{Node, SessionState, TurnState},
};

/// A session's topic is at most this many tokens.
const TOPIC_TOKENS: usize = 20;

impl Memory {
    /// The conversation, oldest first, without retracted turns.
    pub fn turns(&self) -> impl DoubleEndedIterator<Item = Turn> + ExactSizeIterator {
        self.state.timeline.turns.iter().map(|turn| self.view(turn))
    }

    /// The turns at these positions, as many of them as there are.
    pub fn turns_in(&self, positions: std::ops::Range<usize>) -> Vec<Turn> {
        self.state
            .timeline
            .turns
            .iter()
            .take(positions.end)
            .skip(positions.start)
            .map(|turn| self.view(turn))
            .collect()
    }

    /// Where a turn stands in [`turns`](Self::turns).
    pub fn position(&self, turn: &Id) -> Option<usize> {
        self.state.timeline.position(turn)
    }

    /// One turn.
    pub fn turn(&self, id: &Id) -> Option<Turn> {
        self.state.timeline.get(id).map(|turn| self.view(turn))
    }

    /// All the versions of a turn that is shown, oldest first and itself among them, or none if it is the only one.
    pub fn versions(&self, turn: &Id) -> &[Id] {
        self.state.script.versions.get(turn).map_or(&[], Vec::as_slice)
    }

    pub(super) fn view(&self, turn: &TurnState) -> Turn {
        Turn {
            id: turn.record.id.clone(),
            role: turn.role,
            content: turn.record.content().into_owned(),
            speaker: turn.speaker().map(str::to_owned),
            time: turn.record.at.ms,
            session: self.state.timeline.session_id(turn.session).clone(),
            partial: turn.record.is_partial(),
            label: turn.label,
            thread: turn.record.thread().unless_main(),
            erased: !turn.record.erased.is_empty(),
        }
    }

    /// Every unit, whatever its status, in the order they were made.
    pub fn units(&self) -> Vec<Unit> {
        (0..self.state.units.all().len()).map(|unit| self.state.unit(unit)).collect()
    }

    /// One unit.
    pub fn unit(&self, id: &UnitId) -> Option<Unit> {
        self.state.units.find(id).map(|unit| self.state.unit(unit))
    }

    /// How the student stands on each concept, weakest first.
    pub fn progress(&self) -> Vec<Progress> {
        let all = self.state.progress(0..self.state.lesson.concepts.all.len());
        all.into_iter().map(|(_, progress)| progress).collect()
    }

    /// The sessions, oldest first.
    pub fn sessions(&self) -> Vec<Session> {
        let timeline = &self.state.timeline;
        let describe = |session: &SessionState| {
            let turns = &timeline.turns[session.turns.clone()];
            let topic = self.topic_of(session);
            let line = telling_line(&topic);
            let short = opening(line, TOPIC_TOKENS, &Estimate);
            Session {
                id: turns[0].record.id.clone(),
                start: turns[0].record.at.ms,
                end: turns[turns.len() - 1].record.at.ms,
                topic: [short, if short.len() < line.trim_end().len() { "…" } else { "" }].concat(),
                turns: session.turns.clone(),
                solved: session.solved,
            }
        };
        timeline.sessions.iter().map(describe).collect()
    }

    /// The concepts that a model or a teacher named, else a model's title, else the problem, else the question.
    fn topic_of(&self, session: &SessionState) -> String {
        let (state, lesson) = (&self.state, &self.state.lesson);
        let turns = &state.timeline.turns[session.turns.clone()];
        let attempts = turns.iter().flat_map(|turn| lesson.attempts_in(&turn.record.id));
        let concepts = attempts.filter_map(|attempt| Some(&lesson.concepts.all[attempt.concept?]));
        let mut names = concepts.filter(|concept| concept.is_chosen).map(|concept| concept.label.as_str());
        if let Some(first) = names.next() {
            return names
                .find(|name| *name != first)
                .map_or(first.into(), |second| format!("{first} · {second}"));
        }
        let problem = session.first_task.map(|task| state.units[task].summary.clone());
        let asked = || {
            let mut open =
                session.turns.clone().zip(turns).filter(|&(position, _)| !state.is_confided(position));
            let first = open.clone().next();
            let question =
                open.find(|(_, turn)| turn.role == Role::User && turn.label != Label::Low).or(first);
            question.map(|(_, turn)| turn.record.content().into_owned()).unwrap_or_default()
        };
        session.topic.clone().or(problem).unwrap_or_else(asked)
    }

    /// The documents, oldest first.
    pub fn documents(&self) -> Vec<Document> {
        let describe = |record: &Record| Document {
            id: record.id.clone(),
            name: part(record, 0).unwrap_or_default(),
            pages: record.parts().count() - 1,
            time: record.at.ms,
        };
        self.state.documents.iter().map(|record| describe(record)).collect()
    }

    /// The text of a document's page, counted from 1.
    pub fn page(&self, document: &Id, number: usize) -> Option<String> {
        part(self.state.documents.iter().find(|held| held.id == *document && number > 0)?, number)
    }

    /// The last value [set](crate::Action::Set) for a key.
    pub fn setting(&self, key: &str) -> Option<&str> {
        self.state.books.settings.get(key).map(|record| record.text.as_str())
    }

    /// The sessions and units, and how they build on each other.
    pub fn graph(&self) -> Graph {
        let (timeline, units) = (&self.state.timeline, &self.state.units);
        let edge = |kind, from, to: usize, said_in: &Id| {
            let from = match from {
                Node::Session(session) => timeline.session_id(session).to_string(),
                Node::Unit(unit) => units[unit].id.to_string(),
            };
            Edge { kind, from, to: units[to].id.to_string(), said_in: said_in.clone() }
        };
        let held = units.all().iter().enumerate().filter_map(|(index, unit)| {
            Some(edge(EdgeKind::HasMemory, Node::Session(unit.session?), index, &unit.id.record))
        });
        let linked =
            self.state.links.edges.iter().map(|(link, said_in)| edge(link.kind, link.from, link.to, said_in));
        Graph { sessions: self.sessions(), units: self.units(), edges: held.chain(linked).collect() }
    }
}

/// For a host that keeps pictures beside the records.
#[cfg(feature = "sync")]
impl Memory {
    /// The rest of the key, and the value, of each setting whose key begins with `prefix`.
    pub fn settings_under<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        let settings = self.state.books.settings.iter();
        settings.filter_map(move |(key, record)| Some((key.strip_prefix(prefix)?, record.text.as_str())))
    }

    /// Whether any of a record's words have been forgotten.
    pub fn has_erasures(&self, record: &Id) -> bool {
        self.record(record).is_some_and(|record| !record.erased.is_empty())
    }

    /// The page of a document on which a place begins.
    pub fn page_at(&self, place: &crate::Place) -> Option<usize> {
        Some(self.state.index.at(&place.record, place.span).first()?.page()? as usize)
    }
}

/// The line of a message that says most: a problem's statement, and not the "help!" or the heading above it.
fn telling_line(text: &str) -> &str {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let first = lines.next().unwrap_or_default();
    let mut prose = lines.take(3).take_while(|line| !line.starts_with("```"));
    prose.find(|line| line.len() > 2 * first.len()).unwrap_or(first)
}

pub(super) fn part(record: &Record, number: usize) -> Option<String> {
    record.parts().nth(number).map(|span| record.visible(span).into_owned())
}
