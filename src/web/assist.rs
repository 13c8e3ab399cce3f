//! The exports behind `memory.assist`. JavaScript runs one job of a kind at a time, so the job waits
//! here for its answer, and only text and vectors cross.

use wasm_bindgen::prelude::*;

use super::{
    bindings::{Engine, Reply, moment},
    json,
};
use crate::{
    Change, Counter, Error, Estimate, Hints, NewTurn, Role, UnitId,
    assist::{
        self, Embedder, NotesFilter, RerankJob, Template, VectorJob,
        scheduler::{Allowance, Outcome, Scheduler},
    },
};

/// Passages are embedded this many at a time.
const BATCH: usize = 32;

#[derive(Default)]
pub(super) struct Assist {
    model: Option<String>,
    template: Option<Template>,
    embedder: Option<Embedder>,
    /// For the question that is being asked.
    pub hints: Hints,
    vectors: Option<VectorJob>,
    scheduler: Scheduler,
    rerank: Option<RerankJob>,
}

#[wasm_bindgen]
impl Engine {
    /// Returns what to append to a header to ask for notes.
    #[wasm_bindgen(js_name = configureAssist)]
    pub fn configure_assist(
        &mut self,
        model: Option<String>,
        template: &[u16],
        embedder: Option<String>,
        english_only: bool,
    ) -> String {
        let template = template.as_array().map(|&[base, user, assistant]| Template { base, user, assistant });
        let embedder = embedder.map(|name| Embedder { name, english_only });
        self.assist = Assist { model, template, embedder, ..Assist::default() };
        assist::NOTES_HEADER.into()
    }

    pub fn calibrate(&mut self, texts: Vec<String>, reported: usize, ms: f64, offset: i16) -> Reply {
        let unnamed = || Error::invalid("to calibrate, give Memory.open the name of the `model`");
        let model = self.assist.model.as_ref().ok_or_else(unnamed)?;
        let texts: Vec<_> = texts.iter().map(String::as_str).collect();
        let change = self.memory.calibrate(model, &texts, reported, moment(ms, offset))?;
        Ok(self.commit(change))
    }

    /// Drops the last question's hints.
    #[wasm_bindgen(js_name = beginQuestion)]
    pub fn begin_question(&mut self) {
        self.assist.hints = Hints::default();
    }

    #[wasm_bindgen(js_name = noticeFact)]
    pub fn notice_fact(
        &mut self,
        turn: &str,
        quotation: &str,
        replaces: Option<String>,
        ms: f64,
        offset: i16,
    ) -> Reply {
        let replaces = replaces.map(|unit| unit.parse()).transpose()?;
        let change = self.memory.notice_fact(&turn.into(), quotation, replaces, moment(ms, offset))?;
        Ok(self.commit(change))
    }

    #[wasm_bindgen(js_name = embedderInput)]
    pub fn embedder_input(&self, question: &str) -> Option<String> {
        self.assist.embedder.as_ref()?.input(question).map(String::from)
    }

    #[wasm_bindgen(js_name = hintSimilar)]
    pub fn hint_similar(&mut self, question: &str, vector: &[f32]) -> Reply<()> {
        if let Some(embedder) = &self.assist.embedder {
            self.assist.hints = self.memory.similar(embedder, question, vector)?;
        }
        Ok(())
    }

    #[wasm_bindgen(js_name = vectorJob)]
    pub fn vector_job(&mut self) -> Option<Vec<String>> {
        self.assist.vectors = self.memory.vector_job(self.assist.embedder.as_ref()?, BATCH);
        self.assist.vectors.as_ref().map(|job| job.texts().to_vec())
    }

    #[wasm_bindgen(js_name = addVectors)]
    pub fn add_vectors(&mut self, vectors: &[f32], ms: f64, offset: i16) -> Reply {
        let job = self.assist.vectors.take();
        let change = job.map(|job| self.memory.add_vectors(job, vectors, moment(ms, offset))).transpose()?;
        Ok(self.commit(change.unwrap_or_default()))
    }

    #[wasm_bindgen(js_name = nextCall)]
    pub fn next_call(
        &mut self,
        reading: bool,
        summaries: bool,
        budget: usize,
        cap: Option<usize>,
        ms: f64,
        offset: i16,
    ) -> Option<String> {
        let allowance =
            Allowance { reading, summaries, budget, daily_tokens: cap.unwrap_or(assist::DAILY_TOKENS) };
        self.assist.scheduler.poll(&self.memory, allowance, moment(ms, offset)).map(|call| json(&call))
    }

    /// With no answer, the call failed.
    #[wasm_bindgen(js_name = endCall)]
    pub fn end_call(&mut self, answer: Option<String>, ms: f64, offset: i16) -> Reply {
        let outcome = answer.as_deref().map_or(Outcome::Failed, Outcome::Answered);
        let change = self.assist.scheduler.answer(&mut self.memory, outcome, moment(ms, offset))?;
        Ok(self.commit(change))
    }

    #[wasm_bindgen(js_name = rerankJob)]
    pub fn rerank_job(&mut self, question: &str, ms: f64, offset: i16) -> Option<String> {
        self.assist.rerank = self.memory.rerank_job(question, moment(ms, offset), &self.assist.hints);
        self.assist.rerank.as_ref().map(|job| json(job.request()))
    }

    #[wasm_bindgen(js_name = applyRerank)]
    pub fn apply_rerank(&mut self, answer: &str) {
        if let Some(job) = self.assist.rerank.take() {
            job.apply(answer, &mut self.assist.hints);
        }
    }
}

impl Engine {
    /// Calls `work` with the best counter there is: the caller's, a calibrated one, or the estimate.
    pub(super) fn with_best_counter<T>(
        &self,
        given: Option<&dyn Counter>,
        work: impl FnOnce(&dyn Counter) -> T,
    ) -> T {
        match (given, self.assist.template, &self.assist.model) {
            (Some(given), Some(template), _) => work(&template.around(|text| given.count(text))),
            (Some(given), None, _) => work(given),
            (None, _, Some(model)) => work(&self.memory.calibration(model)),
            (None, _, None) => work(&Estimate),
        }
    }

    /// Adds turns whose replies are as the model wrote them. Their notes are taken out, and taken in.
    pub(super) fn add_with_notes(&mut self, mut turns: Vec<NewTurn>) -> crate::Result<Change> {
        let mut notes = Vec::new();
        for turn in &mut turns {
            let mut filter = NotesFilter::default();
            if turn.role == Role::Assistant {
                turn.content =
                    filter.push(&turn.content) + &if turn.partial { String::new() } else { filter.finish() };
            }
            notes.push(filter.notes().to_owned());
        }
        // All or none: the turns go in an exchange at a time, so each is checked first.
        turns.iter().try_for_each(NewTurn::check)?;
        let (mut change, mut exchange) = (Change::default(), Vec::new());
        for (turn, note) in turns.into_iter().zip(notes) {
            let at = turn.at;
            exchange.push(turn);
            if !note.is_empty() {
                let added = self.memory.add(std::mem::take(&mut exchange))?;
                let reply = added
                    .turns
                    .last()
                    .filter(|&id| added.records.iter().any(|record| record.id() == id))
                    .cloned();
                join(&mut change, added);
                if let Some(reply) = reply {
                    // The turns are in, and must be stored whatever becomes of their notes.
                    join(&mut change, self.memory.add_notes(&reply, &note, at).unwrap_or_default());
                }
            }
        }
        join(&mut change, self.memory.add(exchange)?);
        Ok(change)
    }
}

/// Makes one change of two. What the later one took back was never news.
fn join(change: &mut Change, later: Change) {
    let is_gone = |id: &UnitId| later.removed.contains(id);
    let unheard: Vec<_> =
        change.events.iter().filter(|event| is_gone(&event.unit)).map(|event| event.unit.clone()).collect();
    change.events.retain(|event| !is_gone(&event.unit));
    change.units.retain(|unit| !is_gone(&unit.id) && later.units.iter().all(|newer| newer.id != unit.id));
    change.removed.extend(later.removed.into_iter().filter(|id| !unheard.contains(id)));
    change.records.extend(later.records);
    change.turns.extend(later.turns);
    change.units.extend(later.units);
    change.events.extend(later.events);
}

/// A [`NotesFilter`], for showing a reply as it streams.
#[wasm_bindgen]
#[derive(Default)]
pub struct HiddenNotes(NotesFilter);

#[wasm_bindgen]
impl HiddenNotes {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn push(&mut self, chunk: &str) -> String {
        self.0.push(chunk)
    }

    pub fn finish(&mut self) -> String {
        self.0.finish()
    }
}

#[wasm_bindgen(js_name = isNearLimit)]
pub fn is_near_limit(estimated: usize, budget: usize) -> bool {
    assist::is_near_limit(estimated, budget)
}

#[wasm_bindgen(js_name = tighterBudget)]
pub fn tighter_budget(estimated: usize, counted: usize, budget: usize) -> Option<usize> {
    assist::tighter_budget(estimated, counted, budget)
}
