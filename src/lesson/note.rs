//! A model's assessment, as lines of `key: value`.
//!
//! The model writes these lines, they are stored once checked, and the model is shown them again with
//! its recent replies. So they are read leniently, and always written the same way.

use std::fmt;

use super::{Assessment, Attempt, Disclosure, Ending, Verdict, Wording};
use crate::{Day, Place, Span, text};

/// The whole of a note that has nothing to report.
pub(crate) const NOTHING: &str = "none";
/// The whole of one that reports distress.
pub(crate) const DISTRESS: &str = "distress: yes";
/// What models write for a line that does not apply.
const UNSAID: [&str; 8] = [NOTHING, "n/a", "null", "no", "false", "-", "无", "否"];
const YES: [&str; 3] = ["yes", "true", "是"];
const REPLACED_BY: &str = "=>";

/// One thing that a note reports. A `said` is a quotation of the student.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Item<'a> {
    Brought,
    /// A problem that the student brought, in the model's words.
    Task {
        said: &'a str,
        concept: &'a str,
        statement: &'a str,
    },
    Set(&'a str),
    Ended(Ending),
    /// With no quotation, the answer is the student's whole turn.
    Attempt {
        verdict: Verdict,
        said: &'a str,
        concept: &'a str,
        asked: &'a str,
        correction: &'a str,
    },
    Wish {
        said: &'a str,
    },
    Exam {
        said: &'a str,
        day: Day,
    },
    Change {
        said: &'a str,
        old: &'a str,
    },
    Distress,
}

/// The lines that describe one attempt. They may come in any order.
#[derive(Default)]
struct Group<'a> {
    said: &'a str,
    verdict: &'a str,
    concept: &'a str,
    asked: &'a str,
    correction: &'a str,
    task: &'a str,
    mastered: &'a str,
}

/// The items of a note. A key of an attempt that comes again starts the next attempt.
pub(crate) fn parse(note: &str) -> Vec<Item<'_>> {
    let (mut items, mut group) = (Vec::new(), Group::default());
    for (key, value) in note.lines().filter_map(key_and_value) {
        if group.field(&key).is_some_and(|field| !field.is_empty()) {
            items.extend(std::mem::take(&mut group).items());
        }
        match group.field(&key) {
            Some(field) => *field = value,
            None => items.extend(single_line(&key, value)),
        }
    }
    items.extend(group.items());
    items
}

/// Whether a note says, in one way or another, that there is nothing to report.
pub(crate) fn reports_nothing(note: &str) -> bool {
    note.lines().all(|line| {
        let value = line.split_once([':', '：']).map_or(line, |(_, value)| value);
        value.trim().is_empty() || is_unsaid(value)
    })
}

fn is_unsaid(value: &str) -> bool {
    UNSAID.iter().any(|word| word.eq_ignore_ascii_case(value.trim().trim_end_matches(['.', '。'])))
}

fn key_and_value(line: &str) -> Option<(String, &str)> {
    let (key, value) = line.split_once([':', '：'])?;
    let key = key.trim_matches(['-', '*', ' ', '\t']).to_ascii_lowercase();
    let value = value.trim_start_matches("**").trim();
    (!value.is_empty() && !is_unsaid(value)).then_some((key, value))
}

fn begins(value: &str, word: &str) -> bool {
    value.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
}

fn single_line<'a>(key: &str, value: &'a str) -> Vec<Item<'a>> {
    let item = match key {
        "problem" => return value.split([',', '，', ' ', '|']).filter_map(problem_event).collect(),
        "set" => Some(Item::Set(value)),
        "wish" => Some(Item::Wish { said: value }),
        "exam" => value
            .split_once(' ')
            .and_then(|(day, said)| Some(Item::Exam { said: said.trim(), day: Day::parse(day)? })),
        "change" => value
            .split_once(REPLACED_BY)
            .map(|(old, said)| Item::Change { said: said.trim(), old: old.trim() }),
        "distress" => YES.iter().any(|yes| begins(value, yes)).then_some(Item::Distress),
        _ => None,
    };
    item.into_iter().collect()
}

fn problem_event<'a>(word: &str) -> Option<Item<'a>> {
    [("new", Item::Brought), ("solved", Item::Ended(Ending::Solved)), ("left", Item::Ended(Ending::Left))]
        .into_iter()
        .find_map(|(name, item)| begins(word, name).then_some(item))
}

impl<'a> Group<'a> {
    fn field(&mut self, key: &str) -> Option<&mut &'a str> {
        Some(match key {
            "said" => &mut self.said,
            "verdict" => &mut self.verdict,
            "concept" => &mut self.concept,
            "asked" => &mut self.asked,
            "correction" => &mut self.correction,
            "task" => &mut self.task,
            "mastered" => &mut self.mastered,
            _ => return None,
        })
    }

    fn verdict(&self) -> Option<Verdict> {
        if !self.verdict.is_empty() {
            return Verdict::named(self.verdict);
        }
        // A note may instead imply its verdict, and must then quote the student and name the concept.
        if self.said.is_empty() || self.concept.is_empty() {
            None
        } else if !self.correction.is_empty() {
            Some(Verdict::Wrong)
        } else {
            YES.iter().any(|yes| begins(self.mastered, yes)).then_some(Verdict::Right)
        }
    }

    fn items(self) -> impl Iterator<Item = Item<'a>> {
        let Self { said, concept, asked, correction, task, .. } = self;
        let task =
            (!task.is_empty() && !said.is_empty()).then_some(Item::Task { said, concept, statement: task });
        let attempt =
            self.verdict().map(|verdict| Item::Attempt { verdict, said, concept, asked, correction });
        task.into_iter().chain(attempt)
    }
}

impl Verdict {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Right => "right",
            Self::Wrong => "wrong",
            Self::Stuck => "stuck",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        [Self::Right, Self::Wrong, Self::Stuck].into_iter().find(|verdict| begins(name, verdict.name()))
    }
}

impl fmt::Display for Item<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut lines = |lines: &[(&str, &str)]| {
            let given = lines.iter().filter(|(_, value)| !value.is_empty());
            given.into_iter().try_for_each(|(key, value)| writeln!(f, "{key}: {value}"))
        };
        match *self {
            Self::Brought => lines(&[("problem", "new")]),
            Self::Task { said, concept, statement } => {
                lines(&[("said", said), ("concept", concept), ("task", statement)])
            }
            Self::Set(statement) => lines(&[("set", statement)]),
            Self::Ended(Ending::Solved) => lines(&[("problem", "solved")]),
            Self::Ended(Ending::Left) => lines(&[("problem", "left")]),
            Self::Attempt { verdict, said, concept, asked, correction } => lines(&[
                ("verdict", verdict.name()),
                ("said", said),
                ("concept", concept),
                ("asked", asked),
                ("correction", correction),
            ]),
            Self::Wish { said } => lines(&[("wish", said)]),
            Self::Exam { said, day } => lines(&[("exam", &format!("{day} {said}"))]),
            Self::Change { said, old } => lines(&[("change", &format!("{old} {REPLACED_BY} {said}"))]),
            Self::Distress => writeln!(f, "{DISTRESS}"),
        }
    }
}

/// Where a quotation stands in the student's turn. Models put marks around it, and a full stop after it.
pub(crate) fn find_quotation(student: &str, said: &str) -> Option<Span> {
    let bare = said.trim_matches(|c| "\"'“”‘’「」.。… ".contains(c));
    [bare, said].into_iter().find_map(|phrase| text::find(student, phrase).first().copied())
}

impl Assessment {
    /// Takes in an item that stands at `place`, and is about this turn of the student's.
    pub fn take(&mut self, item: Item, place: Place, student: &str) {
        let quoted = |said| find_quotation(student, said);
        let noted = |statement: &str, concept: &str, place| {
            Some(Wording::Noted { place, statement: statement.to_owned(), concept: concept.to_owned() })
        };
        match item {
            Item::Brought => self.brought = Some(Wording::Quoted),
            Item::Task { concept, statement, .. } => self.brought = noted(statement, concept, place),
            Item::Set(statement) => self.set = noted(statement, "", place),
            Item::Ended(ending) => self.ending = Some(ending),
            Item::Attempt { verdict, said, concept, asked, correction } => self.attempts.push(Attempt {
                verdict,
                answer: quoted(said).unwrap_or(Span::whole(student)),
                concept: concept.to_owned(),
                asked: asked.to_owned(),
                correction: correction.to_owned(),
                source: Some(place),
            }),
            Item::Wish { said } => self.disclosures.extend(quoted(said).map(Disclosure::Wish)),
            Item::Exam { said, day } => {
                self.disclosures.extend(quoted(said).map(|span| Disclosure::Exam(span, day)))
            }
            Item::Change { said, old } => {
                self.disclosures.extend(quoted(said).map(|span| Disclosure::Change(span, old.to_owned())));
            }
            Item::Distress => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn attempt<'a>(verdict: Verdict, said: &'a str, concept: &'a str, correction: &'a str) -> Item<'a> {
        Item::Attempt { verdict, said, concept, asked: "", correction }
    }

    #[test]
    fn every_item_reads_back_as_it_was_written() {
        for item in [
            Item::Brought,
            Item::Task { said: "a cliff", concept: "free fall", statement: "Find t: it falls 20 m." },
            Item::Set("Expand (x + 1)²"),
            Item::Ended(Ending::Left),
            Item::Attempt {
                verdict: Verdict::Wrong,
                said: "|x|",
                concept: "绝对值",
                asked: "等于？",
                correction: "是 -x",
            },
            attempt(Verdict::Stuck, "", "ratios", ""),
            Item::Wish { said: "no hints" },
            Item::Exam { said: "下周三月考", day: Day::of(2026, 3, 25) },
            Item::Change { said: "I live in York", old: "Leeds" },
            Item::Distress,
        ] {
            assert_eq!(parse(&item.to_string()), [item]);
        }
    }

    #[test]
    fn a_key_that_comes_again_starts_the_next_attempt() {
        let note = "verdict: Wrong\nsaid: 1A\nconcept: SN1\ncorrection: B\nverdict: right.\nsaid: 2C\nproblem: solved";
        assert_eq!(
            parse(note),
            [
                attempt(Verdict::Wrong, "1A", "SN1", "B"),
                Item::Ended(Ending::Solved),
                attempt(Verdict::Right, "2C", "", "")
            ]
        );
    }

    #[test]
    fn nothing_can_be_said_in_several_ways() {
        assert!(["\n", "None.", "verdict: none\nproblem: n/a"].into_iter().all(reports_nothing));
        assert!(!["verdict: wrong", "I forgot the format"].into_iter().any(reports_nothing));
    }
}
