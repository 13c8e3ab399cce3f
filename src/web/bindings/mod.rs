//! What the npm package's TypeScript calls. These exports only convert: `js/src` checks the arguments
//! first. Bulky data crosses as JSON, which is quicker than visiting JavaScript objects field by field.

mod actions;
mod counter;
mod search;
mod storage;

use js_sys::Function;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use self::counter::JsCounter;
use self::storage::Storage;
pub(super) use super::json;
use super::{StoreError, assist::Assist, random_seed};
use crate::{
    Change, Counter, Error, Event, Forget, Id, Markers, Memory, Moment, NewTurn, Report, Request, Role, Unit,
    UnitId, limits, record::Kind,
};

/// One memory, and where its changes go.
#[wasm_bindgen]
pub struct Engine {
    pub(super) memory: Memory,
    pub(super) assist: Assist,
    markers: Markers,
    storage: Storage,
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new(caps: &str, markers: &str) -> Reply<Self> {
        Ok(Self {
            memory: Memory::new(random_seed(), parse(caps)?),
            assist: Assist::default(),
            markers: parse(markers)?,
            storage: Storage::Nowhere,
        })
    }

    /// With `notes`, the replies are as the model wrote them.
    pub fn add(&mut self, turns: &str, notes: bool) -> Reply {
        #[derive(Deserialize)]
        struct Given {
            role: Role,
            content: String,
            at: (f64, i16),
            id: Option<Id>,
            speaker: Option<String>,
            partial: bool,
            answers: Option<Id>,
            thread: Option<Id>,
            facts: bool,
            tags: Vec<String>,
        }
        let turns = parse::<Vec<Given>>(turns)?.into_iter().map(
            |Given { role, content, at, id, speaker, partial, answers, thread, facts, tags }| NewTurn {
                id,
                speaker,
                partial,
                answers,
                thread,
                facts,
                tags,
                ..NewTurn::new(role, content, moment(at.0, at.1))
            },
        );
        let turns = turns.collect();
        let change = if notes { self.add_with_notes(turns) } else { self.memory.add(turns) }?;
        Ok(self.commit(change))
    }

    pub fn remember(
        &mut self,
        text: &str,
        replaces: Option<String>,
        tags: Vec<String>,
        ms: f64,
        offset: i16,
    ) -> Reply {
        let replaces = replaces.map(|unit| unit.parse()).transpose()?;
        let change = self.memory.remember(text, replaces, &tags, moment(ms, offset))?;
        Ok(self.commit(change))
    }

    #[wasm_bindgen(js_name = addToolResult)]
    pub fn add_tool_result(
        &mut self,
        question: &str,
        tool: &str,
        result: &str,
        id: Option<String>,
        ms: f64,
        offset: i16,
    ) -> Reply {
        let change = self.memory.add_tool_result(
            &question.into(),
            tool,
            result,
            id.map(Id::from),
            moment(ms, offset),
        )?;
        Ok(self.commit(change))
    }

    #[wasm_bindgen(js_name = deleteThread)]
    pub fn delete_thread(&mut self, thread: &str, ms: f64, offset: i16) -> Reply {
        let change = self.memory.delete_thread(&thread.into(), moment(ms, offset))?;
        Ok(self.commit(change))
    }

    #[wasm_bindgen(js_name = addDocument)]
    pub fn add_document(&mut self, name: &str, pages: Vec<String>, ms: f64, offset: i16) -> Reply {
        let change = self.memory.add_document(name, &pages, moment(ms, offset))?;
        Ok(self.commit(change))
    }

    /// `by` is the key that `words` came under: `text`, `request` or `id`.
    pub fn forget(&mut self, by: &str, words: String, also: Vec<String>) -> Reply {
        let also: Vec<_> = also.iter().map(|id| id.parse()).collect::<Result<_, _>>()?;
        let change = self.memory.forget_with(self.to_forget(by, words), &also)?;
        Ok(self.commit(change))
    }

    #[wasm_bindgen(js_name = previewForget)]
    pub fn preview_forget(&self, by: &str, words: String) -> Reply {
        Ok(json(&self.memory.preview_forget(&self.to_forget(by, words))?))
    }

    pub fn import(&mut self, export: &str) -> Reply {
        let change = self.memory.import(export)?;
        Ok(self.commit(change))
    }

    /// The prompt's texts cross as they are. The report crosses only if someone looks at it.
    #[wasm_bindgen(
        unchecked_return_type = "[tokens: number, report: HeldReport, system: string, ...contents: string[]]"
    )]
    #[expect(clippy::too_many_arguments, reason = "plain arguments cross more quickly than an object")]
    pub fn context(
        &self,
        header: &str,
        question: Option<String>,
        turn: Option<String>,
        thread: Option<String>,
        budget: usize,
        ms: f64,
        offset: i16,
        #[wasm_bindgen(unchecked_param_type = "((text: string) => number) | undefined")] count: Option<
            Function,
        >,
    ) -> Reply<Vec<JsValue>> {
        let (turn, thread) = (turn.map(Id::from), thread.map(Id::from));
        let context = self.with_counter(count, |counter| {
            let mut request = Request::new(header, budget, moment(ms, offset));
            request.question = question.as_deref();
            request.turn = turn.as_ref();
            request.thread = thread.as_ref();
            request.counter = counter;
            request.markers = self.markers;
            request.hints = self.assist.hints.clone();
            self.memory.context(&request)
        })??;
        let mut parts = vec![context.tokens.into(), HeldReport(context.report).into(), context.system.into()];
        parts.extend(context.messages.into_iter().map(|message| message.content.into()));
        Ok(parts)
    }

    /// The size of a text as a message, counted as a prompt is.
    pub fn count(
        &self,
        text: &str,
        #[wasm_bindgen(unchecked_param_type = "((text: string) => number) | undefined")] count: Option<
            Function,
        >,
    ) -> Reply<usize> {
        self.with_counter(count, |counter| counter.count(text) + counter.framing(Some(Role::User)))
    }

    /// An empty `thread` is that of the turns that name none.
    pub fn turns(&self, last: usize, thread: Option<String>) -> String {
        let thread = thread.map(Id::from);
        let newest_first: &mut dyn Iterator<Item = _> = match &thread {
            Some(thread) => &mut self.memory.turns_of(Some(thread)).rev(),
            None => &mut self.memory.turns().rev(),
        };
        let mut turns: Vec<_> = newest_first.take(last).collect();
        turns.reverse();
        json(&turns)
    }

    pub fn turn(&self, id: &str) -> String {
        json(&Vec::from_iter(self.memory.turn(&id.into())))
    }

    pub fn threads(&self) -> String {
        json(&self.memory.threads())
    }

    #[wasm_bindgen(js_name = hasHadThread)]
    pub fn has_had_thread(&self, thread: &str) -> bool {
        self.memory.has_had_thread(&thread.into())
    }

    /// Separated by commas, since each is a member of a JSON object.
    pub fn tags(&self, of: &str) -> String {
        self.memory.tags(&of.into()).collect::<Vec<_>>().join(",")
    }

    #[wasm_bindgen(js_name = recordCount)]
    pub fn record_count(&self) -> usize {
        self.memory.records().len()
    }

    pub fn units(&self) -> String {
        json(&self.memory.units())
    }

    pub fn progress(&self) -> String {
        json(&self.memory.progress())
    }

    pub fn sessions(&self) -> String {
        json(&self.memory.sessions())
    }

    pub fn documents(&self) -> String {
        json(&self.memory.documents())
    }

    pub fn graph(&self) -> String {
        json(&self.memory.graph())
    }

    pub fn page(&self, document: &str, number: usize) -> Option<String> {
        self.memory.page(&document.into(), number)
    }

    pub fn describe(&self, entry: &str) -> Option<String> {
        self.memory.describe(&entry.parse().ok()?)
    }

    pub fn setting(&self, key: &str) -> Option<String> {
        self.memory.setting(key).map(String::from)
    }

    pub fn export(&self) -> String {
        self.memory.export()
    }
}

impl Engine {
    /// Calls `work` with the best counter there is, and fails if the caller's own did.
    fn with_counter<T>(&self, count: Option<Function>, work: impl FnOnce(&dyn Counter) -> T) -> Reply<T> {
        let given = count.map(JsCounter::new);
        let result = self.with_best_counter(given.as_ref().map(|given| given as &dyn Counter), work);
        given.map_or(Ok(()), JsCounter::finish).map(|()| result)
    }

    fn to_forget(&self, by: &str, words: String) -> Forget {
        match by {
            "text" => Forget::Text(words),
            "request" => Forget::Request(words),
            // A turn's id is the caller's choice, so it may look like a unit's.
            _ => match words.parse().ok().filter(|unit| self.memory.unit(unit).is_some()) {
                Some(unit) => Forget::Unit(unit),
                None => Forget::Turn(words.into()),
            },
        }
    }

    /// Queues a change for storage, and outlines it for JavaScript.
    pub(super) fn commit(&mut self, change: Change) -> String {
        self.storage.queue(&change);
        outline(&change)
    }
}

fn outline(change: &Change) -> String {
    #[derive(Serialize)]
    struct Outline<'a> {
        changed: bool,
        cause: Option<&'a Id>,
        turns: &'a [Id],
        units: &'a [Unit],
        removed: &'a [UnitId],
        events: &'a [Event],
        erased: &'a [Id],
    }
    let Change { records, turns, units, removed, events, .. } = change;
    let mut causes = records.iter().filter(|record| !matches!(record.kind, Kind::Tags(_)));
    let cause = match (causes.next(), causes.next()) {
        (Some(only), None) if only.erased.is_empty() => Some(only.id()),
        _ => None,
    };
    let erased: Vec<_> = records.iter().filter(|it| !it.erased.is_empty()).map(|it| it.id.clone()).collect();
    json(&Outline { changed: !records.is_empty(), cause, turns, units, removed, events, erased: &erased })
}

/// A prompt's report, which holds ids and no words. It is freed once read, or with its prompt.
#[wasm_bindgen]
pub struct HeldReport(Report);

#[wasm_bindgen]
impl HeldReport {
    #[wasm_bindgen(js_name = intoJson)]
    pub fn into_json(self) -> String {
        json(&self.0)
    }
}

/// The most bytes in a turn, a document and an export.
#[wasm_bindgen]
pub fn limits() -> Vec<usize> {
    vec![limits::TURN_BYTES, limits::DOCUMENT_BYTES, limits::IMPORT_BYTES]
}

pub(super) type Reply<T = String> = Result<T, Failure>;

/// Reaches JavaScript as an `Error` with a `code`.
pub struct Failure(js_sys::Error);

impl Failure {
    fn new(code: &str, message: &str) -> Self {
        let error = js_sys::Error::new(message);
        // A fresh error is not frozen, so this cannot fail.
        let _ = js_sys::Reflect::set(&error, &"code".into(), &code.into());
        Self(error)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::new(error.code(), &error.to_string())
    }
}

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Self {
        Self::new(error.code(), &error.to_string())
    }
}

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> Self {
        failure.0.into()
    }
}

pub(super) fn parse<T: DeserializeOwned>(json: &str) -> Reply<T> {
    crate::json::read(json).map_err(|error| {
        // The position would point into JSON that the caller never saw.
        let message = error.to_string();
        Error::InvalidArgument(message.rsplit_once(" at line ").map_or(&*message, |(why, _)| why).into())
            .into()
    })
}

pub(super) fn moment(ms: f64, offset: i16) -> Moment {
    Moment { ms: ms as i64, offset }
}
