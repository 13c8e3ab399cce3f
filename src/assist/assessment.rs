//! The check on what a model says of an exchange, in a note or in a reading call.

use std::sync::Arc;

use crate::{
    Id, Memory, Record, Role,
    extract::{self, Reading},
    lesson::{
        Verdict,
        note::{self, Item, find_quotation},
    },
    record::{Assessor, Basis, Kind, PART},
    rules::Cue,
    text::{self, Bag, Token},
};

const MOST_ITEMS: usize = 12;
const CONCEPT_BYTES: usize = 96;
const LINE_BYTES: usize = 900;

/// A student's turn and the whole reply to it.
#[derive(Debug)]
pub(super) struct Judged {
    pub student: Arc<Record>,
    pub reply: Arc<Record>,
    /// The student's turn without what they asked to have remembered, since a teacher may read an attempt.
    impersonal: String,
    shows_danger: bool,
    basis: Basis,
}

impl Judged {
    pub fn new(memory: &Memory, reply: &Id) -> Option<Self> {
        let timeline = &memory.state.timeline;
        let position = timeline.position(reply)?;
        let (student, tutor) =
            (&timeline.turns[timeline.before(position).last_question()?], &timeline.turns[position]);
        (tutor.role == Role::Assistant && !tutor.record.is_partial()).then(|| Self {
            student: student.record.clone(),
            reply: tutor.record.clone(),
            impersonal: memory.impersonal_exchange(&memory.profile(), reply).unwrap_or_default().student,
            shows_danger: student.shows_danger,
            basis: memory.log.basis(vec![student.record.id.clone(), reply.clone()]),
        })
    }

    pub fn kind(self, by: Assessor, tokens: u32) -> Kind {
        Kind::Assessment { by, basis: self.basis, tokens }
    }

    /// The items that pass, as the text of a record.
    pub fn checked(&self, items: Vec<Item>) -> String {
        // Words of despair must not be copied anywhere.
        if items.contains(&Item::Distress) {
            return note::DISTRESS.to_owned();
        } else if self.shows_danger {
            return note::NOTHING.to_owned();
        }
        let mut lines: Vec<String> = Vec::new();
        for item in items {
            let line = item.to_string().trim_end().to_owned();
            let fits = lines.len() < MOST_ITEMS
                && line.lines().all(|line| line.len() <= LINE_BYTES)
                && !line.contains(PART);
            if fits && self.is_sound(&item) && !lines.contains(&line) {
                lines.push(line);
            }
        }
        lines.join(&PART.to_string())
    }

    fn is_sound(&self, item: &Item) -> bool {
        match *item {
            Item::Brought | Item::Ended(_) | Item::Distress => true,
            Item::Set(statement) => self.invents_no_number(statement),
            Item::Task { said, concept, statement } => {
                self.quotes(&self.impersonal, said)
                    && concept.len() <= CONCEPT_BYTES
                    && self.invents_no_number(statement)
            }
            Item::Attempt { verdict, said, concept, .. } => {
                let said = if said.is_empty() { self.student.text.trim() } else { said };
                concept.len() <= CONCEPT_BYTES
                    && self.quotes(&self.impersonal, said)
                    && !(verdict == Verdict::Wrong && self.is_hearsay(said))
            }
            Item::Wish { said } | Item::Exam { said, .. } | Item::Change { said, .. } => {
                self.quotes(&self.student.text, said)
            }
        }
    }

    /// A small word is in every turn by chance, but may be an option's letter.
    fn quotes(&self, turn: &str, said: &str) -> bool {
        find_quotation(turn, said).is_some_and(|span| {
            let tokens = text::tokenize(span.of(turn));
            tokens.iter().any(Token::is_content) || span.len() == 1 || 2 * span.len() >= turn.trim().len()
        })
    }

    fn invents_no_number(&self, statement: &str) -> bool {
        let numbers = |text: &str| {
            let tokens = text::tokenize(text);
            tokens
                .iter()
                .filter(|token| token.class == text::Class::Number)
                .map(|token| token.sym)
                .collect::<Bag>()
        };
        let given = numbers(&self.student.text).with(&numbers(&self.reply.text));
        numbers(statement).iter().all(|number| given.has(number))
    }

    /// What a friend thinks is not the student's mistake.
    fn is_hearsay(&self, said: &str) -> bool {
        let reading = Reading::new(&self.student.text);
        let (turn, quotation) =
            (reading.whole(), find_quotation(&self.student.text, said).unwrap_or_default());
        turn.sentences().any(|sentence| sentence.span().overlaps(quotation) && sentence.has(Cue::Hearsay))
            && !extract::is_students_claim(turn)
    }
}
