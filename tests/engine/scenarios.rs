//! Plays the model-written conversations in `scenarios/`, one to a line, and checks the prompt for
//! a last question and the active units. Text is compared without case, width or white space.

use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;
use wengu::{Action, Forget, Role, Status, Unit, UnitId};

use crate::chat::{Chat, DAY, HEADER, alternates, files_in, o200k, size_of, text_of};

#[derive(Deserialize)]
struct Scenario {
    id: String,
    lang: String,
    steps: Vec<Step>,
    ask: String,
    budget: usize,
    #[serde(default)]
    prompt_has: Vec<AnyOf>,
    #[serde(default)]
    prompt_lacks: Vec<AnyOf>,
    #[serde(default)]
    units_have: Vec<Wanted>,
    #[serde(default)]
    units_lack: Vec<Wanted>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Step {
    User(String),
    Assistant(String),
    /// This many unrelated exchanges.
    Filler(usize),
    Days(f64),
    /// Forgets the text, and then imports a backup from before.
    Forget(String),
    /// Forgets the first active unit that has the text.
    ForgetUnit(String),
    Retract(serde::de::IgnoredAny),
    Reopen(serde::de::IgnoredAny),
    #[serde(untagged, rename_all = "camelCase")]
    Edit {
        edit_unit: String,
        to: String,
    },
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
enum AnyOf {
    One(String),
    Several(Vec<String>),
}

#[derive(Debug, Deserialize)]
struct Wanted {
    r#type: Option<AnyOf>,
    text: Option<AnyOf>,
    pinned: Option<bool>,
}

fn fold(text: &str) -> String {
    text.nfkc().flat_map(char::to_lowercase).filter(|c| !c.is_whitespace()).collect()
}

impl AnyOf {
    fn is_in(&self, text: &str) -> bool {
        match self {
            Self::One(part) => fold(text).contains(&fold(part)),
            Self::Several(parts) => parts.iter().any(|part| fold(text).contains(&fold(part))),
        }
    }
}

impl Wanted {
    fn is_among(&self, units: &[Unit]) -> bool {
        units.iter().filter(|unit| unit.status == Status::Active).any(|unit| {
            self.r#type.as_ref().is_none_or(|kind| kind.is_in(unit.kind.name()))
                && self.text.as_ref().is_none_or(|text| text.is_in(&unit.summary))
                && self.pinned.is_none_or(|pinned| pinned == unit.pinned)
        })
    }
}

fn active_unit(chat: &Chat, text: &str) -> Option<UnitId> {
    let mut units = chat.memory.units().into_iter();
    units
        .find(|unit| unit.status == Status::Active && fold(&unit.summary).contains(&fold(text)))
        .map(|it| it.id)
}

impl Scenario {
    fn play(&self) -> Option<Chat> {
        let mut chat = Chat::of(&[]);
        for step in &self.steps {
            match step {
                Step::User(text) => _ = chat.say(Role::User, text),
                Step::Assistant(text) => _ = chat.say(Role::Assistant, text),
                Step::Filler(exchanges) => _ = chat.fill(&self.lang, *exchanges),
                Step::Days(days) => _ = chat.wait((days * DAY as f64) as i64),
                Step::Forget(text) => {
                    let backup = chat.memory.export();
                    _ = chat.memory.forget(Forget::Text(text.clone())).unwrap();
                    _ = chat.memory.import(&backup).unwrap();
                    assert!(!fold(&chat.memory.export()).contains(&fold(text)), "{} kept {text}", self.id);
                }
                Step::ForgetUnit(text) => {
                    _ = chat.memory.forget(Forget::Unit(active_unit(&chat, text)?)).unwrap()
                }
                Step::Edit { edit_unit, to } => {
                    _ = chat.act(Action::Edit { unit: active_unit(&chat, edit_unit)?, text: to.clone() })
                }
                Step::Retract(_) => _ = chat.act(Action::Retract { turn: chat.last_turn() }),
                Step::Reopen(_) => chat.reopen(),
            }
        }
        Some(chat)
    }

    /// What went wrong, with the prompt and the units.
    fn failure(&self) -> Option<String> {
        let Some(chat) = self.play() else { return Some(format!("== {}: a step finds no unit", self.id)) };
        let (context, units) = (chat.context(&self.ask, self.budget), chat.memory.units());
        assert!(size_of(&context, o200k) <= self.budget && alternates(&context), "{}", self.id);
        let whole = text_of(&context);
        assert!(
            whole.starts_with(HEADER) && !whole.contains("<|im_start|>") && !whole.contains("<|im_end|>"),
            "{}",
            self.id
        );
        let prompt = whole.strip_suffix(&self.ask).unwrap_or(&whole);

        let mut faults = Vec::new();
        for (texts, is_wanted) in [(&self.prompt_has, true), (&self.prompt_lacks, false)] {
            let wrong = texts.iter().filter(|text| text.is_in(prompt) != is_wanted);
            faults.extend(wrong.map(|text| format!("{text:?} in the prompt should be {is_wanted}")));
        }
        for (wanted, is_wanted) in [(&self.units_have, true), (&self.units_lack, false)] {
            let wrong = wanted.iter().filter(|unit| unit.is_among(&units) != is_wanted);
            faults.extend(wrong.map(|unit| format!("{unit:?} among the units should be {is_wanted}")));
        }
        let units =
            units.iter().map(|unit| format!("unit: {:?} {:?} {}\n", unit.status, unit.kind, unit.summary));
        (!faults.is_empty())
            .then(|| format!("== {}: {}\n{whole}\n{}", self.id, faults.join("; "), String::from_iter(units)))
    }
}

#[test]
fn every_scenario_holds() {
    let lines = files_in("scenarios", "jsonl");
    let scenarios: Vec<Scenario> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let failures: Vec<_> = scenarios.iter().filter_map(Scenario::failure).collect();
    assert!(scenarios.len() >= 72);
    assert!(
        failures.is_empty(),
        "{}\n== {} of {} fail",
        failures.join("\n"),
        failures.len(),
        scenarios.len()
    );
}
