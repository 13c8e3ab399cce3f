//! Recall by meaning. Passages get their vectors in the background, and a question gets its own
//! when it is asked.

use std::collections::BinaryHeap;

use crate::{
    Change, Error, Hints, Memory, Moment, Place, Result,
    fold::Embedding,
    limits,
    record::{Basis, Kind},
    text::{self, Bag, Class, Sym},
};

/// Sentence models read no more than this.
const TEXT_BYTES: usize = 2000;
/// The most similar passages are favoured, if they are more similar than `UNRELATED`: one in `FAVOURED_SHARE`, within
/// these bounds. To favour all of a short chat would let likeness outweigh words and dates.
const FAVOURED_SHARE: usize = 4;
const FEWEST_FAVOURED: usize = 10;
const MOST_FAVOURED: usize = 200;
const UNRELATED: f32 = 0.2;
/// What a cosine greater by 1 adds to a passage's log-odds.
const SLOPE: f32 = 10.0;

/// An embedding model.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Embedder {
    /// Vectors are stored under this, and compared only with others of the same name.
    pub name: String,
    /// It is given no Chinese, all of which would look alike to it.
    pub english_only: bool,
}

impl Embedder {
    /// The model of this name.
    pub fn new(name: impl Into<String>, english_only: bool) -> Self {
        Self { name: name.into(), english_only }
    }

    /// What to embed for `text`, if this model can read it.
    pub fn input<'a>(&self, text: &'a str) -> Option<&'a str> {
        let text = text[..text.floor_char_boundary(TEXT_BYTES)].trim();
        let is_ideograph = |c| matches!(c, '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}');
        let is_foreign = self.english_only && text.contains(is_ideograph);
        (!text.is_empty() && !is_foreign).then_some(text)
    }
}

/// Texts that have no vector yet.
#[derive(Debug)]
pub struct VectorJob {
    model: String,
    texts: Vec<String>,
    places: Vec<(Place, Basis)>,
}

impl VectorJob {
    /// What to embed.
    pub fn texts(&self) -> &[String] {
        &self.texts
    }
}

impl Memory {
    /// Up to `limit` passages and units that `embedder` has yet to see, the newest first.
    pub fn vector_job(&self, embedder: &Embedder, limit: usize) -> Option<VectorJob> {
        let (state, done) = (&self.state, self.state.vectors.get(&embedder.name));
        let units = state.units.all().iter().enumerate().rev().filter(|(index, unit)| {
            unit.may_repeat() && done.is_none_or(|done| !done.units.contains_key(index))
        });
        let units =
            units.filter_map(|(_, unit)| Some((&state.timeline.get(&unit.id.record)?.record, unit.id.span)));
        let passages = state.index.passages.iter().enumerate().rev();
        let passages =
            passages.filter(|(index, _)| done.is_none_or(|done| !done.passages.contains_key(index)));

        let mut job = VectorJob { model: embedder.name.clone(), texts: Vec::new(), places: Vec::new() };
        for (record, span) in units.chain(passages.map(|(_, passage)| (&passage.record, passage.span))) {
            if job.texts.len() == limit {
                break;
            }
            if let Some(text) = embedder.input(&record.visible(span))
                && !job.places.iter().any(|(place, _)| place.span == span && place.record == record.id)
            {
                job.texts.push(text.to_owned());
                job.places.push((record.place(span), self.log.basis(vec![record.id.clone()])));
            }
        }
        (!job.texts.is_empty()).then_some(job)
    }

    /// Stores the vectors of a job's texts, given end to end and in order.
    pub fn add_vectors(&mut self, job: VectorJob, vectors: &[f32], at: Moment) -> Result<Change> {
        limits::check("name", job.model.len(), limits::NAME_BYTES)?;
        let width = vectors.len() / job.texts.len();
        if width == 0 || width * job.texts.len() != vectors.len() {
            return Err(Error::invalid("there must be one vector for each text, all of one length"));
        }
        let entry = |((of, basis), vector)| {
            Ok((Kind::Vector { of, model: job.model.clone(), basis }, embedding(vector)?.encode()))
        };
        let entries: Result<Vec<_>> = job.places.into_iter().zip(vectors.chunks(width)).map(entry).collect();
        self.write(entries?, at)
    }

    /// Favours the passages that resemble a question, given the vector of its [`input`](Embedder::input).
    pub fn similar(&self, embedder: &Embedder, question: &str, vector: &[f32]) -> Result<Hints> {
        let asked = embedding(vector)?;
        let vectors = self.state.vectors.get(&embedder.name).into_iter();
        let similarities = vectors
            .flat_map(|vectors| &vectors.passages)
            .map(|(&passage, vector)| (vector.similarity(&asked), passage))
            .filter(|&(similarity, _)| similarity > UNRELATED);
        // Positive floats are ordered as their bits are.
        let mut rest: BinaryHeap<_> =
            similarities.map(|(cosine, passage)| (cosine.to_bits(), passage)).collect();
        let mut next = || rest.pop().map(|(bits, passage)| (passage, f32::from_bits(bits)));
        let favoured =
            (self.state.index.passages.len() / FAVOURED_SHARE).clamp(FEWEST_FAVOURED, MOST_FAVOURED);
        let nearest: Vec<_> = std::iter::from_fn(&mut next).take(favoured).collect();
        // Measuring from the first to miss out suits models whose cosines are all high, too.
        let floor = next().map_or(UNRELATED, |(_, similarity)| similarity);

        let sought = Identifiers::of(embedder.input(question).unwrap_or_default());
        let boost = |(passage, similarity): (usize, f32)| {
            let passage = &self.state.index.passages[passage];
            let is_ruled_out = sought.rule_out(passage.span.of(&passage.record.text));
            (!is_ruled_out).then(|| (passage.place(), SLOPE * (similarity - floor)))
        };
        Ok(Hints { boosts: nearest.into_iter().filter_map(boost).collect() })
    }
}

fn embedding(vector: &[f32]) -> Result<Embedding> {
    Embedding::new(vector).ok_or_else(|| Error::invalid("a vector must have 1 to 16,384 finite numbers"))
}

/// What tells X from Y, and problem 3 from problem 13, where an embedding sees no difference.
struct Identifiers {
    symbols: Bag,
    /// Each number, after the word that it follows.
    numbered: Vec<(Sym, Sym)>,
}

impl Identifiers {
    fn of(text: &str) -> Self {
        let tokens = text::tokenize(text);
        let numbered = tokens
            .array_windows()
            .filter(|[word, number]| word.is_content() && number.class == Class::Number);
        Self {
            symbols: tokens.iter().filter(|token| token.symbol).map(|token| token.sym).collect(),
            numbered: numbered.map(|[word, number]| (word.lexeme.stem, number.sym)).collect(),
        }
    }

    /// Whether a passage names others of the same sort as these, and none of these.
    fn rule_out(&self, passage: &str) -> bool {
        if self.symbols.is_empty() && self.numbered.is_empty() {
            return false;
        }
        let named = Self::of(passage);
        let shares = self.symbols.shared(&named.symbols) > 0
            || named.numbered.iter().any(|pair| self.numbered.contains(pair));
        let rivals = (!self.symbols.is_empty() && !named.symbols.is_empty())
            || named.numbered.iter().any(|(word, _)| self.numbered.iter().any(|(sought, _)| sought == word));
        rivals && !shares
    }
}
