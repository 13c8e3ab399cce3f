//! An inverted index over passages, which also knows which turn, session and day each belongs to.

use std::{ops::Range, sync::Arc};

use rustc_hash::FxHashMap;

use super::Stemmer;
use crate::{
    Counter, Day, Estimate, Id, Place, Record, Role, Span,
    extract::{self, Days, Phrase, Reading},
    record::Kind,
    rules::Cue,
    snapshot::{Pack, Reader, Writer, pack_fields},
    text::{self, Sym, TermKind, Token},
};

/// The nested groups that a passage belongs to: its turn or page, its session or document, its day.
pub(super) const LEVELS: usize = 3;
/// More names than this are not a conversation, and are not looked for in questions.
const MOST_SPEAKERS: usize = 64;

#[derive(Default)]
pub(crate) struct Index {
    pub passages: Vec<Indexed>,
    pub(super) postings: FxHashMap<Sym, Vec<Posting>>,
    /// By passage, apart from the rest because every query runs over them.
    pub(super) lengths: Vec<f32>,
    pub(super) groups: Vec<[u32; LEVELS]>,
    pub(super) group_lengths: [Vec<f32>; LEVELS],
    /// The passages that begin a session, a document or a day.
    pub(super) stretches: Vec<usize>,
    pub(super) total_length: f32,
    pub(super) speakers: Vec<Vec<Sym>>,
    by_record: FxHashMap<Id, Range<u32>>,
    /// What the last passage's session or document was.
    last_session: Option<usize>,
    pub stemmer: Option<Stemmer>,
}

pub(crate) struct Indexed {
    pub record: Arc<Record>,
    pub span: Span,
    origin: Origin,
    pub day: Day,
    /// The first other day that it speaks of.
    pub meant: Option<Days>,
    pub tokens: u32,
    /// The same for passages that say the same.
    pub digest: Sym,
    pub speaker: Option<u8>,
    pub(super) traits: Traits,
}

#[derive(Clone, Copy)]
enum Origin {
    Turn {
        position: u32,
        role: Role,
    },
    Page(u32),
    /// A tool's result, which came after the turn at this position.
    Tool(u32),
    Fact,
}

/// What makes a passage more or less worth recalling, whatever the question.
#[derive(Clone, Copy)]
pub(super) struct Traits {
    pub asks: bool,
    /// It opens a turn, and the passage before it asks.
    pub answers: bool,
    /// It has a proper name other than a speaker's.
    pub names: bool,
    /// How much it sounds like someone telling what is new, from 0 to about 4.
    pub news: f32,
    pub dated: bool,
    pub numbered: bool,
    /// The share of its terms that had been seen at most twice before.
    pub novelty: f32,
    /// How many passages of its session came before it.
    pub into_session: u32,
}

/// A passage and how often it has a term, in four bytes.
#[derive(Clone, Copy)]
pub(super) struct Posting(u32);

impl Posting {
    const COUNT_BITS: u32 = 3;
    const MOST: u32 = (1 << Self::COUNT_BITS) - 1;

    pub fn passage(self) -> usize {
        (self.0 >> Self::COUNT_BITS) as usize
    }

    pub fn count(self) -> f32 {
        (self.0 & Self::MOST) as f32
    }
}

/// The index as it was, for [`Index::rewind`].
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    pub passages: usize,
    stretches: usize,
    speakers: usize,
    /// For each level, how many groups there were and the length of the last.
    groups: [(usize, f32); LEVELS],
    total_length: f32,
    last_session: Option<usize>,
}

pack_fields!(Index {
    passages,
    postings,
    lengths,
    groups,
    group_lengths,
    stretches,
    total_length,
    speakers,
    by_record,
    last_session;
    stemmer
});
pack_fields!(Indexed { record, span, origin, day, meant, tokens, digest, speaker, traits });
pack_fields!(Traits { asks, answers, names, news, dated, numbered, novelty, into_session });
pack_fields!(Posting { 0 });

impl Pack for Origin {
    fn pack(&self, writer: &mut Writer) {
        let (sort, number): (u32, _) = match *self {
            Self::Turn { position, role: Role::User } => (0, position),
            Self::Turn { position, role: Role::Assistant } => (1, position),
            Self::Page(number) => (2, number),
            Self::Tool(position) => (3, position),
            Self::Fact => (4, 0),
        };
        (sort, number).pack(writer);
    }

    fn unpack(reader: &mut Reader) -> Self {
        match <(u32, u32)>::unpack(reader) {
            (0, position) => Self::Turn { position, role: Role::User },
            (1, position) => Self::Turn { position, role: Role::Assistant },
            (2, number) => Self::Page(number),
            (3, position) => Self::Tool(position),
            _ => Self::Fact,
        }
    }
}

impl Indexed {
    pub fn place(&self) -> Place {
        self.record.place(self.span)
    }

    pub fn turn(&self) -> Option<usize> {
        match self.origin {
            Origin::Turn { position, .. } => Some(position as usize),
            _ => None,
        }
    }

    pub fn page(&self) -> Option<u32> {
        match self.origin {
            Origin::Page(number) => Some(number),
            _ => None,
        }
    }

    pub fn role(&self) -> Option<Role> {
        match self.origin {
            Origin::Turn { role, .. } => Some(role),
            _ => None,
        }
    }
}

impl Index {
    pub fn add_turn(&mut self, turn: &Arc<Record>, position: usize, session: usize, reading: &Reading) {
        let Kind::Turn { role, speaker, .. } = &turn.kind else { return };
        let speaker = speaker.as_ref().and_then(|name| self.speaker(name));
        let origin = Origin::Turn { position: position as u32, role: *role };
        for (i, range) in text::passages(&reading.tokens, &reading.sentences).into_iter().enumerate() {
            let is_of_another_thread =
                |last: &Indexed| last.turn().is_some() && last.record.thread() != turn.thread();
            let starts_session = self.last_session.replace(session) != Some(session)
                || self.passages.last().is_some_and(is_of_another_thread);
            let passage = self.add(turn, reading.phrase(range), 0, origin, [i == 0, starts_session]);
            passage.speaker = speaker;
        }
    }

    /// Reads a page at a time, so that a long document is never held as tokens all at once.
    pub fn add_document(&mut self, record: &Arc<Record>) {
        let first = self.passages.len();
        self.last_session = None;
        for (page, number) in record.parts().zip(0..).skip(1) {
            let reading = Reading::new(page.of(&record.text));
            let sentences = unwrapped(&reading);
            for (i, range) in text::passages(&reading.tokens, &sentences).into_iter().enumerate() {
                let starts = [i == 0, self.passages.len() == first];
                self.add(record, reading.phrase(range), page.start, Origin::Page(number), starts);
            }
        }
    }

    /// Adds what nobody said: a tool's result that came `after` a turn, or else a fact that the host gave.
    pub fn add_aside(&mut self, record: &Arc<Record>, after: Option<usize>) {
        let origin = after.map_or(Origin::Fact, |position| Origin::Tool(position as u32));
        let reading = Reading::new(&record.text);
        for (i, range) in text::passages(&reading.tokens, &reading.sentences).into_iter().enumerate() {
            self.add(record, reading.phrase(range), 0, origin, [i == 0, false]);
        }
    }

    pub fn has(&self, record: &Id) -> bool {
        self.by_record.contains_key(record)
    }

    pub fn mark(&self) -> Mark {
        Mark {
            passages: self.passages.len(),
            stretches: self.stretches.len(),
            speakers: self.speakers.len(),
            groups: self.group_lengths.each_ref().map(|it| (it.len(), it.last().copied().unwrap_or(0.0))),
            total_length: self.total_length,
            last_session: self.last_session,
        }
    }

    /// Takes out the passages that were added since the mark.
    pub fn rewind(&mut self, mark: Mark) {
        self.postings.retain(|_, postings| {
            while postings.pop_if(|posting| posting.passage() >= mark.passages).is_some() {}
            !postings.is_empty()
        });
        for passage in self.passages.drain(mark.passages..) {
            self.by_record.remove(&passage.record.id);
        }
        self.lengths.truncate(mark.passages);
        self.groups.truncate(mark.passages);
        self.stretches.truncate(mark.stretches);
        self.speakers.truncate(mark.speakers);
        for (lengths, (groups, length)) in self.group_lengths.iter_mut().zip(mark.groups) {
            lengths.truncate(groups);
            if let Some(last) = lengths.last_mut() {
                *last = length;
            }
        }
        self.total_length = mark.total_length;
        self.last_session = mark.last_session;
    }

    fn speaker(&mut self, name: &str) -> Option<u8> {
        let name: Vec<_> = text::tokenize(name).iter().map(|token| token.lexeme.stem).collect();
        if !name.is_empty() && !self.speakers.contains(&name) && self.speakers.len() < MOST_SPEAKERS {
            self.speakers.push(name.clone());
        }
        self.speakers.iter().position(|known| *known == name).map(|speaker| speaker as u8)
    }

    fn add(
        &mut self,
        record: &Arc<Record>,
        phrase: Phrase,
        offset: u32,
        origin: Origin,
        starts: [bool; 2],
    ) -> &mut Indexed {
        let (id, day) = (self.passages.len(), record.at.day());
        let (mut length, mut novel) = (0.0_f32, 0.0);
        let tokens = self.stemmed(phrase.tokens(), &|span| phrase.text_of(span));
        text::each_term(&tokens, |term, kind, _| {
            let postings = self.postings.entry(term).or_default();
            if matches!(kind, TermKind::Word | TermKind::Bigram) {
                length += 1.0;
                novel += f32::from(postings.len() <= 2);
            }
            match postings.last_mut() {
                Some(last) if last.passage() == id => {
                    last.0 += u32::from(last.0 & Posting::MOST < Posting::MOST)
                }
                _ => postings.push(Posting((id as u32) << Posting::COUNT_BITS | 1)),
            }
        });

        let last = self.passages.last();
        let starts = [starts[0], starts[1], last.is_none_or(|last| last.day != day)];
        self.stretches.extend((starts[1] || starts[2]).then_some(id));
        let groups = std::array::from_fn(|level| {
            let lengths = &mut self.group_lengths[level];
            lengths.resize(lengths.len() + usize::from(starts[level] || lengths.is_empty()), 0.0);
            *lengths.last_mut().expect("a group was just made if there was none") += length;
            lengths.len() as u32 - 1
        });
        let dates = extract::dates(phrase, day);
        let into_session = last.filter(|_| !starts[1]).map_or(0, |last| last.traits.into_session + 1);
        let first_person = phrase.hits().iter().filter(|hit| hit.cue == Cue::FirstPerson).count() as f32;
        let is_name = |token: &Token| {
            token.capital
                && token.is_content()
                && self.speakers.iter().all(|name| name[0] != token.lexeme.stem)
        };
        let traits = Traits {
            asks: phrase.sentences().last().is_some_and(|sentence| sentence.has(Cue::Question)),
            answers: starts == [true, false, false] && last.is_some_and(|last| last.traits.asks),
            names: phrase.sentences().any(|sentence| sentence.tokens().iter().skip(1).any(is_name)),
            news: f32::from(!dates.is_empty())
                + (f32::ln_1p(novel) + f32::ln_1p(first_person)) / 2.0
                + 2.0 / (2.0 + into_session as f32),
            dated: !dates.is_empty(),
            numbered: phrase
                .tokens()
                .iter()
                .any(|token| token.class == text::Class::Number || token.lexeme.numeral > Some(1)),
            novelty: novel / (length + 2.0),
            into_session,
        };
        let span = Span { start: phrase.span().start + offset, end: phrase.span().end + offset };
        let meant = dates.into_iter().find(|days| (days.first, days.last) != (day, day));
        let tokens = Estimate.count(phrase.text()) as u32;
        self.by_record.entry(record.id.clone()).or_insert(id as u32..0).end = id as u32 + 1;
        self.lengths.push(length);
        self.total_length += length;
        self.groups.push(groups);
        self.passages.push(Indexed {
            record: record.clone(),
            span,
            origin,
            day,
            meant,
            tokens,
            digest: text::digest(phrase.tokens()),
            speaker: None,
            traits,
        });
        &mut self.passages[id]
    }

    /// The latest passage that has all of these words, if they are few and telling enough to mean it.
    pub fn only_passage_about(&self, tokens: &[Token]) -> Option<(&Arc<Record>, Span)> {
        const TELLING: usize = 4;
        let lists: Vec<_> = text::keys(tokens).iter().filter_map(|key| self.postings.get(&key)).collect();
        let rarest = lists.iter().min_by_key(|list| list.len()).filter(|list| list.len() <= TELLING)?;
        let has = |list: &[Posting], passage| {
            list.binary_search_by_key(&passage, |posting| posting.passage()).is_ok()
        };
        let matches = |passage: usize| lists.iter().filter(|list| has(list, passage)).count();
        let best = rarest
            .iter()
            .map(|posting| posting.passage())
            .max_by_key(|&passage| (matches(passage), self.passages[passage].traits.numbered))?;
        (3 * matches(best) + 1 >= 2 * lists.len())
            .then(|| (&self.passages[best].record, self.passages[best].span))
    }

    /// The passages of a turn or a document that overlap a span of it.
    pub fn at(&self, record: &Id, span: Span) -> &[Indexed] {
        let all = self
            .by_record
            .get(record)
            .map_or(&[][..], |range| &self.passages[range.start as usize..range.end as usize]);
        let from = &all[all.partition_point(|passage| passage.span.end <= span.start)..];
        &from[..from.partition_point(|passage| passage.span.start < span.end)]
    }

    /// The position of the passage that lies exactly there.
    pub fn find(&self, place: &Place) -> Option<usize> {
        let passage = self.at(&place.record, place.span).iter().find(|it| it.span == place.span)?;
        self.passages.element_offset(passage)
    }

    /// The passages of the turns from `position` on and of their tools, where nothing else lies among them.
    pub fn of_turns_from(&self, position: usize) -> Range<usize> {
        let place = |passage: &Indexed| match passage.origin {
            Origin::Turn { position, .. } | Origin::Tool(position) => Some(position as usize),
            Origin::Page(_) | Origin::Fact => None,
        };
        let end =
            self.passages.len() - self.passages.iter().rev().take_while(|it| place(it).is_none()).count();
        let later = self.passages[..end].iter().rev().take_while(|passage| place(passage) >= Some(position));
        end - later.count()..end
    }
}

/// Sentences that go on past the line breaks of a typeset page.
fn unwrapped(reading: &Reading) -> Vec<Range<usize>> {
    const SHORT_LINE: usize = 4;
    let mut sentences: Vec<Range<usize>> = Vec::new();
    for line in &reading.sentences {
        match sentences.last_mut() {
            Some(last)
                if last.len() > SHORT_LINE && reading.tokens[last.end - 1].class != text::Class::Mark =>
            {
                last.end = line.end
            }
            _ => sentences.push(line.clone()),
        }
    }
    sentences
}
