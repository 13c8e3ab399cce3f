//! Groups the mistakes of a class by concept, however each student worded them.
//!
//! Mistakes with one subject form a *wording*. A wording goes where the teacher put it; else it is one of
//! the class's listed concepts; else it joins the concept whose leading wording it resembles most, or
//! leads a new one. Comparing with leaders only keeps a chain of slight likenesses from joining all.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Curation, Evidence, Share, SharedUnit, clip};
use crate::{
    sort::Sort,
    text::{keys, tokenize},
};

/// The cosine from which two wordings count as one concept.
const ALIKE: f32 = 0.4;
/// Less will do for a wording that names the other's whole subject, as "series current" names "current".
const ALIKE_IF_NAMED: f32 = 0.25;
/// How much more a term counts in the subject than in the claim or the correction.
const SUBJECT_WEIGHT: f32 = 2.0;
/// A term that this many leaders share tells little, and following it would make the work quadratic.
const COMMON_TERM: usize = 200;
const NAME_CHARS: usize = 60;

/// The shares of a class, with their mistakes grouped by concept.
#[derive(Debug, Default)]
pub struct Class {
    /// In the order given.
    pub students: Vec<Arc<Student>>,
    /// Every group, dismissed ones too.
    pub concepts: Vec<Concept>,
    /// For each student and each of their units, the concept it is about.
    pub(super) about: Vec<Vec<Option<usize>>>,
    /// Likewise, the wording that it is filed under.
    filed: Vec<Vec<u64>>,
}

/// One student's share, analysed once so that an update from someone else costs little.
#[derive(Debug)]
pub struct Student {
    /// Stable across updates.
    pub id: String,
    /// The nickname.
    pub name: String,
    /// Empty while the student shares nothing.
    pub share: Share,
    words: Vec<Words>,
}

/// A group of mistakes.
#[derive(Clone, Debug, PartialEq)]
pub struct Concept {
    /// The teacher's name for it, or else its leading wording.
    pub name: String,
    /// Whether the teacher set it aside.
    pub dismissed: bool,
    /// Whether the teacher changed it in any way.
    pub curated: bool,
    /// Whether it is on the class's list.
    pub listed: bool,
    pub(super) wordings: Vec<String>,
}

/// A unit's hashed words. Only a mistake, or a problem that the student is stuck on, has terms.
#[derive(Debug, Default)]
struct Words {
    wording: u64,
    /// The wording that it becomes if the teacher moves it.
    alone: u64,
    subject: Vec<u64>,
    all: Vec<u64>,
    /// Those and the question's.
    with_question: Vec<u64>,
}

#[derive(Default)]
struct Wording<'a> {
    hash: u64,
    name: &'a str,
    listed: bool,
    /// It is one mistake that the teacher moved, and draws no others after it.
    is_moved: bool,
    mistakes: Vec<&'a Words>,
}

impl Student {
    /// Analyses `share`.
    pub fn new(id: &str, name: &str, share: Share) -> Self {
        let words = share.units.iter().map(|unit| Words::of(id, unit)).collect();
        Self { id: id.to_owned(), name: name.to_owned(), share, words }
    }
}

impl Class {
    /// Groups the students' mistakes, first by the teacher's `curation`, then by the `listed` concepts.
    pub fn new(students: Vec<Arc<Student>>, listed: &[String], curation: &Curation) -> Self {
        let list = List::new(listed);
        let placed = curation.groups.iter().flat_map(|group| &group.wordings);
        let placed: FxHashSet<u64> = placed.filter_map(|key| u64::from_str_radix(key, 16).ok()).collect();
        let file = |words: &Words| if placed.contains(&words.alone) { words.alone } else { list.file(words) };
        let filed: Vec<Vec<u64>> = students.iter().map(|s| s.words.iter().map(file).collect()).collect();
        let (concepts, concept_of) = cluster(&wordings(&students, &filed, listed), curation);
        let about = (filed.iter())
            .map(|units| units.iter().map(|wording| concept_of.get(wording).copied()).collect())
            .collect();
        Self { students, concepts, about, filed }
    }

    /// The index of the concept that now holds the mistakes once known by [`Concept::key`].
    pub fn concept(&self, key: &str) -> Option<usize> {
        self.concepts.iter().position(|concept| concept.wordings.iter().any(|wording| wording == key))
    }

    /// The index of the concept that holds the mistakes with this subject.
    pub fn concept_called(&self, name: &str) -> Option<usize> {
        let renamed = || self.concepts.iter().position(|concept| hash_name(&concept.name) == hash_name(name));
        self.concept(&key(hash_name(name))).or_else(renamed)
    }

    /// What to move for these mistakes of a concept to move. A wording that they make up goes whole, so that later
    /// mistakes follow it, unless it is the one that names the concept.
    pub(super) fn wordings_of(&self, concept: &Concept, mistakes: &[Evidence]) -> Vec<String> {
        let mut staying = FxHashSet::default();
        for (student, (filed, it)) in self.filed.iter().zip(&self.students).enumerate() {
            let stays = |&unit: &usize| {
                is_trouble(&it.share.units[unit]) && !mistakes.contains(&Evidence { student, unit })
            };
            staying.extend((0..filed.len()).filter(stays).map(|unit| filed[unit]));
        }
        let mut wordings = Vec::new();
        for &Evidence { student, unit } in mistakes {
            let filed = self.filed[student][unit];
            let goes_alone = staying.contains(&filed) || key(filed) == concept.key();
            let wording = key(if goes_alone { self.students[student].words[unit].alone } else { filed });
            if !wordings.contains(&wording) {
                wordings.push(wording);
            }
        }
        wordings
    }
}

impl Concept {
    /// Names the concept in a link that outlasts regrouping.
    pub fn key(&self) -> &str {
        &self.wordings[0]
    }
}

impl Words {
    fn of(student: &str, unit: &SharedUnit) -> Self {
        let wording = hash_name(label(unit));
        if !is_trouble(unit) {
            return Self { wording, ..Self::default() };
        }
        let [question, correction] =
            unit.mistake.as_ref().map_or([""; 2], |it| [&it.question, &it.correction]);
        let all = hash_terms(&format!("{}\n{}\n{correction}", unit.subject, unit.summary));
        let mut with_question = [hash_terms(question), all.clone()].concat();
        with_question.sort_unstable();
        let alone = hash_name(&format!("{student}/{}", unit.id));
        Self { wording, alone, subject: hash_terms(&unit.subject), all, with_question }
    }
}

/// A problem that a student is stuck on counts with the mistakes, if it has a subject to go by.
fn is_trouble(unit: &SharedUnit) -> bool {
    unit.mistake.is_some() || unit.stuck && !unit.subject.is_empty()
}

fn key(wording: u64) -> String {
    format!("{wording:016x}")
}

/// A mistake with no subject goes by the student's own words.
fn label(unit: &SharedUnit) -> &str {
    if unit.subject.is_empty() && unit.mistake.is_some() { &unit.summary } else { &unit.subject }
}

/// The teacher's list of concepts, each found by its first term.
struct List {
    by_term: FxHashMap<u64, Vec<Words>>,
}

impl List {
    fn new(names: &[String]) -> Self {
        let mut by_term = FxHashMap::<u64, Vec<Words>>::default();
        for name in names {
            let all = hash_terms(name);
            if let Some(&first) = all.first() {
                let words = Words { wording: hash_name(name), all, ..Words::default() };
                by_term.entry(first).or_default().push(words);
            }
        }
        Self { by_term }
    }

    /// The fullest listed concept that the subject names, else that the quotations name, else its own wording.
    ///
    /// A subject may be from an earlier list, and its student offline. So a listed name that narrows it is looked
    /// for in all that was shared, as is any name that is too long to be in the question by chance.
    fn file(&self, words: &Words) -> u64 {
        let named_in = |terms: &[u64], fits: &dyn Fn(&Words) -> bool| {
            (terms.iter().filter_map(|term| self.by_term.get(term)).flatten())
                .filter(|listed| holds(terms, &listed.all) && fits(listed))
                .max_by_key(|listed| (listed.wording == words.wording, listed.all.len()))
        };
        let narrows = |listed: &Words| holds(&listed.all, &words.subject);
        let found = named_in(&words.with_question, &narrows)
            .or_else(|| named_in(&words.subject, &|_| true))
            .or_else(|| named_in(&words.all, &|_| true))
            .or_else(|| named_in(&words.with_question, &|listed| listed.all.len() > 1));
        found.unwrap_or(words).wording
    }
}

/// The wordings in the order in which they may lead: listed ones, then the most used.
fn wordings<'a>(students: &'a [Arc<Student>], filed: &[Vec<u64>], listed: &'a [String]) -> Vec<Wording<'a>> {
    let mut found = FxHashMap::default();
    for name in listed {
        let hash = hash_name(name);
        found.insert(hash, Wording { hash, name, listed: true, ..Wording::default() });
    }
    for (student, filed) in students.iter().zip(filed) {
        for ((unit, words), &hash) in student.share.units.iter().zip(&student.words).zip(filed) {
            if is_trouble(unit) {
                let is_moved = hash == words.alone;
                let new = || Wording { hash, name: label(unit), is_moved, ..Wording::default() };
                found.entry(hash).or_insert_with(new).mistakes.push(words);
            }
        }
    }
    let mut wordings: Vec<Wording> = found.into_values().collect();
    wordings.sort_on(|w| (!w.listed, Reverse(w.mistakes.len()), w.name.len(), w.hash));
    wordings
}

fn cluster(wordings: &[Wording], curation: &Curation) -> (Vec<Concept>, FxHashMap<u64, usize>) {
    let vectors = vectors(wordings);
    let names: Vec<String> = wordings.iter().map(|wording| key(wording.hash)).collect();
    let by_key: FxHashMap<&str, usize> = names.iter().map(String::as_str).zip(0..).collect();
    let mut concepts = Vec::new();
    let mut concept_of = FxHashMap::default();
    let mut leaders = Leaders::default();

    for group in &curation.groups {
        let present: Vec<usize> =
            group.wordings.iter().filter_map(|key| by_key.get(&**key).copied()).collect();
        let Some(&first) = present.first() else { continue };
        for &index in &present {
            concept_of.insert(wordings[index].hash, concepts.len());
            if !wordings[index].is_moved {
                leaders.add(&wordings[index], &vectors[index], concepts.len());
            }
        }
        concepts.push(Concept {
            name: group.name.clone().unwrap_or_else(|| clip(wordings[first].name, NAME_CHARS)),
            dismissed: group.dismissed,
            curated: true,
            listed: present.iter().any(|&index| wordings[index].listed),
            wordings: present.iter().map(|&index| names[index].clone()).collect(),
        });
    }
    for ((wording, vector), key) in wordings.iter().zip(&vectors).zip(&names) {
        if concept_of.contains_key(&wording.hash) {
            continue;
        }
        let alike = if wording.listed { None } else { leaders.most_alike(wording, vector) };
        let concept = alike.unwrap_or_else(|| {
            leaders.add(wording, vector, concepts.len());
            let name = clip(wording.name, NAME_CHARS);
            let listed = wording.listed;
            concepts.push(Concept { name, dismissed: false, curated: false, listed, wordings: Vec::new() });
            concepts.len() - 1
        });
        concepts[concept].wordings.push(key.clone());
        concept_of.insert(wording.hash, concept);
    }
    (concepts, concept_of)
}

/// Each wording's terms, weighted by how few wordings use them, at unit length.
fn vectors(wordings: &[Wording]) -> Vec<FxHashMap<u64, f32>> {
    let mut vectors = vec![FxHashMap::<u64, f32>::default(); wordings.len()];
    let mut users = FxHashMap::<u64, f32>::default();
    for (wording, vector) in wordings.iter().zip(&mut vectors) {
        for words in &wording.mistakes {
            for term in &words.all {
                let weight = if words.subject.binary_search(term).is_ok() { SUBJECT_WEIGHT } else { 1.0 };
                *vector.entry(*term).or_default() += weight;
            }
        }
        for &term in vector.keys() {
            *users.entry(term).or_default() += 1.0;
        }
    }
    for vector in &mut vectors {
        for (term, weight) in vector.iter_mut() {
            *weight *= (1.0 + wordings.len() as f32 / users[term]).ln();
        }
        let length = vector.values().map(|weight| weight * weight).sum::<f32>().sqrt();
        vector.values_mut().for_each(|weight| *weight /= length);
    }
    vectors
}

/// An inverted index over the wordings that lead a concept.
#[derive(Default)]
struct Leaders<'a> {
    /// Each leader's subject, and its concept.
    all: Vec<(&'a [u64], usize)>,
    postings: FxHashMap<u64, Vec<(u64, f32)>>,
}

impl<'a> Leaders<'a> {
    fn add(&mut self, wording: &Wording<'a>, vector: &FxHashMap<u64, f32>, concept: usize) {
        for (&term, &weight) in vector {
            self.postings.entry(term).or_default().push((self.all.len() as u64, weight));
        }
        self.all.push((wording.mistakes.first().map_or(&[], |words| &words.subject), concept));
    }

    fn most_alike(&self, wording: &Wording, vector: &FxHashMap<u64, f32>) -> Option<usize> {
        let mut cosines = FxHashMap::<u64, f32>::default();
        for (term, weight) in vector {
            let postings = self.postings.get(term).filter(|postings| postings.len() < COMMON_TERM);
            for (leader, theirs) in postings.into_iter().flatten() {
                *cosines.entry(*leader).or_default() += weight * theirs;
            }
        }
        let (leader, cosine) = cosines.into_iter().max_by(|a, b| a.1.total_cmp(&b.1).then(b.0.cmp(&a.0)))?;
        let (subject, concept) = self.all[leader as usize];
        let words = wording.mistakes.first()?;
        let is_named = holds(if words.subject.is_empty() { &words.all } else { &words.subject }, subject);
        (cosine >= if is_named { ALIKE_IF_NAMED } else { ALIKE }).then_some(concept)
    }
}

/// Whether `name` has terms, and all are among the sorted `terms`.
fn holds(terms: &[u64], name: &[u64]) -> bool {
    !name.is_empty() && name.iter().all(|term| terms.binary_search(term).is_ok())
}

/// The distinct terms of `text`, sorted.
fn hash_terms(text: &str) -> Vec<u64> {
    keys(&tokenize(text)).iter().map(|term| term.0).collect()
}

/// FNV-1a. A [`Curation`] stores these, so the function must be the same on every platform, for good.
pub(super) fn hash_name(name: &str) -> u64 {
    name.trim()
        .to_lowercase()
        .bytes()
        .fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
