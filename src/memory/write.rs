//! Adding turns and documents, and recording what the student does.

use serde::{Deserialize, Serialize};

use super::{Change, Memory};
use crate::{
    Card, Day, Error, Field, Id, Moment, Place, Record, Result, Role, UnitId,
    lesson::{Ending, Verdict, note::Item},
    limits,
    record::{Assessor, Kind, PART, join_parts},
};

/// A turn to add.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NewTurn {
    /// Who said it.
    pub role: Role,
    /// What was said.
    pub content: String,
    /// When.
    pub at: Moment,
    /// Adding a known id changes nothing, except that a partial turn grows or is finished.
    pub id: Option<Id>,
    /// A name, where several people talk.
    pub speaker: Option<String>,
    /// It is still arriving or was cut off, so it is kept but nothing is learnt from it.
    pub partial: bool,
    /// For a reply, its question. It then stands after that question, whatever was said since, as a new
    /// [version](Memory::versions) of any reply that it has.
    pub answers: Option<Id>,
    /// For a question, one that it is a new version of, and takes the place of.
    pub revises: Option<Id>,
    /// Which of the user's chats it is in. Recent turns and the task are a thread's own, and the rest is shared.
    /// A turn that answers or revises another is in that one's thread.
    pub thread: Option<Id>,
    /// Whether what the user says of themselves in it joins the profile, even if they do not ask for that.
    pub facts: bool,
    /// The host's own marks, to [filter](crate::Filter) by. They are erased when the whole turn is.
    pub tags: Vec<String>,
    /// For a question that asks for a problem to practise on: the mistake, or the answer on which the student was
    /// stuck. Its prompt has that, and the first answer to the problem counts as a review.
    pub practises: Option<Place>,
}

impl NewTurn {
    /// A whole turn, with no id or speaker.
    pub fn new(role: Role, content: impl Into<String>, at: Moment) -> Self {
        Self {
            role,
            content: content.into(),
            at,
            id: None,
            speaker: None,
            partial: false,
            answers: None,
            revises: None,
            thread: None,
            facts: false,
            tags: Vec::new(),
            practises: None,
        }
    }

    /// Something the student said.
    pub fn user(content: impl Into<String>, at: Moment) -> Self {
        Self::new(Role::User, content, at)
    }

    /// Something the tutor said.
    pub fn assistant(content: impl Into<String>, at: Moment) -> Self {
        Self::new(Role::Assistant, content, at)
    }

    /// The same turn, as the reply to this question.
    pub fn answering(self, question: Id) -> Self {
        Self { answers: Some(question), ..self }
    }

    /// The same turn, as a new version of this question.
    pub fn revising(self, question: Id) -> Self {
        Self { revises: Some(question), ..self }
    }

    /// The same turn, in this thread.
    pub fn in_thread(self, thread: impl Into<Id>) -> Self {
        Self { thread: Some(thread.into()), ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        limits::check("turn", self.content.len(), limits::TURN_BYTES)?;
        limits::check("name", self.speaker.as_ref().map_or(0, String::len), limits::NAME_BYTES)?;
        limits::check("metadata", self.tags.iter().map(|tag| tag.len() + 1).sum(), limits::TURN_BYTES)?;
        [&self.id, &self.answers, &self.revises, &self.thread]
            .into_iter()
            .flatten()
            .try_for_each(Id::check)?;
        match self.role {
            Role::User if self.answers.is_some() => {
                return Err(Error::invalid("only a reply answers a question"));
            }
            Role::Assistant if self.revises.is_some() => {
                return Err(Error::invalid(
                    "a new version of a reply answers the same question, and revises nothing",
                ));
            }
            _ => {}
        }
        self.at.check()
    }
}

/// Something the student, or the host for them, does to the memory.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
#[non_exhaustive]
pub enum Action {
    /// Answers a question of the onboarding, replacing any earlier answer.
    Onboard { field: Field, text: String },
    /// Has a unit sent with every question. An archived unit becomes active again.
    Pin { unit: UnitId },
    /// Removes a pin, whether the student or a reference made it.
    Unpin { unit: UnitId },
    /// Rewrites a unit's summary.
    Edit { unit: UnitId, text: String },
    /// Says that a corrected claim was no mistake.
    Dispute { unit: UnitId },
    /// Confirms a [suggested](crate::Unit::suggested) unit, or takes back a dispute.
    Keep { unit: UnitId },
    /// Says that this reply corrected a mistake, where no reader saw one.
    MarkMistake { reply: Id },
    /// Says whether the answer that this reply is to was right, whatever any reader made of it.
    MarkAnswer { reply: Id, is_right: bool },
    /// Adds a mistake that was made elsewhere. It needs a question or a wrong answer.
    AddCard { card: Card },
    /// Rewrites a mistake. A part that is empty stays as it is.
    EditCard { unit: UnitId, card: Card },
    /// Opens a resolved mistake again, so that it comes back for review.
    Reopen { unit: UnitId },
    /// Rates a review of a mistake: 1 again, 2 hard, 3 good, 4 easy.
    Review { unit: UnitId, rating: u8 },
    /// Shows this [version](Memory::versions) of a question or a reply in place of the others.
    Choose { turn: Id },
    /// Withdraws a turn, a document, a fact or a tool's result, and all that it caused.
    Retract { turn: Id },
    /// Cancels an action. Given a turn, it keeps the turn and cancels its effects on the units.
    Undo { cause: Id },
    /// Makes the next turn start a session.
    NewSession,
    /// Marks a session solved, or not.
    Solve { session: Id, solved: bool },
    /// Sets the class's list of concepts, which subjects are matched against first.
    Concepts { names: Vec<String> },
    /// Keeps a value of the host's own. It is exported and synced, and forgetting does not search it.
    /// Keys that begin `wengu.` are reserved.
    Set { key: String, value: String },
}

fn card_text(Card { concept, question, claim, correction }: &Card) -> String {
    join_parts([concept, question, claim, correction].map(|part| part.trim()))
}

/// The student's mark, as the lines of a note.
fn own_mark(is_right: bool) -> String {
    let verdict = if is_right { Verdict::Right } else { Verdict::Wrong };
    let attempt = Item::Attempt { verdict, said: "", concept: "", asked: "", correction: "" };
    if is_right { format!("{attempt}{PART}{}", Item::Ended(Ending::Solved)) } else { attempt.to_string() }
}

impl Memory {
    /// Adds turns, all or none. Replies that begin `DEBUG:` are not part of the conversation and are skipped.
    pub fn add(&mut self, turns: impl IntoIterator<Item = NewTurn>) -> Result<Change> {
        let (mut records, mut ids, mut finished) = (Vec::new(), Vec::new(), rustc_hash::FxHashSet::default());
        for turn in turns {
            turn.check()?;
            let NewTurn {
                role,
                content,
                at,
                id,
                speaker,
                partial,
                answers,
                revises,
                thread,
                facts,
                tags,
                practises,
            } = turn;
            if role == Role::Assistant && content.trim_start().starts_with("DEBUG:") {
                continue;
            }
            let question = answers.as_ref().or(revises.as_ref()).and_then(|question| self.record(question));
            let thread = question.map_or(thread, |question| question.thread().unless_main());
            let facts = facts && role == Role::User;
            let practises = practises.filter(|_| role == Role::User).map(Box::new);
            let kind = Kind::Turn { role, speaker, partial, answers, revises, thread, facts, practises };
            let draft = self.draft(kind, content, at);
            let id = id.unwrap_or_else(|| draft.id.clone());
            ids.push(id.clone());
            let (clock, at) = match self.log.get(&id) {
                Some(held) if !held.is_partial() => continue,
                Some(held) => (held.clock, held.at),
                None => (draft.clock, at),
            };
            if partial || finished.insert(id.clone()) {
                records.extend(self.draft_tags(&id, &tags, at));
                records.push(self.without_forgotten(Record { id, clock, at, ..draft }));
            }
        }
        Ok(Change { turns: ids, ..self.merge(records)? })
    }

    /// Adds a document's text. The same text again is the same document, which is only taken up again.
    pub fn add_document(&mut self, name: &str, pages: &[String], at: Moment) -> Result<Change> {
        limits::check("document", pages.iter().map(String::len).sum(), limits::DOCUMENT_BYTES)?;
        limits::check("name", name.len(), limits::NAME_BYTES)?;
        if pages.iter().all(|page| page.trim().is_empty()) {
            return Err(Error::invalid("the document has no text"));
        }
        let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
        let text = join_parts([name.as_str()].into_iter().chain(pages.iter().map(String::as_str)));
        let (id, change) = match self.state.document_with_text(&text).map(|held| held.id.clone()) {
            Some(id) => (id.clone(), self.write([(Kind::Reopen(id), String::new())], at)?),
            None => {
                let record = self.draft(Kind::Document, text, at);
                (record.id.clone(), self.merge(vec![record])?)
            }
        };
        Ok(Change { turns: vec![id], ..change })
    }

    /// Records an action. It is refused if what it names does not exist.
    pub fn act(&mut self, action: Action, at: Moment) -> Result<Change> {
        let unit =
            |id: UnitId| self.state.units.find(&id).map(|_| id.clone()).ok_or_else(|| Error::not_found(&id));
        let mistake = |id: UnitId| match self.unit(&id) {
            Some(unit) if unit.mistake.is_none() => Err(Error::invalid("that unit is not a mistake")),
            _ => unit(id),
        };
        let record = |id: Id, fits: fn(&Kind) -> bool| {
            self.log
                .get(&id)
                .filter(|held| fits(&held.kind))
                .map(|_| id.clone())
                .ok_or_else(|| Error::not_found(&id))
        };
        let plain = |kind| (kind, String::new());
        let entry = match action {
            Action::Onboard { field: Field::Exam, text }
                if !text.is_empty() && Day::parse(&text).is_none() =>
            {
                return Err(Error::invalid("the day of an exam is written YYYY-MM-DD"));
            }
            Action::Onboard { field, text } => (Kind::Onboard(field), text.trim().to_owned()),
            Action::Pin { unit: id } => plain(Kind::Pin(unit(id)?)),
            Action::Unpin { unit: id } => plain(Kind::Unpin(unit(id)?)),
            Action::Edit { text, .. } if text.trim().is_empty() => {
                return Err(Error::invalid("a summary cannot be empty: forget the unit instead"));
            }
            Action::Edit { unit: id, text } => (Kind::Edit(unit(id)?), text.trim().to_owned()),
            Action::Dispute { unit: id } => plain(Kind::Dispute(mistake(id)?)),
            Action::Keep { unit: id } => {
                let mistake = self.unit(&id).is_some_and(|unit| unit.mistake.is_some());
                plain(Kind::Keep { unit: unit(id)?, mistake })
            }
            Action::MarkMistake { reply } => {
                plain(Kind::Keep { unit: self.mistake_in(&reply)?, mistake: true })
            }
            Action::MarkAnswer { reply, is_right } => {
                let basis = self.log.basis(vec![self.question_answered_by(&reply)?.clone(), reply]);
                (Kind::Assessment { by: Assessor::Student, basis, tokens: 0 }, own_mark(is_right))
            }
            Action::AddCard { card } if card.question.trim().is_empty() && card.claim.trim().is_empty() => {
                return Err(Error::invalid("a card needs a question or a wrong answer"));
            }
            Action::AddCard { card } => (Kind::Card(None), card_text(&card)),
            Action::EditCard { unit: id, card } => (Kind::Card(Some(mistake(id)?)), card_text(&card)),
            Action::Reopen { unit: id } => plain(Kind::Revive(mistake(id)?)),
            Action::Review { unit: id, rating: rating @ 1..=4 } => {
                plain(Kind::Review { unit: mistake(id)?, rating })
            }
            Action::Review { .. } => return Err(Error::invalid("a rating is 1, 2, 3 or 4")),
            Action::Retract { turn } => {
                let turn = record(turn, |kind| {
                    matches!(
                        kind,
                        Kind::Turn { .. } | Kind::Document | Kind::Fact { .. } | Kind::ToolResult { .. }
                    )
                })?;
                let copies: Vec<_> = self.log.copies_of(&turn).map(|copy| copy.id.clone()).collect();
                return self.write([turn].into_iter().chain(copies).map(Kind::Retract).map(plain), at);
            }
            Action::Choose { turn } => {
                plain(Kind::Choose(record(turn, |kind| matches!(kind, Kind::Turn { .. }))?))
            }
            Action::Undo { cause } => plain(Kind::Undo(record(cause, |_| true)?)),
            Action::NewSession => plain(Kind::NewSession),
            Action::Solve { session, solved } => plain(Kind::Solve {
                session: record(session, |kind| matches!(kind, Kind::Turn { .. }))?,
                solved,
            }),
            Action::Concepts { names } => (Kind::Concepts, join_parts(names.iter().map(String::as_str))),
            Action::Set { key, value } if self.setting(&key) == Some(&value) => return Ok(Change::default()),
            Action::Set { key, value } => (Kind::Setting(key), value),
        };
        self.write([entry], at)
    }

    /// The id of the mistake that a reply corrects, or the id that it will have.
    fn mistake_in(&self, reply: &Id) -> Result<UnitId> {
        let mut attempts = self.state.lesson.attempts_in(self.question_answered_by(reply)?);
        match attempts.find_map(|attempt| attempt.mistake) {
            Some(unit) => Ok(self.state.units[unit].id.clone()),
            None => self.record(reply).map(|it| it.place(it.whole())).ok_or_else(|| Error::not_found(reply)),
        }
    }

    fn question_answered_by(&self, reply: &Id) -> Result<&Id> {
        let timeline = &self.state.timeline;
        let position = timeline.position(reply).ok_or_else(|| Error::not_found(reply))?;
        let turn = &timeline.turns[position];
        let question = timeline
            .before(position)
            .last_question()
            .filter(|_| turn.role == Role::Assistant && !turn.record.is_partial());
        let question =
            question.ok_or_else(|| Error::invalid("that turn is not a whole reply to the student"))?;
        Ok(&timeline.turns[question].record.id)
    }
}
