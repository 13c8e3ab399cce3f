//! Notes that ride on a reply: what the tutor saw in the student's turn, at no extra call.

mod filter;

pub use self::filter::NotesFilter;
use crate::{
    Change, Error, Id, Memory, Moment, Record, Result, Role, Span,
    extract::{self, Reading},
    record::{Kind, Noted, PART},
    rules::Cue,
    text::{self, Bag, Token},
};

/// Asks for the notes. Append it to the header, for a model that is large enough to follow it.
pub const NOTES_HEADER: &str = "
If the student's last message shows a misconception, starts a new task, or gets right something they had \
wrong before, end your reply with this block, which they will not see. Otherwise write no block.
<tutor_notes>
concept: its name, in the student's language
said: the words of that message that show it, copied exactly
correction: for a misconception, the right idea in one sentence
task: for a new task, the task in one sentence
mastered: yes, if they now have it right
</tutor_notes>
Leave out the lines that do not apply, and anything personal.";

/// More than this is not a note, but a model that has lost its way.
const BLOCK_BYTES: usize = 4096;
const CONCEPT_BYTES: usize = 96;
const LINE_BYTES: usize = 600;

/// One line that reports something, with the concept and the quotation that go with it.
struct Note<'a> {
    about: Noted,
    concept: &'a str,
    said: &'a str,
    body: &'a str,
}

impl Memory {
    /// Takes in the [notes](NotesFilter::notes) that came with a finished reply.
    ///
    /// A note counts only if its quotation is in the student's turn. The others are dropped, as are
    /// notes on a reply that has some already.
    pub fn add_notes(&mut self, reply: &Id, notes: &str, at: Moment) -> Result<Change> {
        let timeline = &self.state.timeline;
        let position = timeline.position(reply).ok_or_else(|| Error::not_found(reply))?;
        let tutor = &timeline.turns[position];
        let is_noted = self.state.answers.replies.values().any(|noted| noted == reply);
        let question = timeline.question_before(position).filter(|_| {
            tutor.role == Role::Assistant && !tutor.record.is_partial() && !is_noted && !notes.is_empty()
        });
        let Some(student) = question.map(|question| &timeline.turns[question].record) else {
            return Ok(Change::default());
        };
        // A teacher may read a note, so it cannot quote what the student asked to have remembered.
        let impersonal = self.exchange(reply).unwrap_or_default().student;
        let basis = self.log.basis(vec![student.id.clone(), reply.clone()]);

        let mut accepted: Vec<(Note, Span)> = Vec::new();
        for note in parse(&notes[..notes.floor_char_boundary(BLOCK_BYTES)]) {
            if let Some(quote) = note.quote_in(student)
                && !text::find(&impersonal, quote.of(&student.text)).is_empty()
                && note.is_sound(student, quote, &tutor.record)
                && accepted.iter().all(|(other, _)| other.about != note.about)
            {
                accepted.push((note, quote));
            }
        }
        let entry = |(Note { about, concept, body, .. }, quote)| {
            (Kind::Note { about, quote, basis: basis.clone() }, format!("{concept}{PART}{body}"))
        };
        self.write(accepted.into_iter().map(entry), at)
    }
}

impl Note<'_> {
    /// Models put quotation marks around a quotation, and a full stop after it.
    fn quote_in(&self, student: &Record) -> Option<Span> {
        let bare = self.said.trim_matches(|c| "\"'“”‘’「」.。… ".contains(c));
        let quote = text::find(&student.text, bare).into_iter().next()?;
        text::tokenize(quote.of(&student.text)).iter().any(Token::is_content).then_some(quote)
    }

    fn is_sound(&self, student: &Record, quote: Span, reply: &Record) -> bool {
        let numbers = |text: &str| text::numbers(&text::tokenize(text)).collect::<Bag>();
        let fits = self.concept.len() <= CONCEPT_BYTES && self.body.len().max(quote.len()) <= LINE_BYTES;
        fits && match self.about {
            Noted::Mistake => !self.concept.is_empty() && !is_hearsay(student, quote),
            Noted::Mastered => !self.concept.is_empty(),
            Noted::Task => {
                let given = numbers(&student.text).with(&numbers(&reply.text));
                numbers(self.body).iter().all(|number| given.has(number))
            }
        }
    }
}

/// What a friend thinks is not the student's mistake.
fn is_hearsay(student: &Record, quote: Span) -> bool {
    let reading = Reading::new(&student.text);
    let turn = reading.whole();
    turn.sentences().any(|sentence| sentence.span().overlaps(quote) && sentence.has(Cue::Hearsay))
        && !extract::is_students_claim(turn)
}

/// Reads `key: value` lines in any order. A key that comes again starts the next group.
fn parse(block: &str) -> Vec<Note<'_>> {
    const KEYS: [&str; 5] = ["concept", "said", "correction", "task", "mastered"];
    const NOTHING: [&str; 7] = ["none", "n/a", "null", "no", "-", "无", "否"];
    let is_among = |words: &[&str], text: &str| words.iter().position(|word| word.eq_ignore_ascii_case(text));
    let mut groups = vec![[""; KEYS.len()]];
    for (key, value) in block.lines().filter_map(|line| line.split_once([':', '：'])) {
        let (key, value) = (key.trim_matches(['-', '*', ' ', '\t']), value.trim_start_matches("**").trim());
        let Some(key) = is_among(&KEYS, key) else { continue };
        if value.contains(PART) || is_among(&NOTHING, value.trim_end_matches(['.', '。'])).is_some() {
            continue;
        }
        if groups.last().is_some_and(|group| !group[key].is_empty()) {
            groups.push(Default::default());
        }
        groups.last_mut().expect("there is a group from the start")[key] = value;
    }
    let mut notes = Vec::new();
    for [concept, said, correction, task, mastered] in groups {
        let note = |about, body| Note { about, concept, said, body };
        let agrees = ["yes", "true", "是"].iter().any(|yes| mastered.to_ascii_lowercase().starts_with(yes));
        notes.extend((!task.is_empty()).then(|| note(Noted::Task, task)));
        notes.extend((!correction.is_empty()).then(|| note(Noted::Mistake, correction)));
        notes.extend((agrees && correction.is_empty()).then(|| note(Noted::Mastered, "")));
    }
    notes
}
