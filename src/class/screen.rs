//! Keeps the student's profile and their own documents out of the words that are shared.

use super::{CLASS_DOCUMENTS, Share, SharedUnit};
use crate::{Memory, Record, Role, Span, memory::Profile, text, trace::Quotations};

pub(super) struct Screen<'a> {
    memory: &'a Memory,
    pub profile: Profile<'a>,
    quotations: Quotations,
}

impl<'a> Screen<'a> {
    /// A screen for the words of this share.
    pub fn new(memory: &'a Memory, share: &Share) -> Self {
        let of_units = share.units.iter().flat_map(|unit| {
            let parts = unit.mistake.iter().flat_map(|mistake| [&mistake.question, &mistake.correction]);
            parts.chain([&unit.summary, &unit.subject])
        });
        Self::of_texts(memory, of_units.chain(share.preferences.iter().map(|it| &it.text)))
    }

    pub fn of_texts<'b>(memory: &'a Memory, texts: impl Iterator<Item = &'b String>) -> Self {
        let handed_out = memory.setting(CLASS_DOCUMENTS).unwrap_or_default();
        let is_the_teachers = |it: &&Record| {
            handed_out.lines().any(|line| line.rsplit_once('/').is_some_and(|(_, id)| id == it.id.as_str()))
        };
        let (teachers, own): (Vec<_>, Vec<_>) =
            memory.state.documents.iter().map(|it| &**it).partition(is_the_teachers);
        Self {
            memory,
            profile: memory.profile(),
            quotations: Quotations::new(texts.map(String::as_str), &own).except_from(&teachers),
        }
    }

    pub fn pass_unit(&self, unit: &mut SharedUnit) {
        let asked = self.memory.turns_of_exchange(&unit.turn).and_then(|[question, _]| question);
        let parts =
            unit.mistake.iter_mut().flat_map(|mistake| [&mut mistake.question, &mut mistake.correction]);
        // Any of these may be the student's words, the tutor's or a mix.
        for words in parts.chain([&mut unit.summary, &mut unit.subject]) {
            *words = self.pass(&self.pass(words, Role::User, None), Role::Assistant, asked);
        }
    }

    /// What is left of the words. For the tutor's, `answers` is the student's turn.
    pub fn pass(&self, words: &str, speaker: Role, answers: Option<&Record>) -> String {
        let (mut private, tokens) = (self.profile.spans_in(words, speaker, answers), text::tokenize(words));
        let sentences = text::sentences(&tokens).into_iter().map(|sentence| &tokens[sentence]);
        let quoting = sentences.filter(|sentence| self.quotations.are_in(sentence));
        private.extend(quoting.map(|sentence| sentence[0].span.to(sentence[sentence.len() - 1].span)));
        let is_kept =
            |&(at, _): &(usize, char)| !private.iter().any(|span| span.contains(Span::new(at..at + 1)));
        words.char_indices().filter(is_kept).map(|(_, c)| c).collect::<String>().trim().to_owned()
    }
}
