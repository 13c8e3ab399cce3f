//! Whole terms, in which one model played the student and another the tutor, from the app's real prompts alone.
//! The student labelled each of its own turns, and the tutor's replies are as it wrote them, notes and all.
//!
//! `terms/NAME.txt` is what the engine makes of a term. After a change that is meant to alter it, run this test
//! with `WENGU_UPDATE=1` and read the difference.

use std::fmt::Write;

use serde::Deserialize;
use wengu::{
    Action, Field, Id, MistakeState, NewTurn, Request, Role, Unit,
    assist::{NOTES_HEADER, NotesFilter},
};

use crate::chat::{Chat, DAY, HEADER, MINUTE, START, files_in, o200k, text_of};

#[derive(Deserialize)]
struct Term {
    id: String,
    lang: String,
    course: String,
    exchanges: Vec<Exchange>,
}

#[derive(Deserialize)]
struct Exchange {
    day: i64,
    student: String,
    tutor: String,
    verdict: String,
    #[serde(default)]
    concept: String,
}

fn terms() -> Vec<Term> {
    let terms: Vec<_> =
        files_in("terms", "jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(terms.len(), 4);
    terms
}

fn turn_id(role: Role, exchange: usize) -> Id {
    format!("{role:?}-{exchange}").into()
}

/// What the student sees of a reply, and its notes.
fn split(reply: &str) -> (String, String) {
    let mut filter = NotesFilter::default();
    let shown = filter.push(reply) + &filter.finish();
    (shown, filter.notes().to_owned())
}

impl Term {
    fn play(&self, with_notes: bool) -> Chat {
        let mut chat = Chat::of(&[]);
        _ = chat.act(Action::Onboard { field: Field::Course, text: self.course.clone() });
        for (at, exchange) in self.exchanges.iter().enumerate() {
            chat.now.ms = START.ms + exchange.day * DAY + (at as i64 + 1) * MINUTE;
            let (shown, notes) = split(&exchange.tutor);
            for (role, text) in [(Role::User, &exchange.student), (Role::Assistant, &shown)] {
                let mut turn = NewTurn::new(role, text, chat.now);
                turn.id = Some(turn_id(role, at));
                _ = chat.memory.add([turn]).unwrap();
            }
            if with_notes {
                _ = chat.memory.add_notes(&turn_id(Role::Assistant, at), &notes, chat.now).unwrap();
            }
        }
        chat
    }

    fn snapshot(&self) -> String {
        let mut chat = self.play(true);
        let mut out = String::from("# Units\n");
        for Unit { kind, status, subject, summary, mistake, outcome, .. } in chat.memory.units() {
            _ = write!(out, "{} {status:?} [{subject}] {summary:?}", kind.name());
            _ = match (mistake, outcome) {
                (Some(mistake), _) => writeln!(out, " {:?}, asked {:?}", mistake.state, mistake.question),
                (_, Some(outcome)) => writeln!(out, " {outcome:?}"),
                _ => writeln!(out),
            };
        }
        let questions = match self.lang.as_str() {
            "zh" => ["我哪些地方最薄弱？", "第一周我们做了什么？"],
            _ => ["what am I weakest at?", "what did we do in the first week?"],
        };
        let (header, now) = (format!("{HEADER}{NOTES_HEADER}"), chat.wait(DAY).now);
        for question in questions {
            let mut request = Request::new(&header, 1500, now).asking(question);
            request.counter = &o200k;
            let prompt = text_of(&chat.memory.context(&request).unwrap());
            _ = writeln!(out, "\n# Prompt{}", &prompt[header.len()..]);
        }
        out
    }
}

#[test]
fn the_units_and_prompts_of_each_term_are_those_that_were_read_and_kept() {
    for term in terms() {
        let path = format!("{}/tests/engine/terms/{}.txt", env!("CARGO_MANIFEST_DIR"), term.id);
        if std::env::var_os("WENGU_UPDATE").is_some() {
            std::fs::write(&path, term.snapshot()).unwrap();
        }
        let (made, kept) = (term.snapshot(), std::fs::read_to_string(&path).unwrap());
        assert_eq!(made.lines().zip(kept.lines()).find(|(made, kept)| made != kept), None, "{path}");
        assert_eq!(made.len(), kept.len(), "{path}");
    }
}

/// The mistakes in the memory, against the student's own labels.
#[derive(Debug, Default)]
struct Score {
    wrong: usize,
    found: usize,
    false_alarms: usize,
    /// Mistakes that were found on a concept that the student had got wrong on an earlier day.
    repeats: usize,
    linked: usize,
}

fn score(with_notes: bool) -> Score {
    let mut score = Score::default();
    for term in terms() {
        let units = term.play(with_notes).memory.units();
        for (at, exchange) in term.exchanges.iter().enumerate() {
            let mistakes =
                units.iter().filter_map(|unit| unit.mistake.as_ref().map(|mistake| (unit, mistake)));
            let (before, here): (Vec<_>, Vec<_>) = mistakes
                .filter(|(_, mistake)| {
                    (0..=at).any(|earlier| mistake.claim_turn == turn_id(Role::User, earlier))
                })
                .partition(|(_, mistake)| mistake.claim_turn != turn_id(Role::User, at));
            if exchange.verdict != "wrong" {
                score.false_alarms += usize::from(!here.is_empty());
                continue;
            }
            score.wrong += 1;
            score.found += usize::from(!here.is_empty());
            let is_repeated = |earlier: &Exchange| {
                earlier.verdict == "wrong"
                    && earlier.day < exchange.day
                    && earlier.concept == exchange.concept
            };
            if term.exchanges.iter().any(is_repeated) {
                let is_linked = here.iter().any(|(unit, mistake)| {
                    mistake.state != MistakeState::Open
                        && before.iter().any(|(old, _)| old.subject == unit.subject)
                });
                score.repeats += 1;
                score.linked += usize::from(is_linked);
            }
        }
    }
    println!("With notes {with_notes}: {score:?}");
    score
}

#[test]
fn with_notes_nearly_every_mistake_is_found_and_its_repeats_are_linked() {
    let Score { wrong, found, false_alarms, repeats, linked } = score(true);
    assert!(100 * found >= 95 * wrong && 100 * found >= 95 * (found + false_alarms));
    assert!(repeats > 0 && 100 * linked >= 85 * repeats);

    let replies: Vec<_> =
        terms().into_iter().flat_map(|term| term.exchanges).map(|it| split(&it.tutor)).collect();
    let noted = replies.iter().filter(|(_, notes)| !notes.is_empty()).count();
    let shown: usize = replies.iter().map(|(shown, _)| o200k(shown)).sum();
    let hidden: usize =
        replies.iter().map(|(_, notes)| o200k(&format!("<tutor_notes>{notes}</tutor_notes>"))).sum();
    println!("{noted} of {} replies have notes, of {hidden} tokens beside {shown}", replies.len());
    println!("Asking for them takes {} tokens", o200k(NOTES_HEADER));
}

#[test]
fn without_notes_the_classifier_finds_most_of_them() {
    let Score { wrong, found, false_alarms, .. } = score(false);
    assert!(100 * found >= 75 * wrong && 100 * found >= 80 * (found + false_alarms));
}
